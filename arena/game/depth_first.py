"""Forwards to `game.solving` until the last importers have moved."""

from arena.game.solving.depth_first import MOST_NODES as MOST_NODES
