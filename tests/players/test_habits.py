"""Bots that work for their authors: in another course's style, trained elsewhere, or made in a notebook."""

import subprocess
import sys

import numpy as np
import pytest

import arena
from arena.contest.sources import faulty_line

from helpers import GREEDY, STARTERS, feedback, needs, problem, row, run, write

NIM = {"rules": "nim", "starts": "2+3+4", "games": 1}
RACE = {"rules": "race-3", "starts": 9, "games": 1}


def bots_that(bodies):
    write({f"bot{number}.py": f"import numpy\ndef choose(s):\n    {body}" for number, body in enumerate(bodies)})
    return [f"bot{number}.py" for number in range(len(bodies))]


@pytest.mark.parametrize(
    ("game", "lines"),
    [
        (
            RACE,
            {
                "return s % 4 or 1": "return s.pile % 4 or 1",
                "return 1 if s == 5 else 2": "return 1 if s.pile == 5 else 2",
                "return min(3, s)": "return min(3, s.pile)",
                "return {9: 1}[s]": "return {9: 1}[s.pile]",
                "return [0, 1, 2][s]": "return [0, 1, 2][s.pile]",
                "return s.sticks % 4": "return s.pile % 4",
                "return s.get_legal_moves()[0]": "return s.legal[0]",
                "return 0, 1": "return count",
            },
        ),
        (
            NIM,
            {
                "return tuple(s)": "return tuple(s.piles)",
                "return s[0], len(s.legal)": "return s.piles[0], len(s.legal)",
                "return s.rows": "return s.piles",
                "return s.piles.index(max(s.piles)), 1": "left = list(state.piles); left[pile] -= count; return left",
            },
        ),
    ],
)
def test_a_habit_is_a_fault_that_shows_the_line_to_write(game, lines):
    results = run([*bots_that(lines), "greedy"], **game)
    for number, line in enumerate(lines.values()):
        assert f"rite '{line}'" in problem(results, f"bot{number}")


def test_a_bot_that_answers_pile_and_count_is_shown_no_blunder_that_it_did_not_mean():
    [bot] = bots_that(["a, b = s.piles\n    return (0, max(1, a - b)) if a >= b else (1, b - a)"])
    told = repr(arena.check(bot, {"rules": "nim", "starts": "1..4 + 1..4", "bots": ["random"]}, workers=1))
    assert ("(pile, count)" in told, "blunder" in told) == (True, False)


def test_an_ordinary_error_is_not_taken_for_a_habit():
    results = run(bots_that(["return s.pile + 'a'", "return s.legal.first", "return 7, 7"]), **RACE)
    assert not any("rite '" in problem(results, f"bot{number}") for number in range(3))


def test_numpy_arrays_are_moves():
    bodies = [
        "return numpy.array(s.legal[-1])",
        "return numpy.array(s.legal)",
        "return [numpy.array(move) for move in s.legal if s.after(numpy.array(move)).key]",
    ]
    for game in (NIM, RACE):
        assert run(bots_that(bodies), **game).leaderboard["forfeits"].sum() == 0
    state = arena.start("nim", "2+3").after(np.array([2, 1]))
    assert [type(pile) for pile in state.key] == [int, int]


def test_a_bot_unpickles_its_own_class_and_the_keys_of_states():
    source = """
        import pickle

        class Table(dict):
            pass

        if __name__ == "__main__":
            import arena
            table = Table({arena.start("race-3", pile).key: pile % 4 for pile in (9, 10)})
            pickle.dump(table, open("table.pkl", "wb"))
        table = pickle.load(open("table.pkl", "rb"))

        def choose(state):
            assert type(table) is Table
            return table[state.key] if state.last is None else []
    """
    write({"trained/bot.py": source})
    subprocess.run([sys.executable, "bot.py"], cwd="trained", check=True)
    assert row(run([{"use": "trained", "name": "bot"}, "greedy", "random"], **RACE), "bot")["forfeits"] == 0


@pytest.mark.parametrize("confine", ["auto", "off"])
def test_a_call_of_arena_is_named_with_its_remedy(confine):
    write(
        {
            "checks.py": f"import arena\n{GREEDY}arena.check(choose)",
            "starts.py": f"from arena import start\nstate = start('dice', 9)\n{GREEDY}",
            "imports.py": f"from arena import State, check, start\n{GREEDY}",
        }
    )
    results = run(["checks.py", "starts.py", "imports.py"], confine=confine, **RACE)
    assert "Remove the line 'arena.check(choose)'" in problem(results, "checks")
    assert "rules.start(pile)" in problem(results, "starts")
    assert row(results, "imports")["forfeits"] == 0


@needs("node")
@pytest.mark.parametrize(
    ("line", "loads"), [("  return legl[0];", True), ("  return pile > 8 ? legl : 1;", True), ("}; legl; {", False)]
)
def test_an_error_in_javascript_is_given_with_its_line_and_no_paths(line, loads):
    lines = (STARTERS / "starter_js.js").read_text().split("\n")
    number = lines.index("  return legal[legal.length - 1];") + 1
    lines[number - 1] = line
    write({"bot.js": "\n".join(lines)})
    results = run(["bot.js", "greedy"], **RACE)
    assert "ReferenceError: legl is not defined" in problem(results, "bot")
    assert ("did not load" not in problem(results, "bot")) == loads
    assert "arena-" not in feedback(results, "bot")
    parts = arena.check("bot.js", {"bots": ["greedy"], **RACE}, workers=1)._parts
    assert faulty_line("bot.js", [fault for part in parts for fault in part.faults]) == number
