"""A teacher's main jobs, and what only Windows gets wrong. `.ci/windows` runs all of these on Windows Python."""

import csv
import re
import subprocess
import sys
import zipfile
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil
import pytest

import arena
from arena.sandbox.self_test import missing_guards

from helpers import ARENA, GREEDY, REPOSITORY, command, has_ended, run, wait_for, write, write_config, zipped

PROGRAM = """
import sys
moves = int(input().split()[0])
for row in range(moves + 1):
    input()
for answered, line in enumerate(sys.stdin):
    {action}
    print(line.split()[-1], flush=True)
"""


def rows(path):
    with Path(path).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


def test_papers_gives_the_committed_tables_and_warns_at_most_once():
    done = command("run", "papers", "--out", "out", "--workers", 2)
    assert "The config expects these verdicts." in done.stdout
    assert done.stderr.count("nothing stops a bot") == bool(missing_guards())
    for name in ("leaderboard.md", "winrates.md"):
        assert Path("out", name).read_bytes() == (REPOSITORY / "leaderboards" / "papers" / name).read_bytes()


def test_from_a_new_contest_to_its_grades(own_temp):
    environment, temp = own_temp
    command("init", "我的 比賽")
    assert b"\r" not in Path("我的 比賽/gradescope/run_autograder").read_bytes()
    download = {"王小明_101_1_bot.py": GREEDY, "王小明_101_2_why?.txt": "", "aux_102_3_bot.py": "def choose(:\r\n"}
    write({"我的 比賽/class.zip": zipped(download)})
    write_config(["class.zip", "entries"], "我的 比賽/small.yaml", games=1)
    options = {"cwd": "我的 比賽", "env": environment}

    assert "forfeits no game" in command("check", "starters/starter.py", "--config", "dice", **options).stdout
    command("run", "small.yaml", "--out", "../out", "--workers", 1, **options)
    assert list(temp.glob("arena-*")) == []

    command("export", "out", "grades", "--out", "grades.csv")
    problems = {row["bot"]: row["problem"] for row in rows("grades.csv")}
    assert "SyntaxError" in problems.pop("aux")
    assert problems == {"王小明": "", "starter": "", "starter_card": ""}
    assert "SyntaxError" in Path("out/feedback/%61ux.md").read_text("utf-8")
    command("export", "out", "grades", "--out", "grades.xlsx")
    with zipfile.ZipFile("grades.xlsx") as workbook:
        assert any("王小明".encode() in workbook.read(name) for name in workbook.namelist())


def test_a_served_contest_answers_and_leaves_no_process_behind():
    command("init", "cup")
    with subprocess.Popen([*ARENA, "serve", "cup", "--port", "0"], stdout=subprocess.PIPE, encoding="utf-8") as server:
        try:
            address = next(found[1] for line in server.stdout if (found := re.match(r"Arena is at (\S+)", line)))
            with build_opener(ProxyHandler({})).open(f"{address}workbench/solve?moves=1..3&start=20") as response:
                assert b"multiples of 4" in response.read()
            started = psutil.Process(server.pid).children(recursive=True)
        finally:
            server.terminate()
    assert started
    wait_for(lambda: all(map(has_ended, started)))


def test_python_as_a_command_plays_and_is_held_to_the_limits():
    actions = {"honest": "pass", "loops": "while answered: pass", "hoards": "held = b'x' * 400 * 2**20; input()"}
    write({f"{name}.py": PROGRAM.format(action=action) for name, action in actions.items()})
    bots = [{"name": name, "command": ["python", f"{name}.py"]} for name in actions]
    limits = {"move_seconds": 1, "memory_mb": 100}
    grades = run(bots, rules="race-2", starts=4, games=1, limits=limits).grades.set_index("bot")
    assert grades.loc["honest", "problem"] == ""
    assert grades.loc["loops", "problem"].startswith("timeout")
    assert "memory" in grades.loc["hoards", "problem"].lower()


@pytest.mark.skipif(sys.platform != "win32", reason="only Windows keeps an open file from being replaced")
def test_a_table_that_is_open_in_a_spreadsheet_holds_up_no_other_report():
    run(["nines_card", "dice_repaired"], starts=9)
    with Path("out/leaderboard.csv").open("rb"), pytest.raises(arena.ArenaError, match="another program has it open"):
        run(["nines_card", "dice_repaired", "dice_replies"], starts=9)
    assert "dice_replies" in Path("out/leaderboard.md").read_text("utf-8")
    command("report", "out")
    assert "dice_replies" in [row["bot"] for row in rows("out/leaderboard.csv")]
