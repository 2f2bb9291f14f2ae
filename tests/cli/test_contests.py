import json
import os
import subprocess
from pathlib import Path

import yaml

import arena

from helpers import GREEDY, command, needs, needs_guards, write


@needs_guards
def test_a_new_contest_runs_as_it_is_with_no_compiler(tmp_path):
    command("init", "contest")
    for name in ("practice", "final"):
        command("run", f"contest/{name}.yaml", env=os.environ | {"PATH": str(tmp_path)})
        board = arena.load(f"leaderboards/{name}").leaderboard
        assert (len(board), board["forfeits"].sum()) == (4, 0)


@needs("git")
def test_each_final_has_its_own_secret_which_git_ignores():
    for name in ("one", "other"):
        command("init", name)
    one, other = (yaml.safe_load(Path(name, "final.yaml").read_text()) for name in ("one", "other"))
    assert one["rules"]["surprise"]["seed"] not in (other["rules"]["surprise"]["seed"], one["seed"])
    assert (one["confine"], one["limits"]) == (
        "required",
        yaml.safe_load(Path("one/practice.yaml").read_text())["limits"],
    )
    subprocess.run("git init -q && git check-ignore -q final.yaml", shell=True, cwd="one", check=True)


def test_init_overwrites_nothing():
    write({"contest/final.yaml": "mine"})
    assert "Nothing was changed" in command("init", "contest", status=2).stderr
    assert [path.read_text() for path in Path("contest").iterdir()] == ["mine"]


def test_check_leaves_out_the_teachers_entries_and_shows_prints_and_mistakes():
    write(
        {
            "practice.yaml": "rules: dice\nstarts: 20..30\nbots: [perfect, submissions.zip]",
            "my.py": "print('hi')\n" + GREEDY,
        }
    )
    text = command("check", "my.py").stdout
    assert all(words in text for words in ("against perfect", "Whole contest", "\nhi\n", "would have won", "ready"))
    assert sorted(path.name for path in Path().iterdir()) == ["my.py", "practice.yaml"]


def test_check_fails_a_bot_that_would_forfeit():
    write({"my.py": "def choose(state):\n    return 3"})
    assert "answered 3, which is not legal" in command("check", "my.py", status=1).stdout


def test_gradescope():
    write({"broken.py": "def choose(", "best.py": GREEDY.replace("max(state.legal)", "state.pile % 4 or 1")})
    write({"race.yaml": "rules: race-3\nstarts: 9..20\nbots: [random]"})
    for bot, status, score in (("broken.py", 1, 0), ("best.py", 0, 100)):
        command("check", bot, "--config", "race.yaml", "--gradescope", "results.json", status=status)
        results = json.loads(Path("results.json").read_text(), parse_constant=lambda word: 1 / 0)
        assert results["score"] == sum(test["score"] for test in results["tests"]) == score
        assert (results["output_format"], list(results["leaderboard"][0])) == ("text", ["name", "value", "order"])
