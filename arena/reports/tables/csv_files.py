"""CSV that a spreadsheet reads as it was meant. This needs no pandas, which the static workbench lacks."""

import csv
import io
from collections.abc import Iterable, Sequence

FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r")
BYTE_ORDER_MARK = "\ufeff".encode()


def marked(content: bytes) -> bytes:
    """Text beyond ASCII gets the byte order mark without which Excel misreads it."""
    return content if content.isascii() else BYTE_ORDER_MARK + content


def csv_of_rows(rows: Iterable[Sequence[object]]) -> bytes:
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(map(_never_a_formula, row) for row in rows)
    return marked(text.getvalue().encode())


def _never_a_formula(cell: object) -> object:
    return f"'{cell}" if isinstance(cell, str) and cell.startswith(FORMULA_STARTS) else cell
