"""Forwards to `game.solving` until the last importers have moved."""

from arena.game.rules import Rules
from arena.game.solving import TableSolution
from arena.game.solving import solved as solved


class Solution(TableSolution):
    def __init__(self, rules: Rules, most_rows: int) -> None:
        super().__init__(rules.table, most_rows)
