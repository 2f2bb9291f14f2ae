"""Whatever was run into a folder before, a run gives what it would give in a new folder."""

import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.api import run as running
from arena.api.results import rebuild_reports

from helpers import run, tables

CHOICES = {
    "rules": [{"game": "dice"}, {"game": "nim"}, {"game": "race-3", "other": "kayles"}, {"game": {"moves": [1, 3]}}],
    "starts": [20, "9+13", "5..7", ["2+3", "1+2+3"], [6, 1500]],
    "games": [1, 3],
    "seed": [0, 1],
    "bots": [["random", "greedy"], ["random", "greedy", "perfect"]],
}


def stop_before_publishing(monkeypatch, **keys):
    def stop(*_arguments):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(running, "_record", stop)
        run(**keys)


def test_a_folder_with_unpublished_games_of_other_starts_recovers(monkeypatch):
    bots = ["random", "greedy"]
    before = run(bots, starts=20).games
    stop_before_publishing(monkeypatch, bots=bots, starts="9+13")
    with closing(sqlite3.connect("out/arena.db")) as store:
        assert store.execute("SELECT count(*) FROM slices").fetchone() == (2,)
    assert rebuild_reports(Path("out")).games.equals(before)
    assert run(bots, starts="9+13").games.equals(run(bots, "new", starts="9+13").games)


def test_a_random_walk_over_changes(monkeypatch):
    rng = random.Random(27)
    keys = {key: choices[0] for key, choices in CHOICES.items()}
    run(**keys)
    for step in range(16):
        key = rng.choice(["rules", "starts", *CHOICES])
        keys[key] = rng.choice([choice for choice in CHOICES[key] if choice != keys[key]])
        if rng.random() < 0.25:
            before = arena.load("out").games
            stop_before_publishing(monkeypatch, **keys)
            assert arena.load("out").games.equals(before), keys
        else:
            assert run(**keys).games.equals(run(out=f"new-{step}", **keys).games), keys
            assert tables("out") == tables(f"new-{step}"), keys
