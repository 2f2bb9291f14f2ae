"""Opens the site's own data, and owns its format."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.text.language import _

FORMAT = 1

_APPLICATION = int.from_bytes(b"ARNS")
_SCHEMA = f"""
BEGIN;
CREATE TABLE settings (name TEXT PRIMARY KEY, value TEXT);
CREATE TABLE codes (person TEXT PRIMARY KEY, code TEXT UNIQUE);
CREATE TABLE entrants (name TEXT PRIMARY KEY, alias TEXT UNIQUE, chosen INTEGER, extension REAL, excluded DEFAULT 0);
CREATE TABLE uploads (digest TEXT PRIMARY KEY, content BLOB);
CREATE TABLE versions (
    entrant TEXT, number INTEGER, pupil TEXT, received REAL, file_name TEXT, size INTEGER, digest TEXT,
    PRIMARY KEY (entrant, number)
);
CREATE TABLE marks (digest TEXT PRIMARY KEY, score REAL, details TEXT);
CREATE TABLE drafts (pupil TEXT, file_name TEXT, saved REAL, source TEXT, PRIMARY KEY (pupil, file_name));
PRAGMA application_id = {_APPLICATION};
PRAGMA user_version = {FORMAT};
COMMIT;
"""


class NotSaved(ArenaError):
    """The disk took nothing of a change."""


class Database:
    """One connection for all threads. With no write-ahead log, the file is whole and a full disk can still be read."""

    def __init__(self, path: Path) -> None:
        self._lock = threading.RLock()
        self.revision = 0  # goes up with each change that a page may show
        self.write_failure = ""  # of the latest write
        try:
            self._connection = sqlite3.connect(path, check_same_thread=False)
            self._connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY")
            if not self.value("SELECT count(*) FROM sqlite_master"):
                self._connection.executescript(_SCHEMA)
            self._check(path)
        except sqlite3.OperationalError as error:
            raise ArenaError(
                _("Cannot use {path}: {reason}. Check that the disk has room.", path=path, reason=error)
            ) from None
        except sqlite3.DatabaseError:
            raise _damaged(path) from None

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock:
            return self._connection.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """The first cell, or None."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, is_shown: bool = True) -> Iterator[sqlite3.Connection]:
        """When this ends, all of the change is on the disk, or none of it."""
        with self._lock:
            try:
                with self._connection:
                    yield self._connection
            except sqlite3.OperationalError as error:
                self.write_failure = str(error)
                raise not_saved(error) from None
            self.write_failure = ""
            if is_shown:
                self.revision += 1

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM settings WHERE name = ?", name) or "null")

    def set(self, **settings: object) -> None:
        rows = [(name, json.dumps(value)) for name, value in settings.items()]
        with self.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)

    def _check(self, path: Path) -> None:
        found = self.value("PRAGMA user_version")
        if found > FORMAT:
            raise ArenaError(
                _(
                    "{path} was written by a newer version of Arena (format {found}; this one reads {known}). "
                    "Upgrade Arena.",
                    path=path,
                    found=found,
                    known=FORMAT,
                )
            )
        if self.value("PRAGMA application_id") != _APPLICATION or self.value("PRAGMA quick_check") != "ok":
            raise _damaged(path)


def not_saved(reason: object) -> NotSaved:
    return NotSaved(
        _(
            "This was not saved: the server's disk is full or cannot be written to ({reason}). "
            "Keep your own copy, and try again once there is room.",
            reason=str(reason),
        )
    )


def _damaged(path: Path) -> ArenaError:
    return ArenaError(_("{path} is damaged. Restore it from a copy of the contest's folder.", path=path))
