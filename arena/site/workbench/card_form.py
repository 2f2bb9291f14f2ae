"""From the rows of step 4 to a card, and back."""

from arena.config.cards import card_text, read_card
from arena.config.document import Node
from arena.errors import ArenaError
from arena.game.cards import Card, Row, Strategy
from arena.site.workbench.game_form import Setup
from arena.site.workbench.project import (
    MOST_ROWS,
    FieldError,
    Fields,
    Project,
    blaming_controls,
    node,
    numbered,
)
from arena.site.workbench.typed_text import as_remainders, means_anything, read_start, with_commas
from arena.text.language import _

CONDITIONS = ("remainder", "pile", "total")
ACTIONS = ("take", "leave", "reach")

_MEMORY_KEYS = {"last": "last", "own": "own_last", "seat": "seat"}  # by control


def read_strategy(project: Project, game: Setup) -> Strategy:
    return read_typed_card(project, game).under(game.rules)


def read_typed_card(project: Project, game: Setup) -> Card:
    if not project.card_rows:
        raise FieldError(_("The card has no rows yet. Write one first."), "what1")
    period = project.card.get("period", "")
    rows = [_row(row, number, game, period) for number, row in enumerate(project.card_rows, 1)]
    keys = {"advice": node([node(row, f"what{number}") for number, row in enumerate(rows, 1)], "what1")}
    if period:
        keys["period"] = node(period, "period")
    elif any("remainder" in row or "leave" in row for row in rows):
        raise FieldError(_("A remainder comes from dividing. Type the number to divide by."), "period")
    if any("total" in row or "reach" in row for row in rows):
        keys["goal"] = node(str(read_start(project.game["start"])), "when1")
    with blaming_controls("period"):
        card = read_card(node(keys, "period"))
        card.under(game.rules)
    return card


def card_fields(card: Card) -> Fields:
    if len(card.rows) > MOST_ROWS:
        raise ArenaError(
            _(
                "A winning card for this game has {count:,} rows, and the workbench takes up to {most}.",
                count=len(card.rows),
                most=MOST_ROWS,
            )
        )
    # Where no move can go wrong a winning card has no rows, but the page needs one to show.
    rows = card.rows or (Row(take=(1,)),)
    return {"period": str(card.period)} | numbered(map(_row_fields, rows))


def card_yaml(card: Card) -> str:
    return card_text(card, _("A card from Arena's workbench"))


def _row_fields(row: Row) -> Fields:
    fields = {control: _typed(getattr(row, key)) for control, key in _MEMORY_KEYS.items() if getattr(row, key)}
    for condition in CONDITIONS:
        if getattr(row, condition):
            fields |= {"when": condition, "is": _typed(getattr(row, condition))}
    for action in ACTIONS:
        if getattr(row, action):
            fields |= {"do": action, "what": _typed(getattr(row, action))}
    return fields


def _typed(values: tuple[object, ...]) -> str:
    return ", ".join("none" if value is None else str(value) for value in values)


def _row(row: Fields, number: int, game: Setup, period: str) -> dict[str, Node]:
    row = {control: typed for control, typed in row.items() if not means_anything(typed)}
    if "own" in row and not game.rules.forbid_own_repeat:
        raise FieldError(_("Your own last move makes no difference in this game. Empty this box."), f"own{number}")
    if "seat" in row and not game.rules.seat_moves:
        raise FieldError(
            _("Both players have the same moves in this game, so a row cannot ask who goes first."), f"seat{number}"
        )
    if "what" not in row:
        raise FieldError(_("Fill in this box too, or empty the row."), f"what{number}")
    condition = row["when"] if row.get("when") in CONDITIONS else CONDITIONS[0]
    action = row["do"] if row.get("do") in ACTIONS else ACTIONS[0]
    keys = {"is": condition, **_MEMORY_KEYS, "what": action}
    nodes = {}
    for control, key in keys.items():
        if control in row:
            typed = as_remainders(row[control], period) if key in ("remainder", "leave") else row[control]
            nodes[key] = _values(typed, f"{control}{number}")
    return nodes


def _values(typed: str, field: str) -> Node:
    items = [node(item.strip(), field) for item in with_commas(typed).strip("[]").split(",") if item.strip()]
    return items[0] if len(items) == 1 else node(items, field)
