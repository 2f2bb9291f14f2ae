"""Installs the package as a user does. Its dependencies are borrowed from the environment of the tests."""

import shutil
import subprocess
import sys
import sysconfig
from pathlib import Path

import yaml

from helpers import GREEDY, REPOSITORY, activated, needs, needs_guards, write


def shell(script, **variables):
    environment = activated(Path("venv/bin").resolve()) | variables
    done = subprocess.run(["bash", "-e", "-c", script], env=environment, capture_output=True, text=True)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@needs("git", "bash")
@needs_guards
def test_installed_from_a_git_url_it_works_in_any_folder(tmp_path):
    shutil.copytree(REPOSITORY, "source", ignore=shutil.ignore_patterns(".*", "build", "leaderboards", "*.egg-info"))
    shell("cd source; git init -q; git add .; git -c user.name=test -c user.email=test@example.com commit -qm all")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", "venv"], check=True)
    [libraries] = Path("venv/lib").glob("*/site-packages")
    for library in Path(sysconfig.get_path("purelib")).iterdir():
        if "takeaway_arena" not in library.name and library.name != "arena":
            (libraries / library.name).symlink_to(library)
    before = set(libraries.iterdir())

    steps = yaml.safe_load((REPOSITORY / "arena/contest/templates/nightly.yml").read_text())["jobs"]["play"]["steps"]
    [install] = [step["run"] for step in steps if step.get("name") == "Install Arena"]
    shell(install, ARENA_SOURCE=f"git+{(tmp_path / 'source').as_uri()}")
    shutil.rmtree("source")
    assert [path.name for path in set(libraries.iterdir()) - before if path.suffix != ".dist-info"] == ["arena"]

    assert "The config expects these verdicts." in shell("arena run papers")
    assert "ready to hand in" in shell("arena init contest; cd contest; arena check starters/starter.py")
    assert "9 的倍數" in shell("arena solve dice", ARENA_LANG="zh-TW")
    assert "用法" in shell("arena --help", ARENA_LANG="zh-TW")
    write({"cheat.py": "import arena.game.solving\n" + GREEDY})
    assert "did not load" in shell("! arena check cheat.py")
