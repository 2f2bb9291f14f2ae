"""Names files safely, and writes them so that a reader never sees half of one."""

import contextlib
import os
import re
import secrets
from collections.abc import Iterator
from pathlib import Path
from typing import BinaryIO

from arena.errors import ArenaError

_UNSAFE_IN_NAMES = re.compile(r'[<>:"/\\|?*%]|^\.|^(?i:(?=(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$))).')


def file_name(text: str) -> str:
    """The text as one part of a path, on any system."""
    name = _UNSAFE_IN_NAMES.sub(lambda found: f"%{ord(found[0]):02X}", text)
    return name.encode()[:250].decode(errors="ignore")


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
        raise ArenaError(f"Cannot write {path}: {error.strerror}. Make room, or choose another place.") from None
    finally:
        if draft:
            draft.unlink(missing_ok=True)


def replace_file(path: Path, content: str | bytes) -> None:
    with replacing(path) as file:
        file.write(content.encode() if isinstance(content, str) else content)
