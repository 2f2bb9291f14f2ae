"""Reads and writes strategy cards."""

from arena.config.document import Node
from arena.game.cards import LARGEST_CARD_PERIOD, LARGEST_CARD_PILE, MOST_CARD_ROWS, Card, Row
from arena.game.rules import LARGEST_MOVE, MOST_MOVES


def read_card(node: Node) -> Card:
    fields = node.fields(("period", "advice"), required=["advice"])
    period = fields["period"].integer(1, LARGEST_CARD_PERIOD) if "period" in fields else None
    rows: list[Row] = []
    for item in fields["advice"].items():
        rows += _read_rows(item, period)
        if len(rows) > MOST_CARD_ROWS:
            item.fail(f"The card is past the limit of {MOST_CARD_ROWS:,} rows. Use 'remainder' rows.")
    return Card(period or 1, tuple(rows))


def _read_rows(node: Node, period: int | None) -> list[Row]:
    fields = node.fields(("pile", "remainder", "last", "take"), required=["take"])
    take = _numbers(fields["take"], 1, LARGEST_MOVE, MOST_MOVES)
    last = _numbers(fields["last"], 1, LARGEST_MOVE, MOST_MOVES) if "last" in fields else None
    if "pile" in fields and "remainder" in fields:
        node.fail("A row has a 'pile' or a 'remainder', not both. Remove one.")
    if "pile" in fields:
        piles = _numbers(fields["pile"], 0, LARGEST_CARD_PILE, MOST_CARD_ROWS)
        return [Row(take, pile=pile, last=last) for pile in piles]
    if "remainder" not in fields:
        return [Row(take, last=last)]
    if period is None:
        fields["remainder"].fail("A remainder needs a period. Add a line such as 'period: 9' at the top.")
    remainders = _numbers(fields["remainder"], 0, LARGEST_CARD_PERIOD, MOST_CARD_ROWS)
    if max(remainders) >= period:
        fields["remainder"].fail(f"Dividing by {period} leaves 0 to {period - 1}. Write {max(remainders) % period}.")
    return [Row(take, remainder=remainder, last=last) for remainder in remainders]


def _numbers(node: Node, least: int, most: int, count: int) -> tuple[int, ...]:
    return node.numbers(least, most, count) or node.fail("The value is missing. Give a number or a list.")


def card_text(card: Card, heading: str) -> str:
    lines = [f"# {heading}", f"period: {card.period}", "advice:" if card.rows else "advice: []"]
    for row in card.rows:
        fields = {
            "pile": row.pile,
            "remainder": row.remainder,
            "last": row.last and list(row.last),
            "take": list(row.take) if len(row.take) > 1 else row.take[0],
        }
        lines.append("  - {" + ", ".join(f"{key}: {value}" for key, value in fields.items() if value is not None) + "}")
    return "\n".join(lines) + "\n"
