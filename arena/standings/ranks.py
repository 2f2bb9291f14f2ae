"""Ranks bots, for every leaderboard and ladder."""

import math
from bisect import bisect_right
from collections.abc import Mapping, Sequence
from itertools import pairwise
from statistics import NormalDist
from typing import Any, NamedTuple

from arena.config.tournament import RANK_COLUMNS, RankColumn

# A bot's value in each of `RANK_COLUMNS`, with None or NaN where it has none. It may also have:
#   ranked:  false for a bot that takes no place
#   playoff: its win rate among the bots of the playoff
#   errors:  by column, the standard error that luck gives its win_rate, elo and playoff
Row = Mapping[Any, Any]

_BEYOND_LUCK = NormalDist().inv_cdf(0.995)  # in standard errors


class Ranking(NamedTuple):
    ranks: list[int | None]  # in the order of the rows
    by: list[RankColumn]  # each column breaks the ties of those before it
    within_luck: set[int]  # the ranks whose lead over the next rank could be luck

    def close_stretches(self) -> list[range]:
        """The stretches of ranks in which each is within luck of the next."""
        stretches: list[range] = []
        for rank, next_rank in pairwise(sorted(set(filter(None, self.ranks)))):
            if rank in self.within_luck:
                first = stretches.pop().start if stretches and rank in stretches[-1] else rank
                stretches.append(range(first, next_rank + 1))
        return stretches


def rank_bots(rows: Sequence[Row], rank_by: Sequence[RankColumn], is_sampled: bool) -> Ranking:
    """Equal bots share a rank, as in 1, 2, 2, 4, and blank values come last."""
    columns = _deciding_columns(rows, rank_by, is_sampled)
    merits = [_merit(row, columns) if row.get("ranked", True) else None for row in rows]
    ascending = sorted(filter(None, merits))
    ranks = [1 + len(ascending) - bisect_right(ascending, merit) if merit else None for merit in merits]
    at_rank = {rank: row for rank, row in zip(ranks, rows, strict=True) if rank}
    gaps = pairwise(sorted(at_rank))
    within_luck = {upper for upper, lower in gaps if _may_be_luck(at_rank[upper], at_rank[lower], columns)}
    return Ranking(ranks, columns, within_luck)


def _deciding_columns(rows: Sequence[Row], rank_by: Sequence[RankColumn], is_sampled: bool) -> list[RankColumn]:
    """The columns of `rank_by` that are not blank. If all are, the games decide, or without games the score."""
    filled = [column for column in RANK_COLUMNS if any(_has(row, column) for row in rows)]
    # Bots that met different opponents cannot be compared by their win rates.
    by_games: RankColumn = "elo" if is_sampled and "elo" in filled else "win_rate"
    wanted = dict.fromkeys(by_games if column == "win_rate" else column for column in rank_by)
    return [column for column in wanted if column in filled] or [by_games if by_games in filled else "score"]


def _merit(row: Row, columns: Sequence[RankColumn]) -> list[float]:
    """A leading score comes before the playoff. The playoff then stands in for all other results of games."""
    order = ["score", "playoff", *columns[1:]] if columns[0] == "score" else ["playoff", *columns]
    if _has(row, "playoff"):
        order = [column for column in order if column in ("score", "playoff")]
    return [row[column] if _has(row, column) else -math.inf for column in order]


def _may_be_luck(upper: Row, lower: Row, columns: Sequence[RankColumn]) -> bool:
    """Every bot answers the same questions, so only a gap that games have made can be luck."""
    if columns[0] == "score" and _has(upper, "score") and upper["score"] != lower["score"]:
        return False
    by_games = [column for column in columns if column != "score"]
    column = next((each for each in ("playoff", *by_games) if _has(upper, each) and _has(lower, each)), None)
    if column is None:
        return _has(upper, "playoff")  # a draw chose among equal scores
    error = math.hypot(*(row.get("errors", {}).get(column, 0) for row in (upper, lower)))
    return bool(upper[column] - lower[column] < _BEYOND_LUCK * error)


def _has(row: Row, column: str) -> bool:
    return row.get(column) is not None and not math.isnan(row[column])
