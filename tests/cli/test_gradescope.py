import json
import os
import subprocess
from pathlib import Path

import pytest
from click.testing import CliRunner

from arena.cli.check import check

from helpers import ARENA, command, posix_only, wait_for, write

NINES = "def choose(state):\n    return [move for move in state.legal if (state.pile - move) % 9 == 0]"
CONFIG = "rules: dice\nstarts: 20..30\nbots: [random, entries]\nlimits: {load_seconds: 60}\n"


def results(path="results.json"):
    return json.loads(Path(path).read_text("utf-8"))


@posix_only
def test_the_autograder_marks_a_submission_or_says_that_it_could_not(tmp_path):
    command("init", "cup")
    write({"autograder/source/practice.yaml": CONFIG, "autograder/results/stdout": ""})
    write({"autograder/submission/bot.py": NINES})
    script = Path("cup/gradescope/run_autograder").read_text().replace("/autograder/", f"{tmp_path}/autograder/")

    subprocess.run(["sh", "-c", script.replace("/opt/arena/venv/bin/arena", " ".join(ARENA))], check=True)
    score = json.loads(
        command("check", "autograder/submission", "--config", "autograder/source/practice.yaml", "--json").stdout
    )["score"]
    assert 0 < results("autograder/results/results.json")["score"] == pytest.approx(score, abs=0.1)

    subprocess.run(["sh", "-c", script.replace("/opt/arena/", f"{tmp_path}/absent/")], check=True)
    assert "did not start" in results("autograder/results/results.json")["output"]


@pytest.mark.parametrize(
    ("bot", "config", "cause"), [("absent.py", CONFIG, "absent.py"), ("greedy", "rulez: 1", "rulez")]
)
def test_bad_input_still_gives_results(bot, config, cause):
    write({"practice.yaml": config})
    command("check", bot, "--gradescope", "results.json", status=2)
    assert results()["score"] == 0
    assert cause in results()["output"]


def test_a_crash_of_arena_still_gives_results(monkeypatch):
    monkeypatch.setattr("arena.api.check.check", lambda *arguments, **options: 1 / 0)
    CliRunner().invoke(check, ["greedy", "--gradescope", "results.json"])
    assert "ZeroDivisionError" in results()["output"]


@posix_only
def test_a_killed_check_leaves_results(own_temp):
    environment, temp = own_temp
    write({"practice.yaml": CONFIG, "slow.py": "import time\ntime.sleep(60)"})
    with subprocess.Popen([*ARENA, "check", "slow.py", "--gradescope", "results.json"], env=environment) as process:
        wait_for(lambda: any("slow.py" in files for _, _, files in os.walk(temp)))
        process.kill()
    assert "stopped before it had finished" in results()["output"]
