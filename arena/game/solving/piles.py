"""Who wins a game whose positions are tuples, by a search. It serves where Grundy values do not apply."""

from collections.abc import Sequence
from functools import reduce
from operator import xor
from typing import Any

from arena.game.piles import PileRule, Piles, PilesTable
from arena.game.solving.depth_first import Expansion, settle
from arena.game.solving.solution import Solution

MOST_SEARCHED_MOVES = 3_000_000


class SearchSolution(Solution):
    """Looks at every position that can be reached, so a fault in a game's file shows before any game is played."""

    def __init__(self, table: PilesTable) -> None:
        self._table = table
        # By the essence of a position: twice the length of its longest game, and 1 more if the player to move wins.
        self._known: dict[Piles, int] = table.known or {}

    def to_data(self) -> object:
        return self._known

    def prepare(self, positions: Sequence[Piles]) -> None:
        limit = (MOST_SEARCHED_MOVES, "many_positions")
        settle(map(self._table.essence, positions), self._known, self._expand, self._table.error, limit)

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

    def _expand(self, position: Piles) -> Expansion[Piles]:
        table: Any = self._table
        following = table.essences_after(position) if table.by_pile else table.following(position)

        def entry() -> int:
            entries = set(map(self._known.__getitem__, following))
            if not entries:
                return int(table.misere)
            return 2 * (max(entries) // 2 + 1) + any(each % 2 == 0 for each in entries)

        return Expansion(following, entry, len(following))


class MisereSolution(SearchSolution):
    """Solves a file with `pile_moves` under misère play. Where the piles play as in Nim, no search is needed."""

    def __init__(self, table: PileRule) -> None:
        super().__init__(table)
        self._answers = table.answers
        self._nim_below = 0  # every smaller pile plays as in Nim
        self._not_nim: set[int] = set()

    def prepare(self, positions: Sequence[Piles]) -> None:
        super().prepare([position for position in positions if not self._is_nim(max(position))])

    def _entry(self, position: Piles) -> int:
        """Bouton's rule: play as in normal Nim, unless no pile is larger than 1."""
        if not self._is_nim(max(position)):
            return super()._entry(position)
        wins = reduce(xor, position) != 0 if max(position) > 1 else sum(position) % 2 == 0
        return 2 * sum(position) + wins

    def _is_nim(self, largest: int) -> bool:
        """Go downwards, so that the game is asked only about piles that it can reach."""
        if largest in self._not_nim:
            return False
        for pile in range(largest, self._nim_below - 1, -1):
            answers = self._answers(pile)
            if answers != range(pile) and (len(answers) != pile or set(answers) != set(range(pile))):
                self._not_nim.add(largest)
                return False
        self._nim_below = max(self._nim_below, largest + 1)
        return True
