"""A game's own picture as text. Columns have letters and rows have numbers, so the top left square is a1."""

from collections.abc import Collection, Sequence

from wcwidth import wcswidth

from arena.game.picture import Change, column_name
from arena.text.wording import printable


def board_as_text(rows: Sequence[str], marked: Collection[Change] = ()) -> str:
    """The `marked` squares stand in brackets."""
    places = {(change.row, change.column) for change in marked}
    columns = range(max(map(len, rows)))
    width = max([len(column_name(columns[-1])) if columns else 1, *map(wcswidth, "".join(rows))])

    def cell(text: str, is_marked: bool = False) -> str:
        padded = text + " " * (width - wcswidth(text))
        return f"[{padded}]" if is_marked else f" {padded} "

    lines = ["   " + "".join(cell(column_name(column)) for column in columns)]
    for row, characters in enumerate(rows):
        cells = (cell(printable(each), (row, column) in places) for column, each in enumerate(characters))
        lines.append(f"{row + 1:2} {''.join(cells)}")
    return "\n".join(line.rstrip() for line in lines)
