"""Reads and writes strategy cards."""

import re
from collections.abc import Collection, Iterable
from dataclasses import replace

from arena.config.document import Node
from arena.config.numbers import is_span, tidy
from arena.game.cards import MOVE_NAMES, RULE_NAMES, Card, Row
from arena.game.cards.formulas import Formula, Term
from arena.game.cards.parsing import CONDITION_NAMES, parse_condition, parse_formula
from arena.game.cards.strategy import LARGEST_CARD_PERIOD, LARGEST_CARD_PILE, MOST_CARD_ROWS
from arena.game.model import LARGEST_MOVE, MOST_MOVES, SEATS
from arena.text.language import _

_WHERE_KEYS = ("pile", "total", "remainder")
_PLAY_KEYS = ("take", "leave", "reach")
_ROW_KEYS = (*_WHERE_KEYS, "last", "own_last", "seat", *_PLAY_KEYS)
_NO_MOVE_YET = ("none", "null", "~")
_LONGEST_CONDITIONS = 1_000  # in all: each is tried on every legal move, and a card has no time limit
_MOST_NUMBERS = 5_000_000  # in a whole card, with its ranges written out


def read_card(node: Node) -> Card:
    fields = node.fields(("period", "goal", "advice"), required=["advice"])
    period = _period(fields["period"]) if "period" in fields else None
    goal = fields["goal"].integer(1, LARGEST_CARD_PILE) if "goal" in fields else None
    rows = []
    places = numbers = conditions = 0
    for item in fields["advice"].items():
        row = _read_row(item, period, goal)
        rows.append(row)
        places += len(row.pile + row.total + row.remainder) or 1
        conditions += sum(len(condition.text) for condition in row.conditions)
        if conditions > _LONGEST_CONDITIONS:
            item.fail(_("The card's conditions are past the limit of {most:,} characters.", most=_LONGEST_CONDITIONS))
        numbers += sum(len(getattr(row, key)) for key in _ROW_KEYS)
        if places > MOST_CARD_ROWS:
            item.fail(_("The card is past the limit of {most:,} rows. Use 'remainder' rows.", most=MOST_CARD_ROWS))
        if numbers > _MOST_NUMBERS:
            item.fail(_("The card is past the limit of {most:,} numbers. Use formulas.", most=_MOST_NUMBERS))
    return Card(period or 1, tuple(rows), goal)


def card_text(card: Card, heading: str) -> str:
    lines = [f"# {heading}", f"period: {card.period}"]
    if card.goal:
        lines.append(f"goal: {card.goal}")
    lines.append("advice:" if card.rows else "advice: []")
    for row in card.rows:
        fields = [f"{key}: {_list_text(getattr(row, key))}" for key in _ROW_KEYS if getattr(row, key)]
        lines.append("  - {" + ", ".join(fields) + "}")
    return "\n".join(lines) + "\n"


def _list_text(values: Iterable[object]) -> str:
    texts = ["none" if value is None else str(value) for value in values]
    texts = [f'"{text}"' if "," in text else text for text in texts]
    return texts[0] if len(texts) == 1 else "[" + ", ".join(texts) + "]"


def _period(node: Node) -> Term:
    if _is_formula(node):
        return _formula(node, RULE_NAMES)
    return node.integer(1, LARGEST_CARD_PERIOD)


def _read_row(node: Node, period: Term | None, goal: int | None) -> Row:
    fields = node.fields(_ROW_KEYS)
    for keys in (_WHERE_KEYS, _PLAY_KEYS):
        given = [key for key in keys if key in fields]
        if len(given) > 1:
            node.fail(_("A row has a '{one}' or a '{other}', not both. Remove one.", one=given[0], other=given[1]))
    if fields.keys().isdisjoint(_PLAY_KEYS):
        node.fail(_("The key 'take' is missing. Add it, or 'leave' or 'reach'."))
    return Row(
        take=_takes(fields["take"], period) if "take" in fields else (),
        leave=_leaves(fields["leave"], period, goal) if "leave" in fields else (),
        reach=_totals(fields["reach"], goal) if "reach" in fields else (),
        pile=_numbers(fields["pile"], LARGEST_CARD_PILE) if "pile" in fields else (),
        total=_totals(fields["total"], goal) if "total" in fields else (),
        remainder=_remainders(fields["remainder"], period) if "remainder" in fields else (),
        last=_earlier_moves(fields["last"]) if "last" in fields else (),
        own_last=_earlier_moves(fields["own_last"]) if "own_last" in fields else (),
        seat=tuple(item.word(SEATS) for item in _items(fields["seat"])) if "seat" in fields else (),
        line=node.line,
    )


