"""Forwards to `game.solving` until the last importers have moved."""

from arena.game.solving.piles import MOST_SEARCHED_MOVES as MOST_SEARCHED_MOVES
