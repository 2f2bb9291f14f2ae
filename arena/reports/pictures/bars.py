"""A chart of bars, one under another."""

from collections.abc import Sequence
from typing import NamedTuple

from arena.reports.pictures.svg import LINE_HEIGHT, add, add_text, as_text, picture, text_width

_LENGTH = 320
_GAP = 6
_ROW = LINE_HEIGHT + _GAP
_PLAIN, _MARKED, _TRACK = "#0b63a8", "#b00000", "#f3f3f3"


class Bar(NamedTuple):
    label: str
    share: float  # of the whole length
    note: str
    is_marked: bool = False


def bars_svg(title: str, bars: Sequence[Bar]) -> str:
    """The chart is an empty text if there are no bars."""
    if not bars:
        return ""
    left = text_width(bar.label for bar in bars) + 2 * _GAP
    right = left + _LENGTH + _GAP
    width = max(right + text_width(bar.note for bar in bars), text_width([title])) + 2 * _GAP
    root = picture(title, width, _GAP + _ROW * (1 + len(bars)))
    add_text(root, [title], _GAP, _GAP, font_weight="bold")
    for number, bar in enumerate(bars, 1):
        top = _GAP + number * _ROW
        add_text(root, [bar.label], left - _GAP, top, text_anchor="end")
        for share, fill in ((1.0, _TRACK), (bar.share, _MARKED if bar.is_marked else _PLAIN)):
            add(root, "rect", x=left, y=top, width=share * _LENGTH, height=LINE_HEIGHT, fill=fill)
        add_text(root, [bar.note], right, top)
    return as_text(root)
