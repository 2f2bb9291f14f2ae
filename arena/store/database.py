"""Opens a results folder's store, after checking that it is whole."""

import os
import secrets
import shutil
import sqlite3
import tempfile
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, closing, contextmanager
from pathlib import Path
from typing import Any

from arena.errors import ArenaError
from arena.files import folder_lock
from arena.store.migrations import make_current
from arena.store.schema import APPLICATION_ID, FORMAT, Damaged, LatestRun, create_tables
from arena.text.language import _

STORE = "arena.db"

_PAGE_BYTES = 16384
_WAIT_SECONDS = 60
_SCRATCH_KB = 200_000
_JOURNALS = ("-wal", "-journal")  # the endings of the files in which SQLite keeps changes on their way to the store


class UnreadableStore(ArenaError):
    """The store is damaged, or this version cannot tell that it is whole."""


@contextmanager
def connect(folder: Path, create: bool = False) -> Iterator[sqlite3.Connection]:
    """Open the store. The one process that writes sets `create`, and others get a view that no run changes."""
    path = folder / STORE
    if not create and not has_store(folder):
        raise ArenaError(
            _(
                "{folder} holds no {store}. Name the folder that 'arena run' wrote its results to.",
                folder=folder,
                store=STORE,
            )
        )
    try:
        with ExitStack() as stack:
            with _failures_as_damage():
                connection = _for_writing(path, stack) if create else _for_reading(path, stack)
            yield connection
    except Damaged:
        raise _damaged(path) from None
    except sqlite3.DatabaseError as error:
        raise _explained(error, path) from None


def has_store(folder: Path) -> bool:
    return os.path.isfile(folder / STORE)  # noqa: PTH113 (unlike `Path.is_file`, it never raises)


def locked(folder: Path) -> AbstractContextManager[None]:
    """Keep other runs out of the folder."""
    in_use = _("Another run is using {folder}. Wait for it, or choose another folder with --out.", folder=folder)
    return folder_lock(folder, in_use, advice=_("Choose another folder with --out."))


def unfinished() -> ArenaError:
    return ArenaError(_("The run in this folder has not finished. Give its 'arena run' command again to go on."))


def _for_writing(path: Path, stack: ExitStack) -> sqlite3.Connection:
    connection = stack.enter_context(closing(sqlite3.connect(path, timeout=_WAIT_SECONDS)))
    if _checked_format(connection, path, path) is None:
        connection.executescript(f"PRAGMA page_size = {_PAGE_BYTES}; PRAGMA auto_vacuum = INCREMENTAL; BEGIN")
        create_tables(connection)
        LatestRun(salt=secrets.token_bytes(16)).write(connection)
        connection.commit()
    make_current(connection)
    # With a write-ahead log, readers and the writer never wait for each other.
    connection.executescript("PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL")
    return connection


def _for_reading(path: Path, stack: ExitStack) -> sqlite3.Connection:
    """A store is never changed by reading. One that is not ours to write beside is read from a copy."""
    is_ours = os.access(path, os.W_OK) and os.access(path.parent, os.W_OK)
    file = path if is_ours else _copy(path, stack.enter_context(tempfile.TemporaryDirectory(prefix="arena-store-")))
    connection = stack.enter_context(closing(_view_of(file)))
    version = _checked_format(connection, file, path)
    if version is None:
        raise unfinished()
    if version != FORMAT:
        # A database without a name stays in memory, and spills into a temporary file only if it is huge.
        original, connection = connection, stack.enter_context(closing(sqlite3.connect("")))
        connection.executescript(f"PRAGMA cache_size = -{_SCRATCH_KB}; PRAGMA journal_mode = MEMORY")
        original.backup(connection)
        original.close()
    make_current(connection)
    return connection


