"""Turns merits into ranks, for every leaderboard and ladder."""

import math
from bisect import bisect_right
from collections.abc import Collection, Iterable, Sequence

from arena.config.tournament import RankColumn


def ranks(*columns: Iterable[float | None]) -> list[int]:
    """1 for the highest merit, and each further column parts those that are equal so far.

    Equal merits share a rank, as in 1, 2, 2, 4, and blank ones (None or NaN) come last.
    """
    merits = [tuple(map(_known, row)) for row in zip(*columns, strict=True)]
    ascending = sorted(merits)
    return [1 + len(merits) - bisect_right(ascending, merit) for merit in merits]


def deciding_columns(rank_by: Sequence[RankColumn], filled: Collection[str], is_sampled: bool) -> list[RankColumn]:
    """Those of `rank_by` that are not blank. If all are, the games decide, or without games the score."""
    # Bots that met different opponents cannot be compared by their win rates.
    by_games: RankColumn = "elo" if is_sampled else "win_rate"
    wanted = dict.fromkeys(by_games if column == "win_rate" else column for column in rank_by)
    return [column for column in wanted if column in filled] or [by_games if by_games in filled else "score"]


def _known(merit: float | None) -> float:
    return -math.inf if merit is None or math.isnan(merit) else merit
