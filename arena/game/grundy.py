"""Grundy values of single piles, and their proved periods. Hosts run a copy of this file.

A pile's value is the least number that is not the value of any of its options. Under normal play, the player to move
loses exactly if the binary sum, without carrying, of all the piles' values is 0.
"""

from collections.abc import Callable, Iterable
from functools import reduce
from itertools import chain, count, filterfalse
from operator import xor
from typing import Any, NamedTuple

from arena.game.depth_first import MOST_NODES, Step, TooLarge, settle
from arena.game.piles import PileRule, first_alike
from arena.game.positions import OPENING, MoveTable, Position

MOST_WORK = 60_000_000  # in steps: about one for each move that is looked at
OCTAL_PILES = 2_048  # how far an octal game's period is sought, at least

_SEEKING_WORK = 12_000_000  # for a period that no start needs
# A move takes one step if it is given in a range, and these if it is given in a list.
_NUMBER_WORK = 8
_TUPLE_WORK = 16
_HASH_BASE = 1_000_003
_HASH_MODULUS = 2**61 - 1


class Period(NamedTuple):
    """From the pile `since` on, values repeat every `length` piles."""

    length: int
    since: int

    def first_like(self, pile: int) -> int:
        return min(pile, self.since + (pile - self.since) % self.length)


def least_missing(values: Iterable[int]) -> int:
    return next(filterfalse(set(values).__contains__, count()))


