"""Forwards to `game.solving` until the last importers have moved."""

from arena.game.positions import MoveTable
from arena.game.solving import Period, grundy
from arena.game.solving.grundy import MOST_WORK as MOST_WORK


class TableValues:
    def __init__(self, table: MoveTable) -> None:
        self._values = grundy.TableValues(table)

    def period(self, within: int) -> Period | None:
        return self._values.period_within(within)
