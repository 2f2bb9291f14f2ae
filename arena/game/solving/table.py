"""Solves any game of one pile: fill a table from small piles upwards until it repeats."""

from functools import cached_property
from itertools import chain, compress
from typing import TYPE_CHECKING, NamedTuple

from arena.game.positions import OPENING, MoveTable, PilePosition
from arena.game.solving.periods import Period, PeriodFinder, earliest, least_period
from arena.game.solving.solution import Solution

if TYPE_CHECKING:
    from arena.game.solving.grundy import GrundyValues

MOST_ROWS = 100_000
_MOST_POSITIONS = 110_000_000  # so a rule set with over 1,100 contexts gets fewer rows


class TableSolution(Solution):
    def __init__(self, table: MoveTable, most_rows: int = MOST_ROWS) -> None:
        self._table = table
        self.most_rows = min(most_rows, _MOST_POSITIONS // len(table.allowed))
        self.losing: list[bytes] = []  # by pile, then by context: 1 where the player to move loses
        self.period: int | None = None  # of the whole table; None if none was proved
        self.settled = 0  # the pile from which the period holds
        self._fill()

    def reaches(self, pile: int) -> bool:
        return self.period is not None or pile <= self.most_rows

    def row(self, pile: int) -> bytes:
        """A byte for each context, which is 1 where the player to move loses."""
        if self.period and pile >= len(self.losing):
            pile = self.settled + (pile - self.settled) % self.period
        return self.losing[pile]

    def wins(self, position: tuple[int, ...]) -> bool:
        pile, context = position
        return not self.row(pile)[context]

    def winning_moves(self, position: tuple[int, ...]) -> tuple[int, ...]:
        successors = self._table.successors(PilePosition(*position))
        return tuple(move for move, following in successors if not self.wins(following))

    def longest_game(self, position: tuple[int, ...]) -> int:
        return self._table.longest_game(position[0])

    @cached_property
    def pattern(self) -> Period | None:
        if self.period is None:
            return None
        return least_period(lambda start: self.row(start)[OPENING], Period(self.period, self.settled), lowest=1)

    @cached_property
    def grundy(self) -> "GrundyValues | None":
        """A game has the values that it would have side by side. Past their limit, they raise `OverflowError`."""
        from arena.game.piles import SideBySide
        from arena.game.solving.grundy import TableValues

        table = self._table
        has_values = not (table.misere or table.seats or table.own_lasts)
        return TableValues(SideBySide(table, OverflowError)) if has_values else None

    @property
    def grid(self) -> "TableSolution":
        return self

    def _fill(self) -> None:
        largest = self._table.moves[-1]
        filler = _RowFiller(self._table)
        finder = PeriodFinder(self.losing, window=largest)
        while len(self.losing) <= self.most_rows:
            self.losing.append(filler.next_row())
            if found := finder.after_new_row():
                # The targets of a pile depend on the window below it, so they repeat only from its end.
                self.period, self.settled = earliest(filler.entry_at, Period(found.length, found.since + largest))
                return


class _Row(NamedTuple):
    losing: bytes
    as_set: int
    winning_moves: set[int]  # the moves that lead to one of its losing contexts


class _RowFiller:
    """Works out one row after another.

    A *target* of a pile is a context that a move from that pile can lead to, with the opponent lost. The player to
    move wins exactly if their own context leads to a target. Sets of contexts are integers with a byte for each, since
    joining and comparing those is fast.
    """

    def __init__(self, table: MoveTable) -> None:
        self._table = table
        self._contexts = range(len(table.allowed))
        self._rows: list[_Row] = []
        self._targets: list[int] = []  # by pile
        self._targets_ahead: dict[int, int] = {}  # by pile, as far as the rows so far tell

        entered_by = {move: bytearray(len(self._contexts)) for move in table.moves}
        for context, last in enumerate(table.lasts):
            if last:
                entered_by[last][context] = 1
        self._entered_by = {move: _as_set(bytes(flags)) for move, flags in entered_by.items()}

        # Contexts that lead to the same contexts win and lose together, so each such group is judged once.
        groups: dict[tuple[int, ...], int] = {}
        self._group_of = [groups.setdefault(following, len(groups)) for following in table.following]
        self._groups_leading_to: list[list[int]] = [[] for context in self._contexts]
        for following, group in groups.items():
            for context in following:
                self._groups_leading_to[context].append(group)
        self._smallest_move = [table.lasts[following[0]] if following else None for following in groups]

        self._row_by_targets: dict[tuple[int, int], _Row] = {}
        self._row_by_bytes: dict[bytes, _Row] = {}

    def next_row(self) -> bytes:
        table, pile = self._table, len(self._rows)
        room = min(table.room(PilePosition(pile, OPENING + 1)), table.moves[-1])
        targets = self._targets_ahead.pop(pile, 0)
        if room > pile:
            targets |= self._overshooting_targets(pile)

        key = (targets, room if table.misere else 0)  # only under misère does it matter who is stuck
        if key not in self._row_by_targets:
            self._row_by_targets[key] = self._row(self._losing(targets, room))
        row = self._row_by_targets[key]
        if table.room(PilePosition(pile)) < room:
            row = self._row(bytes([self._opening_loses(pile)]) + row.losing[1:])

        for move in row.winning_moves:
            ahead = self._targets_ahead.get(pile + move, 0)
            self._targets_ahead[pile + move] = ahead | (row.as_set & self._entered_by[move])
        self._rows.append(row)
        self._targets.append(targets)
        return row.losing

    def entry_at(self, pile: int) -> tuple[_Row, int]:
        return self._rows[pile], self._targets[pile]

    def _overshooting_targets(self, pile: int) -> int:
        """A move that exceeds the pile leaves it empty."""
        empty = self._rows[0]
        return sum(empty.as_set & self._entered_by[move] for move in empty.winning_moves if move > pile)

    def _losing(self, targets: int, room: int) -> bytes:
        """Find the losing contexts by working back from the targets, since those are few."""
        is_target = targets.to_bytes(len(self._contexts), "little")
        winning_groups = set(chain.from_iterable(compress(self._groups_leading_to, is_target)))
        if self._table.misere:
            stuck = (group for group, move in enumerate(self._smallest_move) if move is None or move > room)
            winning_groups.update(stuck)
        return bytes([group not in winning_groups for group in self._group_of])

    def _opening_loses(self, pile: int) -> bool:
        """Judge the opening by the plain definition, since the first move has less room than the others."""
        successors = self._table.successors(PilePosition(pile))
        if not successors:
            return not self._table.misere
        return not any(self._rows[following.pile].losing[following.context] for move, following in successors)

    def _row(self, losing: bytes) -> _Row:
        """Equal rows share one object, which saves memory."""
        if losing not in self._row_by_bytes:
            moves = {last for last in set(compress(self._table.lasts, losing)) if last}
            self._row_by_bytes[losing] = _Row(losing, _as_set(losing), moves)
        return self._row_by_bytes[losing]


def _as_set(flags: bytes) -> int:
    return int.from_bytes(flags, "little")
