"""The tables of a run, all derived from its stored totals."""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.config.tournament import RANK_COLUMNS, RankColumn
from arena.game import notation
from arena.standings.columns import worked_out
from arena.standings.ranks import Ranking, rank_bots
from arena.standings.ratings import ELO_SCALE, PENALTY, Floats, elo, expected_share, interval, rate_error
from arena.store.identity import ring_place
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
        self._totals: dict[str | None, pd.DataFrame] = {}
        self._merits: dict[str | None, list[dict[Any, Any]]] = {}

    @cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each of a match's two bots."""
        return self.store.sides.groupby(["rules", "bot", "opponent"], observed=True)[list(TOTALS)].sum().reset_index()

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        return self._leaderboard(None)

    @cached_property
    def leaderboards(self) -> dict[str, pd.DataFrame]:
        """A leaderboard for each rule set."""
        if len(self.rule_sets) == 1:
            return dict.fromkeys(self.rule_sets, self.leaderboard)
        return {name: self._leaderboard(name) for name in self.rule_sets}

    def leaderboard_of(self, rules: str | None) -> pd.DataFrame:
        return self.leaderboard if rules is None else self.leaderboards[rules]

    def ranked_by(self, board: pd.DataFrame) -> list[RankColumn]:
        """The columns that decide the ranks of one of the leaderboards."""
        return rank_bots(board.to_dict("records"), self.manifest.rank_by, bool(self.manifest.opponents)).by

    def merits(self, rules: str | None = None) -> list[dict[Any, Any]]:
        """For each of `bots`, all that `rank_bots` needs to know."""
        if rules not in self._merits:
            table = self.totals(rules)
            rows = worked_out(table)[["bot", *RANK_COLUMNS]].assign(playoff=table["playoff"]).to_dict("records")
            errors = self._errors(rules, table).to_dict("records")
            self._merits[rules] = [
                row | {"ranked": bot.submission.ranked, "errors": own}
                for row, bot, own in zip(rows, self.manifest.bots, errors, strict=True)
            ]
        return self._merits[rules]

    def ranking(self, rules: str | None = None) -> Ranking:
        """Rank the bots. The ranks are in the order of `bots`."""
        return rank_bots(self.merits(rules), self.manifest.rank_by, is_sampled=bool(self.manifest.opponents))

    def has_playoff(self, rules: str | None = None) -> bool:
        """A playoff orders the whole leaderboard, and not that of one rule set among several."""
        return bool(self.manifest.playoff) and (rules is None or len(self.rule_sets) == 1)

    def leaders(self, count: int) -> list[str]:
        """The best ranked bots. The seed, and not the alphabet, chooses among equal ones."""
        ranks = {bot: rank for bot, rank in zip(self.bots, self.ranking().ranks, strict=True) if rank}
        return sorted(ranks, key=lambda bot: (ranks[bot], ring_place(self.manifest.seed, -1, bot)))[:count]

    def close_ranks(self, rules: str | None = None) -> list[range]:
        return self.ranking(rules).close_stretches()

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
            by_seat = ((batch.pairs, batch.wins), (batch.pairs[:, ::-1], batch.games[:, None, None] - batch.wins))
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

    def history_rows(self, moves: Mapping[str, tuple[float, float]]) -> list[Standing]:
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
                settled_name=listed[name].submission.alias if listed[name].is_entrant else name,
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
        """The games that each bot played from one start, in both seats together."""
        matches = _under(rules, self.matches)
        games = np.bincount(_numbers(matches["bot"]), matches["games"].to_numpy(), len(self.bots))
        return np.round(games / len(self.rule_sets[rules].starts)).astype(np.float64)

    def totals(self, rules: str | None) -> pd.DataFrame:
        """A row for each bot, from which the columns of a leaderboard are worked out."""
        if rules not in self._totals:
            self._totals[rules] = self._added_up(rules)
        return self._totals[rules]

    def _added_up(self, rules: str | None) -> pd.DataFrame:
        matches = _under(rules, self.matches)
        finalists = self.manifest.playoff if self.has_playoff(rules) else ()
        playoff = _totals_by_bot(matches[matches["bot"].isin(finalists) & matches["opponent"].isin(finalists)])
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
            playoff=(playoff["wins"] / playoff["games"]).round(12),
            playoff_games=playoff["games"],
            win_rate_low=low,
            win_rate_high=high,
            elo=math.nan if matches.empty else self._ratings(matches).round(1),
            score=np.array([self._score(bot, rules) for bot in self.bots], float),
        )

    def _leaderboard(self, rules: str | None) -> pd.DataFrame:
        board = worked_out(self.totals(rules))
        ranks = pd.Series(self.ranking(rules).ranks, dtype="Int64")
        board.insert(0, "rank", ranks if ranks.hasnans else ranks.astype(np.int64))
        if not self.manifest.playoff:
            del board["playoff"]
        return self._with_whole_counts(board.sort_values("rank", kind="stable", ignore_index=True))

    def _errors(self, rules: str | None, totals: pd.DataFrame) -> pd.DataFrame:
        """By bot, the standard errors of the results that can decide its rank."""
        matches = _under(rules, self.matches)
        if matches.empty:
            return pd.DataFrame({"win_rate": np.zeros(len(self.bots))})
        has_luck = not self.manifest.exact
        games, playoff_games = totals["games"].to_numpy(), totals["playoff_games"].to_numpy()
        of_games = has_luck * rate_error(totals["wins"].to_numpy(), games)
        of_playoff = has_luck * rate_error(totals["playoff"].fillna(0).to_numpy() * playoff_games, playoff_games)
        loading = self._variance_from_loading(_under(rules, self.store.sides))
        playoff_loading = loading * games / np.maximum(playoff_games, 1)
        # Luck counts twice in the games that two neighbours played against each other.
        return pd.DataFrame(
            {
                "win_rate": np.sqrt((of_games**2 + self.extra_variance(rules)) * _one_more(len(self.bots))),
                "playoff": np.sqrt((of_playoff**2 + playoff_loading) * _one_more(len(self.manifest.playoff))),
                "elo": self._rating_errors(matches, totals["elo"].to_numpy(), loading * games**2),
            }
        )

    def _rating_errors(self, matches: pd.DataFrame, ratings: Floats, loading: Floats) -> Floats:
        """The spread of a bot's wins, divided by the wins that one more point of rating would bring it."""
        bots, games = _numbers(matches["bot"]), matches["games"].to_numpy()
        expected = expected_share(ratings[bots], ratings[_numbers(matches["opponent"])])
        slope = np.bincount(bots, games * expected * (1 - expected)) + 2 * PENALTY
        variance = (not self.manifest.exact) * slope + loading
        if self.manifest.opponents:  # other opponents might have suited it better or worse
            variance = np.maximum(variance, np.bincount(bots, (matches["wins"].to_numpy() - games * expected) ** 2))
        field = min(len(self.bots), self.manifest.opponents or len(self.bots))
        errors: Floats = ELO_SCALE * np.sqrt(variance * _one_more(field)) / slope
        return errors

    def _score(self, bot: str, rules: str | None) -> float | None:
        if rules is None:
            return self.store.total_scores[bot]
        return total_score(part for part in self.store.scores.get(bot, ()) if part.rules_name == rules)

    def _ratings(self, matches: pd.DataFrame) -> Floats:
        """Games that neither bot could play have no winner, and say nothing about the two."""
        one, other = _numbers(matches["bot"]), _numbers(matches["opponent"])
        pairs = matches["wins"].groupby(
            [matches["rules"], np.minimum(one, other), np.maximum(one, other)], observed=True
        )
        wins, decided = matches["wins"].to_numpy(), pairs.transform("sum").to_numpy()
        once = one < other
        return elo(len(self.bots), one[once], other[once], wins[once], decided[once])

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


def _one_more(bots: int) -> float:
    """The factor by which a variance grows, if one of a bot's opponents in a field of this size counts twice."""
    return 1 + 1 / max(1, bots - 1)


def _totals_by_bot(matches: pd.DataFrame) -> pd.DataFrame:
    return matches.groupby("bot", observed=False)[list(TOTALS)].sum().reset_index(drop=True)


def _under(rules: str | None, table: pd.DataFrame) -> pd.DataFrame:
    return table if rules is None else table[table["rules"] == rules]


def _numbers(bots: pd.Series) -> NDArray[np.int64]:
    """The places of these bots in `Standings.bots`."""
    return np.asarray(bots.cat.codes, np.int64)
