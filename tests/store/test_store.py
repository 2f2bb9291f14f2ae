import gzip
import os
import random
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.api.results import reading
from arena.store.writer import Writer

from helpers import command, config, posix_only, run, tables, write, write_config


@pytest.mark.parametrize(("version", "refusal"), [(99, "newer version"), (0, "is damaged")])
def test_a_store_of_an_unknown_format_is_left_alone(version, refusal):
    store = run(["random", "greedy"]).folder / "arena.db"
    with closing(sqlite3.connect(store)) as connection:
        connection.execute(f"PRAGMA user_version = {version}")
    before = store.read_bytes()
    for attempt in (lambda: run(["random", "nines"]), lambda: arena.load("out")):
        with pytest.raises(arena.ArenaError, match=refusal):
            attempt()
    assert store.read_bytes() == before


def test_another_file_under_the_stores_name_is_left_alone():
    write({"out/arena.db": "my notes " * 100})
    with pytest.raises(arena.ArenaError, match="damaged"):
        run(["random", "greedy"])
    assert Path("out/arena.db").read_text() == "my notes " * 100


@posix_only
def test_a_full_disk_loses_nothing():
    import resource

    before, files = run(["random", "greedy"]).games, tables("out")
    file = write_config(["random", "greedy"], games=20_000)

    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (500_000, 500_000))

    assert "disk is not full" in command("run", file, "--out", "out", status=2, preexec_fn=little_room).stderr
    assert arena.load("out").games.equals(before)
    assert tables("out") == files


@posix_only
@pytest.mark.parametrize("is_old", [False, True])
def test_a_store_is_read_when_nothing_can_be_written(is_old):
    import resource

    if is_old:
        write({"out/arena.db": gzip.decompress(Path(__file__).with_name("format_2.db.gz").read_bytes())})
    else:
        run(["random", "greedy"])
    expected = command("export", "out", "history").stdout

    def no_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))

    assert command("export", "out", "history", preexec_fn=no_room).stdout == expected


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


def everything(folder):
    results = arena.load(folder)
    return [table.to_csv() for table in (results.leaderboard, results.games, results.history, results.grades)]


class TestDamage:
    @pytest.fixture(autouse=True)
    def _store(self):
        write({"loud.py": "print('hello')\ndef choose(state):\n    return 2"})
        self.path = run(["random", "loud.py"], games=3).folder / "arena.db"
        self.whole = self.path.read_bytes()

    @pytest.mark.parametrize("cut", [1, 2, 100, 16384, 16385, 100_000])
    def test_a_cut_store_is_refused_and_left_alone(self, cut):
        self.path.write_bytes(self.whole[:-cut])
        for attempt in (lambda: arena.load("out"), lambda: run(["random", "greedy"])):
            with pytest.raises(arena.ArenaError, match="is damaged"):
                attempt()
        assert self.path.read_bytes() == self.whole[:-cut]

    def test_a_flipped_bit_never_gives_other_results(self):
        expected = everything("out")
        rng = random.Random(0)
        in_use = [place for place, byte in enumerate(self.whole) if byte]
        refused = 0
        for place in rng.sample(in_use, 300) + rng.sample(range(100), 10):
            damaged = bytearray(self.whole)
            damaged[place] ^= 1 << rng.randrange(8)
            self.path.write_bytes(damaged)
            try:
                assert everything("out") == expected
            except arena.ArenaError as error:
                assert "is damaged" in str(error)
                refused += 1
        assert refused > 200  # the others fell where nothing is kept


def test_a_reader_never_stops_a_run_and_keeps_its_view():
    before = run(["random", "greedy"], games=50).games
    with reading(Path("out")) as store:
        games = store.games()
        next(games)
        command("run", write_config(["random", "nines"]), "--out", "out", "--fresh")
        assert 1 + len(list(games)) == len(before)
        assert store.standings_since()["run"].max() == 1
    assert set(arena.load("out").leaderboard["bot"]) == {"random", "nines"}
    assert [path.name for path in Path("out").glob("arena.db*")] == ["arena.db"]


def test_a_store_that_cannot_be_written_to_is_read_without_a_trace(monkeypatch):
    run(["random", "greedy"])
    expected = everything("out")
    monkeypatch.setattr(os, "access", lambda *_: False)  # permissions would not stop root
    with reading(Path("out")):
        assert [path.name for path in Path("out").glob("arena.db*")] == ["arena.db"]
    assert everything("out") == expected


def test_an_interrupted_fresh_run_goes_on_afresh_and_alters_nothing_meanwhile(monkeypatch):
    write({"clock.py": "import os\ndef choose(state):\n    return state.legal[os.urandom(1)[0] % len(state.legal)]"})
    bots = ["clock.py", "random", "greedy"]
    run(bots)
    before = everything("out")
    add = Writer.add

    def add_and_stop(writer, *block):
        add(writer, *block)
        writer.commit()
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Writer, "add", add_and_stop)
        arena.run(config(bots), "out", workers=1, fresh=True)
    assert everything("out") == before
    results = run(bots)
    assert (results.played, results.reused) == (2, 1)


@pytest.mark.parametrize("folder", [None, 3, b"out", ["out"], "no\0where", "x" * 5000])
def test_load_refuses_what_is_no_folder(folder):
    with pytest.raises(arena.ArenaError):
        arena.load(folder)


@posix_only
def test_a_loop_of_links_is_refused():
    Path("loop").symlink_to("loop")
    run(["random", "greedy"])
    assert "symbolic links" in command("run", write_config(["random", "greedy"]), "--out", "loop", status=2).stderr
    command("export", "out", "history", "--out", "loop/history.csv", status=2)
    command("report", "loop", status=2)
