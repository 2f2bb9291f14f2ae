"""A teacher's own game, and the limits of all games with several piles."""

import pytest

import arena
from arena.config.lookup import find_rule_set
from arena.game import depth_first

from helpers import answer, write

TAKE_UP_TO = "def pile_moves(pile, most=2):\n    return range(max(0, pile - most), pile)\n"


def refusal(rules, starts=None):
    with pytest.raises(arena.ArenaError) as raised:
        arena.solve(rules, starts)
    return str(raised.value)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def pile_moves(pile)\n    return []", "line 1: The game cannot be loaded: SyntaxError"),
        (
            "import os\nimport absent\ndef pile_moves(pile): ...",
            "line 2: The game cannot be loaded: ModuleNotFoundError",
        ),
        ("def choose(state): ...", "needs 'def pile_moves(pile)' or 'def moves(piles)'"),
        ("def moves(piles): ...\ndef pile_moves(pile): ...", "both 'pile_moves' and 'moves'"),
        ("def moves(piles):\n    yield 0, 0\n    1 / 0", "line 3: The game failed at 1+2: ZeroDivisionError"),
        ("def moves(piles):\n    raise SystemExit", "line 2: The game failed at 1+2"),
        ("def pile_moves(pile):\n    pass", "returned None"),
        ("def pile_moves(pile):\n    return [pile - 2]", "gave the move -1"),
        ("def pile_moves(pile):\n    return [pile / 2]", "gave the move 0.5"),
        ("def moves(piles):\n    return 0, 2", "gave the move 0"),
        ("def moves(piles):\n    return [piles[::-1]]", "circle: 1+2 -> 2+1 -> 1+2"),
        ("def pile_moves(pile):\n    return [(pile, 0)]", "circle"),
        ("from itertools import count\ndef pile_moves(pile):\n    return count()", "limit of 10,000 moves"),
    ],
)
def test_a_faulty_game_is_refused_with_its_line_or_its_circle(source, words):
    write({"mine.py": source})
    message = refusal("mine.py", "1+2")
    assert message.startswith("mine.py")
    assert words in message


def test_a_config_gives_a_game_its_params_and_its_ending():
    write({"cup/mine.py": TAKE_UP_TO, "cup/rules.yaml": "use: mine.py\nparams: {most: 3}\nending: misere"})
    assert arena.solve("cup/rules.yaml", "1..9").losing == [(1,), (5,), (9,)]


def test_a_game_is_the_same_however_it_was_saved():
    write({"a/mine.py": TAKE_UP_TO, "b/mine.py": TAKE_UP_TO.replace("\n", "\r\n").encode("utf-8-sig")})
    write({"c/mine.py": TAKE_UP_TO.replace("2", "3")})
    plain, from_notepad, other = (find_rule_set(f"{folder}/mine.py").rules.code.digest for folder in "abc")
    assert plain == from_notepad != other


def test_a_game_may_print_and_define_a_dataclass():
    preamble = "import dataclasses\n@dataclasses.dataclass\nclass Row:\n    size: 'int'\nprint('loaded')\n"
    write({"mine.py": preamble + TAKE_UP_TO})
    assert answer("solve", "mine.py", "--starts", "3+4") == {
        "period": None,
        "from": None,
        "losing": [],
        "winning_moves": {"3+4": ["1+4", "3+3"]},
        "values": {"3+4": 1},
    }


@pytest.mark.parametrize(("rules", "starts"), [("chomp", "6+6+6+6+6"), ("grundy", 150)])
def test_a_search_stops_at_its_limit_and_names_the_way_out(monkeypatch, rules, starts):
    monkeypatch.setattr(depth_first, "MOST_NODES", 100)
    assert "solve: false" in refusal(rules, starts)


@pytest.mark.parametrize(
    ("rules", "starts", "words"),
    [
        ({"use": "chomp", "solve": False}, "2+2", "does not know who wins"),
        ("wythoff", "3+4+5", "has 2 piles"),
        ("chomp", "3+5", "out of order"),
        ("nim", "10001+1", "limit of 10,000 moves"),
        ("nim", "3 4 5", "with plus signs"),
        ("octal-0.9", None, "not an octal code"),
        ({"use": "nim", "forbid": ["repeat"]}, None, "does not apply"),
        ({"moves": "1..3", "forbid": ["own_repeat"]}, "3+4", "own_repeat"),
        ({"moves": "1..3", "opening": "roll"}, "3+4", "roll"),
        ({"moves": {"first": [1], "second": [2]}}, "3+4", "first: ..., second: ..."),
    ],
)
def test_what_cannot_be_solved_is_refused_by_name(rules, starts, words):
    assert words in refusal(rules, starts)
