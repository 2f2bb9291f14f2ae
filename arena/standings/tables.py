"""The tables of a run, all derived from its stored totals."""

import math
from collections.abc import Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.config.tournament import RANK_COLUMNS
from arena.game import notation
from arena.game.model import RuleSet
from arena.standings.columns import COLUMNS, Column, Needs, Place, worked_out
from arena.standings.ranks import Ranking, rank_bots
from arena.standings.ratings import ELO_SCALE, PENALTY, Floats, elo, expected_share, interval, rate_error
from arena.store.identity import ring_place
from arena.store.reader import Reader
from arena.store.records import TOTALS
from arena.store.runs import VERSION_DIGITS, Standing
from arena.store.scores import total_score


def any_solved(rule_sets: Iterable[RuleSet]) -> bool:
    return any(rule_set.rules.solve for rule_set in rule_sets)


class Standings:
    """The results under all rule sets together, or under `only` one of several. Arrays are in the order of `bots`."""

    def __init__(self, store: Reader, only: RuleSet | None = None) -> None:
        self.store = store
        self.manifest = store.manifest
        self.bots = store.bots
        self._only = only
        self.rule_sets = {only.name: only} if only else store.rule_sets
        self.played = {name: rule_set for name, rule_set in self.rule_sets.items() if rule_set.has_matches}
        self.playoff = () if only else self.manifest.playoff  # it orders only the whole leaderboard

    @cached_property
    def by_rule_set(self) -> dict[str, "Standings"]:
        if len(self.rule_sets) == 1:
            return dict.fromkeys(self.rule_sets, self)
        return {name: Standings(self.store, rule_set) for name, rule_set in self.rule_sets.items()}

    @property
    def sides(self) -> pd.DataFrame:
        """A row for each bot in each block."""
        sides = self.store.sides
        return sides[sides["rules"] == self._only.name] if self._only else sides

    @cached_property
    def matches(self) -> pd.DataFrame:
        """A row for each of a match's two bots."""
        return self.sides.groupby(["rules", "bot", "opponent"], observed=True)[list(TOTALS)].sum().reset_index()

    @cached_property
    def totals(self) -> pd.DataFrame:
        """A row for each bot, from which the columns of a leaderboard are worked out."""
        matches = self.matches
        playoff = _totals_by_bot(_among(self.playoff, matches))
        totals = _totals_by_bot(matches)
        unsolved = [name for name, rule_set in self.rule_sets.items() if not rule_set.rules.solve]
        solved = _totals_by_bot(matches[~matches["rules"].isin(unsolved)]) if unsolved else totals
        if self.manifest.exact or matches.empty:
            low = high = (totals["wins"] / totals["games"]).round(12).to_numpy()
        else:
            low, high = interval(totals["wins"].to_numpy(), totals["games"].to_numpy(), self._extra_variance)
        return totals.assign(
            bot=self.bots,
            solved_games=solved["games"],
            solved_wins=solved["wins"],
            playoff=(playoff["wins"] / playoff["games"]).round(12),
            playoff_games=playoff["games"],
            win_rate_low=low,
            win_rate_high=high,
            elo=math.nan if matches.empty else self._ratings().round(1),
            score=np.array(list(map(self._score, self.bots)), float),
        )

    def merits(self) -> list[dict[Any, Any]]:
        """For each bot, all that `rank_bots` needs to know."""
        rows = worked_out(self.totals)[["bot", *RANK_COLUMNS, "playoff"]].to_dict("records")
        return [
            row | {"ranked": bot.submission.ranked, "errors": errors}
            for row, bot, errors in zip(rows, self.manifest.bots, self._errors().to_dict("records"), strict=True)
        ]

    @cached_property
    def ranking(self) -> Ranking:
        return rank_bots(self.merits(), self.manifest.rank_by, is_sampled=bool(self.manifest.opponents))

    @cached_property
    def places(self) -> dict[str, int]:
        """The ranks, with the bots that have none after all the others."""
        return {bot: rank or len(self.bots) + 1 for bot, rank in zip(self.bots, self.ranking.ranks, strict=True)}

    @cached_property
    def leaderboard(self) -> pd.DataFrame:
        board = worked_out(self.totals)
        ranks = pd.Series(self.ranking.ranks, dtype="Int64")
        board.insert(0, "rank", ranks if ranks.hasnans else ranks.astype(np.int64))
        if not self.manifest.playoff:
            del board["playoff"]
        return self._with_whole_counts(board.sort_values("rank", kind="stable", ignore_index=True))

    def columns(self, place: Place | None = None) -> list[Column]:
        """The leaderboard's columns that these rule sets fill, in the order in which they are shown."""
        has: dict[Needs, bool] = {
            "nothing": True,
            "a solved game": any_solved(self.rule_sets.values()),
            "matches": bool(self.played),
            "solved matches": any_solved(self.played.values()),
            "a playoff": bool(self.playoff),
        }
        ordered = [COLUMNS[name] for name in dict.fromkeys(["rank", "bot", "score", *COLUMNS])]
        return [column for column in ordered if has[column.needs] and place in (None, *column.places)]

    @property
    def games(self) -> int:
        return int(self.totals["games"].sum()) // 2

    def leaders(self, count: int) -> list[str]:
        """The best ranked bots. The seed, and not the alphabet, chooses among equal ones."""
        ranks = {bot: rank for bot, rank in zip(self.bots, self.ranking.ranks, strict=True) if rank}
        return sorted(ranks, key=lambda bot: (ranks[bot], ring_place(self.manifest.seed, -1, bot)))[:count]

    @cached_property
    def draws_at_load(self) -> NDArray[np.bool_]:
        """For each bot, whether its play may depend on a draw that it makes once."""
        return np.array([any(part.draws_at_load for part in self.store.scores.get(bot, ())) for bot in self.bots])

    @cached_property
    def winrates(self) -> pd.DataFrame:
        return self._with_rate(self.matches[["rules", "bot", "opponent", "games", "wins"]])

    def head_to_head(self, bots: Sequence[str]) -> Floats:
        """Win rates by bot and opponent, among these bots. They are blank where two did not meet."""
        pairs = _among(bots, self.matches).groupby(["bot", "opponent"], observed=True)[["wins", "games"]].sum()
        rates = (pairs["wins"] / pairs["games"]).reindex(pd.MultiIndex.from_product([bots, bots]))
        return rates.to_numpy(np.float64).reshape(len(bots), len(bots))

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

    def rates_by_start(self, rules_name: str) -> Floats:
        """The win rates by bot, seat and start."""
        return self.wins_by_start[rules_name] / (self._games_per_start(rules_name)[:, None, None] / 2)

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

    def history_rows(self, moves: Mapping[str, tuple[float, float]]) -> list[Standing]:
        """What the history keeps of this run."""
        listed = {bot.name: bot for bot in self.manifest.bots}
        variances = dict(zip(self.bots, self._extra_variance.tolist(), strict=True))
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

    def variance_of_wins(self) -> Floats:
        """Bots are loaded anew for each block. If either draws as it loads, at worst one coin decides the block."""
        sides = self.sides
        is_one_coin = self.draws_at_load[_numbers(sides["bot"])] | self.draws_at_load[_numbers(sides["opponent"])]
        return np.where(is_one_coin, sides["games"].to_numpy() ** 2 / 4, 0)

    @cached_property
    def _variance_from_loading(self) -> Floats:
        bots = _numbers(self.sides["bot"])
        games = np.bincount(bots, self.sides["games"].to_numpy())
        return np.divide(np.bincount(bots, self.variance_of_wins()), games**2, dtype=np.float64)

    @cached_property
    def _extra_variance(self) -> Floats:
        """For each bot, the variance of its win rate that does not come from the luck of single games."""
        if not self.played:
            return np.zeros(len(self.bots))
        return self._variance_from_loading + (_variance_from_opponents(self.matches) if self.manifest.opponents else 0)

    def _games_per_start(self, rules_name: str) -> Floats:
        """The games that each bot played from one start, in both seats together."""
        games = self.by_rule_set[rules_name].totals["games"].to_numpy(np.float64)
        return np.round(games / len(self.rule_sets[rules_name].starts))

    def _errors(self) -> pd.DataFrame:
        """By bot, the standard errors of the results that can decide its rank."""
        if self.matches.empty:
            return pd.DataFrame({"win_rate": np.zeros(len(self.bots))})
        totals, has_luck = self.totals, not self.manifest.exact
        games, playoff_games = totals["games"].to_numpy(), totals["playoff_games"].to_numpy()
        of_games = has_luck * rate_error(totals["wins"].to_numpy(), games)
        of_playoff = has_luck * rate_error(totals["playoff"].fillna(0).to_numpy() * playoff_games, playoff_games)
        playoff_loading = self._variance_from_loading * games / np.maximum(playoff_games, 1)
        # Luck counts twice in the games that two neighbours played against each other.
        return pd.DataFrame(
            {
                "win_rate": np.sqrt((of_games**2 + self._extra_variance) * _one_more(len(self.bots))),
                "playoff": np.sqrt((of_playoff**2 + playoff_loading) * _one_more(len(self.playoff))),
                "elo": self._rating_errors(totals["elo"].to_numpy(), self._variance_from_loading * games**2),
            }
        )

    def _rating_errors(self, ratings: Floats, loading: Floats) -> Floats:
        """The spread of a bot's wins, divided by the wins that one more point of rating would bring it."""
        matches = self.matches
        bots, games = _numbers(matches["bot"]), matches["games"].to_numpy()
        expected = expected_share(ratings[bots], ratings[_numbers(matches["opponent"])])
        slope = np.bincount(bots, games * expected * (1 - expected)) + 2 * PENALTY
        variance = (not self.manifest.exact) * slope + loading
        if self.manifest.opponents:  # other opponents might have suited it better or worse
            variance = np.maximum(variance, np.bincount(bots, (matches["wins"].to_numpy() - games * expected) ** 2))
        field = min(len(self.bots), self.manifest.opponents or len(self.bots))
        errors: Floats = ELO_SCALE * np.sqrt(variance * _one_more(field)) / slope
        return errors

    def _score(self, bot: str) -> float | None:
        if self._only is None:
            return self.store.total_scores[bot]
        return total_score(part for part in self.store.scores.get(bot, ()) if part.rules_name == self._only.name)

    def _ratings(self) -> Floats:
        """Games that neither bot could play have no winner, and say nothing about the two."""
        matches = self.matches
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


def _among(bots: Sequence[str], matches: pd.DataFrame) -> pd.DataFrame:
    return matches[matches["bot"].isin(bots) & matches["opponent"].isin(bots)]


def _numbers(bots: pd.Series) -> NDArray[np.int64]:
    """The places of these bots in `Standings.bots`."""
    return np.asarray(bots.cat.codes, np.int64)