def _takes(node: Node, period: Term | None) -> tuple[Term, ...]:
    takes = _terms(node, MOVE_NAMES, 1, LARGEST_MOVE, MOST_MOVES)
    if period is None and any(isinstance(term, Formula) and "remainder" in term.names for term in takes):
        node.fail(_needs_period())
    return takes


def is_condition(text: str) -> bool:
    """Does the text of a `leave` hold a condition? Remainders compare nothing, and their only name is k."""
    typed = tidy(text)
    return bool(re.search("[=<>≠≤≥≦≧]", typed) or set(re.findall(r"[^\W\d_]+", typed)) - {"k", "mod", "to", "by", "e"})


def _leaves(node: Node, period: Term | None, goal: int | None) -> tuple[Term, ...]:
    """YAML cuts a list at every comma, even in `max(a, b)`, so conditions are joined and cut again."""
    text = ", ".join(item.text() for item in node.items())
    if not is_condition(text):
        return _remainders(node, period)
    conditions = [""]
    for part in tidy(text).rstrip(".。").split(","):
        if conditions[-1].count("(") > conditions[-1].count(")"):
            conditions[-1] += "," + part
        else:
            conditions.append(part.strip())
    names = (*CONDITION_NAMES, "total") if goal else CONDITION_NAMES
    with node.blamed():
        return tuple(parse_condition(condition, names) for condition in conditions if condition)


def _remainders(node: Node, period: Term | None) -> tuple[Term, ...]:
    if period is None:
        node.fail(_needs_period())
    remainders = _terms(node, RULE_NAMES, 0, LARGEST_CARD_PERIOD, MOST_CARD_ROWS)
    if isinstance(period, int):
        check_remainder(node, max((term for term in remainders if isinstance(term, int)), default=0), period)
    return remainders


def check_remainder(node: Node, remainder: int, period: int) -> None:
    if remainder >= period:
        words = {"period": period, "most": period - 1, "remainder": remainder % period}
        node.fail(_("Dividing by {period} leaves 0 to {most}. Write {remainder}.", **words))


def _needs_period() -> str:
    return _("A remainder needs a period. Add a line such as 'period: 9' at the top.")


def _totals(node: Node, goal: int | None) -> tuple[int, ...]:
    if goal is None:
        node.fail(_("A total needs a goal. Add a line such as 'goal: 20' at the top."))
    totals = _numbers(node, LARGEST_CARD_PILE)
    if max(totals) > goal:
        node.fail(_("The total {total:,} is past the goal of {goal:,}. Remove it.", total=max(totals), goal=goal))
    return totals


def _earlier_moves(node: Node) -> tuple[Term | None, ...]:
    items = _items(node)
    moves = [item for item in items if tidy(item.text()) not in _NO_MOVE_YET]
    terms = _terms(replace(node, value=moves), RULE_NAMES, 1, LARGEST_MOVE, MOST_MOVES) if moves else ()
    return (None, *terms) if len(moves) < len(items) else terms


def _terms(node: Node, names: Collection[str], least: int, most: int, count: int) -> tuple[Term, ...]:
    """Numbers, ranges and formulas, in the order given."""
    terms: list[Term] = []
    for item in _items(node):
        terms += [_formula(item, names)] if _is_formula(item) else item.numbers(least, most, count)
        if len(terms) > count:
            node.fail(_("This is past the limit of {most:,} numbers. Give fewer.", most=count))
    return tuple(dict.fromkeys(terms))


def _numbers(node: Node, most: int) -> tuple[int, ...]:
    return replace(node, value=_items(node)).numbers(0, most, MOST_CARD_ROWS)


def _items(node: Node) -> list[Node]:
    """A text that holds words is split at its commas. One of numbers alone is left for `Node.numbers` to judge."""
    items = []
    for item in node.items():
        if re.search("[a-z]", tidy(item.text())):
            items += replace(item, value=tidy(item.text()).strip("[]\u3010\u3011")).words()
        else:
            items.append(item)
    return items or node.fail(_("The value is missing. Give a number or a list."))


def _is_formula(node: Node) -> bool:
    """Text that looks like a range is read as one, so `4 - 6` is not a subtraction."""
    text = tidy(node.text())
    return "," not in text and not is_span(text) and bool(re.search(r"[a-z]|[\d)] ?[-+*/%\xd7\xf7\u2212]", text))


def _formula(node: Node, names: Collection[str]) -> Formula:
    text = tidy(node.text())
    with node.blamed():
        return parse_formula(text, names)
