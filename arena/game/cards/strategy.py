"""A card, and how it plays a game."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass, field
from functools import lru_cache
from math import lcm
from typing import NamedTuple, cast

from arena.errors import ArenaError
from arena.game.cards.formulas import PLACES, Condition, Formula, Term, Values, value_of
from arena.game.cards.repetition import repetition
from arena.game.model import Game, Move, OnePileGame, Position, Seat
from arena.game.notation import as_piles
from arena.game.piles import Piles
from arena.game.solving import Period
from arena.text.language import _

LARGEST_CARD_PILE = 1_000_000
LARGEST_CARD_PERIOD = 100_000
MOST_CARD_ROWS = 50_000
_REMEMBERED_POSITIONS = 100_000

MOVE_NAMES = ("last", "remainder", "k", "largest", "smallest")  # what a formula in `take` can use
RULE_NAMES = ("k",)  # what any other formula can use


@dataclass(frozen=True)
class Row:
    """A row as it was written. A key that it does not have is empty."""

    # What to play: one of these.
    take: tuple[Term, ...] = ()  # amounts: the first that some legal move removes
    leave: tuple[Term, ...] = ()  # any move that leaves one of these remainders, or meets one of these conditions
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

    @property
    def conditions(self) -> list[Condition]:
        return [term for term in self.leave if isinstance(term, Condition)]

    @property
    def names(self) -> set[str]:
        """All that the row asks of a position or of the rules."""
        terms = (*self.take, *self.leave, *self.remainder, *self.last, *self.own_last)
        asks = {
            "pile": self.pile,
            "total": self.total or self.reach,
            "remainder": self.remainder or len(self.leave) > len(self.conditions),
            "last": self.last or self.own_last,
            "seat": self.seat,
        }
        named = {name for name, is_asked in asks.items() if is_asked}
        return named.union(*(term.names for term in terms if isinstance(term, Formula)))


@dataclass(frozen=True)
class Card:
    period: Term
    rows: tuple[Row, ...]
    goal: int | None = None  # a total t stands for the pile `goal` - t

    def under(self, rules: Game) -> "Strategy":
        """Raises `ArenaError` if the card does not fit these rules."""
        return Strategy(self, rules)

    def as_entry(self, rules: Game) -> "Strategy":
        """One entry plays every game of a tournament, so a card that cannot speak of this one gives no advice.

        A card with conditions may have rows for several games, and plays by those that can speak of this one.
        """
        with suppress(CardForAnotherGame):
            return self.under(rules)
        rows = self.rows if any(row.conditions for row in self.rows) else ()
        rows = tuple(row for row in rows if not any(_why_missing(name, rules) for name in self.names_of(row)))
        return Card(self.period if any("remainder" in row.names for row in rows) else 1, rows, self.goal).under(rules)

    def names_of(self, row: Row) -> set[str]:
        """A remainder also depends on all that the period names."""
        names = row.names
        return names | self.period.names if "remainder" in names and isinstance(self.period, Formula) else names


class CardForAnotherGame(ArenaError):
    """The card names something that the game does not have."""


def check_names(names: Collection[str], rules: Game, subject: str) -> None:
    """Refuse a row or a condition that cannot speak of this game. `subject` says which it is."""
    for name in sorted(names):
        if reason := _why_missing(name, rules):
            words = {"subject": subject, "name": name, "reason": reason}
            raise CardForAnotherGame(_("{subject} cannot speak of this game: it uses '{name}', but {reason}.", **words))


def _why_missing(name: str, rules: Game) -> str:
    if name in ("pile", "total", "remainder") and _most_piles(rules) > 1:
        return _("the game can have several piles. Name them a, b, c and so on, or write sum(piles)")
    if PLACES.get(name) and PLACES[name] >= _most_piles(rules):
        if _most_piles(rules) == 1:
            return _("there is only one pile, which is called 'pile'")
        return _("that is pile number {number}, and these starts have fewer piles", number=PLACES[name] + 1)
    if name == "last" and not rules.subtraction:
        return _("its positions do not tell how much the last move took")
    if name == "k" and not rules.largest_amount:
        return _("the game has no largest move")
    if name == "seat" and rules.starts and not rules.seat(rules.start(rules.starts[0])):
        return _("both seats have the same moves")
    return ""


@lru_cache(maxsize=16)
def _most_piles(rules: Game) -> int:
    """A game that splits its piles is taken to have any number of them."""
    if not rules.starts:
        return 1
    largest = max(rules.starts, key=lambda start: (len(start), sum(start)))
    splits = any(len(as_piles(move)) > len(largest) for move in rules.legal(rules.start(largest)))
    return len(PLACES) + 1 if splits else len(largest)


class Advice(NamedTuple):
    moves: tuple[Move, ...]  # any of them may be played
    row: int | None  # its index in the card; None if the card has nothing to say, and these are all the legal moves

    @property
    def advised(self) -> bool:
        return self.row is not None


class _FittedRow(NamedTuple):
    """A row with k put in, and its totals as piles."""

    take: tuple[Term, ...]
    leave_remainders: frozenset[int | None]
    leave_piles: frozenset[int]
    conditions: list[Condition]
    last: frozenset[int | None] | None  # None if the row does not ask
    own_last: frozenset[int | None] | None
    seat: tuple[Seat, ...]


class Strategy:
    """A card under one rule set. Its `pile` is the number of counters in all piles."""

    def __init__(self, card: Card, rules: Game) -> None:
        self.card = card
        self.rules = rules
        self._one_pile = rules.subtraction
        self._k = rules.largest_amount or 0
        self._may_leave = lru_cache(_REMEMBERED_POSITIONS)(self._leaves)
        self._by_amount = lru_cache(1)(self._moves_by_amount)
        for number, row in enumerate(card.rows, 1):
            check_names(row.names, rules, _("Row {number} of the card", number=number))
        check_names(card.period.names if isinstance(card.period, Formula) else (), rules, _("The card's period"))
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

    @property
    def one_pile(self) -> OnePileGame:
        """The game, for the proofs that are made only for amounts from one pile."""
        assert self._one_pile
        return self._one_pile

    @property
    def repetition(self) -> Period | None:
        """Return the period with which the rows' tests of a pile repeat. This is only for games of one pile."""
        length, since = self.period, self.largest_named_pile + 1
        for condition in {condition for row in self._rows for condition in row.conditions}:
            own = repetition(condition, self._k, self.card.goal or 0)
            if own is None:
                return None
            length, since = lcm(length, own.length), max(since, own.since)
        return Period(length, since)

    def advice(self, position: Position) -> Advice:
        """The first row that matches and has a legal move decides."""
        legal = self.rules.legal(position)
        if legal:
            for index in self.rows_at(self._pile(position)):
                if self._matches(self._rows[index], position) and (moves := self._moves(index, position, legal)):
                    return Advice(moves, index)
        return Advice(legal, None)

    def rows_that_fit(self, position: Position) -> list[int]:
        return [index for index in self.rows_at(self._pile(position)) if self._matches(self._rows[index], position)]

    def moves_of_row(self, index: int, position: Position) -> tuple[Move, ...]:
        """What one of the `rows_at` this pile advises, whatever the rows above it say."""
        legal = self.rules.legal(position)
        return self._moves(index, position, legal) if legal and self._matches(self._rows[index], position) else ()

    def wish_of_row(self, index: int, position: Position) -> int | None:
        """The amount that a row would like best, legal or not. The position must have some legal move."""
        row, pile = self._rows[index], self._pile(position)
        if row.take:
            names = self._names(position, self.rules.legal(position))
            wishes = [value_of(term, names) for term in row.take]
        else:
            to_remainders = [(pile - (each or 0)) % self.period or self.period for each in row.leave_remainders]
            wishes = [*sorted(to_remainders + [pile - target for target in row.leave_piles])]
        return next((move for move in wishes if move and move > 0), None)

    def named_piles(self, index: int) -> list[int]:
        """The piles to which a row is confined by `pile` or `total`."""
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

    def _pile(self, position: Position) -> int:
        return sum(self.rules.piles(position))

    def _matches(self, row: _FittedRow, position: Position) -> bool:
        if row.last is not None and self.rules.last(position) not in row.last:
            return False
        if row.own_last is not None and self.rules.own_last(position) not in row.own_last:
            return False
        return not row.seat or self.rules.seat(position) in row.seat

    def _moves(self, index: int, position: Position, legal: tuple[Move, ...]) -> tuple[Move, ...]:
        pile, takes = self._pile(position), self._rows[index].take
        if not takes:
            lefts = (move if isinstance(move, tuple) else (max(0, pile - move),) for move in legal)
            return tuple(move for move, left in zip(legal, lefts, strict=True) if self._may_leave(index, left))
        for term in takes:
            amount = term if isinstance(term, int) else value_of(term, self._names(position, legal))
            if amount is not None and amount in self._amounts(position, legal):
                return (amount,) if self._one_pile else tuple(self._by_amount(position)[amount])
        return ()

    def _amounts(self, position: Position, legal: tuple[Move, ...]) -> Collection[int]:
        """How many counters each legal move removes."""
        return cast(tuple[int, ...], legal) if self._one_pile else self._by_amount(position)

    def _moves_by_amount(self, position: Position) -> dict[int, list[Move]]:
        pile, moves = self._pile(position), defaultdict(list)
        for move in self.rules.legal(position):
            moves[pile - sum(as_piles(move))].append(move)
        return moves

    def _names(self, position: Position, legal: tuple[Move, ...]) -> Values:
        return {
            "last": self._one_pile.last(position) if self._one_pile else None,
            "remainder": self._count(self._pile(position)) % self.period,
            "k": self._k,
            "largest": max(self._amounts(position, legal)),
            "smallest": min(self._amounts(position, legal)),
        }

    def _leaves(self, index: int, piles: Piles) -> bool:
        row, pile = self._rows[index], sum(piles)
        if pile in row.leave_piles or self._count(pile) % self.period in row.leave_remainders:
            return True
        values: Values = {
            "piles": piles,
            "pile": self._count(pile),
            "total": (self.card.goal or 0) - pile,
            "k": self._k,
        }
        return any(condition.holds(values) for condition in row.conditions)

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
        if row.own_last and self._one_pile and not self._one_pile.forbid_own_repeat:
            raise ArenaError(
                _(
                    "Row {number} of the card asks about 'own_last', which these rules do not remember. "
                    "Only rules with 'forbid: own_repeat' do.",
                    number=index + 1,
                )
            )
        if row.seat and self._one_pile and not self._one_pile.seat_moves:
            raise ArenaError(
                _(
                    "Row {number} of the card asks about 'seat', which these rules do not remember. "
                    "Only rules that give each seat its own moves do.",
                    number=index + 1,
                )
            )
        return _FittedRow(
            take=row.take,
            leave_remainders=self._values(term for term in row.leave if not isinstance(term, Condition)),
            leave_piles=frozenset(self._piles(row.reach)),
            conditions=row.conditions,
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


class ReadAsTotals(Strategy):
    """A card whose piles and remainders are taken to speak of the running total, as its author may have meant."""

    def __init__(self, card: Card, rules: Game, goal: int) -> None:
        super().__init__(card, rules)
        self._goal = goal

    def _count(self, pile: int) -> int:
        return self._goal - pile
