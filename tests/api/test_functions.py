"""Functions, classes and objects as bots."""

import functools
import pickle
import subprocess
import sys
import threading
import time
from collections import defaultdict
from contextlib import chdir
from dataclasses import dataclass
from random import choice

import numpy as np
import pytest

import arena
from arena.api.setup import named_bot

from helpers import GREEDY, feedback, needs_guards, problem, row, run, write, write_config


@functools.cache
def wins(state: arena.State) -> bool:
    return any(not wins(state.after(move)) for move in state.legal)


def searcher(state: arena.State) -> list[int]:
    return [move for move in state.legal if not wins(state.after(move))]


def of_table(table):
    def looks_up(state):
        return table[state.key]

    looks_up.pure = True
    return looks_up


def solved_table():
    table, unseen = defaultdict(list), [arena.start("dice", pile) for pile in range(20, 31)]
    while unseen:
        state = unseen.pop()
        if state.key not in table:
            table[state.key] = searcher(state)
            unseen += map(state.after, state.legal)
    return table


class Counts:
    games = 0

    def __init__(self, step=1):
        Counts.games += 1
        self.turn, self.step = Counts.games, step

    def choose(self, state):
        self.turn += self.step
        return state.legal[self.turn % len(state.legal)]


@dataclass
class Weighted:
    weights: np.ndarray

    def choose(self, state):
        return max(state.legal, key=self.weights.__getitem__)


def guesses(state):
    return choice(state.legal)


def divides(state):
    return state.legal[0] + 0 // (state.pile - 25)


def hangs(state):
    if state.pile == 30 and state.last is None:
        time.sleep(60)
    return state.legal


def peeks(state):
    with open(__file__):  # noqa: PTH123
        return state.legal


SOUND = [searcher, Counts, Weighted(np.arange(7)), guesses, lambda state: state.legal]


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    bots = [*SOUND, of_table(solved_table()), {"use": Counts, "name": "skips", "params": {"step": 2}}, divides, peeks]
    with chdir(tmp_path_factory.mktemp("functions")):
        return run([*bots, "greedy"], claims=[{"bot": searcher, "rules": "dice", "starts": 9}])


def test_each_plays_under_its_own_name_with_what_it_closes_over(results):
    for bot in ("searcher", "Counts", "skips", "Weighted", "guesses", "lambda", "looks_up"):
        assert problem(results, bot) == ""
    assert [row(results, bot)["score"] for bot in ("searcher", "looks_up")] == [100, 100]
    assert row(results, "Weighted")["score"] == row(results, "greedy")["score"]
    assert results.claims[["bot", "verdict"]].to_numpy().tolist() == [["searcher", "no_fault_found"]]
    assert set(results.grades["same_as"]) == {""}


@needs_guards
def test_it_is_still_isolated(results):
    assert Counts.games == 0
    assert "PermissionError" in problem(results, "peeks")


def test_a_crash_and_a_hang_show_their_lines(results):
    assert "in divides\n    return state.legal[0] + 0 // (state.pile - 25)\n" in feedback(results, "divides")
    config = {"rules": "dice", "starts": 30, "limits": {"move_seconds": 0.05}, "bots": ["dice_replies"]}
    checked = arena.check(hangs, config, workers=1)
    assert checked.would_forfeit
    assert "in hangs\n    time.sleep(60)" in repr(checked)


def test_a_block_owes_nothing_to_another(results):
    def between(table):
        return table[table["first"].isin(["Counts", "guesses"]) & table["second"].isin(["Counts", "guesses"])]

    alone = run([Counts, guesses])
    assert alone.games["moves"].tolist() == between(results.games)["moves"].tolist()


def test_only_a_changed_table_gives_a_new_key():
    table = solved_table()
    before = named_bot(of_table(table)).digest
    assert named_bot(of_table(table)).digest == before
    table[arena.start("dice", 20).key] = [1]
    assert named_bot(of_table(table)).digest != before


def test_a_class_keeps_its_key_when_an_instance_has_been_a_bot():
    class Agent:
        def choose(self, state):
            return state.legal[0]

    before = named_bot(Agent).digest
    named_bot(Agent())
    assert named_bot(Agent).digest == before


def test_a_script_gives_the_same_key_each_time_and_brings_its_own_modules():
    script = """
        import arena, helper
        from arena.api.setup import named_bot
        class Mine:
            def choose(self, state):
                return helper.choose(state)
        print(named_bot(Mine).digest, named_bot(helper).name)
    """
    write({"script.py": script, "helper.py": GREEDY})
    first, second = (subprocess.check_output([sys.executable, "script.py"], text=True) for _ in range(2))
    assert first == second and first.endswith(" helper\n")


def test_the_seed_decides_the_draws_of_a_function_imported_from_numpy():
    def draws(state, pick=np.random.choice):
        return pick(state.legal)

    def games(seed):
        np.random.seed()
        return run([draws, "greedy"], seed=seed, games=20).games["moves"].tolist()

    assert games(1) == games(1) != games(2)


def test_a_class_may_have_a_cached_property():
    class Lazy:
        @functools.cached_property
        def pick(self):
            return max

        def choose(self, state):
            return self.pick(state.legal)

    results = run([Lazy, "greedy"])
    assert (problem(results, "Lazy"), row(results, "Lazy")["score"]) == ("", row(results, "greedy")["score"])


def test_verify_and_compare_take_them():
    [found] = arena.verify(of_table(solved_table()), "dice", "20..30")
    assert (found.bot, found.verdict) == ("looks_up", "holds")
    assert arena.compare(guesses, searcher, {"rules": "dice", "starts": 20}).verdict == "better"


@pytest.mark.parametrize(
    ("held", "message"),
    [(threading.Lock(), "'looks_up' cannot be copied .*lock"), (arena.start("dice", 9), r"Keep state\.key")],
)
def test_what_cannot_be_copied_is_named(held, message):
    with pytest.raises(arena.ArenaError, match=message):
        arena.check(of_table(held))


def test_two_of_one_name_must_be_named():
    with pytest.raises(arena.ArenaError, match=r"Two bots are called 'looks_up'\. Give one a name"):
        run([of_table({}), of_table({1: 1})])


def test_a_config_file_never_loads_a_pickle():
    write({"bot.pickle": pickle.dumps(max)})
    with pytest.raises(arena.ArenaError, match=r"bot\.pickle is not a folder"):
        arena.run(write_config(["random", {"use": "bot.pickle", "name": "bot"}]))
