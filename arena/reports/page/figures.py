"""The numbers of the report page. Whatever would grow faster than the number of bots is cut short."""

import base64
import math
from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from arena.game import notation
from arena.reports.tables.changes import setting_name
from arena.reports.tables.rankings import ranking_notes
from arena.reports.words.forfeits import forfeit_in_words, kind_of, quotable_rule_sets
from arena.reports.words.levels import is_secret
from arena.score.levels import level_scores
from arena.standings.changes import changed_settings
from arena.standings.columns import COLUMNS, Kind
from arena.standings.examples import ALL_RULE_SETS
from arena.standings.ratings import Floats
from arena.standings.tables import Standings
from arena.text.language import _, listed
from arena.text.wording import percent

_MOST_CELLS = 450_000  # of results against opponents, and again of single bots' results by start
_FEWEST_OPPONENTS = 3
_MOST_MAPPED_BOTS = 300
_MOST_STARTS = 250
_MOST_TREND_POINTS = 100_000
_MOST_TREND_RUNS = 400
_TREND_LINES = 5
_BLANK = 9_999  # in place of tenths


class Figures:
    """Every list of bots here is in the order of `bots`."""

    def __init__(self, standings: Standings, names: Mapping[str, str]) -> None:
        self._standings = standings
        # Ties go by the public name, since the order of the real ones would give them away.
        self.bots = sorted(standings.bots, key=lambda bot: (standings.places[bot], names[bot]))
        has_scores = standings.leaderboard["score"].notna().any()
        columns = sorted(standings.columns("page"), key=lambda column: column.name == "games")
        self.columns = [column for column in columns if column.name != "score" or has_scores]
        self._places = pd.Index(self.bots).get_indexer(pd.Index(standings.bots))  # by the store's number of a bot

    def scopes(self) -> list[dict[str, Any]]:
        """All rule sets together, if there are several, and then each alone that has matches."""
        standings = self._standings
        scopes = {name: standings.by_rule_set[name] for name in standings.played}
        if len(standings.rule_sets) > 1 or not scopes:
            scopes = {ALL_RULE_SETS: standings} | scopes
        most_opponents = max(_FEWEST_OPPONENTS, _MOST_CELLS // (len(self.bots) * len(scopes)))
        return [
            {
                "name": name,
                "title": name or _("All rule sets"),
                "notes": " ".join(ranking_notes(scope)),
                "rankedBy": scope.ranking.by[0],
                "board": _board(scope.leaderboard.set_index("bot").loc[self.bots]),
                "heads": self._heads(scope, most_opponents),
            }
            for name, scope in scopes.items()
        ]

    def forfeits(self) -> list[dict[str, Any]]:
        """An item for each bot, rule set with matches, and kind of forfeit, with the first case in words."""
        played, places = self._standings.played, {bot: place for place, bot in enumerate(self.bots)}
        quotable = quotable_rule_sets(self._standings.manifest)
        kinds: dict[str, int] = {}
        found: dict[tuple[int, int, int], dict[str, Any]] = {}
        for bot, rules_name, remarks in self._standings.store.notes():
            for cause in remarks.causes:
                key = places[bot], list(played).index(rules_name), kinds.setdefault(kind_of(cause), len(kinds))
                if key not in found:
                    words = forfeit_in_words(played[rules_name], cause, rules_name in quotable)
                    found[key] = dict(zip(("bot", "rules", "kind"), key, strict=True), cause=words, games=0)
                found[key]["games"] += cause.games
        return [found[key] for key in sorted(found)]

    def by_start(self) -> list[dict[str, Any]]:
        """A secret rule set has only its name, since the starts that are lost would give it away."""
        rule_sets = self._standings.played.values()
        cells = 2 * len(self.bots) * sum(min(len(each.starts), _MOST_STARTS) for each in rule_sets)
        found: list[dict[str, Any]] = []
        for rule_set in rule_sets:
            if is_secret(rule_set):
                found.append({"name": rule_set.name, "isSecret": True})
                continue
            starts = rule_set.starts[:_MOST_STARTS]
            wins = self._standings.store.first_seat_wins(rule_set.name)
            rates = self._standings.rates_by_start(rule_set.name)[:, :, :_MOST_STARTS]
            by_place = rates[np.argsort(self._places)]
            found.append(
                {
                    "name": rule_set.name,
                    "starts": list(map(notation.to_data, starts)),
                    "startCount": len(rule_set.starts),
                    "losing": None if wins is None else [at for at in range(len(starts)) if not wins[at]],
                    "allByStart": _packed(_tenths(rates.mean(axis=0))),
                    "botsByStart": _packed(_tenths(by_place)) if cells <= _MOST_CELLS else None,
                }
            )
        return found

    def by_level(self) -> list[dict[str, Any]]:
        """For each level that is scored, the bots' scores."""
        store = self._standings.store
        by_bot = [level_scores(store.scores.get(bot, ()), store.manifest.rule_sets) for bot in self.bots]
        return [
            {
                "title": results[0].level.title,
                "scores": _packed(_tenths(np.array([each.score for each in results], float) / 100)),
            }
            for results in zip(*by_bot, strict=True)
            if not results[0].is_duel
        ]

    def trend(self) -> dict[str, Any] | None:
        """The trend of the score if that decides the rank, and else of the win rate. None at the first run."""
        store = self._standings.store
        count = min(max(2, _MOST_TREND_POINTS // len(self.bots)), _MOST_TREND_RUNS)
        runs = list(store.runs_since(store.latest_run - count + 1))
        if len(runs) < 2:
            return None
        history = store.standings_since(runs[0].number)
        scored_runs = history.dropna(subset="score")["run"].nunique()
        measure = "score" if self._standings.ranking.by[0] == "score" and scored_runs > 1 else "win_rate"
        values = history.pivot(index="bot", columns="run", values=measure).loc[self.bots].to_numpy()
        tenths = _tenths(values / 100 if measure == "score" else values)
        changed = [listed(map(setting_name, changed_settings(before, run))) for before, run in pairwise(runs)]
        return {
            "runs": [run.number for run in runs],
            "dates": [run.date[:10] for run in runs],
            "changed": ["", *changed],
            "measure": measure,
            "unit": "" if measure == "score" else "%",
            "values": _packed(tenths),
            "movers": _movers(np.where(tenths == _BLANK, np.nan, tenths).reshape(values.shape)),
        }

    def _heads(self, scope: Standings, most_opponents: int) -> dict[str, Any]:
        """Each bot's win rates against its strongest opponents. `ends` tells where each bot's part of them ends."""
        count, matches = len(self.bots), scope.matches
        order = np.argsort([scope.places[bot] for bot in self.bots], kind="stable")
        bots = self._places[matches["bot"].cat.codes]
        opponents_places = np.argsort(order)[self._places[matches["opponent"].cat.codes]]
        pairs = matches[["wins", "games"]].groupby([bots, opponents_places]).sum()
        kept = pairs.groupby(level=0).head(most_opponents)
        if count <= _MOST_MAPPED_BOTS and len(kept) == len(pairs):
            mapped = count
        elif self._standings.manifest.opponents:
            mapped = 0  # few of the leaders have met
        else:
            mapped = min(count, most_opponents + 1, _MOST_MAPPED_BOTS)
        return {
            "ends": _packed(np.bincount(kept.index.get_level_values(0), minlength=count).cumsum()),
            "opponents": _packed(order[kept.index.get_level_values(1)]),
            "rates": _packed(_tenths((kept["wins"] / kept["games"]).to_numpy())),
            "isCut": len(kept) < len(pairs),
            "mapped": mapped,
        }


def _board(board: pd.DataFrame) -> dict[str, list[Any]]:
    return {
        field: _figures(board[field].to_numpy(float), column.kind)
        for column in COLUMNS.values()
        if column.kind != "text"
        for field in column.fields
        if field in board
    }


def _figures(values: Floats, kind: Kind) -> list[Any]:
    """A column for `figure` in leaderboard.js, with None for a blank."""
    if kind in ("whole", "count"):
        rounded = values.round(0 if kind == "whole" else 2).tolist()
        return [None if math.isnan(value) else int(value) if value.is_integer() else value for value in rounded]
    in_tenths = _tenths(values / 100 if kind == "points" else values)
    return [None if tenths == _BLANK else tenths for tenths in in_tenths.tolist()]


def _movers(values: Floats) -> list[int]:
    """The largest fall of the last run, then its largest moves, then the largest earlier ones."""
    frame = pd.DataFrame(values)
    latest = (frame.iloc[:, -1] - frame.iloc[:, -2]).fillna(0)
    overall = frame.max(axis=1) - frame.min(axis=1)
    fell_most = (latest == latest.min()) & (latest < 0)
    order = np.lexsort((-overall, -latest.abs(), ~fell_most)).tolist()
    return [bot for bot in order if overall[bot] > 0][:_TREND_LINES]


def _tenths(rates: Floats) -> NDArray[np.int64]:
    """Tenths of a percent, read from what `percent` writes, so that the page and the tables round alike."""
    distinct, places = np.unique(rates.ravel(), return_inverse=True)
    tenths = [_BLANK if np.isnan(rate) else round(10 * float(percent(rate)[:-1])) for rate in distinct.tolist()]
    return np.array(tenths, np.int64)[places]


def _packed(numbers: NDArray[np.integer]) -> dict[str, Any]:
    """Whole numbers in the form that `unpack` in common.js reads."""
    width = 2 if numbers.max(initial=0) < 2**16 else 4
    return {"width": width, "base64": base64.b64encode(numbers.astype(f"<u{width}").tobytes()).decode()}
