"""Every column of a leaderboard: how it is worked out, what it is called, and where it is shown."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Literal

import pandas as pd

from arena.text.language import N_, _, translated
from arena.text.wording import amount, percent, points

Kind = Literal["text", "whole", "count", "rate", "points", "interval"]
Needs = Literal["nothing", "a solved game", "matches", "solved matches", "a playoff"]
Place = Literal["terminal", "page", "feedback"]  # leaderboard.csv and leaderboard.md have every column

_EVERYWHERE: tuple[Place, ...] = ("terminal", "page", "feedback")
_WRITERS: dict[Kind, Callable[..., str]] = {
    "text": str,
    "whole": lambda number: "-" if pd.isna(number) else f"{number:.0f}",
    "count": amount,
    "rate": percent,
    "points": points,
    "interval": lambda low, high: _("{low} to {high}", low=percent(low), high=percent(high)),
}


@dataclass(frozen=True)
class Column:
    name: str
    english_title: str
    kind: Kind
    needs: Needs
    places: tuple[Place, ...]
    english_meaning: str = ""  # empty if the title says it all
    # From the table of `Standings.totals`. Without it, the column is the one of the same name there.
    formula: Callable[[pd.DataFrame], "pd.Series[float]"] | None = None

    @property
    def title(self) -> str:
        return translated(self.english_title)

    @property
    def fields(self) -> tuple[str, ...]:
        """Where a leaderboard keeps the column's values. The interval has two."""
        return ("win_rate_low", "win_rate_high") if self.kind == "interval" else (self.name,)

    def cell(self, row: Mapping[Any, Any]) -> str:
        return _WRITERS[self.kind](*(row[field] for field in self.fields))


def _share(part: "pd.Series[float]", whole: "pd.Series[float]") -> "pd.Series[float]":
    """A share is blank if the whole is nothing. Rounding makes equal exact chances equal as floats too."""
    return (part / whole.where(whole > 1e-9)).round(12).clip(0, 1).abs()


_ALL = (
    Column("rank", N_("Rank"), "whole", "nothing", _EVERYWHERE),
    Column("bot", N_("Bot"), "text", "nothing", ("terminal", "page")),
    Column(
        "playoff",
        N_("Playoff"),
        "rate",
        "a playoff",
        ("terminal", "page"),
        N_("Its win rate against the other bots of the playoff, who all met each other."),
    ),
    Column("games", N_("Games"), "count", "matches", ("page", "feedback")),
    Column("wins", N_("Wins"), "count", "matches", ()),
    Column(
        "win_rate",
        N_("Win rate"),
        "rate",
        "matches",
        _EVERYWHERE,
        N_("The share of its games that the bot won."),
        lambda totals: _share(totals["wins"], totals["games"]),
    ),
    Column(
        "interval",
        N_("95% interval"),
        "interval",
        "matches",
        ("page",),
        N_("The range in which the win rate would very likely lie after endless games."),
    ),
    Column(
        "elo",
        N_("Elo"),
        "whole",
        "matches",
        ("terminal", "page"),
        N_("A rating fitted to all results: 400 points more means ten wins for each loss."),
    ),
    Column(
        "conversion",
        N_("Conversion"),
        "rate",
        "solved matches",
        ("page", "feedback"),
        N_("Of the games that it began in a winning position, the share that it won."),
        lambda totals: _share(totals["converted"], totals["favoured"]),
    ),
    Column(
        "steals",
        N_("Steals"),
        "rate",
        "solved matches",
        ("page", "feedback"),
        N_("Of the games that it began in a losing position, the share that it won anyway."),
        lambda totals: _share(totals["solved_wins"] - totals["converted"], totals["solved_games"] - totals["favoured"]),
    ),
    Column(
        "accuracy",
        N_("Accuracy"),
        "rate",
        "solved matches",
        ("page", "feedback"),
        N_("Of its turns in winning positions, the share that kept the win."),
        lambda totals: _share(totals["kept"], totals["chances"]),
    ),
    Column(
        "forfeits",
        N_("Forfeits"),
        "count",
        "matches",
        _EVERYWHERE,
        N_("Games lost by an illegal answer, a crash, or too much time or memory."),
    ),
    Column(
        "score",
        N_("Score"),
        "points",
        "a solved game",
        ("terminal", "page"),
        N_("Its answers to fixed positions, from 0 for guessing to 100 for perfect play."),
    ),
)
COLUMNS = {column.name: column for column in _ALL}


def meanings(columns: Iterable[Column]) -> dict[str, str]:
    """What the columns mean, by their titles."""
    return {column.title: _(column.english_meaning) for column in columns if column.english_meaning}


def worked_out(totals: pd.DataFrame) -> pd.DataFrame:
    """A leaderboard without its ranks."""
    filled = totals.assign(**{column.name: column.formula for column in _ALL if column.formula})
    return filled[[field for column in _ALL if column.name != "rank" for field in column.fields]]
