"""Whether two rates differ by more than luck."""

import math
from statistics import NormalDist
from typing import NamedTuple

_SMALLEST_MOVE = 0.0005  # anything less rounds to nothing


class Rate(NamedTuple):
    """How often something happened to a bot in its games."""

    times: float
    games: float
    extra_variance: float = 0  # see `Standings.extra_variance`

    @property
    def share(self) -> float:
        return self.times / self.games if self.games else math.nan


def differs(one: Rate, other: Rate, comparisons: int = 1) -> bool:
    """Do two rates differ by more than chance? Over all comparisons together, a false alarm has a chance of 1%."""
    pooled = (one.times + other.times) / (one.games + other.games)
    variance = pooled * (1 - pooled) * (1 / one.games + 1 / other.games) + one.extra_variance + other.extra_variance
    error = math.sqrt(max(0, variance))
    return abs(one.share - other.share) > error * NormalDist().inv_cdf(1 - 0.005 / comparisons)


def has_moved(was: Rate, is_now: Rate, exact: bool, comparisons: int) -> bool:
    return abs(was.share - is_now.share) > _SMALLEST_MOVE and (exact or differs(was, is_now, comparisons))
