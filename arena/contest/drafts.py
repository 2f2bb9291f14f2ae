"""What pupils have typed into the editor. It is kept here, so that it follows them to another computer.

A sitting is one stretch of typing in one tab. It writes over its own draft alone, so a second tab, or a fresh start,
leaves the earlier text to go back to.
"""

import time
from typing import NamedTuple

from arena.contest.database import Database

LONGEST_DRAFT = 200_000  # characters
MOST_DRAFTS = 30  # for each pupil and file name

_OF_THE_FILE = "FROM drafts WHERE pupil = ?1 AND file_name = ?2"
_LATEST_FIRST = "ORDER BY rowid DESC"


class Draft(NamedTuple):
    source: str
    saved: float
    sitting: str


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def file_names(self, pupil: int) -> list[str]:
        """List the names of a pupil's drafts. The file that was typed in last comes first."""
        query = "SELECT file_name FROM drafts WHERE pupil = ? GROUP BY file_name ORDER BY max(saved) DESC"
        return [name for (name,) in self._database.rows(query, pupil)]

    def of(self, pupil: int, file_name: str, most: int = MOST_DRAFTS) -> list[Draft]:
        """A pupil's drafts, the latest first."""
        query = f"SELECT source, saved, coalesce(sitting, '') {_OF_THE_FILE} {_LATEST_FIRST} LIMIT ?3"
        return [Draft(*row) for row in self._database.rows(query, pupil, file_name, most)]

    def latest(self, pupil: int, file_name: str) -> Draft | None:
        return next(iter(self.of(pupil, file_name, most=1)), None)

    def save(self, pupil: int, file_name: str, source: str, sitting: str) -> None:
        file = (pupil, file_name)
        with self._database.transaction(is_shown=False) as connection:
            connection.execute(f"DELETE {_OF_THE_FILE} AND sitting = ?3", (*file, sitting))
            connection.execute("INSERT INTO drafts VALUES (?, ?, ?, ?, ?)", (*file, time.time(), source, sitting))
            too_old = f"SELECT rowid {_OF_THE_FILE} {_LATEST_FIRST} LIMIT -1 OFFSET ?3"
            connection.execute(f"DELETE FROM drafts WHERE rowid IN ({too_old})", (*file, MOST_DRAFTS))
