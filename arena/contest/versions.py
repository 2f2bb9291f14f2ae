"""Every version that was handed in, and its upload."""

import sqlite3
import time
from contextlib import suppress
from dataclasses import dataclass

from arena.contest.database import Database
from arena.contest.marking import Upload
from arena.errors import ArenaError
from arena.text.language import _

LARGEST_UPLOAD_MB = 5
MOST_VERSIONS = 200  # for each entrant
MOST_KEPT_MB = 100

_QUERY = """
SELECT entrant, number, sender, received, file_name, digest, under_extension, marks.digest IS NOT NULL, score
FROM versions LEFT JOIN marks USING (digest)
"""


@dataclass(frozen=True)
class Version:
    entrant: int
    number: int
    sender: int  # a pupil's key, or the teacher
    received: float
    file_name: str
    digest: str  # equal uploads share their bytes and their mark
    under_extension: bool  # it came after the deadline
    is_marked: bool
    score: float | None

    def entered(self, deadline: float | None, extension: float | None) -> "EnteredVersion":
        is_late = deadline is not None and self.received > deadline
        is_extended = bool(self.under_extension) or self.received <= (extension or 0)
        return EnteredVersion(self.entrant, self.number, self.file_name, self.digest, is_late, is_late and is_extended)


@dataclass(frozen=True)
class EnteredVersion:
    """A version as a run's record has it."""

    entrant: int
    number: int
    file_name: str
    digest: str
    is_late: bool
    under_extension: bool


AnyVersion = Version | EnteredVersion


class Versions:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.damaged: dict[str, AnyVersion] = {}  # by digest, as far as they have been read

    def add(self, entrant: int, sender: int, upload: Upload, under_extension: bool = False) -> int:
        """Add a version, and return its number."""
        size = len(upload.content)
        with self._database.transaction() as connection:
            number: int = 1 + (self._database.value("SELECT max(number) FROM versions WHERE entrant = ?", entrant) or 0)
            self.keep(upload)
            row = (entrant, number, sender, time.time(), upload.file_name, size, upload.digest, under_extension)
            connection.execute("INSERT INTO versions VALUES (?, ?, ?, ?, ?, ?, ?, ?)", row)
            _drop_oldest(connection, entrant)
        return number

    def keep(self, upload: Upload) -> None:
        """Store the upload. This also mends a damaged copy."""
        with self._database.transaction() as connection:
            connection.execute("INSERT OR REPLACE INTO uploads VALUES (?, ?)", (upload.digest, upload.content))
        self.damaged.pop(upload.digest, None)

    def of(self, entrant: int) -> list[Version]:
        """List an entrant's versions, the latest first."""
        return self._select("WHERE entrant = ? ORDER BY number DESC", entrant)

    def current(self) -> dict[int, Version]:
        """Each entrant's entry: the version that they chose, or else the latest."""
        versions = self._select(
            """WHERE (entrant, number) IN (
                SELECT key, coalesce(chosen, (SELECT max(number) FROM versions WHERE entrant = key)) FROM entrants
            )"""
        )
        return {version.entrant: version for version in versions}

    def last_scores(self) -> dict[int, float | None]:
        """Return the score of each entrant's latest version that is marked."""
        query = "SELECT entrant, score, max(number) FROM versions JOIN marks USING (digest) GROUP BY entrant"
        return {entrant: score for entrant, score, _number in self._database.rows(query)}

    def awaited(self) -> set[tuple[int, int]]:
        """The entrant and number of each version that is the latest, or was chosen."""
        query = "SELECT entrant, max(number) FROM versions GROUP BY entrant UNION SELECT key, chosen FROM entrants"
        return set(self._database.rows(query))

    def to_mark(self) -> list[Version]:
        return self._select("WHERE marks.digest IS NULL OR is_stale ORDER BY received")

    def upload(self, version: AnyVersion) -> Upload:
        """Raise `ArenaError` unless the upload is as it was handed in."""
        content = self._database.value("SELECT CAST(content AS BLOB) FROM uploads WHERE digest = ?", version.digest)
        upload = Upload(version.file_name, content or b"")
        if upload.digest != version.digest:
            self.damaged[version.digest] = version
            raise self.damage_of(version)
        return upload

    def damage_of(self, version: AnyVersion) -> ArenaError:
        return ArenaError(
            _(
                "Version {number} of {name} is damaged in site.db. Hand in that file again, or restore site.db "
                "from a copy.",
                number=version.number,
                name=self.title_of(version),
            )
        )

    def title_of(self, version: AnyVersion) -> str:
        return str(self._database.value("SELECT title FROM entrants WHERE key = ?", version.entrant))

    def look_for_damage(self) -> None:
        for version in self._select("GROUP BY digest"):
            with suppress(ArenaError):
                self.upload(version)

    def has(self, digest: str, alias: str | None) -> bool:
        """Has the entrant with this alias handed in the upload? With no alias, has anybody?"""
        query = "SELECT 1 FROM versions JOIN entrants ON key = entrant WHERE digest = ? AND alias = coalesce(?, alias)"
        return bool(self._database.value(query, digest, alias))

    def _select(self, clauses: str, *values: object) -> list[Version]:
        return [Version(*row) for row in self._database.rows(f"{_QUERY} {clauses}", *values)]


def _drop_oldest(connection: sqlite3.Connection, entrant: int) -> None:
    [chosen] = connection.execute("SELECT chosen FROM entrants WHERE key = ?", [entrant]).fetchone()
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
