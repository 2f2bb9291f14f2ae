"""Opens the site's own data, and owns its format."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.store.database import sqlite_code
from arena.text.language import _

FORMAT = 3

_APPLICATION = int.from_bytes(b"ARNS")
# Pupils and entrants are known by their keys, which never change. No row of theirs is ever deleted.
TABLES = {
    "settings": "name TEXT PRIMARY KEY, value TEXT",
    "pupils": "key INTEGER PRIMARY KEY, id TEXT, name TEXT, team TEXT, entrant INTEGER, is_listed INTEGER",
    "codes": "person INTEGER PRIMARY KEY, code TEXT UNIQUE",
    "entrants": """key INTEGER PRIMARY KEY, name TEXT, title TEXT, alias TEXT UNIQUE, is_team INTEGER, members TEXT,
        is_listed INTEGER, chosen INTEGER, extension REAL, excluded INTEGER DEFAULT 0""",
    "uploads": "digest TEXT PRIMARY KEY, content BLOB",
    "versions": """entrant INTEGER, number INTEGER, sender INTEGER, received REAL, file_name TEXT, size INTEGER,
        digest TEXT, under_extension INTEGER, PRIMARY KEY (entrant, number)""",
    "marks": "digest TEXT PRIMARY KEY, score REAL, details BLOB, is_stale INTEGER, checksum INTEGER",
    "drafts": "pupil INTEGER, file_name TEXT, saved REAL, source TEXT, sitting TEXT",
    "finals": "number INTEGER PRIMARY KEY, record TEXT",
    "ended_sessions": "id TEXT PRIMARY KEY, ended REAL",
}


class NotSaved(ArenaError):
    """The disk took nothing of a change."""


class Database:
    """One connection for all threads. With no write-ahead log, the file is whole and a full disk can still be read."""

    def __init__(self, path: Path) -> None:
        """A new file gets today's format. An older one keeps its own, until it is migrated."""
        self._path = path
        self._lock = threading.RLock()
        self.revision = 0  # goes up with each change that a page may show
        self.write_failure = ""  # of the latest write
        with self._explaining_errors():
            self._connection = sqlite3.connect(path, check_same_thread=False)
            self._connection.executescript("PRAGMA synchronous = EXTRA; PRAGMA temp_store = MEMORY")
        try:
            if not self.value("SELECT count(*) FROM sqlite_master"):
                with self.transaction() as connection:
                    create_tables(connection)
            self._check()
        except ArenaError:
            self.close()
            raise

    @property
    def format(self) -> int:
        return int(self.value("PRAGMA user_version"))

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def copy_to(self, path: Path) -> None:
        with self._lock, closing(sqlite3.connect(path)) as copy:
            self._connection.backup(copy)

    def rows(self, query: str, *values: object) -> list[Any]:
        with self._lock, self._explaining_errors():
            return self._connection.execute(query, values).fetchall()

    def value(self, query: str, *values: object) -> Any:
        """Return the first cell of the result, or None if there is no row."""
        rows = self.rows(query, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def transaction(self, is_shown: bool = True) -> Iterator[sqlite3.Connection]:
        """When this ends, all of the change is on the disk, or none of it. One inside another is a part of that."""
        with self._lock:
            if self._connection.in_transaction:
                yield self._connection
                return
            try:
                with self._connection:
                    self._connection.execute("BEGIN")
                    yield self._connection
            except sqlite3.OperationalError as error:
                refusal = _in_use() if _is_busy(error) else not_saved(error)
                self.write_failure = refusal.text
                raise refusal from None
            self.write_failure = ""
            if is_shown:
                self.revision += 1

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM settings WHERE name = ?", name) or "null")

    def set(self, **settings: object) -> None:
        rows = [(name, json.dumps(value)) for name, value in settings.items()]
        with self.transaction() as connection:
            connection.executemany("INSERT OR REPLACE INTO settings VALUES (?, ?)", rows)

    @contextmanager
    def _explaining_errors(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.ProgrammingError:
            raise
        except sqlite3.DatabaseError as error:
            if _is_busy(error):
                raise ArenaError(_in_use().text) from None
            if sqlite_code(error) in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, None):
                raise _damaged(self._path) from None
            raise ArenaError(_("Cannot use {path}: {reason}.", path=self._path, reason=str(error))) from None

    def _check(self) -> None:
        if self.format > FORMAT:
            raise ArenaError(
                _(
                    "{path} was written by a newer version of Arena (format {found}; this one reads {known}). "
                    "Upgrade Arena.",
                    path=self._path,
                    found=self.format,
                    known=FORMAT,
                )
            )
        if self.value("PRAGMA application_id") != _APPLICATION or self.value("PRAGMA integrity_check(1)") != "ok":
            raise _damaged(self._path)


def create_tables(connection: sqlite3.Connection) -> None:
    for table, columns in TABLES.items():
        connection.execute(f"CREATE TABLE {table} ({columns})")
    connection.execute(f"PRAGMA application_id = {_APPLICATION}")
    connection.execute(f"PRAGMA user_version = {FORMAT}")


def not_saved(reason: object) -> NotSaved:
    return NotSaved(
        _(
            "This was not saved: the server's disk is full or cannot be written to ({reason}). "
            "Keep your own copy, and try again once there is room.",
            reason=str(reason),
        )
    )


def _in_use() -> NotSaved:
    return NotSaved(
        _("Another program on the server has locked site.db, so nothing can be saved. Try again once it is closed.")
    )


def _is_busy(error: sqlite3.Error) -> bool:
    return sqlite_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED)


def _damaged(path: Path) -> ArenaError:
    return ArenaError(_("{path} is damaged. Restore it from a copy of the contest's folder.", path=path))
