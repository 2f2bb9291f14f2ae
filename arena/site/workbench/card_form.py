"""Turns the rows of step 4's form into a card, and back."""

import re
from dataclasses import replace

from arena.config.cards import card_text, check_remainder, is_condition, read_card
from arena.config.document import Node
from arena.config.numbers import is_span, tidy
from arena.game.cards import MOVE_NAMES, RULE_NAMES, Card, Row, Strategy
from arena.game.cards.formulas import value_of
from arena.game.cards.parsing import parse_formula
from arena.game.model import LARGEST_START, MOST_STARTS, SEATS
from arena.site.workbench.game_form import Setup, read_game
from arena.site.workbench.project import FieldError, Fields, Project, blaming_controls, list_node, node, numbered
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

# By each choice in a row's two menus: the key that it fills. The first choice is the default.
_WHEN_KEYS = {"remainder": "remainder", "pile": "pile", "total": "total", "total_remainder": "total"}
_DO_KEYS = {"take": "take", "leave": "leave", "reach": "reach", "reach_remainder": "reach", "condition": "leave"}
_OF_REMAINDERS = ("remainder", "leave", "total_remainder", "reach_remainder")
_MEMORY_KEYS = {"last": "last", "own": "own_last", "seat": "seat"}  # by control
# By a choice or a key: what its formulas can use. The others take numbers alone.
_NAMES = {"take": MOVE_NAMES} | dict.fromkeys((*_OF_REMAINDERS, "last", "own_last"), RULE_NAMES)
_WORDS = {"last": ("none",), "own_last": ("none",), "seat": SEATS}


def read_strategy(project: Project, setup: Setup) -> Strategy:
    """A card that speaks of totals gets the setup's start as its goal, so that no total is ever shifted."""
    if not project.card_rows:
        raise FieldError(_("The card has no rows yet. Write one first."), "what1")
    # The totals were typed for the project's own start. From a smaller one, some are simply never reached.
    own_start = read_game(project.game).pile
    with blaming_controls("period"):
        reader = _RowReader(setup, project.card.get("period", ""), largest_total=max(own_start, setup.pile))
        rows = [node(reader.row(row, number), f"what{number}") for number, row in enumerate(project.card_rows, 1)]
        card = reader.card(rows)
    if card.goal:
        card = replace(card, goal=setup.pile)
    with blaming_controls("what1"):
        return card.under(setup.rules)


