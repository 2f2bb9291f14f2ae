"""Strategy cards: a hand strategy as rows of advice."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.formulas import Formula, Term, Values, value_of
from arena.game.model import OnePileGame, Position, Seat
from arena.text.language import _

LARGEST_CARD_PILE = 1_000_000
LARGEST_CARD_PERIOD = 100_000
MOST_CARD_ROWS = 50_000

MOVE_NAMES = ("last", "remainder", "k", "largest", "smallest")  # what a formula in `take` can use
RULE_NAMES = ("k",)  # what any other formula can use


@dataclass(frozen=True)
class Row:
    """As it was written. A key that it does not have is empty."""

    # What to play: one of these.
    take: tuple[Term, ...] = ()  # the first that is legal
    leave: tuple[Term, ...] = ()  # any move that leaves one of these remainders
    reach: tuple[int, ...] = ()  # any move that reaches one of these totals
    # Where: at most one of these.
    pile: tuple[int, ...] = ()
    total: tuple[int, ...] = ()
    remainder: tuple[Term, ...] = ()
    # After what. None stands for no move yet.
    last: tuple[Term | None, ...] = ()
    own_last: tuple[Term | None, ...] = ()
    seat: tuple[Seat, ...] = ()
    line: int = field(default=0, compare=False)  # in its file, if it has one


@dataclass(frozen=True)
class Card:
    period: Term
    rows: tuple[Row, ...]
    goal: int | None = None  # a total t stands for the pile `goal` - t

    def under(self, rules: OnePileGame) -> "Strategy":
        """Raises `ArenaError` if the card does not fit these rules."""
        return Strategy(self, rules)


class Advice(NamedTuple):
    moves: tuple[int, ...]  # any of them may be played
    row: int | None  # its index in the card; None if the card has nothing to say, and these are all the legal moves

    @property
    def advised(self) -> bool:
        return self.row is not None


class _FittedRow(NamedTuple):
    """A row with k put in, and its totals as piles."""

    take: tuple[Term, ...]
    leave_remainders: frozenset[int | None]
    leave_piles: frozenset[int]
    last: frozenset[int | None] | None  # None if the row does not ask
    own_last: frozenset[int | None] | None
    seat: tuple[Seat, ...]


class Strategy:
    """A card under one rule set."""

    def __init__(self, card: Card, rules: OnePileGame) -> None:
        self.card = card
        self.rules = rules
        self._k = rules.moves[-1]
        self.period = self._fitted_period()
        self._rows = [self._fitted(index, row) for index, row in enumerate(card.rows)]

        self._rows_by_pile: dict[int, list[int]] = defaultdict(list)
        self._rows_by_remainder: dict[int | None, list[int]] = defaultdict(list)
        self._rows_for_any_pile: list[int] = []
        for index, row in enumerate(card.rows):
            for pile in self.named_piles(index):
                self._rows_by_pile[pile].append(index)
            for remainder in self._values(row.remainder):
                self._rows_by_remainder[remainder].append(index)
            if not (row.pile or row.total or row.remainder):
                self._rows_for_any_pile.append(index)

        named_piles = set(self._rows_by_pile).union(*(row.leave_piles for row in self._rows))
        self.largest_named_pile = max(named_piles, default=0)

    def advice(self, position: Position) -> Advice:
        """The first row that matches and has a legal move decides."""
        legal = self.rules.legal(position)
        if legal:
            for index in self.rows_at(self.rules.left(position)):
                row = self._rows[index]
                if self._matches(row, position) and (moves := self._moves(row, position, legal)):
                    return Advice(moves, index)
        return Advice(legal, None)

    def rows_that_fit(self, position: Position) -> list[int]:
        return [
            index for index in self.rows_at(self.rules.left(position)) if self._matches(self._rows[index], position)
        ]

    def moves_of_row(self, index: int, position: Position) -> tuple[int, ...]:
        """What one of the `rows_at` this pile advises, whatever the rows above it say."""
        row, legal = self._rows[index], self.rules.legal(position)
        return self._moves(row, position, legal) if legal and self._matches(row, position) else ()

    def wish_of_row(self, index: int, position: Position) -> int | None:
        """The move that a row would like best, legal or not. The position must have some legal move."""
        row, pile = self._rows[index], self.rules.left(position)
        if row.take:
            names = self._names(position, self.rules.legal(position))
            wishes = [value_of(term, names) for term in row.take]
        else:
            to_remainders = [(pile - (each or 0)) % self.period or self.period for each in row.leave_remainders]
            wishes = [*sorted(to_remainders + [pile - target for target in row.leave_piles])]
        return next((move for move in wishes if move and move > 0), None)

    def named_piles(self, index: int) -> list[int]:
        """Those to which a row is confined by `pile` or `total`."""
        row = self.card.rows[index]
        return [*row.pile, *self._piles(row.total)]

    def _count(self, pile: int) -> int:
        """The number by which the card knows this pile."""
        return pile

    def rows_at(self, pile: int) -> list[int]:
        count = self._count(pile)
        exact = self._rows_by_pile.get(count, [])
        repeating = self._rows_by_remainder.get(count % self.period, [])
        return sorted(exact + repeating + self._rows_for_any_pile)

    def _matches(self, row: _FittedRow, position: Position) -> bool:
        if row.last is not None and self.rules.last(position) not in row.last:
            return False
        if row.own_last is not None and self.rules.table.own_last(position) not in row.own_last:
            return False
        return not row.seat or self.rules.table.seat(position) in row.seat

    def _moves(self, row: _FittedRow, position: Position, legal: tuple[int, ...]) -> tuple[int, ...]:
        if not row.take:
            return tuple(move for move in legal if self._leaves(row, self.rules.table.pile_after(position, move)))
        for term in row.take:
            move = term if isinstance(term, int) else value_of(term, self._names(position, legal))
            if move is not None and _is_among(move, legal):
                return (move,)
        return ()

    def _names(self, position: Position, legal: tuple[int, ...]) -> Values:
        return {
            "last": self.rules.last(position),
            "remainder": self._count(self.rules.left(position)) % self.period,
            "k": self._k,
            "largest": legal[-1],
            "smallest": legal[0],
        }

    def _leaves(self, row: _FittedRow, pile: int) -> bool:
        return pile in row.leave_piles or self._count(pile) % self.period in row.leave_remainders

    def _fitted_period(self) -> int:
        period = value_of(self.card.period, {"k": self._k})
        if period is None or not 1 <= period <= LARGEST_CARD_PERIOD:
            raise ArenaError(
                _(
                    "With k = {k}, the card's period '{formula}' is not a whole number from 1 to {most:,}.",
                    k=self._k,
                    formula=str(self.card.period),
                    most=LARGEST_CARD_PERIOD,
                )
            )
        return period

    def _fitted(self, index: int, row: Row) -> _FittedRow:
        if row.own_last and not self.rules.forbid_own_repeat:
            raise ArenaError(
                _(
                    "Row {number} of the card asks about 'own_last', which these rules do not remember. "
                    "Only rules with 'forbid: own_repeat' do.",
                    number=index + 1,
                )
            )
        if row.seat and not self.rules.seat_moves:
            raise ArenaError(
                _(
                    "Row {number} of the card asks about 'seat', which these rules do not remember. "
                    "Only rules that give each seat its own moves do.",
                    number=index + 1,
                )
            )
        return _FittedRow(
            take=row.take,
            leave_remainders=self._values(row.leave),
            leave_piles=frozenset(self._piles(row.reach)),
            last=self._values(row.last) if row.last else None,
            own_last=self._values(row.own_last) if row.own_last else None,
            seat=row.seat,
        )

    def _piles(self, totals: Iterable[int]) -> list[int]:
        return [(self.card.goal or 0) - total for total in totals]

    def _values(self, terms: Iterable[Term | None]) -> frozenset[int | None]:
        """A formula that has no value is passed over."""
        values: set[int | None] = set()
        for term in terms:
            if not isinstance(term, Formula):
                values.add(term)
            elif (value := value_of(term, {"k": self._k})) is not None:
                values.add(value)
        return frozenset(values)


def _is_among(move: int, ascending: tuple[int, ...]) -> bool:
    place = bisect_left(ascending, move)
    return place < len(ascending) and ascending[place] == move


class ReadAsTotals(Strategy):
    """A card whose piles and remainders are taken to speak of the running total, as its author may have meant."""

    def __init__(self, card: Card, rules: OnePileGame, goal: int) -> None:
        super().__init__(card, rules)
        self._goal = goal

    def _count(self, pile: int) -> int:
        return self._goal - pile
