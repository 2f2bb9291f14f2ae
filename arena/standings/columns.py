"""Every column of a leaderboard: how it is worked out, what it is called, and where it is shown."""

from collections.abc import Callable
from typing import Literal, NamedTuple

import pandas as pd

from arena.text.language import N_

Kind = Literal["text", "whole", "count", "rate", "points", "interval"]
Needs = Literal["nothing", "a solved game", "matches", "solved matches", "a playoff"]
Place = Literal["terminal", "page", "feedback"]  # leaderboard.csv and leaderboard.md have every column

_EVERYWHERE: tuple[Place, ...] = ("terminal", "page", "feedback")


class Column(NamedTuple):
    title: str
    kind: Kind
    needs: Needs
    places: tuple[Place, ...]
    meaning: str = ""
    # From the table of `Standings.totals`. Without it, the column is the one of the same name there.
    formula: Callable[[pd.DataFrame], "pd.Series[float]"] | None = None


def _share(part: "pd.Series[float]", whole: "pd.Series[float]") -> "pd.Series[float]":
    """A share is blank if the whole is nothing. Rounding makes equal exact chances equal as floats too."""
    return (part / whole.where(whole > 1e-9)).round(12).clip(0, 1).abs()


COLUMNS = {
    "rank": Column(N_("Rank"), "whole", "nothing", _EVERYWHERE),
    "bot": Column(N_("Bot"), "text", "nothing", ("terminal", "page")),
    "playoff": Column(
        N_("Playoff"),
        "rate",
        "a playoff",
        ("terminal", "page"),
        N_("Its win rate against the other bots of the playoff, who all met each other."),
    ),
    "games": Column(N_("Games"), "count", "matches", ("page", "feedback")),
    "wins": Column(N_("Wins"), "count", "matches", ()),
    "win_rate": Column(
        N_("Win rate"),
        "rate",
        "matches",
        _EVERYWHERE,
        N_("The share of its games that the bot won."),
        lambda totals: _share(totals["wins"], totals["games"]),
    ),
    "interval": Column(
        N_("95% interval"),
        "interval",
        "matches",
        ("page",),
        N_("The range in which the win rate would very likely lie after endless games."),
    ),
    "elo": Column(
        N_("Elo"),
        "whole",
        "matches",
        ("terminal", "page"),
        N_("A rating fitted to all results: 400 points more means ten wins for each loss."),
    ),
    "conversion": Column(
        N_("Conversion"),
        "rate",
        "solved matches",
        ("page", "feedback"),
        N_("Of the games that it began in a winning position, the share that it won."),
        lambda totals: _share(totals["converted"], totals["favoured"]),
    ),
    "steals": Column(
        N_("Steals"),
        "rate",
        "solved matches",
        ("page", "feedback"),
        N_("Of the games that it began in a losing position, the share that it won anyway."),
        lambda totals: _share(totals["solved_wins"] - totals["converted"], totals["solved_games"] - totals["favoured"]),
    ),
    "accuracy": Column(
        N_("Accuracy"),
        "rate",
        "solved matches",
        ("page", "feedback"),
        N_("Of its turns in winning positions, the share that kept the win."),
        lambda totals: _share(totals["kept"], totals["chances"]),
    ),
    "forfeits": Column(
        N_("Forfeits"),
        "count",
        "matches",
        _EVERYWHERE,
        N_("Games lost by an illegal answer, a crash, or too much time or memory."),
    ),
    "score": Column(
        N_("Score"),
        "points",
        "a solved game",
        ("terminal", "page"),
        N_("Its answers to fixed positions, from 0 for guessing to 100 for perfect play."),
    ),
}


def fields_of(column: str) -> tuple[str, ...]:
    """Where a leaderboard keeps the column's values. The interval has two."""
    return ("win_rate_low", "win_rate_high") if column == "interval" else (column,)


def worked_out(totals: pd.DataFrame) -> pd.DataFrame:
    """A leaderboard without its ranks."""
    filled = totals.assign(**{name: column.formula for name, column in COLUMNS.items() if column.formula})
    return filled[[field for name in COLUMNS if name != "rank" for field in fields_of(name)]]
