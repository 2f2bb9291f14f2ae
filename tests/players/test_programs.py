import os
import shutil
import sys
from pathlib import Path

import pytest

import arena

from helpers import STARTERS, feedback, needs, problem, row, run, write

QUICK = {"move_seconds": 0.4, "load_seconds": 1.5, "memory_mb": 128}


def program(body="print(legal[-1], flush=True)", before=""):
    """A program in Python, so that these tests need no compiler."""
    return f"""import sys, time
{before}
for _ in range(int(input().split()[0]) + 1):
    input()
for line in sys.stdin:
    pile, last, _, *legal = map(int, line.split())
    {body}
"""


def play(source, **keys):
    write({"bot.py": source})
    return run([{"name": "program", "command": ["python3", "bot.py"]}, "random"], **{"limits": QUICK} | keys)


def test_the_protocol():
    echo = """
        import sys
        for number, line in enumerate(sys.stdin):
            print(line, end="", file=sys.stderr, flush=True)
            if number > 4:
                print(line.split()[-1], flush=True)
    """
    results = play(echo, rules={"moves": [1, 2, 4], "forbid": "repeat", "ending": "misere"}, starts=3)
    assert "```text\n3 1\n0 3 1 2 4\n1 2 2 4\n2 2 1 4\n4 2 1 2\n4 0 3 1 2 4\n3 0 2 1 2\n" in feedback(
        results, "program"
    )


@pytest.mark.parametrize("moves", ["1..9", "1..12", "10..12"])
def test_large_batches_are_asked_and_read_in_order(moves):
    write({"bot.py": program(), "twin.py": "def choose(s):\n    return s.legal[-1]"})
    keys = {"rules": {"moves": moves, "forbid": "repeat"}, "starts": ["5..120"], "games": 10}
    entries = {"program": {"command": ["python3", "bot.py"]}, "twin": {"use": "twin.py"}}
    games = [run([{"name": "bot"} | entry, "random"], out, **keys).games for out, entry in entries.items()]
    assert games[0].equals(games[1])


def test_lines_that_are_no_answer_are_kept_as_the_log():
    results = play(program("print('thinking about', pile); print(); print(f' {legal[0]} \\r', flush=True)"), games=300)
    assert row(results, "program")["forfeits"] == 0
    assert "thinking about 20" in feedback(results, "program")


@pytest.mark.parametrize(
    ("action", "ending"),
    [("time.sleep(1)", "timeout"), ("sys.exit()", "crash"), ("legal = [99]", "illegal"), ("legal = [-3]", "illegal")],
)
def test_a_fault_costs_one_game_and_a_late_answer_is_never_used(action, ending):
    results = play(program(f"if (pile, last) == (25, 0): {action}\n    print(legal[-1], flush=True)"))
    [lost] = results.games.query("ending != 'no_move'").itertuples()
    assert (lost.start, lost.first, lost.ending) == (25, "program", ending)


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (program("print(legal[-1])"), "flush the output after each answer"),
        ("import time\ntime.sleep(1000)", "Does it read each question"),
        ("", "must go on answering"),
        (program("print(f'{pile}\\n{legal[-1]}', flush=True)"), "print debug numbers to standard error"),
        ("while True: print(1)", "more answers than there were questions"),
    ],
    ids=["never flushes", "never reads", "exits early", "prints numbers", "floods"],
)
def test_a_program_that_breaks_the_protocol_gets_a_hint(source, words):
    results = play(source)
    assert row(results, "program")["wins"] == 0
    assert words in feedback(results, "program")


def test_start_up_is_charged_to_the_load_time():
    results = play(program(before="time.sleep(0.8)"), limits={"move_seconds": 0.3})
    assert row(results, "program")["forfeits"] == 0


def test_a_command_gets_the_files_it_names_and_a_change_replays_it():
    write(
        {
            "bin/bot": f"#!{sys.executable}\n"
            + program("print(legal[at], flush=True)", "at = int(open('at.txt').read())"),
            "at.txt": "0",
        }
    )
    field = [{"command": ["./bin/bot"], "files": ["at.txt"]}, "random"]
    assert row(run(field), "bot")["forfeits"] == 0
    assert run(field).played == 0
    write({"at.txt": "-1"})
    assert run(field).played == 1


@pytest.mark.parametrize(
    "file",
    [
        pytest.param("starter_c.c", marks=needs("cc")),
        pytest.param("starter_cpp.cpp", marks=needs("c++")),
        pytest.param("StarterJava.java", marks=needs("javac")),
        pytest.param("starter_js.js", marks=needs("node")),
    ],
)
def test_each_starter_plays_as_greedy_does(file):
    renamed = f"王 小明{Path(file).suffix}"
    shutil.copy(STARTERS / file, renamed)
    results = run([renamed, "greedy"], starts=["20..30", 10**15], limits={"moves": 50})
    assert results.leaderboard[["rank", "forfeits"]].to_numpy().tolist() == [[1, 0], [1, 0]]


@pytest.mark.parametrize(
    ("file", "source"),
    [
        pytest.param("bad.c", "int main() { return missing; }", marks=needs("cc")),
        pytest.param("bad.java", "public class Bad { int x = missing; }", marks=needs("javac")),
        pytest.param("bad.js", "let missing = ;", marks=needs("node")),
    ],
)
def test_a_compile_error_is_the_entrys_result(file, source):
    write({file: source})
    results = run([file, "greedy"])
    assert "compile error" in problem(results, "bad")
    assert "missing" in feedback(results, "bad")


@needs("cc")
def test_a_program_that_allocates_without_end_is_a_memory_forfeit():
    write(
        {
            "hog.c": """
                #include <stdlib.h>
                #include <string.h>
                char *volatile p;
                int main() { for (;;) memset(p = malloc(1 << 20), 1, 1 << 20); }
            """
        }
    )
    assert problem(run(["hog.c", "greedy"], limits={"memory_mb": 128}), "hog").startswith("memory")


@needs("cc")
def test_an_entry_is_built_once(monkeypatch):
    monkeypatch.setenv("ARENA_CACHE", "cache")
    shutil.copy(STARTERS / "starter_c.c", "bot.c")
    run(["bot.c", "greedy"])
    [build] = Path("cache/builds").iterdir()
    built_at = build.stat().st_mtime_ns
    assert run(["bot.c", "greedy"]).played == 0
    assert build.stat().st_mtime_ns == built_at


def test_a_missing_compiler_is_the_teachers_error(monkeypatch):
    write({"ann.c": "", "bob.c": "", "cat.java": ""})
    monkeypatch.setenv("PATH", os.devnull)
    with pytest.raises(arena.ArenaError, match=r"ann and bob need cc.*cat needs javac.*Install.*'exclude'"):
        run(["*.c", "cat.java", "greedy", "random"])
    assert not Path("out").exists()
    assert len(run(["*.c", "cat.java", "greedy", "random"], exclude=["ann", "bob", "c*"]).leaderboard) == 2
