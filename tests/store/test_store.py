import resource
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena

from helpers import REPOSITORY, command, run, tables, write, write_config


def test_a_store_from_a_newer_version_is_left_alone():
    store = run(["random", "greedy"]).folder / "arena.db"
    with closing(sqlite3.connect(store)) as connection:
        connection.execute("PRAGMA user_version = 99")
    before = store.read_bytes()
    for attempt in (lambda: run(["random", "nines"]), lambda: arena.load("out")):
        with pytest.raises(arena.ArenaError, match="newer version"):
            attempt()
    assert store.read_bytes() == before


def test_another_file_under_the_stores_name_is_left_alone():
    write({"out/arena.db": "my notes " * 100})
    with pytest.raises(arena.ArenaError, match="damaged"):
        run(["random", "greedy"])
    assert Path("out/arena.db").read_text() == "my notes " * 100


def test_a_full_disk_loses_nothing():
    before, files = run(["random", "greedy"]).games, tables("out")
    file = write_config(["random", "greedy"], games=20_000)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    assert "disk is not full" in command("run", file, "--out", "out", status=2, preexec_fn=little_room).stderr
    assert arena.load("out").games.equals(before)
    assert tables("out") == files


def test_nightly_runs_keep_standings_and_not_games():
    sizes = [
        (run(["random", "greedy"], seed=night, games=5000).folder / "arena.db").stat().st_size for night in range(6)
    ]
    assert max(sizes) < 1.2 * sizes[0]
    assert arena.load("out").history["run"].tolist() == [1, 1, 2, 2, 3, 3, 4, 4, 5, 5, 6, 6]


def test_reports_are_rebuilt_from_the_store_alone():
    folder = run(["random", "greedy", "nines"], claims=[{"bot": "nines", "rules": "dice", "starts": 9}]).folder
    reports = {path: path.read_bytes() for path in folder.rglob("*") if path.suffix in (".md", ".csv", ".html")}
    for path in reports:
        path.unlink()
    command("report", folder)
    assert {path: path.read_bytes() for path in reports} == reports


def test_a_store_of_format_1_opens_whole():
    """The dump is what release 1.0 wrote. It must never be regenerated."""
    Path("old").mkdir()
    with closing(sqlite3.connect("old/arena.db")) as connection:
        connection.executescript((REPOSITORY / "tests" / "store" / "format_1.sql").read_text())
    command("report", "old")
    results = arena.load("old")
    assert command("export", "old", "games").stdout == (REPOSITORY / "tests" / "store" / "format_1.jsonl").read_text()
    assert results.history["run"].max() == 2
    assert results.grades[["student", "id", "late", "forfeits"]].to_numpy().tolist() == [["entry", "7", True, 3]]