class TableValues:
    """For a rule set of `moves`. Piles are its codes. Raises `TooLarge`.

    Rows are filled from small piles upwards. A row depends only on as many rows before it as the largest move, so a
    repeat of that window proves a period.
    """

    def __init__(self, table: MoveTable, known: Any = None) -> None:
        self._table = table
        alike = first_alike(table)
        self._columns = sorted(set(alike))  # one context for all that are alike
        places = {context: place for place, context in enumerate(self._columns)}
        self._column_of = [places[context] for context in alike]
        row_work = (
            4 * len(table.moves) + 2 * len(alike) + sum(len(table.following[context]) for context in self._columns)
        )
        self._most_rows = min(MOST_NODES, MOST_WORK // row_work)
        self._rows_to_seek = min(MOST_NODES, _SEEKING_WORK // row_work)
        self._rows: list[tuple[int, ...]] = known[0] if known else []
        self._period = Period(*known[1]) if known and known[1] else None  # of whole rows
        self._hashes = [0]  # of the rows before each pile
        self._window_ends: dict[int, int] = {}  # by the hash of a window

    @property
    def sought_to(self) -> int:
        """How many piles were looked at for a period."""
        return len(self._rows)

    def to_data(self) -> object:
        return (self._rows, tuple(self._period)) if self._period else None

    def prepare(self, codes: Iterable[int]) -> None:
        self.value(max(codes, default=0))

    def value(self, code: int) -> int:
        pile, context = self._table.decode(code)
        if pile >= len(self._rows):
            self._fill_to(pile)
            if self._period:
                pile = self._period.first_like(pile)
            elif pile >= len(self._rows):
                raise TooLarge
        return self._rows[pile][self._column_of[context]]

    def longest_game(self, code: int) -> int:
        return self._table.longest_game(self._table.decode(code).pile)

    def period(self, within: int | None = None) -> Period | None:
        """The least period of the values of piles that nobody has moved in. It divides that of the rows."""
        self._fill_to(within or self._rows_to_seek)
        if not self._period:
            return None
        length, since = self._period
        values = [self.value(self._table.encode(Position(pile))) for pile in range(since + 2 * length)]
        cycle = "".join(map(chr, values[since : since + length]))
        least = (cycle + cycle).index(cycle, 1)  # the least shift that leaves the cycle as it is
        return Period(least, _repeats_from(values, least))

    def _fill_to(self, pile: int) -> None:
        largest = self._table.moves[-1]
        oldest_weight = pow(_HASH_BASE, largest, _HASH_MODULUS)
        while not self._period and len(self._rows) <= min(pile, self._most_rows):
            self._rows.append(self._next_row())
            self._hashes.append((self._hashes[-1] * _HASH_BASE + hash(self._rows[-1])) % _HASH_MODULUS)
            end = len(self._rows)
            if end > largest:
                window = (self._hashes[end] - self._hashes[end - largest] * oldest_weight) % _HASH_MODULUS
                earlier = self._window_ends.get(window)
                if earlier and self._rows[earlier - largest : earlier] == self._rows[-largest:]:
                    self._period = Period(end - earlier, earlier - largest)
                self._window_ends[window] = end

    def _next_row(self) -> tuple[int, ...]:
        table, rows, pile = self._table, self._rows, len(self._rows)
        room = table.room(Position(pile, OPENING + 1))
        # By context: the value after the move that leads to it, or -1 if that move does not fit.
        row_after: dict[int | None, tuple[int, ...]] = dict.fromkeys((None, *table.moves), (-1,) * len(self._columns))
        row_after.update({move: rows[max(0, pile - move)] for move in table.moves if move <= room})
        reached = [row_after[move][column] for move, column in zip(table.lasts, self._column_of, strict=True)]
        row = [least_missing(map(reached.__getitem__, table.following[context])) for context in self._columns]
        if table.bars_whole_pile:
            row[0] = least_missing(reached[after.context] for _move, after in table.successors(Position(pile)))
        return tuple(row)


class RuleValues:
    """For a file with `pile_moves`. Raises `TooLarge` and `Circle`."""

    def __init__(self, table: PileRule, known: Any = None) -> None:
        self._table = table
        self._values: dict[int, int] = known[0] if known else {}
        self._period = Period(*known[1]) if known and known[1] else None
        self.sought_to = 0  # how many piles were looked at for a period
        self._lengths: dict[int, int] = {}

    def to_data(self) -> object:
        return (self._values, self._period and tuple(self._period))

    def prepare(self, piles: Iterable[int]) -> None:
        ascending = sorted(set(piles))
        self._seek_period(min(ascending[-1], OCTAL_PILES) if ascending else 0)
        if not self._period:
            settle(ascending, self._values, self._value_step, MOST_WORK)

    def value(self, pile: int) -> int:
        if pile not in self._values:
            if not self._period:
                self.prepare([pile])
            if self._period:
                pile = self._period.first_like(pile)
        return self._values[pile]

    def longest_game(self, pile: int) -> int:
        if self._table.octal_digits:
            return 2 * pile - 1 if pile else 0  # each move takes a counter or makes one more pile
        settle([pile], self._lengths, self._length_step, MOST_WORK)
        return self._lengths[pile]

    def period(self) -> Period | None:
        """Proved only for octal games, and sought as far as values are known."""
        self._seek_period(max(OCTAL_PILES, next(filterfalse(self._values.__contains__, count()))))
        return self._period

    def _seek_period(self, piles: int) -> None:
        while self._table.octal_digits and not self._period and self.sought_to < piles:
            self.sought_to = min(piles, 2 * self.sought_to + 64)
            values = []
            for pile in range(self.sought_to):
                settle([pile], self._values, self._value_step, MOST_WORK)
                values.append(self._values[pile])
            self._period = _octal_period(values, self._table.octal_digits)

    def _value_step(self, pile: int) -> Step[int]:
        return self._step(pile, self._values, xor, least_missing)

    def _length_step(self, pile: int) -> Step[int]:
        return self._step(pile, self._lengths, int.__add__, lambda lengths: 1 + max(lengths, default=-1))

    def _step(
        self, pile: int, known: dict[int, int], join: Callable[[int, int], int], judge: Callable[[Iterable[int]], int]
    ) -> Step[int]:
        """`join` gives the number of an option from those of its parts, and `judge` the pile's from the options'."""
        options: Any = self._table.answers(pile)
        number_of = known.__getitem__
        if isinstance(options, range):
            return Step(options, lambda: judge(map(number_of, options)), len(options))
        if not options or type(options[0]) is int:
            return Step(sorted(options), lambda: judge(map(number_of, options)), _NUMBER_WORK * len(options))
        all_parts = list(chain.from_iterable(options))

        def number() -> int:
            if set(map(len, options)) == {2}:  # most splitting games, with no Python call for each move
                numbers = list(map(number_of, all_parts))
                return judge(map(join, numbers[::2], numbers[1::2]))
            return judge([reduce(join, map(number_of, parts)) for parts in options])

        return Step(sorted(set(all_parts)), number, _TUPLE_WORK * len(options))


def _octal_period(values: list[int], digits: int) -> Period | None:
    """The theorem of Guy and Smith.

    If the values repeat with the period p for all piles from n, at least 1, to below 2n + p + digits, they do so for
    ever: the larger part of any later split is at least n, so p counters can be added to it or taken from it.
    """
    for length in range(1, len(values) // 2):
        since = _repeats_from(values, length)
        if 2 * max(since, 1) + 2 * length + digits <= len(values):
            return Period(length, since)
    return None


def _repeats_from(values: list[int], length: int) -> int:
    since = len(values) - length
    while since > 0 and values[since - 1] == values[since - 1 + length]:
        since -= 1
    return since
