"""The tables of a run, all derived from its stored totals."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.config.tournament import RANK_COLUMNS, RankColumn
from arena.game import notation
from arena.standings.columns import worked_out
from arena.standings.ranks import Ranking, ranking
from arena.standings.ratings import Floats, elo, interval
from arena.store.rates import Rate, differs
from arena.store.reader import Reader
from arena.store.records import TOTALS, Forfeit
from arena.store.runs import VERSION_DIGITS, Standing
from arena.store.scores import total_score


@dataclass
class Conduct:
    """A bot's forfeits by kind, each with the rule set of its first case, and the first text that it printed."""

    forfeits: dict[str, tuple[str, Forfeit]] = field(default_factory=dict)
    output: str = ""


class Standings:
    """Wherever a method takes `rules`, it is the name of a rule set, or None for all of them together."""

    def __init__(self, store: Reader) -> None:
        self.store = store
        self.manifest = store.manifest
        self.bots = store.bots
        self.rule_sets = {rule_set.name: rule_set for rule_set in self.manifest.rule_sets}
        self.played = {name: rule_set for name, rule_set in self.rule_sets.items() if rule_set.has_matches}

    @cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each of a match's two bots."""
        return self.store.sides.groupby(["rules", "bot", "opponent"], observed=True)[list(TOTALS)].sum().reset_index()

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        return self._leaderboard(None)

    @cached_property
    def leaderboards(self) -> dict[str, pd.DataFrame]:
        """One for each rule set."""
        if len(self.rule_sets) == 1:
            return dict.fromkeys(self.rule_sets, self.leaderboard)
        return {name: self._leaderboard(name) for name in self.rule_sets}

    def leaderboard_of(self, rules: str | None) -> pd.DataFrame:
        return self.leaderboard if rules is None else self.leaderboards[rules]

    def ranked_by(self, board: pd.DataFrame) -> list[RankColumn]:
        """The columns that decide the ranks of one of the leaderboards."""
        return self._ranking(board).by

    def close_ranks(self, rules: str | None = None) -> list[range]:
        """The stretches of a ranking by win rate in which each bot is within luck of the next."""
        board = self.leaderboard_of(rules)
        if self.manifest.exact or self.ranked_by(board)[0] != "win_rate":
            return []
        variance = dict(zip(self.bots, self.extra_variance(rules), strict=True))
        rows = board[["rank", "bot", "wins", "games"]].to_numpy(object).tolist()
        rates = [(rank, Rate(wins, games, variance[bot])) for rank, bot, wins, games in rows]
        stretches: list[range] = []
        for (rank, rate), (next_rank, next_rate) in itertools.pairwise(rates):
            if rank == next_rank or differs(rate, next_rate, shared=1 / (len(self.bots) - 1)):
                continue
            goes_on = bool(stretches) and rank in stretches[-1]
            first = stretches.pop().start if goes_on else rank
            stretches.append(range(first, next_rank + 1))
        return stretches

    @cached_property
    def draws_at_load(self) -> NDArray[np.bool_]:
        """For each bot, whether its play may depend on a draw that it makes once."""
        return np.array([any(part.draws_at_load for part in self.store.scores.get(bot, ())) for bot in self.bots])

    def extra_variance(self, rules: str | None = None) -> Floats:
        """For each bot, the variance of its win rate that does not come from the luck of single games."""
        variance = np.zeros(len(self.bots))
        if not self.played or (rules is not None and rules not in self.played):
            return variance
        if self.draws_at_load.any():
            variance += self._variance_from_loading(_under(rules, self.store.sides))
        if self.manifest.opponents:
            variance += _variance_from_opponents(_under(rules, self.matches))
        return variance

    @cached_property
    def winrates(self) -> pd.DataFrame:
        return self._with_rate(self.matches[["rules", "bot", "opponent", "games", "wins"]])

    def head_to_head(self, rules: str | None = None, bots: Sequence[str] | None = None) -> Floats:
        """Win rates by bot and opponent, among these bots or else all. They are blank where two did not meet."""
        names = list(self.bots if bots is None else bots)
        matches = _under(rules, self.matches)
        among = matches[matches["bot"].isin(names) & matches["opponent"].isin(names)]
        pairs = among.groupby(["bot", "opponent"], observed=True)[["wins", "games"]].sum()
        rates = (pairs["wins"] / pairs["games"]).reindex(pd.MultiIndex.from_product([names, names]))
        return rates.to_numpy(np.float64).reshape(len(names), len(names))

    @cached_property
    def wins_by_start(self) -> dict[str, Floats]:
        """For each rule set with matches, the wins by bot, seat and start."""
        wins = {name: np.zeros((len(self.bots), 2, len(each.starts))) for name, each in self.played.items()}
        places = {name: {start: at for at, start in enumerate(each.starts)} for name, each in self.played.items()}
        for batch in self.store.first_wins():
            table = wins[batch.rules_name]
            starts = places[batch.rules_name][batch.starts[0]] + np.arange(len(batch.starts))
            by_seat = ((batch.pairs, batch.wins), (batch.pairs[:, ::-1], batch.games - batch.wins))
            for seat, (bots, won) in enumerate(by_seat):
                # `add.at` is quick only in one dimension.
                cells = (bots[:, :, None] * 2 + seat) * table.shape[2] + starts
                np.add.at(table.reshape(-1), cells.ravel(), won.ravel())
        return wins

    @cached_property
    def rates_by_start(self) -> dict[str, Floats]:
        """For each rule set, the win rates by bot, seat and start."""
        return {
            name: wins / (self._games_per_start(name)[:, None, None] / 2) for name, wins in self.wins_by_start.items()
        }

    @cached_property
    def starts(self) -> pd.DataFrame:
        frames = []
        for name, wins in self.wins_by_start.items():
            starts = self.rule_sets[name].starts
            columns = {
                "rules": name,
                "start": np.repeat([notation.to_data(start) for start in starts], len(self.bots)),
                "bot": self.bots * len(starts),
                "games": np.tile(self._games_per_start(name), len(starts)),
                "wins": wins.sum(axis=1).T.ravel(),
            }
            frames.append(pd.DataFrame(columns))
        if not frames:
            return pd.DataFrame(columns=["rules", "start", "bot", "games", "wins", "win_rate"])
        return self._with_rate(pd.concat(frames, ignore_index=True))

    @cached_property
    def conduct(self) -> dict[str, Conduct]:
        conduct: dict[str, Conduct] = defaultdict(Conduct)
        for note in self.store.notes():
            own = conduct[note.bot]
            # What a bot printed before its first forfeit says more than what it printed elsewhere.
            is_first_forfeit = bool(note.causes) and not own.forfeits
            if note.output and (is_first_forfeit or not own.output):
                own.output = note.output
            for cause in note.causes:
                if cause.kind in own.forfeits:
                    _rules, first_case = own.forfeits[cause.kind]
                    first_case.games += cause.games
                else:
                    own.forfeits[cause.kind] = (note.rules_name, replace(cause))
        return conduct

    def history_columns(self, moves: Mapping[str, tuple[float, float]]) -> list[Standing]:
        """What the history keeps of this run."""
        listed = {bot.name: bot for bot in self.manifest.bots}
        variances = dict(zip(self.bots, self.extra_variance().tolist(), strict=True))
        return [
            Standing(
                bot=name,
                version=listed[name].digest[:VERSION_DIGITS],
                **{column: row[column] for column in ("rank", "games", "wins", "forfeits")},
                score=self.store.total_scores[name],
                extra_variance=variances[name],
                settled_name=name if listed[name].bundled else listed[name].submission.alias,
                win_rate_move=moves.get(name),
            )
            for name, row in zip(self.leaderboard["bot"], self.leaderboard.to_dict("records"), strict=True)
        ]

    def variance_of_wins(self, sides: pd.DataFrame) -> Floats:
        """Bots are loaded anew for each block. If either draws as it loads, at worst one coin decides the block."""
        is_one_coin = self.draws_at_load[_numbers(sides["bot"])] | self.draws_at_load[_numbers(sides["opponent"])]
        return np.where(is_one_coin, sides["games"].to_numpy() ** 2 / 4, 0)

    def _variance_from_loading(self, sides: pd.DataFrame) -> Floats:
        bots = _numbers(sides["bot"])
        games = np.bincount(bots, sides["games"].to_numpy())
        return np.divide(np.bincount(bots, self.variance_of_wins(sides)), games**2, dtype=np.float64)

    def _games_per_start(self, rules: str) -> Floats:
        """For each bot, in both seats together."""
        matches = _under(rules, self.matches)
        games = np.bincount(_numbers(matches["bot"]), matches["games"].to_numpy(), len(self.bots))
        return np.round(games / len(self.rule_sets[rules].starts)).astype(np.float64)

    def totals(self, rules: str | None) -> pd.DataFrame:
        """A row for each bot, from which the columns of a leaderboard are worked out."""
        matches = _under(rules, self.matches)
        totals = _totals_by_bot(matches)
        unsolved = [name for name, rule_set in self.rule_sets.items() if not rule_set.rules.solve]
        solved = _totals_by_bot(matches[~matches["rules"].isin(unsolved)]) if unsolved else totals
        if self.manifest.exact or matches.empty:
            low = high = (totals["wins"] / totals["games"]).round(12).to_numpy()
        else:
            low, high = interval(totals["wins"].to_numpy(), totals["games"].to_numpy(), self.extra_variance(rules))
        return totals.assign(
            bot=self.bots,
            solved_games=solved["games"],
            solved_wins=solved["wins"],
            win_rate_low=low,
            win_rate_high=high,
            elo=math.nan if matches.empty else self._ratings(matches).round(1),
            score=np.array([self._score(bot, rules) for bot in self.bots], float),
        )

    def _leaderboard(self, rules: str | None) -> pd.DataFrame:
        board = worked_out(self.totals(rules))
        board.insert(0, "rank", np.array(self._ranking(board).ranks, np.int64))
        return self._with_whole_counts(board.sort_values("rank", kind="stable", ignore_index=True))

    def _ranking(self, board: pd.DataFrame) -> Ranking:
        rows = board[list(RANK_COLUMNS)].to_dict("records")
        return ranking(rows, self.manifest.rank_by, is_sampled=bool(self.manifest.opponents))

    def _score(self, bot: str, rules: str | None) -> float | None:
        if rules is None:
            return self.store.total_scores[bot]
        return total_score(part for part in self.store.scores.get(bot, ()) if part.rules_name == rules)

    def _ratings(self, matches: pd.DataFrame) -> Floats:
        one = _numbers(matches["bot"])
        other = _numbers(matches["opponent"])
        once = one < other
        wins = matches["wins"].to_numpy()
        games = matches["games"].to_numpy()
        return elo(len(self.bots), one[once], other[once], wins[once], games[once])

    def _with_rate(self, table: pd.DataFrame) -> pd.DataFrame:
        names = {column: str for column in ("rules", "bot", "opponent") if column in table}
        return self._with_whole_counts(table.assign(win_rate=table["wins"] / table["games"]).astype(names))

    def _with_whole_counts(self, table: pd.DataFrame) -> pd.DataFrame:
        whole = ("games",) if self.manifest.exact else ("games", "wins", "forfeits")
        return table.astype({column: np.int64 for column in whole if column in table})


def _variance_from_opponents(matches: pd.DataFrame) -> Floats:
    """A win rate is then the mean of a sample of opponents. A small sample can look alike by chance, so a bot is
    given at least the spread that bots have on average."""
    pairs = matches.groupby(["bot", "opponent"], observed=True)[["wins", "games"]].sum()
    rates = (pairs["wins"] / pairs["games"]).groupby("bot", observed=False)
    spread = rates.var().fillna(1 / 4)
    return np.asarray(spread.clip(lower=spread.mean()) / rates.size(), np.float64)


def _totals_by_bot(matches: pd.DataFrame) -> pd.DataFrame:
    return matches.groupby("bot", observed=False)[list(TOTALS)].sum().reset_index(drop=True)


def _under(rules: str | None, table: pd.DataFrame) -> pd.DataFrame:
    return table if rules is None else table[table["rules"] == rules]


def _numbers(bots: pd.Series) -> NDArray[np.int64]:
    """Their places in `Standings.bots`."""
    return np.asarray(bots.cat.codes, np.int64)
