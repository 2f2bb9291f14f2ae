"""report.html. It may be published, so it is given only what is listed here: no code, output, id or path."""

import base64
from collections.abc import Mapping, Sequence
from importlib import resources
from typing import Any

import jinja2
import numpy as np
import pandas as pd

from arena.game.endings import Ending
from arena.game.positions import Position
from arena.game.review import Review, review
from arena.game.rules import SEATS, Rules, RuleSet
from arena.game.solver import solved
from arena.language import listed
from arena.reports.games_in_words import outcome, window
from arena.reports.rankings import COLUMNS
from arena.reports.rules_in_words import describe
from arena.reports.verdicts import claim_title
from arena.standings.examples import Example
from arena.standings.ratings import Floats
from arena.standings.tables import Standings
from arena.store.manifest import Judged
from arena.wording import spans

# These keep the page small, whatever the size of the field.
_MOST_CELLS = 450_000  # in the heat maps of single rule sets, and again in the charts of single bots
_MOST_LEADERBOARD_ROWS = 8_000
_MOST_STARTS = 250
_MOST_FACES = 50
_MOST_TREND_POINTS = 100_000

_BOARD_COLUMNS = ["rank", "games", "wins", "win_rate", "win_rate_low", "win_rate_high", "elo"]
_BOARD_COLUMNS += ["conversion", "steals", "accuracy", "forfeits"]
_SCRIPTS = (
    "vendor/uPlot.iife.min.js",
    "common.js",
    "leaderboard.js",
    "heatmap.js",
    "charts.js",
    "replay.js",
    "main.js",
)


def page(standings: Standings, examples: Mapping[str, list[Example]], names: Mapping[str, str]) -> str:
    assets = resources.files("arena.reports") / "assets"
    environment = jinja2.Environment(autoescape=True, trim_blocks=True, lstrip_blocks=True)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    manifest, content = standings.manifest, _Content(standings, names)
    return environment.from_string((assets / "page.html").read_text("utf-8")).render(
        manifest=manifest,
        run=standings.store.last_runs(1)[0],
        games=int(standings.leaderboard["games"].sum()) // 2,
        rule_sets=[(each.name, describe(each.rules), listed(spans(each.starts))) for each in manifest.rule_sets],
        columns=COLUMNS,
        data=content.data(examples),
        style="".join((assets / name).read_text("utf-8") for name in ("vendor/uPlot.min.css", "page.css")),
        script="\n".join((assets / name).read_text("utf-8") for name in _SCRIPTS),
    )


