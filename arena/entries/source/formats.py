"""Turns files as beginners save them into plain UTF-8 source: notebooks, `bot.py.txt` and old encodings."""

import codecs
import re
from contextlib import suppress
from pathlib import PurePosixPath

from arena.entries.source.archives import Refused
from arena.entries.source.languages import BOT_SUFFIXES, CARD, CPP, PYTHON, SOURCE_SUFFIXES, C, language_of
from arena.entries.source.notebooks import exported_code, notebook_code
from arena.entries.source.scanning import as_text, is_utf8, suffix_of, tokens
from arena.text.problems import Problem, problem

_UTF16_MARKS = (codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)
_PYTHON_NAMES_OTHER_ENCODING = re.compile(
    rb"(?:[^\n]*\n)?[ \t\f]*#[^\n]*?coding[:=][ \t]*(?!utf-?8)[-\w]", re.IGNORECASE
)
_STRAY_BYTE = re.compile("[\udc80-\udcff]")
# In Big5, 功 ends with the byte of a backslash, which makes C join the next line to a comment.
_SWALLOWS_CODE = re.compile(rb"[\x80-\xff]\\[ \t]*\r?\n[ \t]*(?!//)\S")


def source_path(path: PurePosixPath) -> PurePosixPath:
    """The name under which a file is used: `bot.py` for `bot.ipynb` and for `bot.py.txt`."""
    if suffix_of(path) == ".ipynb":
        return path.with_suffix(".py")
    if suffix_of(path) == ".txt" and suffix_of(path.stem) in SOURCE_SUFFIXES:
        return path.with_name(path.stem)
    return path


def could_be_a_bot(path: PurePosixPath) -> bool:
    return suffix_of(source_path(path)) in BOT_SUFFIXES


def is_source(path: PurePosixPath) -> bool:
    return suffix_of(source_path(path)) in SOURCE_SUFFIXES


def as_source(path: PurePosixPath, content: bytes, encoding: str | None) -> bytes:
    """Convert a file's content to what the file called `source_path(path)` should hold."""
    if suffix_of(path) == ".ipynb":
        try:
            return notebook_code(content).encode()
        except (ValueError, LookupError, TypeError, RecursionError):
            raise Refused(problem("bad_notebook", path=path.name)) from None
    suffix = suffix_of(source_path(path))
    if encoding and suffix in SOURCE_SUFFIXES and not _is_readable(suffix, content):
        with suppress(UnicodeError):
            content = content.decode(encoding).encode()
    if suffix != ".py" or not is_utf8(content):
        return content
    text = as_text(content)
    code = exported_code(text)
    return content if code == text else code.encode(errors="replace")


def encoding_problem(path: PurePosixPath, source: bytes) -> Problem | None:
    """Why a source that is not UTF-8 would fail, or be misread. Stray bytes in a comment usually do no harm."""
    language = language_of(path)
    if source.startswith(_UTF16_MARKS) and language is not CARD:
        return problem("utf16", path=path.name)
    if _is_readable(suffix_of(path), source):
        return None
    if language in (C, CPP) and (found := _SWALLOWS_CODE.search(source)):
        return problem("not_utf8", path=path.name, line=source.count(b"\n", 0, found.start()) + 1)
    for number, line in enumerate(as_text(source).split("\n"), 1) if language in (PYTHON, CARD) else ():
        if language is PYTHON and _STRAY_BYTE.search(line):
            line = "".join(text for _kind, text in tokens(line, PYTHON.lexer))  # without its comment
        if _STRAY_BYTE.search(line):
            return problem("not_utf8", path=path.name, line=number)
    return None


def _is_readable(suffix: str, source: bytes) -> bool:
    """Is this source in UTF-8, or does it say itself which encoding it is in?"""
    has_coding_line = suffix == ".py" and _PYTHON_NAMES_OTHER_ENCODING.match(source)
    return bool(has_coding_line or source.startswith(_UTF16_MARKS) or is_utf8(source))
