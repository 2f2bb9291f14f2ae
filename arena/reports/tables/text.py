"""Tables and other blocks of text, for a terminal or for Markdown, in which every name stays text."""

import re
from collections.abc import Iterable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from tabulate import tabulate
from wcwidth import wcswidth

from arena.text.wording import one_line, printable

_MARKUP = re.compile(
    r"""
    [\\`*\[\]|~$\#]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore inside a word is no markup
    | &(?=\w+;)                   # nor is an ampersand, unless it begins an entity
    """,
    re.VERBOSE,
)
_ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;"})

# The same cells come back in every bot's feedback, so what is worked out for a cell is kept.
_kept = lru_cache(maxsize=4096)
_width = _kept(wcswidth)


class Heading(NamedTuple):
    text: str
    level: int = 2


class Strong(NamedTuple):
    text: str


class Verbatim(NamedTuple):
    text: str


class Legend(NamedTuple):
    meanings: Mapping[str, str]


TableColumn = tuple[str, str, Sequence[object]]  # its header, an l or an r, and its cells


class Table(NamedTuple):
    headers: Sequence[str]
    rows: Iterable[Sequence[object]]
    align: str  # an l or an r for each column

    @staticmethod
    def of(columns: Iterable[TableColumn]) -> "Table":
        """Make a table from its columns. Those with no cells, or only empty ones, are left out."""
        filled = [(header, side, cells) for header, side, cells in columns if any(cell != "" for cell in cells)]
        headers, sides, cells = zip(*filled, strict=True)
        return Table(headers, list(zip(*cells, strict=True)), "".join(sides))


Block = str | Heading | Strong | Verbatim | Legend | Table  # a string is a paragraph


def as_plain(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_plain, blocks))


def as_markdown(blocks: Iterable[Block]) -> str:
    return "\n\n".join(map(_markdown, blocks))


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], align: str) -> str:
    return _plain(Table(headers, rows, align))


@_kept
def escaped(text: str) -> str:
    """Escape the characters that Markdown would read as markup."""
    return _MARKUP.sub(lambda found: "\\" + found[0], one_line(text)).translate(_ENTITIES)


def _plain(block: Block) -> str:
    match block:
        case Heading(text):
            return f"== {one_line(text)} =="
        case Verbatim(text):
            return printable(text).rstrip()
        case Legend(meanings):
            return "\n".join(one_line(f"{term}: {meaning}") for term, meaning in meanings.items())
        case Table():
            return _plain_table(block)
        case Strong(text) | str(text):
            return one_line(text)


def _markdown(block: Block) -> str:
    match block:
        case Heading(text, level):
            return f"{'#' * level} {escaped(text)}"
        case Strong(text):
            return f"**{escaped(text)}**"
        case Verbatim(text):
            fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
            return f"{fence}text\n{printable(text).rstrip()}\n{fence}"
        case Legend(meanings):
            return "\n".join(f"- **{escaped(term)}**: {escaped(meaning)}" for term, meaning in meanings.items())
        case Table():
            return _markdown_table(block)
        case str(text):
            return escaped(text)


def _plain_table(block: Table) -> str:
    text = tabulate(
        [[one_line(str(cell)) for cell in row] for row in block.rows],
        list(map(one_line, block.headers)),
        tablefmt="simple",
        colalign=[{"l": "left", "r": "right"}[side] for side in block.align],
        disable_numparse=True,
    )
    return "\n".join(line.rstrip() for line in text.splitlines())


def _markdown_table(block: Table) -> str:
    """This gives tabulate's `pipe` format, but tabulate would take most of the time of a large field's feedback."""
    rows = [[escaped(str(cell)) for cell in row] for row in (block.headers, *block.rows)]
    columns = []
    for (header, *cells), side in zip(zip(*rows, strict=True), block.align, strict=True):
        width = max([_width(header) + 2, *map(_width, cells)])
        rule = ":" + "-" * (width + 1) if side == "l" else "-" * (width + 1) + ":"
        columns.append([_padded(header, width, side), rule, *(_padded(cell, width, side) for cell in cells)])
    return "\n".join(f"|{'|'.join(line)}|" for line in zip(*columns, strict=True))


@_kept
def _padded(text: str, width: int, side: str) -> str:
    room = " " * (width - _width(text))
    return f" {text}{room} " if side == "l" else f" {room}{text} "
