"""Converts a store that an earlier release wrote. Only this package knows the earlier formats."""

import sqlite3

from arena.store.migrations import format_1, format_3
from arena.store.schema import FORMAT, check_rows


def migrate(db: sqlite3.Connection, version: int) -> None:
    """Bring the store to today's format in one transaction, or raise `Damaged`."""
    db.execute("BEGIN")
    if version == 1:
        format_1.convert(db)
    check_rows(db)  # first, because converted rows get new checksums
    format_3.convert(db)
    db.execute(f"PRAGMA user_version = {FORMAT}")
    db.commit()
    db.executescript("PRAGMA incremental_vacuum")
