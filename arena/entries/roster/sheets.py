"""Reads a table as a spreadsheet saves it, and writes it back the same way."""

import codecs
import csv
import io
import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from arena.errors import ArenaError
from arena.text.language import _

LARGEST_SHEET_MB = 20

Rows = list[list[str]]

_DELIMITERS = ",;\t"
_MARKED_ENCODINGS = {codecs.BOM_UTF8: "utf-8", codecs.BOM_UTF16_LE: "utf-16-le", codecs.BOM_UTF16_BE: "utf-16-be"}
_WORKBOOK_STARTS = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")
_PREAMBLE = re.compile(r"\ufeff?(?:sep=.\r?\n)?")


@dataclass(frozen=True)
class Sheet:
    rows: Rows
    header_row: int  # titles may come before it
    delimiter: str
    encoding: str
    preamble: str  # a byte order mark, and Excel's `sep=` line
    line_end: str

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


def parse_sheet(
    content: bytes, file: str, find_header: Callable[[Rows], int | None], encoding: str | None = None
) -> Sheet | None:
    """The table, split at the first delimiter that gives it a header. Raises `UnicodeError` for text it cannot read."""
    if len(content) > LARGEST_SHEET_MB * 2**20:
        raise ArenaError(_("{file} is past the limit of {most} MB for a table.", file=file, most=LARGEST_SHEET_MB))
    if content.startswith(_WORKBOOK_STARTS):
        raise ArenaError(_("{file} is a workbook. Save it as 'CSV UTF-8', and name that file.", file=file))
    text, encoding = _decoded(content, encoding)
    preamble = found[0] if (found := _PREAMBLE.match(text)) else ""
    line_end = found[0] if (found := re.search(r"\r\n|\r|\n", text)) else "\n"
    for delimiter in _DELIMITERS:
        try:
            rows = list(csv.reader(io.StringIO(text[len(preamble) :], newline=""), delimiter=delimiter))
        except csv.Error:
            continue
        header_row = find_header(rows)
        if header_row is not None:
            return Sheet(rows, header_row, delimiter, encoding, preamble, line_end)
    return None


def cell(row: list[str], column: int | None) -> str:
    """A cell's text, without the spaces around it or the marks that keep a spreadsheet from reading a number."""
    text = row[column].strip() if column is not None and column < len(row) else ""
    marked = re.fullmatch(r"""="(.*)"|'([-+=@\d].*)|"([^"]*)\"""", text)
    return marked[marked.lastindex or 0] if marked else text


def folded(text: str) -> str:
    """For comparing words as people type them: in any case and width, and with any spacing."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())


def _decoded(content: bytes, encoding: str | None) -> tuple[str, str]:
    marked = next((name for mark, name in _MARKED_ENCODINGS.items() if content.startswith(mark)), None)
    try:
        return content.decode(marked or "utf-8"), marked or "utf-8"
    except UnicodeDecodeError:
        if marked or not encoding:
            raise
    return content.decode(encoding), encoding
