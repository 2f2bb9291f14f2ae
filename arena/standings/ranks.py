"""Turns merits into ranks, for every leaderboard and ladder."""

import math
from bisect import bisect_right
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from arena.config.tournament import RANK_COLUMNS, RankColumn


class Ranking(NamedTuple):
    ranks: list[int]  # in the order of the rows
    by: list[RankColumn]  # each column breaks the ties of those before it


def ranking(rows: Sequence[Mapping[Any, Any]], rank_by: Sequence[RankColumn], is_sampled: bool) -> Ranking:
    """A row has a bot's value in each of `RANK_COLUMNS`: None or NaN where it has none."""
    filled = [column for column in RANK_COLUMNS if any(_known(row[column]) > -math.inf for row in rows)]
    columns = deciding_columns(rank_by, filled, is_sampled and "elo" in filled)
    return Ranking(ranks(*([row[column] for row in rows] for column in columns)), columns)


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
