"""All that was handed in, and the marks that it got."""

import hashlib
import json
import sqlite3
import time
from collections import defaultdict
from dataclasses import dataclass

from arena.contest.database import Database
from arena.contest.marking import Mark, Upload

LARGEST_UPLOAD_MB = 5
MOST_VERSIONS = 200  # for each entrant
MOST_KEPT_MB = 100

_QUERY = """
SELECT entrant, number, pupil, received, file_name, digest, marks.digest IS NOT NULL, score
FROM versions LEFT JOIN marks USING (digest)
"""


@dataclass(frozen=True)
class Version:
    entrant: str
    number: int
    pupil: str  # the id of who sent it
    received: float
    file_name: str
    digest: str  # equal uploads share their bytes and their mark
    is_marked: bool
    score: float | None


class Versions:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, entrant: str, pupil: str, upload: Upload) -> int:
        """The new version's number."""
        digest = digest_of(upload)
        with self._database.transaction() as connection:
            number: int = 1 + (self._database.value("SELECT max(number) FROM versions WHERE entrant = ?", entrant) or 0)
            connection.execute("INSERT OR IGNORE INTO uploads VALUES (?, ?)", (digest, upload.content))
            row = (entrant, number, pupil, time.time(), upload.file_name, len(upload.content), digest)
            connection.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            _drop_oldest(connection, entrant)
        return number

    def of(self, entrant: str) -> list[Version]:
        """The latest first."""
        rows = self._database.rows(f"{_QUERY} WHERE entrant = ? ORDER BY number DESC", entrant)
        return [Version(*row) for row in rows]

    def counts(self) -> dict[str, int]:
        return defaultdict(int, self._database.rows("SELECT entrant, count(*) FROM versions GROUP BY entrant"))

    def current(self) -> dict[str, Version]:
        """Each entrant's entry: the version that they chose, or else the latest."""
        rows = self._database.rows(
            f"""{_QUERY} WHERE (entrant, number) IN (
                SELECT name, coalesce(chosen, (SELECT max(number) FROM versions WHERE entrant = name)) FROM entrants
            )"""
        )
        return {row[0]: Version(*row) for row in rows}

    def last_score(self, entrant: str) -> float | None:
        """Of the latest version that is marked."""
        return next((version.score for version in self.of(entrant) if version.is_marked), None)

    def awaited(self) -> set[tuple[str, int]]:
        """The entrant and number of each version that is the latest, or was chosen."""
        query = "SELECT entrant, max(number) FROM versions GROUP BY entrant UNION SELECT name, chosen FROM entrants"
        return set(self._database.rows(query))

    def unmarked(self) -> list[Version]:
        return [Version(*row) for row in self._database.rows(f"{_QUERY} WHERE marks.digest IS NULL ORDER BY received")]

    def upload(self, version: Version) -> Upload:
        content = self._database.value("SELECT content FROM uploads WHERE digest = ?", version.digest)
        return Upload(version.file_name, content or b"")

    def holds(self, upload: Upload) -> bool:
        return bool(self._database.value("SELECT 1 FROM uploads WHERE digest = ?", digest_of(upload)))

    def mark(self, version: Version) -> Mark | None:
        details = self._database.value("SELECT details FROM marks WHERE digest = ?", version.digest)
        return Mark.from_data(json.loads(details)) if details else None

    def keep_mark(self, version: Version, mark: Mark, settings: str) -> None:
        """Unless the settings changed while it was worked out, or the version was dropped."""
        row = (mark.score, json.dumps(mark.to_data()), version.digest)
        with self._database.transaction() as connection:
            if self._database.setting("marked_under") == settings:
                connection.execute(
                    "INSERT OR REPLACE INTO marks SELECT digest, ?, ? FROM uploads WHERE digest = ?", row
                )

    def mark_under(self, settings: str) -> None:
        """Forget the marks that were given under other settings."""
        if self._database.setting("marked_under") != settings:
            with self._database.transaction() as connection:
                connection.execute("DELETE FROM marks")
                self._database.set(marked_under=settings)


def digest_of(upload: Upload) -> str:
    return hashlib.sha256(upload.file_name.encode() + b"\0" + upload.content).hexdigest()


def _drop_oldest(connection: sqlite3.Connection, entrant: str) -> None:
    [chosen] = connection.execute("SELECT chosen FROM entrants WHERE name = ?", [entrant]).fetchone()
    query = "SELECT number, size, digest FROM versions WHERE entrant = ? ORDER BY number DESC"
    total_size = 0
    for count, (number, size, digest) in enumerate(connection.execute(query, [entrant]).fetchall(), 1):
        total_size += size
        if number == chosen or (count <= MOST_VERSIONS and total_size <= MOST_KEPT_MB * 2**20):
            continue
        connection.execute("DELETE FROM versions WHERE entrant = ? AND number = ?", (entrant, number))
        if not connection.execute("SELECT 1 FROM versions WHERE digest = ?", [digest]).fetchone():
            connection.execute("DELETE FROM uploads WHERE digest = ?", [digest])
            connection.execute("DELETE FROM marks WHERE digest = ?", [digest])
