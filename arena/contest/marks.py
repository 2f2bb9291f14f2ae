"""The marks that uploads got. They are derived, so one that is damaged or outdated is simply made again."""

import json
import sqlite3
import time
import zlib
from functools import lru_cache

from arena.config.tournament import Config
from arena.contest.database import Database
from arena.contest.folder import digest_of
from arena.contest.marking import Mark
from arena.contest.versions import Version
from arena.entries.bot import Bot
from arena.entries.source.libraries import library_stamps
from arena.score.questions import parts_of
from arena.store.identity import RunSettings
from arena.store.serialising import from_data, to_data


class Marks:
    def __init__(self, database: Database) -> None:
        self._database = database
        self.damaged = 0  # how many have been found so since the server started

    def of(self, version: Version) -> Mark | None:
        """A stale mark is shown until it has been made again."""
        details = self.details(version.digest)
        return read_mark(details) if details else None

    def details(self, digest: str, unless_stale: bool = False) -> bytes | None:
        """Return a mark as it is stored, for `read_mark`. A damaged mark is forgotten."""
        query = "SELECT score, CAST(details AS BLOB), checksum FROM marks WHERE digest = ? AND NOT (is_stale AND ?)"
        for score, details, checksum in self._database.rows(query, digest, unless_stale):
            if checksum == _checksum(digest, score, details):
                return bytes(details)
            self.damaged += 1
            with self._database.transaction() as connection:
                connection.execute("DELETE FROM marks WHERE digest = ?", [digest])
        return None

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

    def look_for_upgrades(self) -> None:
        """A mark is stale once a library that its bot imports has been installed, upgraded or removed."""
        query = """SELECT group_concat(digest), json_extract(CAST(details AS TEXT), '$.libraries') AS used FROM marks
            WHERE NOT is_stale AND json_valid(CAST(details AS TEXT)) GROUP BY used"""
        for digests, used in self._database.rows(query):
            libraries = json.loads(used or "{}")
            if library_stamps(libraries) != libraries:
                with self._database.transaction() as connection:
                    for digest in digests.split(","):
                        connection.execute("UPDATE marks SET is_stale = 1 WHERE digest = ?", [digest])
                    self._database.set(library_upgrade=time.time())

    def look_for_damage(self) -> None:
        for (digest,) in self._database.rows("SELECT digest FROM marks"):
            self.details(digest)


@lru_cache(maxsize=500)  # open pages ask for the same marks every few seconds
def read_mark(details: bytes) -> Mark:
    return from_data(json.loads(details), Mark)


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
    return digest_of((keys, config.encoding, *points))


def _checksum(digest: str, score: float | None, details: bytes) -> int:
    return zlib.crc32(ascii((digest, score, details)).encode())
