"""Solves any game of one pile: fill a table from small piles upwards until it repeats.

The bundled bots that use this file run confined with a copy of it, so it imports only `hosted.SOLVER_FILES`.
"""

from collections.abc import Hashable
from functools import lru_cache
from itertools import chain, compress
from typing import TYPE_CHECKING, Any, NamedTuple, Protocol, overload

from arena.game.positions import OPENING, MoveTable, Position

if TYPE_CHECKING:
    from arena.game.piles import PilesTable

MOST_ROWS = 100_000
_MOST_POSITIONS = 110_000_000  # so a rule set with over 1,100 contexts gets fewer rows
_HASH_BASE = 1_000_003
_HASH_MODULUS = 2**61 - 1


class HasMoveTable(Hashable, Protocol):
    @property
    def table(self) -> MoveTable: ...


class HasAnyTable(Hashable, Protocol):
    @property
    def table(self) -> "MoveTable | PilesTable": ...


class AnySolution(Hashable, Protocol):
    def wins(self, position: Any) -> bool:
        """Can the player to move force a win?"""

    def winning_moves(self, position: Any) -> tuple[Any, ...]:
        """Ascending."""

    def longest_game(self, position: Any) -> int:
        """A bound on the number of moves from here, which every move lowers."""


class Solution:
    """Who wins each position."""

    def __init__(self, rules: HasMoveTable, most_rows: int = MOST_ROWS) -> None:
        self._table = rules.table
        self.most_rows = min(most_rows, _MOST_POSITIONS // len(self._table.allowed))
        self.losing: list[bytes] = []  # by pile, then by context: 1 where the player to move loses
        self.period: int | None = None  # of the whole table; None if none was proved
        self.settled = 0  # the pile from which the period holds
        self._fill()

    def reaches(self, pile: int) -> bool:
        return self.period is not None or pile <= self.most_rows

    def row(self, pile: int) -> bytes:
        """By context: 1 where the player to move loses."""
        if self.period and pile >= len(self.losing):
            pile = self.settled + (pile - self.settled) % self.period
        return self.losing[pile]

    def wins(self, position: Position) -> bool:
        """Can the player to move force a win?"""
        return not self.row(position.pile)[position.context]

    def winning_moves(self, position: Position) -> tuple[int, ...]:
        return tuple(move for move, following in self._table.successors(position) if not self.wins(following))

    def longest_game(self, position: Position) -> int:
        return self._table.longest_game(position.pile)

    def _fill(self) -> None:
        largest = self._table.moves[-1]
        filler = _RowFiller(self._table)
        window_ends: dict[int, int] = {}  # by the hash of a window
        window_hash = 0
        oldest_weight = pow(_HASH_BASE, largest, _HASH_MODULUS)
        for pile in range(self.most_rows + 1):
            self.losing.append(filler.next_row())

            # The last `largest` rows decide all later ones, so a repeat of that window proves a period.
            dropped = hash(self.losing[pile - largest]) if pile >= largest else 0
            window_hash = (window_hash * _HASH_BASE + hash(self.losing[pile]) - dropped * oldest_weight) % _HASH_MODULUS
            if pile >= largest:
                earlier = window_ends.get(window_hash)
                if earlier and self.losing[earlier - largest + 1 : earlier + 1] == self.losing[-largest:]:
                    self.period = pile - earlier
                    self.settled = filler.repeats_from(earlier + 1, self.period)
                    return
                window_ends[window_hash] = pile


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
        room = min(table.room(Position(pile, OPENING + 1)), table.moves[-1])
        targets = self._targets_ahead.pop(pile, 0)
        if room > pile:
            targets |= self._overshooting_targets(pile)

        key = (targets, room if table.misere else 0)  # only under misère does it matter who is stuck
        if key not in self._row_by_targets:
            self._row_by_targets[key] = self._row(self._losing(targets, room))
        row = self._row_by_targets[key]
        if table.room(Position(pile)) < room:
            row = self._row(bytes([self._opening_loses(pile)]) + row.losing[1:])

        for move in row.winning_moves:
            ahead = self._targets_ahead.get(pile + move, 0)
            self._targets_ahead[pile + move] = ahead | (row.as_set & self._entered_by[move])
        self._rows.append(row)
        self._targets.append(targets)
        return row.losing

    def repeats_from(self, pile: int, period: int) -> int:
        """Rows and their targets repeat from this pile on. From which pile, at the earliest?"""
        while pile > 0:
            one, other = pile - 1, pile - 1 + period
            if self._rows[one] != self._rows[other] or self._targets[one] != self._targets[other]:
                break
            pile -= 1
        return pile

    def _overshooting_targets(self, pile: int) -> int:
        """A move that exceeds the pile leaves it empty."""
        empty = self._rows[0]
        return sum(empty.as_set & self._entered_by[move] for move in empty.winning_moves if move > pile)

    def _losing(self, targets: int, room: int) -> bytes:
        """Works back from the targets, since they are few."""
        is_target = targets.to_bytes(len(self._contexts), "little")
        winning_groups = set(chain.from_iterable(compress(self._groups_leading_to, is_target)))
        if self._table.misere:
            stuck = (group for group, move in enumerate(self._smallest_move) if move is None or move > room)
            winning_groups.update(stuck)
        return bytes([group not in winning_groups for group in self._group_of])

    def _opening_loses(self, pile: int) -> bool:
        """By the plain definition, where the first move has less room than the others."""
        successors = self._table.successors(Position(pile))
        if not successors:
            return not self._table.misere
        return not any(self._rows[following.pile].losing[following.context] for move, following in successors)

    def _row(self, losing: bytes) -> _Row:
        """Equal rows are one object."""
        if losing not in self._row_by_bytes:
            moves = {last for last in set(compress(self._table.lasts, losing)) if last}
            self._row_by_bytes[losing] = _Row(losing, _as_set(losing), moves)
        return self._row_by_bytes[losing]


def _as_set(flags: bytes) -> int:
    return int.from_bytes(flags, "little")


@overload
def solved(rules: HasMoveTable) -> Solution: ...
@overload
def solved(rules: HasAnyTable) -> AnySolution: ...
def solved(rules: HasAnyTable) -> AnySolution:
    return _solved(rules)


@lru_cache(maxsize=64)
def _solved(rules: Any) -> AnySolution:
    if not hasattr(rules.table, "by_pile"):
        return Solution(rules)
    from arena.game.piles_solver import solution_of  # only now, since a host loads it anew for each block

    return solution_of(rules.table, getattr(rules, "starts", ()))
