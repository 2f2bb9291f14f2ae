"""Whatever was run into a folder before, a run gives what it would give in a new folder."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.api.results import rebuild_reports
from arena.config.lookup import find_rule_set

from helpers import run, tables, write

CHOICES = {
    "rules": [{"game": "dice"}, {"game": "nim"}, {"game": "race-3", "other": "kayles"}, {"game": {"moves": [1, 3]}}],
    "starts": [20, "9+13", "5..7", ["2+3", "1+2+3"], ["6..7", 1500]],
    "games": [1, 3],
    "seed": [0, 1],
    "bots": [["random", "greedy"], ["random", "greedy", "perfect"]],
}


def stop_before_publishing(monkeypatch, **keys):
    def stop(*_arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("arena.api.results.finish_run", stop)
        run(**keys)


def test_a_folder_with_unpublished_games_of_other_starts_recovers(monkeypatch):
    bots = ["random", "greedy"]
    before = run(bots, starts=20).games
    stop_before_publishing(monkeypatch, bots=bots, starts="9+13")
    with closing(sqlite3.connect("out/arena.db")) as store:
        assert store.execute("SELECT count(*) FROM slices").fetchone() == (2,)
    assert rebuild_reports(Path("out")).games.equals(before)
    assert run(bots, starts="9+13").games.equals(run(bots, "new", starts="9+13").games)


def test_a_corrected_bundled_game_is_played_and_scored_again_with_the_same_luck(monkeypatch):
    keys = {"bots": ["random", "greedy"], "rules": "nim", "starts": "3+4+5"}
    before = run(**keys).games
    monkeypatch.setattr(type(find_rule_set("nim").rules), "revision", "corrected")
    results = run(**keys)
    assert results.played == 1
    assert results.games.equals(before)
    with closing(sqlite3.connect("out/arena.db")) as store:
        assert store.execute("SELECT min(id) > 3 FROM scores").fetchone() == (1,)


def test_a_rule_set_is_named_even_if_its_name_is_a_word_of_the_message():
    write({"wide.py": "def moves(piles):\n    return [(pile,) for pile in range(piles[0])]"})
    with pytest.raises(arena.ArenaError, match="moves: "):
        run(["random", "greedy"], rules={"moves": "wide.py"}, starts=10**6)


def test_a_random_walk_over_changes(monkeypatch):
    rng = random.Random(27)
    keys = {key: choices[0] for key, choices in CHOICES.items()}
    run(**keys)
    for step in range(12):
        key = rng.choice(["rules", "starts", *CHOICES])
        keys[key] = rng.choice([choice for choice in CHOICES[key] if choice != keys[key]])
        if rng.random() < 0.25:
            before = arena.load("out").games
            stop_before_publishing(monkeypatch, **keys)
            assert arena.load("out").games.equals(before), keys
        else:
            assert run(**keys).games.equals(run(out=f"new-{step}", **keys).games), keys
            assert tables("out") == tables(f"new-{step}"), keys
