"""Tables for a terminal or for Markdown, in which every name stays text."""

import math
import re
from collections.abc import Iterable, Sequence
from functools import lru_cache

from tabulate import tabulate

from arena.text.wording import one_line

_MARKUP = re.compile(
    r"""
    [\\`*\[\]|~$\#]
    | (?<![^\W_])_ | _(?![^\W_])  # an underscore inside a word is no markup
    | &(?=\w+;)                   # nor is an ampersand, unless it begins an entity
    """,
    re.VERBOSE,
)
_ENTITIES = str.maketrans({"<": "&lt;", ">": "&gt;"})


@lru_cache(maxsize=4096)  # the same cells come back in every bot's feedback
def escaped(text: str) -> str:
    """For Markdown."""
    return _MARKUP.sub(lambda found: "\\" + found[0], one_line(text)).translate(_ENTITIES)


def fenced(text: str) -> str:
    fence = "`" * max(3, 1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence}text\n{text.rstrip()}\n{fence}"


def table(headers: Sequence[str], rows: Iterable[Sequence[object]], align: str, markdown: bool = False) -> str:
    """`align` has an l or an r for each column."""
    clean = escaped if markdown else one_line
    text = tabulate(
        [[clean(str(cell)) for cell in row] for row in rows],
        list(map(clean, headers)),
        tablefmt="pipe" if markdown else "simple",
        colalign=[{"l": "left", "r": "right"}[side] for side in align],
        disable_numparse=True,
    )
    return "\n".join(line.rstrip() for line in text.splitlines())


def percent(rate: float) -> str:
    """Only a perfect record shows as 100%, and only a blank one as 0%."""
    if math.isnan(rate):
        return "-"
    if 1e-9 < rate < 1 - 1e-9:
        rate = min(max(rate, 0.001), 0.999)
    return f"{abs(rate):.1%}"


def points(score: float | None) -> str:
    return "-" if score is None or math.isnan(score) else f"{score:.1f}"


def amount(count: float) -> str:
    return f"{count:,.0f}" if math.isclose(count, round(count)) else f"{count:,.2f}"
