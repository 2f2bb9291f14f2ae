"""TEMPORARY"""

# ruff: noqa
from arena.game.boards.arrays import TABLE_POSITIONS as TABLE_POSITIONS
from arena.game.boards.arrays import Flags as Flags
from arena.game.boards.arrays import Ints as Ints
from arena.game.boards.board import Board as Board
from arena.game.boards.board import board_of as board_of
from arena.game.boards.board import new_board as new_board
from arena.game.boards.board import board_with_room as board_with_room

roomy_board = board_with_room
