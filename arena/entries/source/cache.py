"""Keeps what is slow to work out from an entry, such as a build, for later runs."""

import hashlib
import marshal
import zlib
from contextlib import suppress
from typing import Any

from arena.errors import ArenaError
from arena.files import replace_file
from arena.sandbox.workspace import cache_folder
from arena.version import VERSION


class CacheFile:
    """Holds plain data. A file that is damaged, or cannot be written, only means that the work is done again."""

    def __init__(self, kind: str, *inputs: object) -> None:
        self._path = cache_folder() / kind / hashlib.sha256(ascii((VERSION, inputs)).encode()).hexdigest()

    def read(self) -> Any:
        with suppress(OSError, zlib.error, ValueError):  # zlib's checksum finds any damage
            return marshal.loads(zlib.decompress(self._path.read_bytes()))
        return None

    def write(self, value: Any) -> None:
        with suppress(ArenaError):
            replace_file(self._path, zlib.compress(marshal.dumps(value), level=0))
