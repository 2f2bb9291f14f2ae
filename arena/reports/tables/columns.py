"""The columns of a leaderboard by id: their titles, their meanings, and how their values are shown everywhere."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from arena.game.rules import RuleSet
from arena.reports.tables.text import amount, percent, points
from arena.text.language import N_, _


class _Column(NamedTuple):
    title: str
    shown: Callable[[Any], str]
    meaning: str = ""


def _rating(elo: float) -> str:
    return "-" if math.isnan(elo) else f"{elo:.0f}"


def _interval(ends: tuple[float, float]) -> str:
    return _("{low} to {high}", low=percent(ends[0]), high=percent(ends[1]))


_COLUMNS = {
    "rank": _Column(N_("Rank"), str),
    "bot": _Column(N_("Bot"), str),
    "score": _Column(
        N_("Score"), points, N_("Its answers to fixed positions, from 0 for guessing to 100 for perfect play.")
    ),
    "games": _Column(N_("Games"), amount),
    "wins": _Column(N_("Wins"), amount),
    "win_rate": _Column(N_("Win rate"), percent, N_("The share of its games that the bot won.")),
    "interval": _Column(
        N_("95% interval"), _interval, N_("The range in which the win rate would very likely lie after endless games.")
    ),
    "elo": _Column(
        N_("Elo"), _rating, N_("A rating fitted to all results: 400 points more means ten wins for each loss.")
    ),
    "conversion": _Column(
        N_("Conversion"), percent, N_("Of the games that it began in a winning position, the share that it won.")
    ),
    "steals": _Column(
        N_("Steals"), percent, N_("Of the games that it began in a losing position, the share that it won anyway.")
    ),
    "accuracy": _Column(N_("Accuracy"), percent, N_("Of its turns in winning positions, the share that kept the win.")),
    "forfeits": _Column(
        N_("Forfeits"), amount, N_("Games lost by an illegal answer, a crash, or too much time or memory.")
    ),
}
COLUMN_IDS = tuple(_COLUMNS)
_NEED_MATCHES = ("games", "wins", "win_rate", "interval", "elo", "forfeits")
_NEED_SOLVED_MATCHES = ("conversion", "steals", "accuracy")


def any_solved(rule_sets: Iterable[RuleSet]) -> bool:
    return any(rule_set.rules.solve for rule_set in rule_sets)


def that_apply(columns: Iterable[str], rule_sets: Sequence[RuleSet]) -> list[str]:
    played = [rule_set for rule_set in rule_sets if rule_set.has_matches]
    lacking: set[str] = set()
    if not any_solved(rule_sets):
        lacking.add("score")
    if not played:
        lacking.update(_NEED_MATCHES)
    if not any_solved(played):
        lacking.update(_NEED_SOLVED_MATCHES)
    return [column for column in columns if column not in lacking]


def title(column: str) -> str:
    return _(_COLUMNS[column].title)


def meaning(column: str) -> str:
    """Empty if the title says it all."""
    template = _COLUMNS[column].meaning
    return _(template) if template else ""


def cell(column: str, value: object) -> str:
    return _COLUMNS[column].shown(value)


def cell_of(column: str, row: Mapping[Any, Any]) -> str:
    """From a row of a leaderboard, where the interval is two values."""
    return cell(column, (row["win_rate_low"], row["win_rate_high"]) if column == "interval" else row[column])
