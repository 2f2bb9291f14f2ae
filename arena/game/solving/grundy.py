"""Grundy values of single piles, and their proved periods.

A pile's value is the least number that is not the value of any of its options. Under normal play, the player to move
loses exactly if the binary sum, without carrying, of all the piles' values is 0.
"""

from abc import abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import reduce
from itertools import chain, count, filterfalse
from operator import xor
from typing import Any

from arena.game.piles import MOST_LEGAL, ByPile, PileRule, Piles, SideBySide, first_alike
from arena.game.positions import OPENING, PilePosition
from arena.game.solving.depth_first import MOST_NODES, Expansion, settle
from arena.game.solving.periods import Period, PeriodFinder, least_period, octal_period
from arena.game.solving.solution import Solution

MOST_WORK = 60_000_000  # in steps: about one for each move that is looked at
OCTAL_PILES = 2_048  # how far an octal game's period is sought, at least

_LIMIT = (MOST_WORK, "many_values")
_SEEKING_WORK = 12_000_000  # for a period that no start needs
# A move takes one step if it is given in a range, and these if it is given in a list.
_NUMBER_WORK = 8
_TUPLE_WORK = 16


def least_missing(values: Iterable[int]) -> int:
    return next(filterfalse(set(values).__contains__, count()))


class GrundyValues(Solution):
    """Solves a game of normal play in which each move is made in one pile.

    A *part* is one number of a position. Side by side, it also holds what its pile remembers.
    """

    _table: ByPile
    sought_to = 0  # how many piles were looked at for a period
    remember = False  # a pile's value can depend on the moves that were made in it

    @abstractmethod
    def of_part(self, part: int) -> int: ...

    @property
    @abstractmethod
    def period(self) -> Period | None:
        """The least proved period of `of_pile`."""

    def of(self, position: Piles) -> int:
        return reduce(xor, map(self.of_part, position))

    def of_pile(self, pile: int) -> int:
        """The value of a pile that nobody has moved in."""
        [part] = self._table.start((pile,))
        return self.of_part(part)

    def of_start(self, start: int | Piles) -> int:
        return self.of(self._table.start(start)) if isinstance(start, tuple) else self.of_pile(start)

    @property
    def grundy(self) -> "GrundyValues":
        return self

    def wins(self, position: Piles) -> bool:
        return self.of(position) != 0

    def winning_moves(self, position: Piles) -> tuple[Piles, ...]:
        """A move wins if it makes the binary sum 0."""
        total, following = self.of(position), set()
        for place, part in enumerate(position if total else ()):
            for parts in self._options_worth(part, self.of_part(part) ^ total):
                following.add(position[:place] + parts + position[place + 1 :])
                if len(following) > MOST_LEGAL:
                    raise self._table.error("many_moves", position=self._table.left(position))
        return tuple(sorted(map(self._table.left, following)))

    def _options_worth(self, part: int, value: int) -> Iterator[Piles]:
        return (parts for parts in self._table.options(part) if self.of(parts) == value)


