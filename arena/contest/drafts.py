"""What pupils have typed into the editor. It is kept here, so that it follows them to another computer."""

import time

from arena.contest.database import Database

LONGEST_DRAFT = 200_000  # characters


class Drafts:
    def __init__(self, database: Database) -> None:
        self._database = database

    def of(self, pupil: int) -> dict[str, str]:
        """By file name, the latest first."""
        return dict(
            self._database.rows("SELECT file_name, source FROM drafts WHERE pupil = ? ORDER BY saved DESC", pupil)
        )

    def save(self, pupil: int, file_name: str, source: str) -> None:
        with self._database.transaction(is_shown=False) as connection:
            row = (pupil, file_name, time.time(), source)
            connection.execute("DELETE FROM drafts WHERE pupil = ? AND file_name = ?", (pupil, file_name))
            connection.execute("INSERT INTO drafts VALUES (?, ?, ?, ?)", row)
