"""What `arena check` tells a student, and Gradescope."""

import json
import math
from dataclasses import dataclass

from arena.language import listed
from arena.players.player_cache import NOT_LOADED
from arena.reports.feedback import conduct_sections, lost_game_sections
from arena.reports.tables import amount, percent, table
from arena.standings.examples import examples
from arena.standings.tables import Standings
from arena.wording import counted

_CLASS_SIZE = 40
_POINTS = {"Loads": 20, "Plays without a forfeit": 30, "Accuracy": 50}


@dataclass(frozen=True)
class Trial:
    loads: bool
    forfeits: float
    rates: dict[str, float]
    text: str

    def gradescope(self) -> str:
        rates = {name: 0 if math.isnan(rate) else rate for name, rate in self.rates.items()}
        shares = (self.loads, not self.forfeits, rates["Accuracy"])
        notes = (
            "",
            f"Games forfeited: {amount(self.forfeits)}.",
            "The share of moves in winning positions that kept the win.",
        )
        tests = [
            {
                "name": name,
                "score": round(points * share, 2),
                "max_score": points,
                "status": "passed" if share == 1 else "failed",
                "output": note,
                "visibility": "visible",
            }
            for (name, points), share, note in zip(_POINTS.items(), shares, notes, strict=True)
        ]
        results = {
            "score": round(sum(points * share for points, share in zip(_POINTS.values(), shares, strict=True)), 2),
            "output": self.text,
            "output_format": "text",
            "test_output_format": "text",
            "tests": tests,
            "leaderboard": [{"name": name, "value": round(rate, 4), "order": "desc"} for name, rate in rates.items()],
        }
        return json.dumps(results, indent=2) + "\n"


def trial_of(standings: Standings, bot: str) -> Trial:
    row = standings.leaderboard.set_index("bot").to_dict("index")[bot]
    conduct, matches = standings.conduct[bot], standings.matches[standings.matches["bot"] == bot]
    opponents = [name for name in standings.bots if name != bot]
    loads = not any(cause.message.startswith(NOT_LOADED) for _, cause in conduct.forfeits.values())
    each = matches["seconds"].sum() / len(opponents)
    allowed = standings.manifest.limits.match_seconds
    lines = [
        ("Loads", "yes" if loads else "NO"),
        ("Legal and in time", f"NO: it forfeits {amount(row['forfeits'])} games" if row["forfeits"] else "yes"),
        ("Accuracy", f"{percent(row['accuracy'])} of its moves in winning positions kept the win"),
        ("Conversion", f"{percent(row['conversion'])} of the games that it should win"),
        ("Win rate", f"{percent(row['win_rate'])} against {listed(opponents)}"),
        ("Longest match", f"{matches['seconds'].max():.2f} s" + (f", of {allowed:g} s allowed" if allowed else "")),
        (
            "Whole contest",
            f"{each:.2f} s for each opponent: {each * (_CLASS_SIZE - 1):,.0f} s in a class of {_CLASS_SIZE}",
        ),
    ]
    parts = [table([bot, f"{counted(row['games'], 'game')} of {standings.manifest.name}"], lines, "ll")]
    parts += conduct_sections(conduct, markdown=False)
    parts += lost_game_sections(examples(standings.store)[bot], {name: name for name in standings.bots}, markdown=False)
    parts.append("This bot would FORFEIT games in the contest." if row["forfeits"] else "This bot is ready to hand in.")
    rates = {"Win rate": row["win_rate"], "Conversion": row["conversion"], "Accuracy": row["accuracy"]}
    return Trial(loads, row["forfeits"], rates, "\n\n".join(parts))
