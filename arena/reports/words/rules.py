"""TEMPORARY"""

# ruff: noqa
from arena.game.model import Game
from arena.game.notation import named_moves as named_moves


def describe(rules: Game) -> str:
    return rules.describe()
