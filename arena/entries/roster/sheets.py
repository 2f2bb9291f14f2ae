"""Reads a table as a spreadsheet saves it, and writes it back the same way."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.text.language import _

LARGEST_SHEET_MB = 20

Rows = list[list[str]]

FULL_WIDTH_COMMA = "\uff0c"
DELIMITERS = f"\t;,{FULL_WIDTH_COMMA}|"  # the comma comes late, since pasted cells may hold one with no quotes

_FORMULA_STARTS = "-+=@\uff0d\uff0b\uff1d\uff20"
_MARKED_AS_TEXT = re.compile(rf"""="(.*)"|'([{_FORMULA_STARTS}\d'"].*)|"([^"]*)\"""")
_MARKED_ENCODINGS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PREAMBLE = re.compile(r"\ufeff?(?:sep=.\r?\n)?")


@dataclass(frozen=True)
class Sheet:
    rows: Rows
    header_row: int = 0  # titles may come before it
    delimiter: str = ","
    encoding: str = "utf-8"
    preamble: str = ""  # a byte order mark, and Excel's `sep=` line
    line_end: str = "\r\n"

    @property
    def header(self) -> list[str]:
        return self.rows[self.header_row]

    def body(self) -> list[tuple[int, list[str]]]:
        """The rows under the header that are not blank, with the numbers that a spreadsheet shows."""
        numbered = list(enumerate(self.rows, start=1))
        return [(number, row) for number, row in numbered[self.header_row + 1 :] if "".join(row).strip()]

    def to_bytes(self) -> bytes:
        text = io.StringIO()
        for row in self.rows:
            line = io.StringIO()
            csv.writer(line, delimiter=self.delimiter).writerow(row)  # with CRLF, it quotes either kind of line break
            text.write(line.getvalue().removesuffix("\r\n") + self.line_end)
        return (self.preamble + text.getvalue()).encode(self.encoding)


def sheet_bytes(path: Path) -> bytes:
    try:
        with path.open("rb") as file:
            return file.read(LARGEST_SHEET_MB * 2**20 + 1)
    except OSError as error:
        message = _("{file} cannot be read: {reason}. Check the path.", file=str(path), reason=error.strerror)
        raise ArenaError(message) from None


def check_size(size: int, file: str) -> None:
    if size > LARGEST_SHEET_MB * 2**20:
        raise ArenaError(_("{file} is past the limit of {most} MB for a table.", file=file, most=LARGEST_SHEET_MB))


def is_workbook(content: bytes) -> bool:
    return content.startswith(_WORKBOOK_STARTS)


def splittings(content: bytes, file: str, encoding: str | None = None) -> Iterator[Sheet]:
    """The table as each delimiter splits it. Raises `UnicodeError` for text that it cannot read."""
    check_size(len(content), file)
    if is_workbook(content):
        raise ArenaError(_("{file} is a workbook. Save it as 'CSV UTF-8', and use that file.", file=file))
    text, encoding = _decoded(content, encoding)
    preamble = found[0] if (found := _PREAMBLE.match(text)) else ""
    line_end = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\n"
    for delimiter in DELIMITERS:
        try:
            rows = list(csv.reader(io.StringIO(text[len(preamble) :], newline=""), delimiter=delimiter))
        except csv.Error:
            continue
        yield Sheet(rows, 0, delimiter, encoding, preamble, line_end)


def cell(row: list[str], column: int | None) -> str:
    """A cell's text, without the spaces around it or the marks that keep a spreadsheet from reading a number."""
    text = row[column].strip() if column is not None and column < len(row) else ""
    marked = _MARKED_AS_TEXT.fullmatch(text)
    return marked[marked.lastindex or 0] if marked else text


def as_cell(text: str) -> str:
    """What to write so that no spreadsheet sees a formula, and `cell` gives this text back."""
    return f"'{text}" if text.startswith(tuple(_FORMULA_STARTS)) or _MARKED_AS_TEXT.fullmatch(text) else text


def folded(text: str) -> str:
    """Fold case, width and spacing, so that words can be compared as people type them."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    marked = next((name for mark, name in _MARKED_ENCODINGS.items() if content.startswith(mark)), None)
    try:
        return content.decode(marked or "utf-8"), marked or "utf-8"
    except UnicodeDecodeError:
        if marked or not encoding:
            raise
    return content.decode(encoding), encoding
