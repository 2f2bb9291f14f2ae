import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import pytest
from click.testing import CliRunner
from refused_calls import refusing

from arena.cli.check import check

from helpers import (
    ARENA,
    REPOSITORY,
    STARTERS,
    answer,
    command,
    needs,
    needs_guards,
    posix_only,
    skip_if,
    wait_for,
    write,
)

NINES = "def choose(state):\n    return [move for move in state.legal if (state.pile - move) % 9 == 0]"
CONFIG = "rules: dice\nstarts: 20..30\nbots: [random, entries]\nlimits: {load_seconds: 60}\n"


def results(path="results.json"):
    return json.loads(Path(path).read_text("utf-8"))


@pytest.fixture
def container():
    """Gradescope's folders, open to every user as they are there, with a copy of Arena where `setup.sh` puts it."""
    command("init", "cup")
    with tempfile.TemporaryDirectory() as name:
        root = Path(name)
        root.chmod(0o755)
        libraries = root / "opt/arena/venv/lib/python3/site-packages"
        shutil.copytree(REPOSITORY / "arena", libraries / "arena")
        for package in ("bots", "configs", "games"):
            shutil.copytree(REPOSITORY / package, libraries / "arena" / package)
        script = Path("cup/gradescope/run_autograder").read_text().replace("/autograder", f"{root}/autograder")
        files = {
            "autograder/run_autograder": script.replace("/opt/arena/", f"{root}/opt/arena/"),
            "autograder/source/practice.yaml": CONFIG.replace("random", "perfect"),
            "autograder/results/stdout": "",
            "opt/arena/venv/bin/arena": f'#!/bin/sh\nPYTHONPATH={libraries} exec {" ".join(ARENA)} "$@"',
        }
        write({root / path: text for path, text in files.items()})
        (root / "opt/arena/venv/bin/arena").chmod(0o755)
        yield root


def graded(container, submission, **options):
    write({container / "autograder/submission" / name: text for name, text in submission.items()})
    subprocess.run(["sh", container / "autograder/run_autograder"], check=True, **options)
    return results(container / "autograder/results/results.json")


@needs_guards
def test_the_autograder_marks_a_submission_or_says_that_it_could_not(container):
    mark = graded(container, {"bot.py": NINES})["score"]
    folder = container / "autograder"
    score = answer("check", folder / "submission", "--config", folder / "source/practice.yaml")["score"]
    assert 0 < mark == pytest.approx(score, abs=0.1)

    shutil.rmtree(container / "opt")
    assert "did not start" in graded(container, {})["output"]


CURIOUS = """
import os
def attempt(name, deed):
    try:
        deed()
        print(name, "worked")
    except (PermissionError, ImportError):
        print(name, "refused")
attempt("import", lambda: __import__("arena.game.solving"))
attempt("solver", lambda: open("{root}/opt/arena/venv/lib/python3/site-packages/arena/game/solving/table.py"))
attempt("secret", lambda: open("{root}/autograder/run_autograder"))
attempt("environment", lambda: open(f"/proc/{{os.getppid()}}/environ"))
attempt("results", lambda: open("{root}/autograder/results/results.json", "a"))
attempt("scratch", lambda: open("notes.txt", "w"))
attempt("public", lambda: open("{root}/opt/arena/venv/bin/arena"))
"""


@needs_guards
@skip_if(sys.platform != "linux" or os.geteuid() != 0, "only root can start a process as another user")
def test_without_landlock_a_submission_reaches_neither_solver_nor_secret_nor_results(container):
    without_landlock = refusing(("landlock_create_ruleset",))
    found = graded(container, {"bot.py": CURIOUS.format(root=container) + NINES}, preexec_fn=without_landlock)
    assert found["score"] > 0
    outcomes = dict(re.findall(r"(\w+) (worked|refused)", found["output"]))
    assert outcomes == {
        **dict.fromkeys(["import", "solver", "secret", "environment", "results"], "refused"),
        **dict.fromkeys(["scratch", "public"], "worked"),  # which Landlock would not have let it read
    }
    assert "--redraw" not in (container / "autograder/run_autograder").read_text()


@needs_guards
@needs("cc")
def test_a_submission_is_compiled_and_run_as_an_unprivileged_user(container):
    found = graded(container, {"bot.c": (STARTERS / "starter_c.c").read_text()})
    assert "Forfeits 0" in " ".join(found["output"].split())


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
