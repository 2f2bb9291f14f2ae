"""Remembers that a run was begun, so that one that fails, even on its config, is not taken for a quiet night."""

from contextlib import suppress
from datetime import UTC, datetime
from pathlib import Path

from arena.store.database import has_store

_MARKER = ".unfinished"


def note_attempt(folder: Path) -> None:
    """A folder without results is left alone. If one cannot be written to, the run itself will say so."""
    if has_store(folder):
        with suppress(OSError):
            (folder / _MARKER).write_text(datetime.now(UTC).isoformat(), "ascii")


def forget_attempt(folder: Path) -> None:
    with suppress(OSError):
        (folder / _MARKER).unlink()


def unfinished_attempt(folder: Path) -> datetime | None:
    """When the latest run began, unless it has finished."""
    try:
        return datetime.fromisoformat((folder / _MARKER).read_text("ascii"))
    except (OSError, ValueError):
        return None
