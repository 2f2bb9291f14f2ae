"""Compares two runs' win rates on the pairs that both share, so that a new or changed bot moves nobody else's."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from arena.standings.tables import Standings
from arena.store.rates import Rate, has_moved

Move = tuple[float, float]  # a win rate before, and now


class Pairs(NamedTuple):
    """All that a comparison needs of a run. It is taken before the run's games make way for the next run's."""

    digests: dict[str, str]  # by bot, in the order of their numbers
    exact: bool
    totals: pd.DataFrame  # `wins`, `games` and the `variance` of the wins, for each `bot` and `opponent`

    @staticmethod
    def of(standings: Standings) -> "Pairs":
        columns = standings.sides[["bot", "opponent", "wins", "games"]].assign(variance=standings.variance_of_wins())
        totals = columns.groupby(["bot", "opponent"], observed=True).sum().reset_index()
        return Pairs({bot.name: bot.digest for bot in standings.manifest.bots}, standings.manifest.exact, totals)


def win_rate_moves(before: Pairs, now: Pairs) -> dict[str, Move]:
    """The bots that moved beyond luck, against the unchanged opponents that they met in both runs."""
    bots = list(now.digests)
    unchanged = [bot for bot in bots if before.digests.get(bot) == now.digests[bot]]
    old, new = (_by_pair(run.totals[run.totals["opponent"].isin(unchanged)], bots) for run in (before, now))
    shared = old.index.intersection(new.index)
    old, new = (totals.loc[shared].groupby(shared // len(bots)).sum() for totals in (old, new))
    moves = {}
    for number, was, is_now in zip(old.index, _rates(old), _rates(new), strict=True):
        if has_moved(was, is_now, before.exact and now.exact, comparisons=len(bots)):
            moves[bots[number]] = (was.share, is_now.share)
    return moves


def _by_pair(totals: pd.DataFrame, bots: list[str]) -> pd.DataFrame:
    """Index the totals by one number for a pair, which is the same in both runs, or negative if the bot left."""
    bot, opponent = (totals[side].cat.set_categories(bots).cat.codes.astype(np.int64) for side in ("bot", "opponent"))
    return totals[["wins", "games", "variance"]].set_index(bot * len(bots) + opponent)


def _rates(totals: pd.DataFrame) -> list[Rate]:
    return [Rate(wins, games, variance / games**2) for wins, games, variance in totals.to_numpy().tolist()]
