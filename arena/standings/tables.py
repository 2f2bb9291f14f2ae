"""The tables of a run, all derived from its stored totals."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from arena.standings.ratings import Floats, elo, wilson_interval
from arena.store.reader import Reader
from arena.store.records import TOTALS, Forfeit


@dataclass
class Conduct:
    """A bot's forfeits by kind, each with the rule set of its first case, and the first text that it printed."""

    forfeits: dict[str, tuple[str, Forfeit]] = field(default_factory=dict)
    output: str = ""


class Standings:
    def __init__(self, store: Reader) -> None:
        self.store, self.manifest, self.bots = store, store.manifest, store.bots
        self.rule_sets = {rule_set.name: rule_set for rule_set in self.manifest.rule_sets}
        self.matches = (
            store.sides.groupby(["rules", "bot", "opponent"], observed=True)[list(TOTALS)].sum().reset_index()
        )
        self.leaderboard = self._leaderboard(self.matches)

    @cached_property
    def leaderboards(self) -> dict[str, pd.DataFrame]:
        """One for each rule set."""
        if len(self.rule_sets) == 1:
            return dict.fromkeys(self.rule_sets, self.leaderboard)
        return {str(name): self._leaderboard(matches) for name, matches in self.matches.groupby("rules", observed=True)}

    @cached_property
    def winrates(self) -> pd.DataFrame:
        return self._with_rate(self.matches[["rules", "bot", "opponent", "games", "wins"]])

    def head_to_head(self, rules: str | None = None) -> Floats:
        """Win rates by bot and opponent, in the order of `bots`."""
        matches = self.matches if rules is None else self.matches[self.matches["rules"] == rules]
        with np.errstate(invalid="ignore"):
            return self._matrix(matches, "wins") / self._matrix(matches, "games")

    @cached_property
    def wins_by_start(self) -> dict[str, Floats]:
        """For each rule set, the wins by bot, seat and start."""
        wins = {name: np.zeros((len(self.bots), 2, len(each.starts))) for name, each in self.rule_sets.items()}
        places = {name: {start: at for at, start in enumerate(each.starts)} for name, each in self.rule_sets.items()}
        for rules, starts, games, pairs, first_wins in self.store.first_wins():
            begin = places[rules][starts[0]]
            table = wins[rules][:, :, begin : begin + len(starts)]
            np.add.at(table[:, 0], pairs, first_wins)
            np.add.at(table[:, 1], pairs[:, ::-1], games - first_wins)
        return wins

    @property
    def games_per_start(self) -> int:
        """For one bot in one seat."""
        return self.manifest.games * (len(self.bots) - 1)

    @cached_property
    def starts(self) -> pd.DataFrame:
        frames = [
            pd.DataFrame(
                {
                    "rules": name,
                    "start": np.repeat(self.rule_sets[name].starts, len(self.bots)),
                    "bot": self.bots * wins.shape[2],
                    "games": 2 * self.games_per_start,
                    "wins": wins.sum(axis=1).T.ravel(),
                }
            )
            for name, wins in self.wins_by_start.items()
        ]
        return self._with_rate(pd.concat(frames, ignore_index=True))

    @cached_property
    def conduct(self) -> dict[str, Conduct]:
        conduct: dict[str, Conduct] = defaultdict(Conduct)
        for note in self.store.notes():
            own = conduct[note.bot]
            # What a bot printed before its first forfeit says more than what it printed elsewhere.
            own.output = note.output or own.output if note.causes and not own.forfeits else own.output or note.output
            for cause in note.causes:
                own.forfeits.setdefault(cause.kind, (note.rules, replace(cause, games=0)))[1].games += cause.games
        return conduct

    def _matrix(self, matches: pd.DataFrame, column: str) -> Floats:
        count = len(self.bots)
        cells = matches["bot"].cat.codes.to_numpy(np.int64) * count + matches["opponent"].cat.codes.to_numpy()
        return np.bincount(cells, matches[column].to_numpy(), count * count).reshape(count, count).astype(np.float64)

    def _leaderboard(self, matches: pd.DataFrame) -> pd.DataFrame:
        totals = matches.groupby("bot", observed=False)[list(TOTALS)].sum()
        wins, games = totals["wins"], totals["games"]
        rate = (wins / games).round(12)
        low, high = (rate, rate) if self.manifest.exact else wilson_interval(wins.to_numpy(), games.to_numpy())
        board = pd.DataFrame(
            {
                "rank": rate.rank(method="min", ascending=False).astype(int),
                "bot": self.bots,
                "games": games,
                "wins": wins,
                "win_rate": rate,
                "win_rate_low": low,
                "win_rate_high": high,
                "elo": elo(self._matrix(matches, "wins")).round(1),
                "conversion": _share(totals["converted"], totals["favoured"]),
                "steals": _share(wins - totals["converted"], games - totals["favoured"]),
                "accuracy": _share(totals["kept"], totals["chances"]),
                "forfeits": totals["forfeits"],
            }
        )
        return self._counts(board.reset_index(drop=True).sort_values("rank", kind="stable", ignore_index=True))

    def _with_rate(self, table: pd.DataFrame) -> pd.DataFrame:
        names = {column: str for column in ("rules", "bot", "opponent") if column in table}
        return self._counts(table.assign(win_rate=table["wins"] / table["games"]).astype(names))

    def _counts(self, table: pd.DataFrame) -> pd.DataFrame:
        whole = ("games",) if self.manifest.exact else ("games", "wins", "forfeits")
        return table.astype({column: np.int64 for column in whole if column in table})


def _share(part: "pd.Series[float]", whole: "pd.Series[float]") -> "pd.Series[float]":
    return (part / whole.where(whole > 1e-9)).round(12).clip(0, 1).abs()
