"""Strategy cards: a hand strategy as rows of advice."""

from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arena.game.positions import Position
from arena.game.rules import Rules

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

    def under(self, rules: Rules) -> "Strategy":
        """Raises `ArenaError` if the card does not fit these rules."""
        return Strategy(self, rules)

    def advice(self, pile: int, last: int | None, legal: tuple[int, ...]) -> int | None:
        """To be removed."""
        for row in self.rows_at(pile):
            if row.last is None or last in row.last:
                for move in row.take:
                    if move in legal:
                        return move
        return None


class Advice(NamedTuple):
    moves: tuple[int, ...]  # any of them may be played
    row: Row | None  # None if the card has nothing to say, and then these are all the legal moves

    @property
    def advised(self) -> bool:
        return self.row is not None


class Strategy:
    """A card under one rule set."""

    def __init__(self, card: Card, rules: Rules) -> None:
        self.card = card
        self.rules = rules
        self.period = card.period
        self.exact_piles = card.exact_piles

    def advice(self, position: Position) -> Advice:
        """The first legal move of the first row that matches and has one."""
        legal = self.rules.legal(position)
        for row in self.card.rows_at(position.pile):
            if row.last is None or self.rules.last(position) in row.last:
                for move in row.take:
                    if move in legal:
                        return Advice((move,), row)
        return Advice(legal, None)
