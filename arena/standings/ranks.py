"""Turns merits into ranks, for every leaderboard and ladder."""

import math
from bisect import bisect_right
from collections.abc import Iterable


def ranks(merits: Iterable[float | None]) -> list[int]:
    """1 for the highest. Equal merits share a rank, as in 1, 2, 2, 4, and blank ones (None or NaN) share the last."""
    known = [-math.inf if merit is None or math.isnan(merit) else merit for merit in merits]
    ascending = sorted(known)
    return [1 + len(known) - bisect_right(ascending, merit) for merit in known]
