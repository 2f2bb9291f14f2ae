"""From a course's download to grades, with one command."""

import csv
import io
from pathlib import Path

from arena.config.lookup import bundled

from helpers import (
    GREEDY,
    RANDOM,
    STARTERS,
    command,
    needs,
    needs_guards,
    processes_in,
    write,
    write_config,
    zipped,
)

BEST = "from helper import best\npure = True\ndef choose(state):\n    return best(state)"
HELPER = """
def best(state):
    wins = lambda pile, last: any(not wins(pile - move, move) for move in state.rules.legal(pile, last))
    return [move for move in state.legal if not wins(state.pile - move, move)] or state.legal
"""


def at_12(action):
    return (
        f"import os, time\ndef choose(state):\n    if state.pile == 12:\n        {action}\n    return max(state.legal)"
    )


def entries(here):
    """Each student's files, and words of the problem that their grade must give."""
    starter = {path.suffix: path.read_text() for path in STARTERS.iterdir() if path.is_file()}
    return {
        "best": ({"bot.py": BEST, "helper.py": HELPER}, ""),
        "王小明": ({"bot.yaml": bundled("bots")["dice_repaired"].read_text()}, ""),
        "resubmits": ({"bot.py": "broken(", "bot-1.py": GREEDY}, ""),
        "zips": ({"work.zip": zipped({"work/bot.py": GREEDY, "__MACOSX/._bot.py": "", "work/notes.pdf": ""})}, ""),
        "remembers": ({"bot.py": "class Bot:\n    def choose(self, state):\n        return state.legal"}, ""),
        "prints": ({"bot.py": at_12("print('x' * 10**6)")}, ""),
        "dawdles": ({"bot.py": at_12("time.sleep(0.005)")}, ""),
        "shadows": ({"random.py": "import random\ndef choose(state):\n    return random.choice(state.legal)"}, ""),
        "c": ({"bot.c": starter[".c"]}, ""),
        "cpp": ({"bot.cpp": starter[".cpp"]}, ""),
        "java": ({"Bot.java": starter[".java"]}, ""),
        "js": ({"bot.js": starter[".js"]}, ""),
        "loops": ({"bot.py": at_12("while True: pass")}, "timeout: took more than"),
        "hoards": ({"bot.py": at_12("bytearray(10**11)")}, "memory: "),
        "raises": ({"bot.py": at_12("1 / 0")}, "crash: ZeroDivisionError"),
        "exits": ({"bot.py": at_12("os._exit(3)")}, "crash: exited with status 3"),
        "illegal": ({"bot.py": at_12("return 7")}, "illegal: answered 7"),
        "silent": ({"bot.py": at_12("return")}, "illegal: answered None"),
        "typo": ({"bot.py": "def choose(state)\n    return 1"}, "SyntaxError"),
        "imports": ({"bot.py": "import nonesuch\n" + GREEDY}, "No module named 'nonesuch'"),
        "asks": ({"bot.py": "input()\n" + GREEDY}, "EOFError"),
        "essay": ({"essay.pdf": "%PDF"}, "no bot was found"),
        "badcard": ({"bot.yaml": "advice: [{pile: 3, tkae: 1}]"}, "Did you mean 'take'"),
        "badc": ({"bot.c": "int main() { return missing; }"}, "compile error"),
        "escapes": ({"work.zip": zipped({"../../bot.py": GREEDY})}, "../"),
        "peeks": ({"bot.py": f"open('{here}/test.yaml')\n{GREEDY}"}, "PermissionError"),
        "plants": ({"bot.py": f"open('{here}/planted', 'w')\n{GREEDY}"}, "PermissionError"),
        "forks": ({"bot.py": f"import os\nos.fork()\n{GREEDY}"}, "PermissionError"),
        "solves": ({"bot.py": f"import arena.game.solving\n{GREEDY}"}, "No module named 'arena.game'"),
    } | {f"plain{letter}": ({"bot.py": f"# {letter}\n{RANDOM}"}, "") for letter in "abcdefghijk"}


@needs_guards
@needs("cc", "c++", "javac", "node")
def test_forty_entries_from_canvas(tmp_path, own_temp):
    students = entries(tmp_path)
    download = {
        f"{name}{'_LATE' * (name == 'zips')}_{1000 + number}_{5000 + upload}_{file}": content
        for number, (name, (files, _)) in enumerate(students.items())
        for upload, (file, content) in enumerate(files.items())
    }
    write({"submissions.zip": zipped(download)})
    file = write_config(["submissions.zip"], starts="9..12", confine="required", limits={"move_seconds": 0.25})
    environment, temp = own_temp
    command("run", file, "--out", "out", env=environment | {"ARENA_CACHE": str(tmp_path / "cache")})

    assert (processes_in(temp), list(temp.iterdir())) == ([], [])
    assert {path.name for path in Path().iterdir()} == {"submissions.zip", "test.yaml", "out", "cache"}
    text = command("export", "out", "grades").stdout
    grades = {row["student"]: row for row in csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))}
    assert len(grades) == len(students) == 40
    wrong = {
        name: grades[name]["problem"]
        for name, (_, words) in students.items()
        if words not in grades[name]["problem"] or bool(words) != bool(grades[name]["problem"])
    }
    assert wrong == {}
    assert set(list(grades)[:2]) == {"best", "王小明"}
    assert [(name, row["id"]) for name, row in grades.items() if row["late"] == "True"] == [("zips", "1003")]
