"""Which columns of a leaderboard a report shows, and how their values are written."""

import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any

from arena.game.model import RuleSet
from arena.standings.columns import COLUMNS, Kind, Needs, Place, fields_of
from arena.text.language import _
from arena.text.wording import amount, percent, points

_LEADING = ("rank", "bot", "score")


def _whole(number: float | None) -> str:
    return "-" if number is None or math.isnan(number) else f"{number:.0f}"


def _interval(low: float, high: float) -> str:
    return _("{low} to {high}", low=percent(low), high=percent(high))


_WRITERS: dict[Kind, Callable[..., str]] = {
    "text": str,
    "whole": _whole,
    "count": amount,
    "rate": percent,
    "points": points,
    "interval": _interval,
}


def any_solved(rule_sets: Iterable[RuleSet]) -> bool:
    return any(rule_set.rules.solve for rule_set in rule_sets)


def columns_for(rule_sets: Sequence[RuleSet], place: Place | None = None, has_playoff: bool = False) -> list[str]:
    """The columns that these rule sets fill, in the order in which they are shown."""
    ordered = dict.fromkeys([*_LEADING, *COLUMNS])
    return that_apply(
        [column for column in ordered if place is None or place in COLUMNS[column].places], rule_sets, has_playoff
    )


def that_apply(columns: Iterable[str], rule_sets: Sequence[RuleSet], has_playoff: bool = False) -> list[str]:
    played = [rule_set for rule_set in rule_sets if rule_set.has_matches]
    has: dict[Needs, bool] = {
        "nothing": True,
        "a solved game": any_solved(rule_sets),
        "matches": bool(played),
        "solved matches": any_solved(played),
        "a playoff": has_playoff,
    }
    return [column for column in columns if has[COLUMNS[column].needs]]


def title(column: str) -> str:
    return _(COLUMNS[column].title)


def meaning(column: str) -> str:
    """What the column means, or nothing if its title says it all."""
    template = COLUMNS[column].meaning
    return _(template) if template else ""


def cell(column: str, *values: object) -> str:
    return _WRITERS[COLUMNS[column].kind](*values)


def cell_of(column: str, row: Mapping[Any, Any]) -> str:
    return cell(column, *(row[field] for field in fields_of(column)))
