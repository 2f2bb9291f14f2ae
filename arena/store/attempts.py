"""Remembers that a run was begun, and why it failed, so that a failure is not taken for a quiet night."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import NamedTuple

from arena.errors import ArenaError
from arena.store.database import has_store

_MARKER = ".unfinished"


class Attempt(NamedTuple):
    began: datetime
    error: str  # empty if the run was stopped, or is still going


@contextmanager
def attempt(folder: Path) -> Iterator[None]:
    """Note the attempt, and any error that ends it. Only `forget_attempt` removes the note."""
    began = datetime.now(UTC)
    _note(folder, Attempt(began, ""))
    try:
        yield
    except Exception as error:
        _note(folder, Attempt(began, str(error) if isinstance(error, ArenaError | OSError) else repr(error)))
        raise


def forget_attempt(folder: Path) -> None:
    with suppress(OSError):
        (folder / _MARKER).unlink()


def unfinished_attempt(folder: Path) -> Attempt | None:
    try:
        began, _line_break, error = (folder / _MARKER).read_text("utf-8").partition("\n")
        return Attempt(datetime.fromisoformat(began), error)
    except (OSError, ValueError):
        return None


def _note(folder: Path, found: Attempt) -> None:
    """A folder without results is left alone. If one cannot be written to, the run itself will say so."""
    if has_store(folder):
        with suppress(OSError):
            (folder / _MARKER).write_text(f"{found.began.isoformat()}\n{found.error}", "utf-8", "replace")
