"""Strategy cards: a hand strategy as rows of advice."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

LARGEST_CARD_PILE = 1_000_000
LARGEST_CARD_PERIOD = 100_000
MOST_CARD_ROWS = 50_000


@dataclass(frozen=True)
class Row:
    take: tuple[int, ...]
    pile: int | None = None
    remainder: int | None = None
    last: tuple[int, ...] | None = None


@dataclass(frozen=True)
class Card:
    period: int
    rows: tuple[Row, ...]

    @cached_property
    def _numbered_rows(self) -> dict[tuple[int | None, int | None], list[tuple[int, Row]]]:
        by_condition = defaultdict(list)
        for number, row in enumerate(self.rows):
            by_condition[row.pile, row.remainder].append((number, row))
        return dict(by_condition)

    @cached_property
    def exact_piles(self) -> frozenset[int]:
        return frozenset(row.pile for row in self.rows if row.pile is not None)

    def rows_at(self, pile: int) -> list[Row]:
        """The rows that speak about this pile, in the card's order."""
        conditions = ((pile, None), (None, pile % self.period), (None, None))
        return [row for _, row in sorted(found for key in conditions for found in self._numbered_rows.get(key, ()))]

    def advice(self, pile: int, last: int | None, legal: tuple[int, ...]) -> int | None:
        """The first legal move of the first row that matches and has one."""
        for row in self.rows_at(pile):
            if row.last is None or last in row.last:
                for move in row.take:
                    if move in legal:
                        return move
        return None