class _Content:
    def __init__(self, standings: Standings, names: Mapping[str, str]) -> None:
        self._standings, self._names = standings, names
        ranks = dict(zip(standings.leaderboard["bot"], standings.leaderboard["rank"], strict=True))
        # Ties go by the public name, since the order of the real ones would give them away.
        self._bots = sorted(standings.bots, key=lambda bot: (ranks[bot], names[bot]))
        places = {bot: place for place, bot in enumerate(standings.bots)}
        self._order = [places[bot] for bot in self._bots]
        self._rules: dict[Rules, int] = {}

    def data(self, examples: Mapping[str, list[Example]]) -> dict[str, Any]:
        standings, count = self._standings, len(self._bots)
        rule_sets = list(standings.rule_sets.values())
        several = len(rule_sets) > 1
        with_boards = several and count * len(rule_sets) <= _MOST_LEADERBOARD_ROWS
        with_heads = several and count**2 * len(rule_sets) <= _MOST_CELLS
        with_bots = 2 * count * sum(min(len(each.starts), _MOST_STARTS) for each in rule_sets) <= _MOST_CELLS
        data = {
            "exact": standings.manifest.exact,
            "boardColumns": _BOARD_COLUMNS,
            "bots": [self._bot(bot, examples[bot]) for bot in self._bots],
            "overall": {"board": self._board(standings.leaderboard), "heads": self._heads(None)},
            "ruleSets": [
                {
                    "name": each.name,
                    "board": self._board(standings.leaderboards[each.name]) if with_boards else None,
                    "heads": self._heads(each.name) if with_heads else None,
                    **self._by_start(each, with_bots),
                }
                for each in rule_sets
            ],
            "claims": [self._claim(claim) for claim in standings.manifest.claims],
            "trend": self._trend(),
        }
        return data | {"rules": [_rules(rules) for rules in self._rules]}

    def _board(self, board: pd.DataFrame) -> list[list[float | None]]:
        rows = board.set_index("bot").loc[self._bots, _BOARD_COLUMNS].to_numpy(float).round(6).tolist()
        return [
            [None if value != value else int(value) if value.is_integer() else value for value in row] for row in rows
        ]

    def _heads(self, rules: str | None) -> str:
        return _packed(self._standings.head_to_head(rules)[self._order][:, self._order])

    def _by_start(self, rule_set: RuleSet, with_bots: bool) -> dict[str, Any]:
        starts, solution = rule_set.starts[:_MOST_STARTS], solved(rule_set.rules)
        rates = self._standings.rates_by_start[rule_set.name][:, :, :_MOST_STARTS]
        return {
            "starts": starts,
            "startCount": len(rule_set.starts),
            "losing": [at for at, start in enumerate(starts) if not solution.wins(Position(start))],
            "fieldByStart": _packed(rates.mean(axis=0)),
            "botsByStart": _packed(rates[self._order]) if with_bots else None,
        }

    def _bot(self, bot: str, examples: list[Example]) -> dict[str, Any]:
        forfeits = self._standings.conduct[bot].forfeits
        replays = []
        for example in examples:
            game = example.game
            players = self._names[game.first], self._names[game.second]
            title = f"{'Lost to' if example.lost else 'Beat'} {players[example.seat == 'first']}"
            focus = next((turn.number for turn in example.review.blunders if turn.seat == example.seat), 0)
            end = f"At the move limit, the solver gives the game to {players[SEATS.index(game.winner)]}."
            end = end if game.ending == Ending.ADJUDICATED else outcome(example.review, players)
            replays.append(self._replay(f"{title} at {game.rules}", example.review, players, focus, end))
        return {
            "name": self._names[bot],
            "forfeits": {kind: round(cause.games, 2) for kind, (_, cause) in forfeits.items()},
            "replays": replays,
        }

    def _claim(self, claim: Judged) -> dict[str, Any]:
        bot, rule_set, example, replay = self._names[claim.bot], claim.rule_set, claim.example, None
        if example:
            players = (bot, "the opponent") if example["seat"] == "first" else ("the opponent", bot)
            game = review(rule_set.rules, example["start"], example["game"])
            end = outcome(game, players) if game.winner else f"Here {bot} forfeits."
            end += f" The {example['seat']} seat cannot win this start." * (example["fault"] == "lost_start")
            replay = self._replay(f"How {bot} loses at {rule_set.name}", game, players, len(example["line"]), end)
        return {
            "title": claim_title(bot, rule_set.name, rule_set.starts, claim.seat),
            "note": claim.note if bot == claim.bot else "",  # a note on an entry may well name its author
            "verdict": claim.verdict,
            "surprise": None if claim.as_expected else claim.expect or "no refutation",
            "checked": claim.checked,
            "failing": claim.failing,
            "replay": replay,
        }

    def _replay(self, title: str, game: Review, players: Sequence[str], focus: int, end: str) -> dict[str, Any]:
        turns = window(game.turns, focus)
        positions = [turns[0].before, *(turn.after for turn in turns)] if turns else [game.end]
        return {
            "title": title,
            "rules": self._rules.setdefault(game.rules, len(self._rules)),
            "start": game.start,
            "players": players,
            "skipped": turns[0].number - 1 if turns else 0,
            "length": len(game.turns),
            "piles": [position.pile for position in positions],
            "barred": [game.rules.barred(position)[:_MOST_FACES] for position in positions],
            "moves": [turn.move for turn in turns],
            "better": {at: turn.winning[:10] for at, turn in enumerate(turns) if turn.blunder},
            "end": end,
        }

    def _trend(self) -> dict[str, Any]:
        store = self._standings.store
        runs = store.last_runs(max(2, _MOST_TREND_POINTS // len(self._bots)))[::-1]
        rates = store.standings_since(runs[0].number).pivot(index="bot", columns="run", values="win_rate")
        return {
            "runs": [run.number for run in runs],
            "dates": [run.date[:10] for run in runs],
            "rates": _packed(rates.loc[self._bots].to_numpy()),
        }


def _rules(rules: Rules) -> dict[str, Any]:
    return {"up": rules.counts_up, "roll": rules.roll, "moves": rules.moves, "words": describe(rules)}


def _packed(rates: Floats) -> str:
    """Two bytes for each rate: the page's script divides by 10,000, and takes anything above 1 for a blank."""
    return base64.b64encode(np.round(np.nan_to_num(rates, nan=2) * 10_000).astype("<u2").tobytes()).decode()
