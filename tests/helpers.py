"""Shared by the tests: files, commands and small tournaments."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import textwrap
import time
import zipfile
from pathlib import Path

import psutil
import pytest
import yaml

import arena
from arena.api.setup import players_for, solvable_rule_sets
from arena.sandbox.self_test import missing_guards
from arena.score.marking import score_parts
from arena.score.questions import parts_of

import warm_commands

REPOSITORY = Path(__file__).parents[1]
STARTERS = REPOSITORY / "arena" / "contest" / "templates" / "starters"
ARENA = [sys.executable, "-m", "arena"]
_PROGRAMS = Path(sys.executable).parent
GREEDY = "def choose(state):\n    return max(state.legal)\n"
RANDOM = "def choose(state):\n    return state.rng.choice(state.legal)\n"


def skip_if(lacking, reason):
    """Except in CI, which must run everything."""
    return pytest.mark.skipif(bool(lacking) and not os.environ.get("ARENA_TEST_ALL"), reason=reason)


def needs(*programs):
    missing = [program for program in programs if not shutil.which(program)]
    return skip_if(missing, f"not installed: {missing}")


linux_only = pytest.mark.skipif(sys.platform != "linux", reason="needs Linux")
posix_only = pytest.mark.skipif(sys.platform == "win32", reason="needs a shell, signals or links")
needs_guards = skip_if(missing_guards(), "this machine lacks some guards")
TRUST = {"confine": "off"} if missing_guards() else {}  # or else folders of bots would be refused


def activated(programs=_PROGRAMS):
    """The environment of a shell in which a virtual environment's programs come first."""
    return os.environ | {"PATH": f"{programs}{os.pathsep}{os.environ['PATH']}"}


def printed_bots():
    """The bots that the docs print as whole files, by page and name."""
    pages = [REPOSITORY / "README.md", *sorted((REPOSITORY / "docs").glob("*.md"))]
    return {
        (page.relative_to(REPOSITORY).as_posix(), Path(title).name): text
        for page in pages
        for title, text in re.findall(r'^```\w+ title="(.+)"\n((?s:.*?))^```$', page.read_text("utf-8"), re.MULTILINE)
        if re.search(r"def choose|^advice:|int main", text, re.MULTILINE)
    }


def write(files):
    for name, content in files.items():
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content if isinstance(content, bytes) else textwrap.dedent(content).lstrip("\n").encode())


def zipped(files):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def config(bots, **keys):
    return {"name": "test", "rules": "dice", "starts": "20..30", "bots": bots} | TRUST | keys


def write_config(bots, file="test.yaml", **keys):
    write({file: yaml.safe_dump(config(bots, **keys), allow_unicode=True, sort_keys=False)})
    return file


def run(bots, out="out", workers=1, **keys):
    return arena.run(config(bots, **keys), out, workers=workers)


def run_arena(arguments, **options):
    if sys.platform == "linux" and "preexec_fn" not in options:
        return warm_commands.run(arguments, **options)
    return subprocess.run([*ARENA, *arguments], capture_output=True, encoding="utf-8", timeout=300, **options)


def command(*arguments, status=0, **options):
    done = run_arena(list(map(str, arguments)), **options)
    assert done.returncode == status, done.stdout + done.stderr
    assert "Traceback" not in done.stderr
    return done


def answer(*arguments, **options):
    return json.loads(command(*arguments, "--json", **options).stdout)


def row(results, bot):
    return results.leaderboard.set_index("bot").loc[bot]


def problem(results, bot):
    return results.grades.set_index("bot").loc[bot, "problem"]


def feedback(results, bot):
    return (results.folder / "feedback" / f"{bot}.md").read_text("utf-8")


def tables(folder):
    names = ("leaderboard.csv", "leaderboard.md", "winrates.csv", "winrates.md", "starts.csv")
    return {name: (Path(folder) / name).read_bytes() for name in names}


def wait_for(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "waited in vain"
        time.sleep(0.05)
    return value


def has_ended(process):
    try:
        return process.status() == psutil.STATUS_ZOMBIE or not process.is_running()
    except psutil.NoSuchProcess:
        return True


def processes_in(folder):
    """Those that were started with their temporary files in this folder."""
    found = []
    for process in psutil.process_iter():
        try:
            if process.environ().get("TMPDIR", "").startswith(str(folder)) and process.status() != psutil.STATUS_ZOMBIE:
                found.append(process)
        except psutil.Error:
            continue
    return found


def score_bot(bot, config):
    """As a run would score it, but in this process."""
    parts = parts_of(solvable_rule_sets(config), config.seed, config.limits)
    with players_for(config, [bot]) as (player_cache, [ready]):
        return score_parts(player_cache, ready, parts)
