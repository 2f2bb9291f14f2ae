"""Node as other machines have it: version 12 on Gradescope, and conda-forge's, which lies outside /usr."""

import os
from pathlib import Path

import pytest

import arena

from helpers import STARTERS, activated, command, needs_guards, problem, row, skip_if, write_config

NODES = os.environ.get("ARENA_TEST_NODES")  # a folder of conda-forge's environments, as `.ci/run` makes it


@needs_guards
@skip_if(not NODES, "ARENA_TEST_NODES is not set")
@pytest.mark.parametrize("name", ["node-12", "node-latest"])
def test_the_starter_runs_confined_and_plays_as_greedy_does(name):
    programs = Path(NODES, name, "bin")
    assert (programs / "node").exists()
    file = write_config([str(STARTERS / "starter_js.js"), "greedy"], rules="race-3", games=1, confine="required")
    command("run", file, "--out", "out", "--workers", 1, env=activated(programs))
    results = arena.load("out")
    assert problem(results, "starter_js") == ""
    assert row(results, "starter_js")[["forfeits", "win_rate"]].tolist() == [0, 0.5]