class _RowReader:
    def __init__(self, setup: Setup, period: str, largest_total: int) -> None:
        self._setup = setup
        self._largest_total = largest_total
        self._typed_period = period
        self._names = {"k": setup.rules.largest_amount}
        self._period = 0
        self._keys: dict[str, Node] = {}  # those at the top of the card, which the rows so far need
        if period:
            is_formula = not is_span(period) and is_term(tidy(period), RULE_NAMES)
            self._keys["period"] = node(period, "period") if is_formula else number_node(period, "period")
            self._period = self.card([]).under(setup.rules).period

    def card(self, rows: list[Node]) -> Card:
        return read_card(node(self._keys | {"advice": node(rows, "what1")}, "period"))

    def row(self, controls: Fields, number: int) -> dict[str, Node]:
        rules = self._setup.rules
        typed = {control: text for control, text in controls.items() if not means_anything(text)}
        if "own" in typed and not rules.forbid_own_repeat:
            raise FieldError(_("Your own last move makes no difference in this game. Empty this box."), f"own{number}")
        if "seat" in typed and not rules.seat(rules.start(self._setup.start)):
            raise FieldError(
                _("Both players have the same moves in this game, so a row cannot ask who goes first."), f"seat{number}"
            )
        if "what" not in typed:
            raise FieldError(_("Fill in this box too, or empty the row."), f"what{number}")
        when = typed["when"] if typed.get("when") in _WHEN_KEYS else "remainder"
        do = typed["do"] if typed.get("do") in _DO_KEYS else "take"
        if re.search("[=<>]", tidy(typed["what"])):  # only a condition compares, whatever the menu says
            do = "condition"
        row = {_DO_KEYS[do]: self._values(typed["what"], do, f"what{number}")}
        if "is" in typed:
            row[_WHEN_KEYS[when]] = self._values(typed["is"], when, f"is{number}")
        for control, key in _MEMORY_KEYS.items():
            if control in typed:
                row[key] = self._values(typed[control], key, f"{control}{number}")
        if do == "take" and when == "total_remainder":
            row["take"] = node([self._by_the_total(item) for item in row["take"].items()], f"what{number}")
        if "total" in row or "reach" in row:
            self._use_totals()
        return row

    def _values(self, typed: str, choice: str, field: str) -> Node:
        if choice == "condition":
            if not is_condition(typed):
                raise unreadable(typed, field, _("Compare two numbers, as in a = b or pile % 4 = 0."))
            if "total" in tidy(typed):
                self._use_totals()
            return node(typed, field)
        items = items_of(typed)
        if choice in _OF_REMAINDERS or (choice == "take" and "remainder" in "".join(items)):
            if not self._period:
                raise FieldError(_("A remainder comes from dividing. Type the number to divide by."), "period")
            items = items if choice == "take" else [as_remainders(item, self._typed_period) for item in items]
        words, names = _WORDS.get(choice, ()), _NAMES.get(choice, ())
        if not (items and all(item in words or is_term(item, names) for item in items)):
            raise unreadable(typed, field, _advice_on_moves() if choice == "take" else advice_on_lists())
        remainders = self._remainders(items, field) if choice in _OF_REMAINDERS else []
        if choice in ("total_remainder", "reach_remainder"):
            items = [f"{each}..{max(each, self._largest_total)} by {self._period}" for each in remainders]
        return list_node(items, field)

    def _remainders(self, items: list[str], field: str) -> list[int]:
        """Reads remainders with k put in, so that `k + 1` is refused wherever its number would be."""
        numbers = [item if is_span(item) else value_of(parse_formula(item, RULE_NAMES), self._names) for item in items]
        if None in numbers:
            raise unreadable(", ".join(items), field, advice_on_lists())
        remainders = list_node(map(str, numbers), field).numbers(0, LARGEST_START, MOST_STARTS)
        check_remainder(node("", field), max(remainders), self._period)
        return list(remainders)

    def _by_the_total(self, item: Node) -> Node:
        """A card's `remainder` is that of the distance. In a row about the total's remainder, the word means that."""
        if "remainder" not in item.text():
            return item
        self._use_totals()
        of_total = f"(({self._setup.pile % self._period} - remainder) % {self._period})"
        return replace(item, value=item.text().replace("remainder", of_total))

    def _use_totals(self) -> None:
        self._keys["goal"] = node(str(self._largest_total), "when1")


def shown_rows(card: Card) -> tuple[Row, ...]:
    """Where no move can go wrong, a winning card has no rows, but the page needs one."""
    return card.rows or (Row(take=(1,)),)


def card_fields(card: Card) -> Fields:
    """Put a winning card into the form. Such a card has no totals and no conditions."""
    return {"period": str(card.period)} | numbered(map(_row_fields, shown_rows(card)))


def card_yaml(card: Card) -> str:
    return card_text(card, _("A card from Arena's workbench"))


def _row_fields(row: Row) -> Fields:
    fields = {control: _typed(getattr(row, key)) for control, key in _MEMORY_KEYS.items() if getattr(row, key)}
    for key in ("remainder", "pile"):
        if getattr(row, key):
            fields |= {"when": key, "is": _typed(getattr(row, key))}
    for key in ("take", "leave"):
        if getattr(row, key):
            fields |= {"do": key, "what": _typed(getattr(row, key))}
    return fields


def _typed(values: tuple[object, ...]) -> str:
    return ", ".join("none" if value is None else str(value) for value in values)


def _advice_on_moves() -> str:
    return _(
        "Type a number, or several with commas between them. You can also type 'remainder', 'largest' or 'smallest'. "
        "The opponent's move is called 'last', as in '4 - last'."
    )
