import inspect
import pydoc
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

import arena

from helpers import REPOSITORY, run, write


@pytest.mark.parametrize("is_emptied", [False, True])
def test_results_give_their_own_runs_tables_or_raise(is_emptied):
    first = run(["greedy", "random"])
    games = first.games
    if is_emptied:
        shutil.rmtree("out")
    run(["greedy", "perfect"])
    assert set(first.scores["bot"]) == {"greedy", "random"}
    assert first.games.equals(games)
    for table in ("moves", "results"):
        with pytest.raises(arena.ArenaError, match="Another run has replaced"):
            getattr(first, table)
    assert set(first.history["bot"]) == {"greedy", "random"}


def test_the_moves_add_up_to_the_accuracy():
    results = run(
        ["noisy", "random"],
        rules={"dice": {"use": "dice", "opening": "roll"}, "nim": {"use": "nim", "starts": "3+4+5"}},
    )
    chances = results.moves.query("winning")
    accuracy = 1 - chances.groupby("bot")["blunder"].mean()
    assert accuracy.to_dict() == pytest.approx(results.leaderboard.set_index("bot")["accuracy"].to_dict())
    assert not results.moves.query("not winning")["blunder"].any()


@pytest.mark.parametrize("name", [name for name in arena.__all__ if name.islower()])
def test_help_explains_every_argument(name):
    function = getattr(arena, name)
    assert re.findall(r"^ {4}(\w+): \S", inspect.getdoc(function), re.MULTILINE) == list(
        inspect.signature(function).parameters
    )


def test_help_explains_every_table():
    results, text = run(["greedy", "random"]), pydoc.plain(pydoc.render_doc(arena.Results))
    for name in dir(results):
        assert name.startswith("_") or re.search(rf"\| +{name}(: |\b.*\n \| +A row)", text), name


def test_the_examples_of_the_reference_pass_mypy():
    page = (REPOSITORY / "docs" / "reference.md").read_text("utf-8")
    lines = re.findall(r"^(?:>>>|\.\.\.) (.*)$", page, re.MULTILINE)
    assert len(lines) > 5
    write(
        {"examples.py": "\n".join([*lines, "table: int = arena.load('out').leaderboard  # type: ignore[assignment]"])}
    )
    options = ["--strict", "--follow-imports", "silent", "--cache-dir", REPOSITORY / ".mypy_cache" / "examples"]
    done = subprocess.run(
        [sys.executable, "-m", "mypy", *options, Path.cwd() / "examples.py"],
        cwd=REPOSITORY,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stdout
