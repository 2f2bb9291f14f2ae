"""From the rows of step 4 to a card, and back."""

from functools import cache

from arena.config.cards import card_text, read_card
from arena.config.document import Node
from arena.config.numbers import is_span, tidy
from arena.game.cards import MOVE_NAMES, RULE_NAMES, Card, Row, Strategy
from arena.game.model import SEATS, OnePileGame
from arena.site.workbench.game_form import Setup
from arena.site.workbench.opponents import Chooser
from arena.site.workbench.project import FieldError, Fields, Project, blaming_controls, node, numbered
from arena.site.workbench.typed_text import (
    advice_on_lists,
    as_remainders,
    is_term,
    items_of,
    means_anything,
    number_node,
    unreadable,
)
from arena.text.language import _

CONDITIONS = ("remainder", "pile", "total")
ACTIONS = ("take", "leave", "reach")

_MEMORY_KEYS = {"last": "last", "own": "own_last", "seat": "seat"}  # by control
# By a row's key: what its formulas can use. The other keys take numbers alone.
_NAMES = {"take": MOVE_NAMES} | dict.fromkeys(("remainder", "leave", "last", "own_last"), RULE_NAMES)
_WORDS = {"last": ("none",), "own_last": ("none",), "seat": SEATS}


def read_strategy(project: Project, setup: Setup) -> Strategy:
    return read_typed_card(project, setup).under(setup.one_pile)


def card_chooser(strategy: Strategy) -> Chooser:
    return cache(lambda position: strategy.advice(position).moves)


def read_typed_card(project: Project, setup: Setup) -> Card:
    rules = setup.one_pile
    if not project.card_rows:
        raise FieldError(_("The card has no rows yet. Write one first."), "what1")
    period = project.card.get("period", "")
    rows = [_row(row, number, rules, period) for number, row in enumerate(project.card_rows, 1)]
    keys = {"advice": node([node(row, f"what{number}") for number, row in enumerate(rows, 1)], "what1")}
    if period:
        is_formula = not is_span(period) and is_term(tidy(period), RULE_NAMES)
        keys["period"] = node(period, "period") if is_formula else number_node(period, "period")
    elif any(map(_speaks_of_remainders, rows)):
        raise FieldError(_("A remainder comes from dividing. Type the number to divide by."), "period")
    if any("total" in row or "reach" in row for row in rows):
        keys["goal"] = node(str(setup.pile), "when1")
    with blaming_controls("period"):
        card = read_card(node(keys, "period"))
        card.under(rules)
    return card


def card_fields(card: Card) -> Fields:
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


def _row(row: Fields, number: int, rules: OnePileGame, period: str) -> dict[str, Node]:
    row = {control: typed for control, typed in row.items() if not means_anything(typed)}
    if "own" in row and not rules.forbid_own_repeat:
        raise FieldError(_("Your own last move makes no difference in this game. Empty this box."), f"own{number}")
    if "seat" in row and not rules.seat_moves:
        raise FieldError(
            _("Both players have the same moves in this game, so a row cannot ask who goes first."), f"seat{number}"
        )
    if "what" not in row:
        raise FieldError(_("Fill in this box too, or empty the row."), f"what{number}")
    condition = row["when"] if row.get("when") in CONDITIONS else CONDITIONS[0]
    action = row["do"] if row.get("do") in ACTIONS else ACTIONS[0]
    keys = {"is": condition, **_MEMORY_KEYS, "what": action}
    return {
        key: _values(row[control], key, f"{control}{number}", period) for control, key in keys.items() if control in row
    }


def _values(typed: str, key: str, field: str, period: str) -> Node:
    items = items_of(typed)
    if period and key in ("remainder", "leave"):
        items = [as_remainders(item, period) for item in items]
    words = _WORDS.get(key, ())
    if not (items and all(item in words or is_term(item, _NAMES.get(key, ())) for item in items)):
        raise unreadable(typed, field, _advice_on_moves() if key == "take" else advice_on_lists())
    return node([node(item, field) for item in items], field)


def _advice_on_moves() -> str:
    return _(
        "Type a number, or several with commas between them. You can also type 'remainder', 'largest' or 'smallest'. "
        "The opponent's move is called 'last', as in '4 - last'."
    )


def _speaks_of_remainders(row: dict[str, Node]) -> bool:
    takes = row["take"].items() if "take" in row else []
    return "remainder" in row or "leave" in row or any("remainder" in item.text() for item in takes)
