"""Adds a run to the store. Only the main process writes."""

import json
import sqlite3
import time
import zlib
from collections.abc import Iterable
from dataclasses import asdict
from datetime import UTC, datetime

import numpy as np

from arena.store.manifest import Manifest
from arena.store.records import TOTALS, BlockResult, Slice

_COMMIT_SECONDS = 0.5


class Writer:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection
        self._part_ids: dict[Slice, int] = {}
        self._committed = 0.0

    def stored_keys(self) -> set[bytes]:
        return {key for (key,) in self._db.execute("SELECT key FROM blocks")}

    def add(self, key: bytes, part: Slice, pair: tuple[str, str], played: BlockResult) -> None:
        """All of a block's rows go into one transaction."""
        replaced = self._db.execute("DELETE FROM blocks WHERE key = ? RETURNING published", [key]).fetchone()
        row = (key, self._part_id(part), *pair, played.first_wins, *(replaced or [0]))
        block = self._db.execute("INSERT INTO blocks VALUES (NULL, ?, ?, ?, ?, ?, ?)", row).lastrowid
        self._db.execute("INSERT INTO games VALUES (?, ?)", (block, played.record))
        for number, side in enumerate(played.sides):
            totals = [getattr(side, total) for total in TOTALS]
            self._db.execute("INSERT INTO sides VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", (block, number, *totals))
            if side.causes or side.output:
                causes = json.dumps([asdict(cause) for cause in side.causes])
                self._db.execute("INSERT INTO notes VALUES (?, ?, ?, ?)", (block, number, causes, side.output))

    def commit(self, now: bool = True) -> None:
        if now or time.monotonic() - self._committed > _COMMIT_SECONDS:
            self._db.commit()
            self._committed = time.monotonic()

    def publish(self, keys: set[bytes], manifest: Manifest) -> None:
        """Make these blocks the latest run, and drop all others. `record_run` completes the transaction."""
        stale = [(block,) for block, key in self._db.execute("SELECT id, key FROM blocks") if key not in keys]
        self._db.executemany("DELETE FROM blocks WHERE id = ?", stale)
        self._db.execute("DELETE FROM parts WHERE id NOT IN (SELECT part FROM blocks)")
        self._db.execute("UPDATE blocks SET published = 1 WHERE NOT published")
        self._db.execute("UPDATE folder SET manifest = ?", [manifest.to_json()])

    def record_run(
        self, settings: dict[str, str], verdicts: dict[str, str], standings: Iterable[tuple[object, ...]]
    ) -> None:
        date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        row = (date, json.dumps(settings), zlib.compress(json.dumps(verdicts).encode()))
        run = self._db.execute("INSERT INTO runs VALUES (NULL, ?, ?, ?)", row).lastrowid
        self._db.executemany("INSERT INTO standings VALUES (?, ?, ?, ?, ?, ?, ?)", [(run, *row) for row in standings])
        self._db.commit()
        self._db.executescript("PRAGMA incremental_vacuum")

    def _part_id(self, part: Slice) -> int:
        if part not in self._part_ids:
            row = (part.rules, np.array(part.starts, "<i8").tobytes(), part.games, part.round)
            self._db.execute("INSERT OR IGNORE INTO parts VALUES (NULL, ?, ?, ?, ?, ?)", (*row, part.starts[0]))
            query = "SELECT id FROM parts WHERE (rules, starts, games, round) = (?, ?, ?, ?)"
            self._part_ids[part] = self._db.execute(query, row).fetchone()[0]
        return self._part_ids[part]
