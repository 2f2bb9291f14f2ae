"""Both stores here were written by release 1.0, and must never be regenerated."""

import gzip
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

import arena
from arena.store.database import connect
from arena.store.writer import Writer

from helpers import GREEDY, RANDOM, command, needs_guards, run, write

HERE = Path(__file__).parent
STORE = Path("out/arena.db")

# What format_1.db.gz was played with. On the night before, the card was `advice: [{pile: 5, take: 5}]`.
FILES = {
    "dice.py": RANDOM,
    "most.py": GREEDY,
    "slips.py": "def choose(state):\n    return 99 if state.pile == 2000 else min(state.legal)\n",
    "card.yaml": "advice: [{pile: 5, take: 1}]",
}
KEYS = {"starts": ["20..23", 2000], "games": 2, "claims": [{"bot": "card.yaml", "rules": "race-6", "starts": 5}]}


@pytest.fixture
def _two_nights(_in_empty_folder):
    write(FILES | {str(STORE): gzip.decompress((HERE / "format_1.db.gz").read_bytes())})


def test_it_opens_whole():
    Path("old").mkdir()
    with closing(sqlite3.connect("old/arena.db")) as connection:
        connection.executescript((HERE / "format_1.sql").read_text())
    command("report", "old")
    results = arena.load("old")
    assert command("export", "old", "games").stdout == (HERE / "format_1.jsonl").read_text()
    assert results.history["run"].max() == 2
    assert results.grades[["student", "id", "late", "forfeits"]].to_numpy().tolist() == [["entry", "7", True, 3]]
    assert "answered 99, which is not legal here" in results.grades["problem"].item()


@pytest.mark.usefixtures("_two_nights")
def test_reading_leaves_it_as_it_is_and_shows_its_last_changes():
    before = STORE.read_bytes()
    results = arena.load("out")
    assert results.leaderboard["score"].isna().all()
    changed = results.changes.set_index("kind").loc["changed_verdict"]
    assert changed.tolist() == ["card", "card at race-6, starts 5", "holds", "refuted"]
    assert STORE.read_bytes() == before


@needs_guards  # as the stored run had
@pytest.mark.usefixtures("_two_nights")
def test_a_run_replays_only_the_matches_with_forfeits_and_gives_the_same_games():
    before = arena.load("out").games
    results = run(list(FILES), **KEYS)
    assert (results.played, results.reused) == (3, 3)
    assert results.games.equals(before)
    assert results.history.groupby("run")["score"].count().tolist() == [0, 0, 4]
    assert results.changes["kind"].tolist() == ["forfeits", "unexpected_verdict"]


@pytest.mark.usefixtures("_two_nights")
@pytest.mark.parametrize(
    ("setting", "reusable"),
    [({}, 6), ({"confinement": "partial"}, 0), ({"limits": {"match_seconds": 10}}, 0)],
)
def test_blocks_that_it_cannot_vouch_for_are_readable_but_not_reused(setting, reusable):
    with closing(sqlite3.connect(STORE)) as connection, connection:
        manifest = json.loads(connection.execute("SELECT manifest FROM folder").fetchone()[0])
        connection.execute("UPDATE folder SET manifest = ?", [json.dumps(manifest | setting)])
    with connect(STORE.parent, create=True) as connection:
        assert len(Writer(connection).stored_keys()) == reusable
    assert len(arena.load("out").games) == 6 * 5 * 2 * 2


@pytest.mark.usefixtures("_two_nights")
@pytest.mark.parametrize(
    "damage",
    [
        "DELETE FROM sides WHERE side = 1",
        "DELETE FROM games WHERE block = (SELECT max(block) FROM games)",
        "UPDATE runs SET verdicts = x'00'",
        "UPDATE blocks SET one = 'nobody'",
        "UPDATE blocks SET first_wins = x'00'",
        "UPDATE games SET record = substr(record, 1, 9)",
        "UPDATE games SET record = CAST(substr(record, 1, length(record) - 2) || x'6666' AS BLOB)",
    ],
)
def test_damage_is_named_and_nothing_is_migrated(damage):
    with closing(sqlite3.connect(STORE)) as connection, connection:
        connection.execute(damage)
    before = STORE.read_bytes()
    with pytest.raises(arena.ArenaError, match="is damaged"), connect(STORE.parent, create=True):
        pass
    assert STORE.read_bytes() == before
