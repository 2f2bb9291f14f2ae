"""A teacher's own game, and the limits of all games with several piles."""

import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

import arena
from arena.config.lookup import find_rule_set
from arena.game import guarded_file
from arena.game.solving import depth_first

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
        ("def pile_moves(pile):\n    return [int(input())]", "line 2: A game is one file"),
        ("import arena.games.nim\ndef pile_moves(pile): ...", "line 1: A game is one file"),
        ("def pile_moves(pile):\n    import helpers", "line 2: A game is one file"),
        (
            "from pathlib import Path\nTEXT = Path('mine.py').read_text()\ndef pile_moves(pile): ...",
            "line 2: A game is one file",
        ),
        (
            "import random\ndef pile_moves(pile):\n    return range(random.randint(0, pile), pile)",
            "line 2: The game gave different moves for one position",
        ),
        (
            "import random\nSTEP = random.randint(1, 2)\ndef pile_moves(pile):\n    return range(0, pile, STEP)",
            "The game gave different moves for one position",
        ),
    ],
)
def test_a_faulty_game_is_refused_with_its_line_or_its_circle(source, words):
    write({"mine.py": source})
    message = refusal("mine.py", "1+2")
    assert message.startswith("mine.py")
    assert words in message


ENDLESS = "def pile_moves(pile):\n    while pile == 3:\n        pass\n    return range(pile)"


def test_a_function_that_never_returns_is_stopped_in_any_thread(monkeypatch):
    monkeypatch.setattr(guarded_file, "MOST_SECONDS", 0.5)
    write({"mine.py": ENDLESS})
    with ThreadPoolExecutor() as pool:
        assert re.match("mine.py, line [23]: The game was still running", pool.submit(refusal, "mine.py", 5).result())


@pytest.mark.parametrize(
    "body", ["time.sleep(1e6)", "while True:\n        try:\n            time.sleep(0.5)\n        except: pass"]
)
def test_a_game_that_cannot_be_interrupted_ends_the_command(body):
    write({"mine.py": f"import time\ndef pile_moves(pile):\n    {body}"})
    program = "import arena.cli, arena.game.guarded_file as file; file.MOST_SECONDS = 0.5; arena.cli.main()"
    done = subprocess.run([sys.executable, "-c", program, "solve", "mine.py"], capture_output=True, timeout=120)
    assert done.returncode == 2
    assert re.match(rb"Error: mine.py, line [3-6]: The game was still running", done.stderr)


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux limits a game's memory")
def test_a_function_that_grows_without_end_is_stopped(monkeypatch):
    monkeypatch.setattr(guarded_file, "MOST_MEGABYTES", 50)
    write({"mine.py": "from itertools import count\ndef pile_moves(pile):\n    return list(count())"})
    assert refusal("mine.py", 5).startswith("mine.py, line 3: The game took over")


def test_a_pile_that_grows_without_end_is_refused_with_the_line(monkeypatch):
    monkeypatch.setattr(depth_first, "MOST_NODES", 100)
    write({"mine.py": "def pile_moves(pile):\n    return [pile + 1]"})
    assert refusal("mine.py", 5).startswith("mine.py, line 1: This game is too large to solve")


def test_a_fault_that_only_a_worker_meets_is_an_error_and_no_loss():
    write({"mine.py": "def pile_moves(pile):\n    return [pile - 1] if 1 / (pile - 2) else []"})
    with pytest.raises(arena.ArenaError, match="line 2: The game failed at 2"):
        arena.run({"rules": {"use": "mine.py", "starts": 9, "solve": False}, "bots": ["random", "greedy"]}, "out")


def test_a_game_may_yield_one_list_that_it_goes_on_changing():
    source = """
def moves(piles):
    for row in range(len(piles)):
        board = list(piles)
        while board[row]:
            board[row] -= 1
            yield board
"""
    write({"mine.py": source})
    assert arena.solve("mine.py", "1..3 + 2 + 3").losing == [(1, 2, 3)]


def test_a_game_may_import_a_library_and_shuffle_its_moves():
    source = "import numpy, random, tomllib\ndef pile_moves(pile):\n    return random.sample(range(pile), pile)"
    write({"mine.py": source})
    assert arena.solve("mine.py", "1..3 + 3").losing == [(3, 3)]


def test_whatever_a_game_prints_stays_out_of_standard_output(capfd):
    write({"mine.py": "import os, pprint\npprint.pprint('one')\nos.write(1, b'two')\n" + TAKE_UP_TO})
    arena.solve("mine.py", 3)
    printed = capfd.readouterr()
    assert not printed.out
    assert "one" in printed.err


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
