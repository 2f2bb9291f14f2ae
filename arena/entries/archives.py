"""Lists the files of a folder or a zip archive without unpacking anything to disk."""

import io
import lzma
import re
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path, PurePosixPath

from arena.errors import ArenaError
from arena.problems import Problem, problem

MOST_MEMBERS = 200_000

_CLUTTER = {"__macosx", "__pycache__", "thumbs.db", "desktop.ini", "node_modules", "venv"}
_UTF8_NAME = 0x800
_UNREADABLE = (zipfile.BadZipFile, zlib.error, lzma.LZMAError, RuntimeError, EOFError, OSError, ValueError)


class Refused(Exception):
    """This entry cannot be taken. The reason becomes its result."""

    def __init__(self, why: Problem) -> None:
        super().__init__(why)
        self.problem = why


@dataclass(frozen=True)
class Member:
    parts: tuple[str, ...]
    size: int
    fetch: Callable[[], bytes]
    problem: Problem | None = None
    upload: int = 0  # later uploads have higher numbers

    @property
    def path(self) -> PurePosixPath:
        return PurePosixPath(*self.parts)

    @property
    def suffix(self) -> str:
        return self.path.suffix.lower()

    def moved(self, *parts: str) -> "Member":
        return replace(self, parts=parts)

    def read(self) -> bytes:
        try:
            return self.fetch()
        except _UNREADABLE as error:
            reason = str(getattr(error, "strerror", None) or error)
            raise Refused(problem("unreadable_file", path=str(self.path), reason=reason)) from None


def file_member(path: Path, *parts: str) -> Member:
    parts = tuple(map(_as_text, parts or (path.name,)))
    if not path.is_file():
        return Member(parts, 0, bytes, problem=problem("not_a_file", path="/".join(parts)))
    return Member(parts, path.stat().st_size, path.read_bytes)


def members_of(path: Path) -> list[Member]:
    """Of a folder or a zip archive."""
    members = []
    for member in _in_folder(path, ()) if path.is_dir() else in_zip(path, path.name):
        members.append(member)
        if len(members) > MOST_MEMBERS:
            raise ArenaError(f"{path} is past the limit of {MOST_MEMBERS:,} files. Name a folder of entries only.")
    return members


def in_zip(source: Path | bytes, name: str) -> Iterator[Member]:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source) if isinstance(source, bytes) else source)
    except _UNREADABLE:
        raise Refused(problem("damaged_zip", path=name)) from None
    for info in archive.infolist():
        # macOS writes names in UTF-8 without setting the flag that says so.
        stored = info.orig_filename.encode("utf-8" if info.flag_bits & _UTF8_NAME else "cp437")
        path = _as_text(stored.replace(b"\\", b"/").decode(errors="surrogateescape"))
        parts = tuple(part for part in path.split("/") if part not in ("", ".", ".."))
        danger = None
        if ".." in path.split("/") or path.startswith("/") or path[1:3] == ":/" or "\0" in path:
            danger = problem("path_outside", path=path)
        elif stat.S_ISLNK(info.external_attr >> 16):
            danger = problem("link", path=path)
        if parts and (danger or not any(map(is_clutter, parts))):
            folder_mark = ("",) if path.endswith("/") else ()
            yield Member(parts + folder_mark, info.file_size, partial(_read_member, archive, info), danger)


def is_clutter(name: str) -> bool:
    return name.startswith((".", "~$")) or name.lower() in _CLUTTER


def _read_member(archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> bytes:
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        raise ValueError("only plain zip compression is accepted")  # the others cannot be unpacked within a bound
    with archive.open(info) as file:
        return file.read(info.file_size + 1)


def _in_folder(folder: Path, parts: tuple[str, ...]) -> Iterator[Member]:
    if parts:
        yield Member((*map(_as_text, parts), ""), 0, bytes)  # so that a student's empty folder is noticed
    for path in sorted(folder.iterdir()):
        if is_clutter(path.name):
            continue
        if path.is_symlink():
            yield replace(file_member(path, *parts, path.name), problem=problem("link", path=_as_text(path.name)))
        elif path.is_dir():
            yield from _in_folder(path, (*parts, path.name))
        else:
            yield file_member(path, *parts, path.name)


def _as_text(name: str) -> str:
    """Bytes that are not UTF-8 are spelt out, as %A4, so that different names stay different."""
    return unicodedata.normalize("NFC", re.sub("[\udc80-\udcff]", lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", name))