def _view_of(path: Path) -> sqlite3.Connection:
    """Sharing a store takes a small file beside it. On a full disk, the reader keeps the store to itself instead."""
    connection = sqlite3.connect(path, timeout=_WAIT_SECONDS)
    try:
        connection.execute("PRAGMA user_version")
    except sqlite3.DatabaseError:
        connection.close()
        connection = sqlite3.connect(path, timeout=_WAIT_SECONDS)
        connection.execute("PRAGMA locking_mode = EXCLUSIVE")
    connection.execute("BEGIN")
    return connection


def _copy(path: Path, folder: str) -> Path:
    copy = Path(folder, STORE)
    try:
        shutil.copyfile(path, copy)
        for ending, journal in _journals(path).items():
            shutil.copyfile(journal, f"{copy}{ending}")
    except OSError as error:
        raise ArenaError(
            _(
                "Cannot make a temporary copy of {path} to read it: {cause}. "
                "Check that the file can be read and that the disk is not full.",
                path=path,
                cause=error.strerror,
            )
        ) from None
    return copy


def _checked_format(connection: sqlite3.Connection, file: Path, path: Path) -> int | None:
    """Check the pages of `file`, which is the store at `path` or a copy of it, and return its format's number.

    That is None for a file that holds nothing yet, as when its making was cut short.
    """
    # The first query undoes a half-made change.
    (tables,) = connection.execute("SELECT count(*) FROM sqlite_master").fetchone()
    version: int = _pragma(connection, "user_version")
    application = _pragma(connection, "application_id")
    if not (tables or version or application):
        return None
    if application != APPLICATION_ID or version < 1:
        raise UnreadableStore(_("{path} is damaged, or is not a store of Arena's. Choose another folder.", path=path))
    if version > FORMAT:
        raise UnreadableStore(
            _(
                "{path} was written by a newer version of Arena (format {found}; this one reads {known}), "
                "or else it is damaged. Upgrade Arena, or choose another folder.",
                path=path,
                found=version,
                known=FORMAT,
            )
        )
    # SQLite takes the missing end of a last page for zeros.
    is_cut = file.stat().st_size % _pragma(connection, "page_size") and not _journals(file)
    if is_cut or _pragma(connection, "integrity_check(1)") != "ok":
        raise Damaged
    return version


def _journals(path: Path) -> dict[str, Path]:
    """The journal files that hold something, by their endings."""
    journals = {ending: Path(f"{path.resolve()}{ending}") for ending in _JOURNALS}
    return {ending: journal for ending, journal in journals.items() if journal.exists() and journal.stat().st_size}


def _pragma(connection: sqlite3.Connection, name: str) -> Any:
    return connection.execute(f"PRAGMA {name}").fetchone()[0]


@contextmanager
def _failures_as_damage() -> Iterator[None]:
    """Our own queries can be wrong, and stored text other than UTF-8, only in a damaged store."""
    try:
        yield
    except UnicodeDecodeError:
        raise Damaged from None
    except sqlite3.DatabaseError as error:
        if sqlite_code(error) in (sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG, None):
            raise Damaged from None
        raise


def sqlite_code(error: sqlite3.Error) -> int | None:
    """Return SQLite's primary result code, or None for Python's own error at stored text that is not UTF-8."""
    code = getattr(error, "sqlite_errorcode", None)
    return None if code is None else code & 0xFF


def _damaged(path: Path) -> ArenaError:
    return UnreadableStore(_("{path} is damaged. Restore a copy, or choose another folder.", path=path))


def _explained(error: sqlite3.DatabaseError, path: Path) -> ArenaError:
    if sqlite_code(error) in (sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_CORRUPT):
        return _damaged(path)
    if sqlite_code(error) in (sqlite3.SQLITE_BUSY, sqlite3.SQLITE_LOCKED):
        return ArenaError(_("Another program has locked {path}. Close it, then try again.", path=path))
    return ArenaError(
        _(
            "Cannot use {path}: {cause}. What was stored is intact. "
            "Check that the disk is not full and the folder can be written to, then run again.",
            path=path,
            cause=str(error),
        )
    )
