"""Names files safely, writes them so that a reader never sees half of one, and locks folders."""

import contextlib
import errno
import os
import re
import secrets
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from arena.errors import ArenaError
from arena.text.language import _, paragraph

_LONGEST_NAME = 250  # in bytes, which leaves room for a suffix
_LOCK_SECONDS = 1.0
_NOT_ON_WINDOWS = re.compile(r'[<>:"\\|?*\x00-\x1f]')
_WINDOWS_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d) *(\.|$)", re.IGNORECASE)


def file_name(text: str) -> str:
    """The text as one part of a path, on any system."""
    name = _name_for_windows(re.sub(r"[%/]|^\.", _escape, text))
    return name.encode()[:_LONGEST_NAME].decode(errors="ignore")


def local_path(path: str) -> str:
    """A relative path from an entry, such as `notes/why?.txt`, as this system can hold it."""
    if sys.platform != "win32":
        return path
    return "/".join(_name_for_windows(part) for part in path.split("/"))


def _name_for_windows(name: str) -> str:
    name = _NOT_ON_WINDOWS.sub(_escape, name)
    if _WINDOWS_DEVICE.match(name):
        return re.sub(r"^.", _escape, name)
    return name


def _escape(character: re.Match[str]) -> str:
    return f"%{ord(character[0]):02X}"


@contextlib.contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is complete."""
    draft = None
    try:
        if path.exists() and not path.is_file():  # such as /dev/stdout, which must not be replaced
            with path.open("wb") as file:
                yield file
            return
        target = Path(os.path.realpath(path))
        target.parent.mkdir(parents=True, exist_ok=True)
        draft = target.with_name(f".{secrets.token_hex(8)}.part")
        with draft.open("xb") as file:
            yield file
        draft.replace(target)
    except OSError as error:
        raise ArenaError(_cannot_write(path, error)) from None
    finally:
        if draft:
            with contextlib.suppress(OSError):
                draft.unlink()


def replace_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)


@contextlib.contextmanager
def folder_lock(folder: Path, in_use: str, advice: str = "") -> Iterator[None]:
    """Make the folder, and keep other processes out of it. The system lifts the lock if this one is killed.

    `in_use` is the refusal if another holds the lock, and `advice` ends the one for a folder that cannot be written to.
    """
    from filelock import FileLock, Timeout

    lock = FileLock(folder / ".lock", thread_local=False)
    try:
        if folder.is_symlink():
            folder.stat()  # of a broken link or a loop, mkdir says only that it exists
        folder.mkdir(parents=True, exist_ok=True)
        lock.acquire(timeout=_LOCK_SECONDS)
    except Timeout:
        raise ArenaError(in_use) from None
    except OSError as error:
        refusal = _("Cannot write to {folder}: {reason}.", folder=folder, reason=error.strerror)
        raise ArenaError(paragraph([refusal, advice]) if advice else refusal) from None
    try:
        yield
    finally:
        lock.release()


def _cannot_write(path: Path, error: OSError) -> str:
    if error.errno in (errno.ENOSPC, errno.EDQUOT):
        return _(
            "Cannot write {path}: {reason}. Make room, or choose another place.", path=str(path), reason=error.strerror
        )
    if sys.platform == "win32" and isinstance(error, PermissionError) and os.path.isfile(path):  # noqa: PTH113
        return _(
            "Cannot write {path}: it is read-only, or another program has it open. Close it there.", path=str(path)
        )
    return _("Cannot write {path}: {reason}. Choose another place.", path=str(path), reason=error.strerror)
