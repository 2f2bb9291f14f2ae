"""Lists the files of a folder or a zip archive without unpacking anything to disk."""

import io
import lzma
import os
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import islice
from pathlib import Path, PurePosixPath

from arena.entries.source.scanning import is_utf8
from arena.errors import ArenaError
from arena.text.language import _
from arena.text.problems import Problem, problem

MOST_FILES = 200_000

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules", "venv"}
_UTF8_FLAG = 0x800
_UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError, ValueError)
_DOUBLE_BYTE = re.compile(rb"[\x81-\xfe][\x40-\xfe]")  # one character of Big5, GBK or Shift JIS


class Refused(Exception):
    """This entry cannot be taken. The reason becomes its result."""

    def __init__(self, reason: Problem) -> None:
        super().__init__(reason)
        self.problem = reason


@dataclass(frozen=True)
class ListedFile:
    """A file that has not been read yet. A folder is listed with an empty last part, so that an empty one shows."""

    parts: tuple[str, ...]
    size: int = 0
    fetch: Callable[[], bytes] = bytes
    problem: Problem | None = None
    encoding: str | None = None  # of its source, or of the names in it, if they are not UTF-8
    upload: int = 0  # later uploads have higher numbers
    handed_in_as: str = ""  # its name, if it has been given another

    @cached_property
    def path(self) -> PurePosixPath:
        return PurePosixPath(*self.parts)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    @property
    def is_folder(self) -> bool:
        return not self.parts[-1]

    def moved(self, *parts: str) -> "ListedFile":
        return replace(self, parts=parts)

    def renamed(self, name: str) -> "ListedFile":
        return replace(self, parts=(*self.parts[:-1], name), handed_in_as=self.handed_in_as or self.parts[-1])

    def read(self) -> bytes:
        try:
            return self.fetch()
        except _UNREADABLE as error:
            reason = str(getattr(error, "strerror", None) or error)
            raise Refused(problem("unreadable_file", path=str(self.path), reason=reason)) from None


def file_in_folder(path: Path, encoding: str | None = None) -> ListedFile:
    name = name_on_disk(path, encoding)
    if not path.is_file():
        return ListedFile((name,), problem=problem("not_a_file", path=name))
    return ListedFile((name,), path.stat().st_size, path.read_bytes, encoding=encoding)


def files_in(path: Path, encoding: str | None = None) -> list[ListedFile]:
    """List the files of a folder or a zip archive."""
    listed = _in_folder(path, (), encoding) if path.is_dir() else in_zip(path, path.name, encoding)
    files = list(islice(listed, MOST_FILES + 1))
    if len(files) > MOST_FILES:
        raise ArenaError(
            _("{path} is past the limit of {most:,} files. Name a folder of entries only.", path=path, most=MOST_FILES)
        )
    return files


def in_zip(source: Path | bytes, name: str, encoding: str | None = None) -> Iterator[ListedFile]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except _UNREADABLE:
        raise Refused(problem("damaged_zip", path=name)) from None
    for info, path in zip(archive.infolist(), _paths_in_zip(archive, encoding), strict=True):
        parts = tuple(part for part in path.split("/") if part not in ("", ".", ".."))
        danger = _danger(path, info)
        if not parts or (not danger and any(map(is_clutter, parts))):
            continue
        if path.endswith("/"):
            parts = (*parts, "")
        yield ListedFile(parts, info.file_size, partial(_read_from_zip, archive, info, path), danger, encoding)


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def name_on_disk(path: Path, encoding: str | None) -> str:
    return _decoded(os.fsencode(path.name), encoding)


def _danger(path: str, info: zipfile.ZipInfo) -> Problem | None:
    if ".." in path.split("/") or path.startswith("/") or path[1:3] == ":/" or "\0" in path:
        return problem("path_outside", path=path)
    if stat.S_ISLNK(info.external_attr >> 16):
        return problem("link", path=path)
    return None


def _paths_in_zip(archive: zipfile.ZipFile, encoding: str | None) -> Iterator[str]:
    # macOS writes names in UTF-8 without setting the flag that says so.
    stored = [
        info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_FLAG else "cp437") for info in archive.infolist()
    ]
    # The second byte of 許 in Big5 is a backslash. It is a separator only in an archive that has other such separators.
    separates_by_backslash = any(b"\\" in _DOUBLE_BYTE.sub(b"", name) for name in stored)
    for name in stored:
        if not encoding and not separates_by_backslash and not is_utf8(name):
            name = name.replace(b"\\", b"%5C")
        yield _decoded(name, encoding).replace("\\", "/")


def _read_from_zip(archive: zipfile.ZipFile, info: zipfile.ZipInfo, path: str) -> bytes:
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise Refused(problem("unusual_compression", path=path))  # the others cannot be unpacked within a bound
    with archive.open(info) as file:
        return file.read(info.file_size + 1)


def _in_folder(folder: Path, parts: tuple[str, ...], encoding: str | None) -> Iterator[ListedFile]:
    if parts:
        yield ListedFile((*parts, ""))
    for path in sorted(folder.iterdir()):
        name = name_on_disk(path, encoding)
        if is_clutter(name):
            continue
        if path.is_symlink():
            yield ListedFile((*parts, name), problem=problem("link", path=name))
        elif path.is_dir():
            yield from _in_folder(path, (*parts, name), encoding)
        else:
            yield file_in_folder(path, encoding).moved(*parts, name)


def _decoded(name: bytes, encoding: str | None) -> str:
    """Bytes that are neither UTF-8 nor in `encoding` are spelt out, as %A4, so that different names stay different."""
    text = name.decode(encoding if encoding and not is_utf8(name) else "utf-8", errors="surrogateescape")
    text = re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", text)
    return unicodedata.normalize("NFC", text)
