"""Who wins a game. `solved` is the one place that chooses a solver.

The bundled bots run confined with a copy of this package, apart from `reach`, so it imports only the standard library
and `hosted.SOLVER_FILES`.
"""

from collections.abc import Hashable
from functools import lru_cache
from typing import TYPE_CHECKING, Any, Protocol, overload

from arena.game.solving.periods import Period
from arena.game.solving.solution import Solution
from arena.game.solving.table import TableSolution

if TYPE_CHECKING:
    from arena.game.piles import PilesTable
    from arena.game.positions import MoveTable

__all__ = ["Period", "Solution", "TableSolution", "solved"]


class _OnePile(Hashable, Protocol):
    @property
    def table(self) -> "MoveTable": ...


class _Solvable(Hashable, Protocol):
    @property
    def table(self) -> "MoveTable | PilesTable": ...


@overload
def solved(game: _OnePile) -> TableSolution: ...
@overload
def solved(game: _Solvable) -> Solution: ...
def solved(game: _Solvable) -> Solution:
    return _solved(game)


@lru_cache(maxsize=64)
def _solved(game: _Solvable) -> Solution:
    """A host has two copies of each class of table, so this asks a table what it is, and never for its class."""
    table: Any = game.table
    if not hasattr(table, "by_pile"):
        return TableSolution(table)

    # A host imports this package anew for each block, and most games do not need these.
    from arena.game.solving.grundy import RuleValues, TableValues
    from arena.game.solving.piles import MisereSolution, SearchSolution

    solution: TableValues | RuleValues | SearchSolution
    if table.by_pile and not table.misere:
        solution = TableValues(table) if table.one_pile else RuleValues(table)
    elif table.by_pile and not table.one_pile:
        solution = MisereSolution(table)
    else:
        solution = SearchSolution(table)
    solution.prepare([table.start(start) for start in getattr(game, "starts", ())])  # so one limit covers them all
    return solution
