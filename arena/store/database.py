"""Opens a results folder's store, and owns its format."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from arena.errors import ArenaError

FORMAT = 1
STORE = "arena.db"

_APPLICATION = int.from_bytes(b"ARNA")
_SCHEMA = f"""
PRAGMA page_size = 16384;
PRAGMA auto_vacuum = INCREMENTAL;
BEGIN;
CREATE TABLE parts (
    id INTEGER PRIMARY KEY, rules TEXT, starts BLOB, games INTEGER, round INTEGER, first_start INTEGER,
    UNIQUE (rules, starts, games, round)
);
-- A block is `published` once a run that holds it has finished. Until then the run before stays readable.
CREATE TABLE blocks (
    id INTEGER PRIMARY KEY, key BLOB UNIQUE, part INTEGER REFERENCES parts, one TEXT, other TEXT, first_wins BLOB,
    published INTEGER DEFAULT 0
);
CREATE TABLE games (block INTEGER PRIMARY KEY REFERENCES blocks ON DELETE CASCADE, record BLOB);
CREATE TABLE sides (
    block INTEGER REFERENCES blocks ON DELETE CASCADE, side INTEGER,
    games NUMERIC, wins NUMERIC, favoured NUMERIC, converted NUMERIC, chances NUMERIC, kept NUMERIC,
    forfeits NUMERIC, seconds REAL,
    PRIMARY KEY (block, side)
) WITHOUT ROWID;
CREATE TABLE notes (
    block INTEGER REFERENCES blocks ON DELETE CASCADE, side INTEGER, causes TEXT, output TEXT, PRIMARY KEY (block, side)
);
CREATE TABLE runs (id INTEGER PRIMARY KEY, date TEXT, settings TEXT, verdicts BLOB);
CREATE TABLE standings (
    run INTEGER REFERENCES runs, bot TEXT, digest TEXT, rank INTEGER, games NUMERIC, wins NUMERIC, forfeits NUMERIC,
    PRIMARY KEY (run, bot)
) WITHOUT ROWID;
CREATE TABLE folder (salt BLOB, manifest TEXT);
INSERT INTO folder VALUES (randomblob(16), NULL);
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


@contextmanager
def connect(folder: Path, create: bool = False) -> Iterator[sqlite3.Connection]:
    path = folder / STORE
    if not create and not path.is_file():
        raise ArenaError(f"{folder} holds no {STORE}. Name the folder that 'arena run' wrote its results to.")
    try:
        with closing(sqlite3.connect(path, timeout=60)) as connection:
            if create and not connection.execute("SELECT count(*) FROM sqlite_master").fetchone()[0]:
                connection.executescript(_SCHEMA)
            _check_format(connection, path)
            connection.executescript(
                "PRAGMA foreign_keys = ON; PRAGMA synchronous = NORMAL; PRAGMA temp_store = MEMORY"
            )
            yield connection
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode & 0xFF in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
            raise ArenaError(f"{path} is damaged: {error}. Restore a copy, or choose another folder.") from None
        raise ArenaError(
            f"Cannot use {path}: {error}. What was stored is intact. "
            "Check that the disk is not full and the folder can be written to, then run again."
        ) from None


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    version = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > FORMAT:
        raise ArenaError(
            f"{path} was written by a newer version of Arena (format {version}; this one reads {FORMAT}). "
            "Upgrade Arena, or choose another folder."
        )
    if connection.execute("PRAGMA application_id").fetchone()[0] != _APPLICATION:
        raise ArenaError(f"{path} is not a store of Arena's. Choose another folder.")


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """Keep other runs out of the folder. The system lifts the lock if this process is killed."""
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock")
    try:
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=0.5)
    except Timeout:
        raise ArenaError(f"Another run is using {folder}. Wait for it, or choose another folder with --out.") from None
    except OSError as error:
        raise ArenaError(f"Cannot write to {folder}: {error.strerror}. Choose another folder with --out.") from None
    try:
        yield
    finally:
        lock.release()
