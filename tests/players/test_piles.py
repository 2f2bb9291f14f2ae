"""Bots and programs in games with several piles."""

import re
from contextlib import chdir

import pytest

import arena
from arena.game.bundled import GAMES

import oracles
from helpers import REPOSITORY, feedback, problem, row, run, write

PRESETS = {
    "nim": "2+3+4",
    "wythoff": "4+6",
    "moore-2": "1+2+3",
    "euclid": "3+11",
    "chomp": "3+3+2",
    "staircase": "1+2+2",
    "kayles": "6",
    "dawson": "8",
    "octal-0.07": "8",
    "grundy": "9",
    "lasker": "2+3",
    "squares": "5+9",
    "primes": "6+9",
    "domineering": "7+7+7",
}


def test_the_searcher_of_the_docs_and_the_bundled_bots_play_every_preset():
    assert {name.partition("-")[0] for name in PRESETS} == set(GAMES)
    page = (REPOSITORY / "docs" / "bots.md").read_text("utf-8")
    write({"searcher.py": re.search(r'title="searcher.py"\n(.*?)```', page, re.DOTALL)[1]})
    rules = {name: {"use": name, "starts": start} for name, start in PRESETS.items()}
    rules["side by side"] = oracles.DICE | {"starts": "4+7", "ending": "misere"}
    deep = {"use": "lookahead", "params": {"depth": 12}}
    results = run(["searcher.py", "perfect", deep, "noisy", "greedy", "random"], rules=rules)
    assert results.leaderboard["forfeits"].sum() == 0
    for bot in ("searcher", "perfect", "lookahead"):
        assert row(results, bot)[["score", "conversion", "accuracy"]].tolist() == [100, 1, 1]


PROGRAM = """
import sys
numbers = (word for line in sys.stdin for word in line.split())
def some(count):
    return [int(next(numbers)) for _ in range(count)]
size, _misere = some(2)
for _ in range(size + 1):
    some(some(2)[1])
if "several" in sys.argv:
    print("arena: several piles")
if "whole" in sys.argv:
    print("arena: whole position")
print(some(some(3)[2])[-1], flush=True)
if "whole" in sys.argv:
    some(3), some(*some(1)), some(*some(1))
print("game", next(numbers), next(numbers), file=sys.stderr)
while True:
    [count] = some(1)
    piles, lasts = some(count), some(count)
    legal = [some(*some(1)) for _ in range(*some(1))]
    print(piles, lasts, legal, *some(count * size if "whole" in sys.argv else 0), file=sys.stderr)
    print(len(legal), flush=True)
"""
ANSWERS = {
    "last": "state.legal[-1]",
    "listed": "list(state.legal[-1])",
    "set": "{tuple(list(move)) for move in state.legal}",
    "wide": "[__import__('numpy').int64(pile) for pile in state.legal[0]]",
    "no_advice": "()",
    "amount": "1",
    "stays": "state.piles",
    "floats": "tuple(map(float, state.legal[0]))",
    "one_pile": "state.pile % 4 or 1",
    "tests_for_none": "1 / 0 if state.pile is None else 1",
    "tests_for_truth": "1 if state.pile else 1 / 0",
}


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("piles")):
        write({f"bots/{name}.py": f"def choose(state):\n    return {answer}\n" for name, answer in ANSWERS.items()})
        write({"program.py": PROGRAM, "card.yaml": "advice: [{take: 1}]"})
        programs = [{"name": word, "command": ["python", "program.py", word]} for word in ("several", "one")]
        rules = {"nim": {"use": "nim", "starts": "1+2"}, "dice": oracles.DICE | {"starts": "1+2"}}
        return run(["bots", *programs, "card.yaml"], rules=rules)


@pytest.mark.parametrize("bot", ["last", "listed", "set", "wide", "no_advice", "card", "several"])
def test_these_answers_are_moves(results, bot):
    assert problem(results, bot) == ""


@pytest.mark.parametrize(
    ("bot", "reason"),
    [
        ("amount", "answered 1, which is not a position"),
        ("stays", "which is not legal here: with several piles"),
        ("floats", "which is not a position"),
        ("one_pile", "seems written for one pile"),
        ("one", "print the line 'arena: several piles'"),
    ],
)
def test_a_bot_that_cannot_play_several_piles_is_told_why(results, bot, reason):
    assert reason in problem(results, bot)


@pytest.mark.parametrize("bot", ["tests_for_none", "tests_for_truth"])
def test_a_bot_that_allows_for_several_piles_is_told_its_own_error(results, bot):
    assert problem(results, bot).startswith("crash: ZeroDivisionError: division by zero")


def test_a_program_is_told_the_game_the_piles_and_the_legal_positions(results):
    assert "game -1 nim\n[1, 2] [0, 0] [[0, 2], [1, 0], [1, 1]]\n" in feedback(results, "several")
    own, twins = (results.games.query(f"first == '{bot}' and second == 'listed'") for bot in ("several", "last"))
    assert own["moves"].tolist() == twins["moves"].tolist()


def test_a_program_is_told_each_piles_last_move_and_supply():
    write({"program.py": PROGRAM})
    program = {"name": "program", "command": ["python", "program.py", "several", "whole"]}
    note = feedback(run([program, "greedy"], rules={"moves": [1, 3], "supply": {3: 1}}, starts="1+3"), "program")
    assert "game -1 -\n" in note
    assert "[1, 0] [0, 3] [[0, 0]] -1 1 -1 0\n" in note


def test_side_by_side_each_part_is_a_state_of_one_pile():
    state = arena.start("dice", "9+13").after((9, 10))
    assert (state.piles, state.pile, state.last, state.rules.game) == ((9, 10), None, None, None)
    assert [(part.pile, part.last, part.legal) for part in state.parts] == [
        (9, None, (1, 2, 3, 4, 5, 6)),
        (10, 3, (1, 2, 5, 6)),
    ]
    assert state.key != state.rules.start((9, 10)).key
    assert state.rules.start(9).piles == (9,)


def test_a_game_with_a_name_has_parts_only_if_its_rule_is_for_one_pile():
    state = arena.start("kayles", 3)
    assert (state.piles, state.pile, state.rules.game, state.legal) == ((3,), None, "kayles", ((1,), (1, 1), (2,)))
    assert [part.legal for part in state.after([1, 1]).parts] == [((0,),), ((0,),)]
    assert arena.start("wythoff", "1+2").parts is None
