"""Game records and history, in SQLite."""
