"""Ranks bots, for every leaderboard and ladder."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from arena.config.tournament import RANK_COLUMNS, RankColumn

Row = Mapping[Any, Any]  # a bot's value in each of `RANK_COLUMNS`: None or NaN where it has none


class Ranking(NamedTuple):
    ranks: list[int]  # in the order of the rows
    by: list[RankColumn]  # each column breaks the ties of those before it


def ranking(rows: Sequence[Row], rank_by: Sequence[RankColumn], is_sampled: bool) -> Ranking:
    """Equal bots share a rank, as in 1, 2, 2, 4, and blank values come last."""
    columns = _deciding_columns(rows, rank_by, is_sampled)
    merits = [[_known(row[column]) for column in columns] for row in rows]
    ascending = sorted(merits)
    return Ranking([1 + len(merits) - bisect_right(ascending, merit) for merit in merits], columns)


def _deciding_columns(rows: Sequence[Row], rank_by: Sequence[RankColumn], is_sampled: bool) -> list[RankColumn]:
    """The columns of `rank_by` that are not blank. If all are, the games decide, or without games the score."""
    filled = [column for column in RANK_COLUMNS if any(_known(row[column]) > -math.inf for row in rows)]
    # Bots that met different opponents cannot be compared by their win rates.
    by_games: RankColumn = "elo" if is_sampled and "elo" in filled else "win_rate"
    wanted = dict.fromkeys(by_games if column == "win_rate" else column for column in rank_by)
    return [column for column in wanted if column in filled] or [by_games if by_games in filled else "score"]


def _known(value: float | None) -> float:
    return -math.inf if value is None or math.isnan(value) else value
