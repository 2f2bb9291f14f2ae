"""Adds a run to the store. Only the main process writes."""

import json
import sqlite3
import time
from collections.abc import Iterable, Mapping, Sequence
from collections.abc import Set as AbstractSet
from dataclasses import replace
from datetime import UTC, datetime
from typing import Any

from arena.store.identity import settings_digests
from arena.store.manifest import Manifest
from arena.store.records import TOTALS, BlockResult, Remarks, Slice, pack_starts, pack_totals
from arena.store.runs import ClaimId, Standing, pack_verdicts
from arena.store.schema import LatestRun, insert, pack_json, unpack_json
from arena.store.scores import PartScore
from arena.store.serialising import from_data, pack_notes, to_data

_COMMIT_SECONDS = 0.5


class Writer:
    """Nothing that it adds is seen by readers, or replaces anything, until `publish` and `record_run`."""

    def __init__(self, connection: sqlite3.Connection, salt: bytes | None = None) -> None:
        """A `salt` replaces the store's own, as the secret from which aliases are made."""
        self._db = connection
        self._latest = LatestRun.read(connection)
        if salt:
            self._latest.salt = salt
            self._latest.write(connection)
        self._last_id = max(self._largest_id("blocks"), self._largest_id("scores"), self._latest.first_reusable - 1)
        self._slice_ids: dict[Slice, int] = {}
        self._committed = 0.0

    @property
    def has_a_run(self) -> bool:
        return self._latest.runs > 0

    def start_afresh(self) -> None:
        """Nothing stored so far will be reused, by this run or by one that goes on after it is interrupted."""
        self._latest.first_reusable = self._last_id + 1
        self._latest.write(self._db)
        self._drop_unpublished()
        self.commit()

    def forget_runs(self) -> None:
        """The next run will be compared with no earlier run. It still reuses their games and scores."""
        self._db.execute("DELETE FROM runs")
        self._latest.runs, self._latest.last_reported = 0, None
        self._latest.write(self._db)
        self.commit()

    def stored_keys(self) -> set[bytes]:
        return {key for key, _block in self._reusable("blocks", "id")}

    def stored_scores(self) -> dict[bytes, PartScore]:
        return {key: from_data(unpack_json(part), PartScore) for key, part in self._reusable("scores", "part")}

    def add(self, key: bytes, slice_: Slice, pair: tuple[str, str], played: BlockResult) -> None:
        """Add a block. Among blocks with the same key, the latest counts."""
        totals = pack_totals(*([getattr(side, total) for total in TOTALS] for side in played.sides))
        notes = pack_notes([Remarks(side.causes, side.output) for side in played.sides])
        block = self._new_id()
        insert(self._db, "blocks", block, key, self._slice_id(slice_), *pair, totals, played.first_wins, notes)
        insert(self._db, "games", block, played.record)

    def add_score(self, key: bytes, part: PartScore) -> None:
        insert(self._db, "scores", self._new_id(), key, pack_json(to_data(part)))

    def commit(self, now: bool = True) -> None:
        if now or time.monotonic() - self._committed > _COMMIT_SECONDS:
            self._db.commit()
            self._committed = time.monotonic()

    def run_of(
        self, block_keys: AbstractSet[bytes], manifest: Manifest, score_keys: Mapping[str, Sequence[bytes]]
    ) -> LatestRun:
        """The run that these blocks and scores make up."""
        block_ids = {key: block for key, block in self._reusable("blocks", "id") if key in block_keys}
        score_ids = dict(self._reusable("scores", "id"))
        return replace(
            self._latest,
            blocks=sorted(block_ids.values()),
            scores={bot: [score_ids[key] for key in keys] for bot, keys in score_keys.items()},
            manifest=json.dumps(to_data(manifest)),
        )

    def publish(
        self, block_keys: AbstractSet[bytes], manifest: Manifest, score_keys: Mapping[str, Sequence[bytes]]
    ) -> None:
        """Make these the latest run, and drop all else. `record_run` completes the transaction."""
        self._latest = self.run_of(block_keys, manifest, score_keys)
        self._latest.write(self._db)
        self._drop_unpublished()

    def record_run(self, manifest: Manifest, standings: Sequence[Standing]) -> None:
        latest = self._latest
        latest.runs += 1
        date = datetime.now(UTC).strftime("%Y-%m-%dT%H:%M:%SZ")
        verdicts = {ClaimId.of(claim): claim.verdict for claim in manifest.all_claims}
        packed = (json.dumps(settings_digests(manifest)), pack_verdicts(verdicts), pack_json(standings))
        insert(self._db, "runs", latest.runs, date, latest.last_reported, *packed)
        latest.write(self._db)
        self._db.commit()
        self._db.executescript("PRAGMA incremental_vacuum")

    def mark_reported(self) -> None:
        """Until this is called, the next run's changes include this run's."""
        self._latest.last_reported = self._latest.runs
        self._latest.write(self._db)
        self._db.commit()

    def _reusable(self, table: str, column: str) -> Iterable[tuple[bytes, Any]]:
        query = f"SELECT key, {column} FROM {table} WHERE id >= ? AND key IS NOT NULL ORDER BY id"
        return self._db.execute(query, [self._latest.first_reusable])

    def _drop_unpublished(self) -> None:
        published = set(self._latest.blocks).union(*self._latest.scores.values())
        for table, tables_by_id in {"blocks": ("blocks", "games"), "scores": ("scores",)}.items():
            stale = [row for row in self._db.execute(f"SELECT id FROM {table}") if row[0] not in published]
            for each in tables_by_id:
                self._db.executemany(f"DELETE FROM {each} WHERE id = ?", stale)
        self._db.execute("DELETE FROM slices WHERE id NOT IN (SELECT slice FROM blocks)")
        self._slice_ids.clear()

    def _new_id(self) -> int:
        self._last_id += 1
        return self._last_id

    def _largest_id(self, table: str) -> int:
        return self._db.execute(f"SELECT max(id) FROM {table}").fetchone()[0] or 0

    def _slice_id(self, slice_: Slice) -> int:
        if slice_ not in self._slice_ids:
            row = (slice_.rules_name, pack_starts(slice_.starts), slice_.games, slice_.round)
            query = "SELECT id FROM slices WHERE (rules, starts, games, round) = (?, ?, ?, ?)"
            found = self._db.execute(query, row).fetchone()
            self._slice_ids[slice_] = found[0] if found else self._largest_id("slices") + 1
            if not found:
                insert(self._db, "slices", self._slice_ids[slice_], *row)
        return self._slice_ids[slice_]
