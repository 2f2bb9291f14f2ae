"""Forwards to `game.solving` until the last importers have moved."""

from typing import NamedTuple

from arena.game.solving import Solution


class Pattern(NamedTuple):
    period: int
    since: int


def pattern_of_starts(solution: Solution) -> Pattern | None:
    return Pattern(*solution.pattern) if solution.pattern else None
