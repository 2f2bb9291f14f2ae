import os
import shutil
import subprocess
from pathlib import Path

import pytest
import yaml

import arena

from helpers import REPOSITORY, command, needs, needs_guards, write


@needs_guards
@pytest.mark.parametrize("has_levels", [True, False])
def test_a_contest_runs_as_it_is_with_no_compiler(tmp_path, has_levels):
    command("init", "contest")
    if not has_levels:  # as version 1 made it by default
        shutil.copytree(REPOSITORY / "tests/contest/without_levels", "contest", dirs_exist_ok=True)
    for name in ("practice", "final"):
        command("run", f"contest/{name}.yaml", env=os.environ | {"PATH": str(tmp_path)})
        board = arena.load(f"leaderboards/{name}").leaderboard
        assert (len(board), board["forfeits"].sum()) == (4, 0)


def test_it_names_both_ways_to_run_the_contest():
    advice = command("init", "cup").stderr
    assert f"arena run {Path('cup', 'practice.yaml')}" in advice
    assert "arena serve cup" in advice


@needs("git")
def test_each_final_has_its_own_secret_which_git_ignores():
    for name in ("one", "other"):
        command("init", name)
    one, other = (yaml.safe_load(Path(name, "final.yaml").read_text()) for name in ("one", "other"))
    assert one["rules"]["small"]["seed"] not in (other["rules"]["small"]["seed"], one["seed"])
    assert (one["confine"], one["limits"]) == (
        "required",
        yaml.safe_load(Path("one/practice.yaml").read_text())["limits"],
    )
    subprocess.run(
        "git init -q && git check-ignore -q final.yaml && git check-ignore -q codes.csv",
        shell=True,
        cwd="one",
        check=True,
    )


def test_init_overwrites_nothing():
    write({"contest/final.yaml": "mine"})
    assert "Nothing was changed" in command("init", "contest", status=2).stderr
    assert [path.read_text() for path in Path("contest").iterdir()] == ["mine"]


def test_a_gitignore_is_added_to_whatever_its_encoding():
    mine = "# 成績\r\nnotes.txt".encode("big5")
    write({"contest/.gitignore": mine})
    command("init", "contest")
    content = Path("contest/.gitignore").read_bytes()
    assert content.startswith(mine + b"\n")
    assert b"final.yaml" in content.splitlines()
