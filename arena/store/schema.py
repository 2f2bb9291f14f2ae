"""The store's tables. Every row ends with a checksum of its other values."""

import json
import sqlite3
import zlib
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

import numpy as np

FORMAT = 4
APPLICATION_ID = int.from_bytes(b"ARNA")

COLUMNS = {
    "folder": ("salt", "manifest", "contents"),  # one row: see `LatestRun`
    "slices": ("rules", "starts", "games", "round"),
    "blocks": ("key", "slice", "one", "other", "totals", "first_wins", "notes"),
    "games": ("record",),  # under the id of their block
    "scores": ("key", "part"),
    "runs": ("date", "compared_with", "settings", "verdicts", "standings"),
}


class Damaged(Exception):
    """The store does not hold what was written to it."""


@dataclass
class LatestRun:
    """Says which rows make up the latest finished run. Blocks and scores never change once they are written."""

    salt: bytes
    manifest: str | None = None
    blocks: list[int] = field(default_factory=list)  # ids, ascending
    scores: dict[str, list[int]] = field(default_factory=dict)  # ids, by bot
    first_reusable: int = 1  # blocks and scores with smaller ids are from before the last `--fresh`
    runs: int = 0
    last_reported: int | None = None  # the latest run whose reports were all written

    @staticmethod
    def read(connection: sqlite3.Connection) -> "LatestRun":
        salt, manifest, contents = connection.execute("SELECT salt, manifest, contents FROM folder").fetchone()
        data = unpack_json(contents)
        blocks = np.cumsum(data.pop("block_steps"), dtype=np.int64).tolist()
        return LatestRun(salt, manifest, blocks, **data)

    def write(self, connection: sqlite3.Connection) -> None:
        contents = {name: value for name, value in vars(self).items() if name not in ("salt", "manifest", "blocks")}
        # Nearly all the steps from one id to the next are 1, so they pack well.
        contents["block_steps"] = np.diff(np.array(self.blocks, np.int64), prepend=0).tolist()
        connection.execute("DELETE FROM folder")
        insert(connection, "folder", 1, self.salt, self.manifest, pack_json(contents))


def create_tables(connection: sqlite3.Connection) -> None:
    for table in COLUMNS:
        connection.execute(_definition(table))
    connection.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    connection.execute(f"PRAGMA user_version = {FORMAT}")


def insert(connection: sqlite3.Connection, table: str, *row: int | str | bytes | None) -> None:
    """`row` is the id, and then the table's columns."""
    connection.execute(f"INSERT INTO {table} VALUES ({'?, ' * len(row)}?)", (*row, _checksum(row)))


def check_rows(connection: sqlite3.Connection) -> None:
    """Raise `Damaged` unless every row is as it was written, and none that the latest run names is missing."""
    definitions = {sql for (sql,) in connection.execute("SELECT sql FROM sqlite_master")}
    if not definitions.issuperset(map(_definition, COLUMNS)):
        raise Damaged
    ids = {table: _checked_ids(connection, table) for table in COLUMNS}
    if not ids["folder"]:
        raise Damaged
    latest = LatestRun.read(connection)
    is_whole = (
        ids["blocks"].issuperset(latest.blocks)
        and ids["blocks"] == ids["games"]
        and ids["slices"].issuperset(number for (number,) in connection.execute("SELECT DISTINCT slice FROM blocks"))
        and all(map(ids["scores"].issuperset, latest.scores.values()))
        and len(ids["runs"]) == latest.runs
    )
    if not is_whole:
        raise Damaged


def pack_json(value: object) -> bytes:
    return zlib.compress(json.dumps(value, separators=(",", ":")).encode())


def unpack_json(packed: bytes) -> Any:
    return json.loads(zlib.decompress(packed))


def _definition(table: str) -> str:
    # The columns have no types, so that SQLite gives each value back exactly as it was when its checksum was made.
    return f"CREATE TABLE {table} (id INTEGER PRIMARY KEY, {', '.join(COLUMNS[table])}, checksum)"


def _checked_ids(connection: sqlite3.Connection, table: str) -> set[int]:
    ids = set()
    for *row, checksum in connection.execute(f"SELECT * FROM {table}"):
        if _checksum(row) != checksum:
            raise Damaged
        ids.add(row[0])
    return ids


def _checksum(row: Iterable[object]) -> int:
    checksum = 0
    for value in row:
        checksum = zlib.crc32(value if isinstance(value, bytes) else ascii(value).encode(), checksum)
    return checksum