class TableValues(GrundyValues):
    """The values under a rule set of `moves`, filled in from small piles upwards."""

    def __init__(self, side_by_side: SideBySide) -> None:
        self._table, known = side_by_side, side_by_side.known
        table = self._one_pile = side_by_side.one_pile
        alike = first_alike(table)
        self._columns = sorted(set(alike))  # one context for all that are alike
        self.remember = len(self._columns) > 1
        places = {context: place for place, context in enumerate(self._columns)}
        self._column_of = [places[context] for context in alike]
        row_work = (
            4 * len(table.moves) + 2 * len(alike) + sum(len(table.following[context]) for context in self._columns)
        )
        self._most_rows = min(MOST_NODES, MOST_WORK // row_work)
        self._rows_to_seek = min(MOST_NODES, _SEEKING_WORK // row_work)
        self._rows: list[tuple[int, ...]] = known[0] if known else []
        self._period = Period(*known[1]) if known and known[1] else None  # of whole rows
        self._finder = PeriodFinder(self._rows, window=table.moves[-1])

    def to_data(self) -> object:
        return (self._rows, tuple(self._period)) if self._period else None

    def prepare(self, positions: Sequence[Piles]) -> None:
        self.of_part(max(chain.from_iterable(positions), default=0))

    def of_part(self, part: int) -> int:
        pile, context = self._one_pile.decode(part)
        if pile >= len(self._rows):
            self._fill_to(pile)
            if self._period:
                pile = self._period.first_like(pile)
            elif pile >= len(self._rows):
                raise self._table.error("many_values")
        return self._rows[pile][self._column_of[context]]

    def longest_game(self, position: Piles) -> int:
        return sum(map(self._one_pile.longest_game, self._table.left(position)))

    @property
    def period(self) -> Period | None:
        return self.period_within(self._rows_to_seek)

    def period_within(self, piles: int) -> Period | None:
        self._fill_to(piles)
        return self._period and least_period(self.of_pile, self._period)

    def _fill_to(self, pile: int) -> None:
        while not self._period and len(self._rows) <= min(pile, self._most_rows):
            self._rows.append(self._next_row())
            self._period = self._finder.after_new_row()
            self.sought_to = len(self._rows)

    def _next_row(self) -> tuple[int, ...]:
        table, rows, pile = self._one_pile, self._rows, len(self._rows)
        room = table.room(PilePosition(pile, OPENING + 1))
        # By context: the value after the move that leads to it, or -1 if that move does not fit.
        row_after: dict[int | None, tuple[int, ...]] = dict.fromkeys((None, *table.moves), (-1,) * len(self._columns))
        row_after.update({move: rows[max(0, pile - move)] for move in table.moves if move <= room})
        reached = [row_after[move][column] for move, column in zip(table.lasts, self._column_of, strict=True)]
        row = [least_missing(map(reached.__getitem__, table.following[context])) for context in self._columns]
        if table.bars_whole_pile:
            row[0] = least_missing(reached[after.context] for _move, after in table.successors(PilePosition(pile)))
        return tuple(row)


class RuleValues(GrundyValues):
    """The values under a file with `pile_moves`."""

    _table: PileRule

    def __init__(self, table: PileRule) -> None:
        self._table, known = table, table.known
        self._values: dict[int, int] = known[0] if known else {}
        self._period = Period(*known[1]) if known and known[1] else None
        self._lengths: dict[int, int] = {}

    def to_data(self) -> object:
        return (self._values, self._period and tuple(self._period))

    def prepare(self, positions: Sequence[Piles]) -> None:
        ascending = sorted(set(chain.from_iterable(positions)))
        self._seek_period(min(ascending[-1], OCTAL_PILES) if ascending else 0)
        if not self._period:
            settle(ascending, self._values, self._expand_value, self._table.error, _LIMIT)

    def of_part(self, part: int) -> int:
        if part not in self._values:
            if not self._period:
                self.prepare([(part,)])
            if self._period:
                part = self._period.first_like(part)
        return self._values[part]

    def longest_game(self, position: Piles) -> int:
        if self._table.octal_digits:
            return sum(2 * pile - 1 for pile in position if pile)  # each move takes a counter or makes one more pile
        for pile in position:
            settle([pile], self._lengths, self._expand_length, self._table.error, _LIMIT)
        return sum(self._lengths[pile] for pile in position)

    @property
    def period(self) -> Period | None:
        """A period can be proved only for an octal game. It is sought as far as values are known."""
        self._seek_period(max(OCTAL_PILES, next(filterfalse(self._values.__contains__, count()))))
        return self._period

    def _options_worth(self, pile: int, value: int) -> Iterator[Piles]:
        """The options of a pile that have this value.

        With a period, a large pile has too many options to try. They are those of a smaller pile, with the missing
        periods shared out among the parts that are large enough to repeat.
        """
        length, since = self._period or (1, pile)
        since = max(since, 1)
        periods = max(0, (pile - 2 * (since + length) - self._table.octal_digits) // length)
        for parts in super()._options_worth(pile - periods * length, value):
            if not periods or len(parts) == 1:
                yield (parts[0] + periods * length, *parts[1:])
                continue
            left, right = parts
            least, most = 0 if right >= since else periods, periods if left >= since else 0
            yield from ((left + each * length, right + (periods - each) * length) for each in range(least, most + 1))

    def _seek_period(self, piles: int) -> None:
        while self._table.octal_digits and not self._period and self.sought_to < piles:
            self.sought_to = min(piles, 2 * self.sought_to + 64)
            values = []
            for pile in range(self.sought_to):
                settle([pile], self._values, self._expand_value, self._table.error, _LIMIT)
                values.append(self._values[pile])
            self._period = octal_period(values, self._table.octal_digits)

    def _expand_value(self, pile: int) -> Expansion[int]:
        return self._expand(pile, self._values, xor, least_missing)

    def _expand_length(self, pile: int) -> Expansion[int]:
        return self._expand(pile, self._lengths, int.__add__, lambda lengths: 1 + max(lengths, default=-1))

    def _expand(
        self, pile: int, known: dict[int, int], join: Callable[[int, int], int], judge: Callable[[Iterable[int]], int]
    ) -> Expansion[int]:
        """`join` gives the number of an option from those of its parts, and `judge` the pile's from the options'."""
        options: Any = self._table.answers(pile)
        number_of = known.__getitem__
        if isinstance(options, range):
            return Expansion(options, lambda: judge(map(number_of, options)), len(options))
        if not options or type(options[0]) is int:
            return Expansion(sorted(options), lambda: judge(map(number_of, options)), _NUMBER_WORK * len(options))
        all_parts = list(chain.from_iterable(options))

        def number() -> int:
            if set(map(len, options)) == {2}:  # most splitting games, with no Python call for each move
                numbers = list(map(number_of, all_parts))
                return judge(map(join, numbers[::2], numbers[1::2]))
            return judge([reduce(join, map(number_of, parts)) for parts in options])

        return Expansion(sorted(set(all_parts)), number, _TUPLE_WORK * len(options))
