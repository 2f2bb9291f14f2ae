"""Who wins a game with several piles: by Grundy values where they apply, and otherwise by a search.

Hosts run a copy of this file beside another copy of `piles`, so it asks a table what it is, and never its class.
"""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from functools import reduce
from itertools import chain
from operator import xor
from typing import Any, cast

from arena.game.depth_first import Circle, Step, TooLarge, settle
from arena.game.grundy import RuleValues, TableValues
from arena.game.piles import ByPile, PileRule, Piles, PilesTable

MOST_SEARCHED_MOVES = 3_000_000


class GrundySolution:
    def __init__(self, table: ByPile) -> None:
        self._table = table
        self.values: TableValues | RuleValues
        if table.one_pile:
            self.values = TableValues(table.one_pile, table.known)
        else:
            self.values = RuleValues(cast(PileRule, table), table.known)

    def to_data(self) -> object:
        return self.values.to_data()

    def prepare(self, positions: Iterable[Piles]) -> None:
        positions = list(positions)
        for position in positions:
            self._table.check_moves(position)
        with self._explained():
            self.values.prepare(chain.from_iterable(positions))

    def value(self, position: Piles) -> int:
        try:
            return reduce(xor, map(self.values.value, position))
        except (TooLarge, Circle):
            with self._explained():
                raise

    def wins(self, position: Piles) -> bool:
        return self.value(position) != 0

    def winning_moves(self, position: Piles) -> tuple[Piles, ...]:
        changes = self.winning_changes(position)
        following = {position[:place] + parts + position[place + 1 :] for place, parts in changes}
        return tuple(sorted(map(self._table.left, following)))

    def winning_changes(self, position: Piles) -> Iterator[tuple[int, Piles]]:
        """The place of a pile, and an option of it that makes the binary sum 0."""
        total = self.value(position)
        for place, pile in enumerate(position if total else ()):
            wanted = self.value((pile,)) ^ total
            for parts in self._table.options(pile):
                if self.value(parts) == wanted:
                    yield place, parts

    def longest_game(self, position: Piles) -> int:
        with self._explained():
            return sum(map(self.values.longest_game, position))

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except TooLarge:
            raise self._table.error("many_values") from None
        except Circle as circle:
            raise self._table.error("circle", positions=[(pile,) for pile in circle.args[0]]) from None


class SearchSolution:
    """Looks at every position that can be reached, so a fault in a game's file shows before any game is played."""

    def __init__(self, table: PilesTable) -> None:
        self._table = table
        # By the essence of a position: twice the length of its longest game, and 1 more if the player to move wins.
        self._known: dict[Piles, int] = table.known or {}

    def to_data(self) -> object:
        return self._known

    def prepare(self, positions: Iterable[Piles]) -> None:
        try:
            settle(map(self._table.essence, positions), self._known, self._step, MOST_SEARCHED_MOVES)
        except TooLarge:
            raise self._table.error("many_positions") from None
        except Circle as circle:
            raise self._table.error("circle", positions=circle.args[0]) from None

    def wins(self, position: Piles) -> bool:
        return self._entry(position) % 2 == 1

    def winning_moves(self, position: Piles) -> tuple[Piles, ...]:
        if not self.wins(position):
            return ()
        return tuple(move for move, following in self._table.successors(position) if not self.wins(following))

    def longest_game(self, position: Piles) -> int:
        return self._entry(position) // 2

    def _entry(self, position: Piles) -> int:
        essence = self._table.essence(position)
        if essence not in self._known:
            self.prepare([essence])
        return self._known[essence]

    def _step(self, position: Piles) -> Step[Piles]:
        table: Any = self._table
        following = table.essences_after(position) if table.by_pile else table.legal(position)

        def entry() -> int:
            entries = set(map(self._known.__getitem__, following))
            if not entries:
                return int(table.misere)
            return 2 * (max(entries) // 2 + 1) + any(each % 2 == 0 for each in entries)

        return Step(following, entry, len(following))


def solution_of(table: PilesTable, starts: Iterable[Piles]) -> GrundySolution | SearchSolution:
    """Binary sums are wrong under misère play. All starts are solved at once, so that one limit covers them."""
    solution = GrundySolution(cast(ByPile, table)) if table.by_pile and not table.misere else SearchSolution(table)
    solution.prepare(map(table.start, starts))
    return solution
