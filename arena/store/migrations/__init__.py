"""Converts a store that an earlier release wrote. Only this package knows the earlier formats."""

import sqlite3

from arena.store.migrations import format_1, format_3
from arena.store.schema import FORMAT, check_rows


def make_current(db: sqlite3.Connection) -> None:
    """Raise `Damaged`, or leave a whole store in today's format. An older one is converted in one transaction."""
    (version,) = db.execute("PRAGMA user_version").fetchone()
    if version == FORMAT:
        check_rows(db)
        return
    db.execute("BEGIN")
    if version == 1:
        format_1.convert(db)
    check_rows(db)  # first, because converted rows get new checksums
    format_3.convert(db)
    db.execute(f"PRAGMA user_version = {FORMAT}")
    db.commit()
    db.executescript("PRAGMA incremental_vacuum")
