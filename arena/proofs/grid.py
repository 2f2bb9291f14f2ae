"""The die paper's own method: who wins, by pile and last move."""

from collections import defaultdict
from collections.abc import Set
from functools import lru_cache
from typing import Literal, NamedTuple

from arena.game.model import OnePileGame, RuleSet, Seat
from arena.game.solving.reach import solved_up_to

# For the player to move. `depends` on more than its column tells, and `none` is no start.
Cell = Literal["won", "lost", "depends", "none"]

_MOST_OWN_LAST_COLUMNS = 64


class Column(NamedTuple):
    seat: Seat | None  # to move, if the rules remember it
    last: int | None
    own_last: int | None  # None also where the grid does not tell them apart


@lru_cache(maxsize=2)  # one page asks several times, and a supply has very many contexts
def columns_of(rules: OnePileGame) -> dict[Column, list[int]]:
    """The contexts that each column stands for, the opening first. A supply has too many for a column each.

    They are shared, so leave them as they are.
    """
    columns = contexts_by_memory(rules)
    if len(columns) > _MOST_OWN_LAST_COLUMNS:
        columns = contexts_by_memory(rules, with_own_last=False)
    in_order = sorted(columns, key=lambda column: (column.seat == "second", column.last or 0, column.own_last or 0))
    return {column: columns[column] for column in in_order}


def cells_of(rule_set: RuleSet, piles: tuple[int, ...]) -> list[list[Cell]]:
    """The cells of each pile. The first is that of the start, before any move."""
    solution = solved_up_to(rule_set, piles[-1])
    columns = columns_of(rule_set.one_pile).values()
    distinct_rows = {solution.row(pile) for pile in piles}
    cells = {row: [cell_of({not row[each] for each in contexts}) for contexts in columns] for row in distinct_rows}
    return [cells[solution.row(pile)] for pile in piles]


def cell_of(wins: Set[bool]) -> Cell:
    """Sum up a cell from whether the player to move wins in each position that it stands for."""
    if len(wins) == 1:
        return "won" if True in wins else "lost"
    return "depends" if wins else "none"


def contexts_by_memory(rules: OnePileGame, with_own_last: bool = True) -> dict[Column, list[int]]:
    """Group the contexts by all that a card can ask about them."""
    table = rules.table
    contexts = defaultdict(list)
    for position in rules.positions(0):
        own_last = table.own_last(position) if with_own_last else None
        contexts[Column(table.seat(position), rules.last(position), own_last)].append(position.context)
    return contexts
