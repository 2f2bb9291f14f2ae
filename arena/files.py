"""Names files safely, and writes them so that a reader never sees half of one."""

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
from arena.text.language import _

_LONGEST_NAME = 250  # in bytes, which leaves room for a suffix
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
