"""TEMPORARY"""

# ruff: noqa
from arena.game.boards.arrays import TABLE_POSITIONS as TABLE_POSITIONS
from arena.game.boards.arrays import Flags as Flags
from arena.game.boards.arrays import Ints as Ints
from arena.game.boards.arrays import distinct_in_order as distinct_in_order
