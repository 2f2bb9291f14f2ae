"""The marks that uploads got. They are derived, so one that is damaged or outdated is simply made again."""

import hashlib
import json
import sqlite3
import zlib

from arena.config.tournament import Config
from arena.contest.database import Database
from arena.contest.marking import Mark
from arena.contest.versions import Version
from arena.entries.bot import Bot
from arena.score.questions import parts_of
from arena.store.identity import RunSettings
from arena.store.serialising import from_data, to_data

_QUERY = "SELECT digest, score, CAST(details AS BLOB), checksum FROM marks"


class Marks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.damaged = 0  # how many have been found so since the server started

    def of(self, version: Version, unless_stale: bool = False) -> Mark | None:
        """A stale mark is shown until it has been made again."""
        rows = self._database.rows(f"{_QUERY} WHERE digest = ? AND NOT (is_stale AND ?)", version.digest, unless_stale)
        details = self._details_if_whole(*rows[0]) if rows else None
        return from_data(json.loads(details), Mark) if details else None

    def scores(self) -> dict[str, float | None]:
        """Return the score of each upload that is marked, by its digest."""
        return dict(self._database.rows("SELECT digest, score FROM marks"))

    def keep(self, version: Version, mark: Mark, settings: str) -> None:
        """Keep the mark, unless the settings changed while it was worked out, or the version was dropped."""
        with self._database.transaction() as connection:
            is_kept = self._database.value("SELECT 1 FROM uploads WHERE digest = ?", version.digest)
            if is_kept and self._database.setting("marked_under") == settings:
                insert_mark(connection, version.digest, mark)

    def mark_under(self, settings: str) -> None:
        """Forget the marks that were given under other settings."""
        before = self._database.setting("marked_under")
        if before != settings:
            with self._database.transaction() as connection:
                if before is not None:
                    connection.execute("DELETE FROM marks")
                self._database.set(marked_under=settings)

    def look_for_damage(self) -> None:
        for (digest,) in self._database.rows("SELECT digest FROM marks"):
            self._details_if_whole(*self._database.rows(f"{_QUERY} WHERE digest = ?", digest)[0])

    def _details_if_whole(self, digest: str, score: float | None, details: bytes, checksum: int) -> bytes | None:
        """A damaged mark is forgotten."""
        if checksum == _checksum(digest, score, details):
            return details
        self.damaged += 1
        with self._database.transaction() as connection:
            connection.execute("DELETE FROM marks WHERE digest = ?", [digest])
        return None


def insert_mark(connection: sqlite3.Connection, digest: str, mark: Mark, is_stale: bool = False) -> None:
    details = json.dumps(to_data(mark)).encode()
    row = (digest, mark.score, details, is_stale, _checksum(digest, mark.score, details))
    connection.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?, ?, ?)", row)


def marking_settings(config: Config) -> str:
    """A digest of all that a score depends on besides the bot, from the keys that a run would store it under."""
    settings = RunSettings(config.seed, config.limits, exact=False, confined=config.confine != "off")
    any_bot = Bot("", "broken")
    parts = parts_of(config.rule_sets, config.seed, config.limits)
    keys = [part.key(settings, any_bot) for part in parts]
    points = [rule_set.level.points for rule_set in config.rule_sets if rule_set.level]
    return hashlib.sha256(ascii((keys, config.encoding, *points)).encode()).hexdigest()


def _checksum(digest: str, score: float | None, details: bytes) -> int:
    return zlib.crc32(ascii((digest, score, details)).encode())
