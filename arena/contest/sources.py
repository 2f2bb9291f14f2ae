"""An upload's files as text to show, and how they differ from the version before."""

import difflib
import re
from collections.abc import Iterable
from itertools import islice
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.contest.marking import Upload
from arena.entries.source.archives import Refused, in_zip
from arena.store.records import Forfeit
from arena.store.scores import FaultCount
from arena.text.wording import printable

_MOST_FILES = 20
_LARGEST_FILE = 100_000  # bytes
_MOST_LINES = 2_000


class Source(NamedTuple):
    name: str
    lines: list[str] | None  # None if it is too long to show, or is not text


def sources_of(upload: Upload, encoding: str | None) -> list[Source]:
    if not upload.file_name.lower().endswith(".zip"):
        return [Source(upload.file_name, _lines(upload.content, encoding))]
    try:
        files = (
            file for file in in_zip(upload.content, upload.file_name, encoding) if file.parts[-1] and not file.problem
        )
        return [
            Source(printable(str(file.path)), _lines(file.read(), encoding) if file.size <= _LARGEST_FILE else None)
            for file in islice(files, _MOST_FILES)
        ]
    except Refused:
        return [Source(upload.file_name, None)]


def differences(old: list[Source], new: list[Source]) -> list[str]:
    """Lines of a unified diff. Two single files are compared whatever their names."""
    if len(old) == len(new) == 1:
        old = [old[0]._replace(name=new[0].name)]
    old_lines = {source.name: source.lines or [] for source in old}
    new_lines = {source.name: source.lines or [] for source in new}
    found = []
    for name in sorted(old_lines | new_lines):
        changes = list(difflib.unified_diff(old_lines.get(name, []), new_lines.get(name, []), lineterm="", n=2))
        hunks = [f"@ {name}" if line.startswith("@@") else line for line in changes[2:]]
        found += hunks
    return found[:_MOST_LINES]


def faulty_line(name: str, faults: Iterable[FaultCount | Forfeit]) -> int | None:
    """The line of this file at which the first fault happened, by its problem, its traceback or its compiler."""
    used_as = PurePosixPath(name).name.removesuffix(".txt")
    place = re.compile(rf"""(?<![\w.]){re.escape(used_as)}(?:"?, line |:)(\d{{1,6}})""")
    for fault in faults:
        told_file = fault.problem.argument("path") or fault.problem.argument("file")
        if told_file == used_as and (line := fault.problem.argument("line")):
            return int(line)
        if numbers := place.findall(fault.detail):
            is_traceback = used_as.endswith(".py")  # it ends with the place, where a compiler begins with it
            return int(numbers[-1 if is_traceback else 0])
    return None


def text_of(content: bytes, encoding: str | None) -> str | None:
    """A file's text, or None if the file is too long to show or is not text."""
    if len(content) > _LARGEST_FILE or b"\0" in content:
        return None
    try:
        return content.decode("utf-8-sig")
    except UnicodeDecodeError:
        return content.decode(encoding or "utf-8", errors="replace")


def _lines(content: bytes, encoding: str | None) -> list[str] | None:
    text = text_of(content, encoding)
    if text is None:
        return None
    lines = printable(text).removesuffix("\n").split("\n")
    return lines if len(lines) <= _MOST_LINES else None
