"""These values come from version 1.0.0. If one changes, every stored block is discarded or every game is another."""

import sqlite3
from contextlib import closing

from arena.api.results import reading
from arena.config.lookup import find_rule_set
from arena.store.identity import settings_digests

from helpers import RANDOM, run, write


def test_keys_seeds_and_games_are_those_of_the_first_release():
    write({"a.py": RANDOM, "b.py": "pure = True\ndef choose(state):\n    return state.legal[:2]\n"})
    odd = {"moves": [2, 3, 7], "after": {2: [3]}, "ending": "misere", "opening": "roll"}
    results = run(["a.py", "b.py"], seed=7, rules={"dice": "dice", "odd": odd}, starts=20, confine="off")
    assert results.games["moves"].tolist() == [
        [2, 3, 1, 3, 6, 2, 3],
        [1, 5, 1, 3, 1, 3, 2, 1, 2, 1],
        [7, 2, 3, 2, 3, 3],
        [3, 3, 2, 3, 3, 2, 3],
    ]
    with closing(sqlite3.connect("out/arena.db")) as store:
        keys = sorted(key.hex() for (key,) in store.execute("SELECT key FROM blocks"))
    assert keys == ["28225038209ea189c293687c15a69850", "9789d67f8236c23af6131dcdfdd8abf1"]
    with reading(results.folder) as store:
        digests = list(settings_digests(store.manifest).values())
    assert digests == ["59b2630c78590dc3", "b494dee497fa93cf", "46b35fe2bc8c2e8a", "d96e8ef13be1e16c"]


def test_each_later_rule_changes_the_identity():
    later = [{}, {"supply": 2}, {"growth": 2}, {"overshoot": True}, {"forbid": "own_repeat"}, {"forbid": "whole_pile"}]
    later.append({"moves": {"first": [1, 2], "second": [2, 3]}})
    assert len({find_rule_set({"moves": "1..3"} | keys).rules.identity() for keys in later}) == len(later)


def test_games_in_which_a_card_only_guessed_among_piles_are_not_reused():
    write({"three.yaml": "advice: [{take: 3}]\n", "a.py": RANDOM})
    rules = {"one": {"use": "dice", "starts": 20}, "two": {"use": "dice", "starts": "9+13"}}
    run(["three.yaml", "a.py"], rules=rules, confine="off")
    with closing(sqlite3.connect("out/arena.db")) as store:
        keys = {key.hex() for (key,) in store.execute("SELECT key FROM blocks")}
    of_one_pile, of_two_piles = "841305027204cb057e6241220fc6daf0", "7826937f25e4114ad408ed1781e98a94"
    assert of_one_pile in keys
    assert of_two_piles not in keys
