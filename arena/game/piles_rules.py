"""TEMPORARY"""

# ruff: noqa
from typing import Any
from arena.game.kinds.from_file import FromFile, game_of_file
from arena.game.kinds.side_by_side import SideBySide
from arena.game.kinds.side_by_side import side_by_side as side_by_side
from arena.game.kinds.side_by_side import keys_of_the_whole_game as keys_of_the_whole_game

PilesRules: Any = FromFile | SideBySide
rules_of_file = game_of_file
