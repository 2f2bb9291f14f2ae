"""What `arena check` tells a student, a script and Gradescope."""

import json
import math
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from random import Random
from statistics import fmean
from typing import Any

from arena.config.tournament import Config
from arena.game.rules import AnyRules, RuleSet, Start
from arena.reports.feedback.content import Feedback
from arena.reports.feedback.text import feedback_blocks
from arena.reports.tables.text import Table, amount, as_plain, percent
from arena.standings.examples import Example, shortest_game
from arena.standings.tables import Conduct
from arena.store.records import TOTALS, BlockResult, Record, SideTotals
from arena.store.scores import PartScore, total_score
from arena.text.language import _
from arena.tournament.schedule import Block

_CLASS_SIZE = 40
_SAMPLED_STARTS = 10
_SAMPLED_MOVES = 1_000
_BAND_NAMES = ("small", "large", "huge")


class CheckResult:
    """One bot's score, and as many of its games as there was time for."""

    def __init__(
        self,
        bot: str,
        config: Config,
        parts: list[PartScore],
        previous: float | None,
        played: list[tuple[Block, BlockResult]],
        planned_games: int,
    ) -> None:
        self._bot = bot
        self._config = config
        self._parts = parts
        self._played = played
        self._planned_games = planned_games
        self._sides: list[SideTotals] = [result.sides[block.pair.index(bot)] for block, result in played]
        self._totals = {total: sum(getattr(side, total) for side in self._sides) for total in TOTALS}
        self._conduct = self._gather_conduct()
        names = {name: name for block, _result in played for name in block.pair}
        self._feedback = Feedback(parts, config.rule_sets, previous, self._conduct, self._lost_game(), names)
        self.score = self._feedback.score

    @property
    def loads(self) -> bool:
        codes = [cause.problem.code for _rules, cause in self._conduct.forfeits.values()]
        codes += [fault.problem.code for part in self._parts for fault in part.faults]
        return "not_loaded" not in codes

    @property
    def would_forfeit(self) -> bool:
        """In the games that were played, at a question, or in a match that there was no time for."""
        was_cut_short = self._totals["games"] < self._planned_games
        has_faults = self._totals["forfeits"] > 0 or any(part.faults for part in self._parts)
        return has_faults or (was_cut_short and self._pace_warning != "")

    def text(self) -> str:
        on_its_games = filter(None, [self._verdict(), self._pace_warning, self._games_table()])
        return as_plain(feedback_blocks(self._feedback, on_its_games))

    def to_data(self) -> dict[str, Any]:
        """For JSON."""
        return {
            "bot": self._bot,
            "score": self.score,
            "previous": self._feedback.previous_score,
            "parts": [
                {
                    "rules": part.rules_name,
                    "piles": _BAND_NAMES[part.band],
                    "score": total_score([part]),
                    "questions": part.questions,
                    "unanswered": part.unanswered,
                }
                for part in self._parts
            ],
            "advice": self._feedback.advice or next((fault.sentence for fault in self._feedback.faults), ""),
            "loads": self.loads,
            "would_forfeit": self.would_forfeit,
            "games": self._totals["games"],
            "forfeits": self._totals["forfeits"],
        } | {name: None if math.isnan(rate) else rate for name, rate in self._rates().items()}

    def gradescope(self) -> str:
        score = self.score or 0
        test = {"name": "Score", "score": score, "max_score": 100, "visibility": "visible"}
        test["status"] = "passed" if score == 100 else "failed"
        titles = {"win_rate": "Win rate", "conversion": "Conversion", "accuracy": "Accuracy"}  # Gradescope's keys
        values = {"Score": score}
        for name, rate in self._rates().items():
            values[titles[name]] = 0 if math.isnan(rate) else round(rate, 4)
        results = {
            "score": score,
            "output": self.text(),
            "output_format": "text",
            "test_output_format": "text",
            "tests": [test],
            "leaderboard": [{"name": name, "value": value, "order": "desc"} for name, value in values.items()],
        }
        return json.dumps(results, indent=2) + "\n"

    def _verdict(self) -> str:
        if self.would_forfeit:
            return _("This bot would FORFEIT games in the contest.")
        if self._feedback.impurity:
            return _("Mend that before you hand it in.")
        return _("This bot is ready to hand in.")

    def _rates(self) -> dict[str, float]:
        def share(some: str, whole: str) -> float:
            return self._totals[some] / self._totals[whole] if self._totals[whole] else math.nan

        return {
            "win_rate": share("wins", "games"),
            "conversion": share("converted", "favoured"),
            "accuracy": share("kept", "chances"),
        }

    def _games_table(self) -> Table | str:
        if not self._played:
            return _("There was no time to finish any of its games.")
        rates, games = self._rates(), self._totals["games"]
        seconds: defaultdict[tuple[str, ...], float] = defaultdict(float)  # by match
        for (block, _result), side in zip(self._played, self._sides, strict=True):
            seconds[block.slice.rules_name, *block.pair] += side.seconds
        opponents = sorted({name for block, _result in self._played for name in block.pair} - {self._bot})
        each = self._totals["seconds"] / len(seconds) * len(self._config.rule_sets)
        lines = [(_("Win rate"), _("{rate} against {bots:and}", rate=percent(rates["win_rate"]), bots=opponents))]
        if self._feedback.is_solved:
            kept = _("{rate} of its turns in winning positions kept the win", rate=percent(rates["accuracy"]))
            lines.append((_("Accuracy"), kept))
        lines += [
            (_("Forfeits"), amount(self._totals["forfeits"])),
            (_("Longest match"), self._match_time(max(seconds.values()))),
            (
                _("Whole contest"),
                _("about {seconds:,.0f} s in a class of {size}", seconds=each * (_CLASS_SIZE - 1), size=_CLASS_SIZE),
            ),
        ]
        if games < self._planned_games:
            title = _("{games:,} of {planned:,} games, cut short for time", games=games, planned=self._planned_games)
        else:
            title = _("{games:,} games of {name}", games=games, name=self._config.name)
        return Table([self._bot, title], lines, "ll")

    def _match_time(self, seconds: float) -> str:
        allowed = self._config.limits.match_seconds
        if allowed:
            return _("{seconds:.2f} s, of {allowed:g} s allowed", seconds=seconds, allowed=allowed)
        return _("{seconds:.2f} s", seconds=seconds)

    @cached_property
    def _pace_warning(self) -> str:
        """For a bot that keeps to `move_seconds`, but not to what `match_seconds` leaves for each move."""
        allowed = self._config.limits.match_seconds
        if not allowed:
            return ""
        affordable = allowed / max(self._moves_in_a_match(rule_set) for rule_set in self._config.rule_sets)
        taken = max((part.seconds_per_answer for part in self._parts if not part.faults), default=0)
        ran_out = any(cause.problem.code == "match_time" for _rules, cause in self._conduct.forfeits.values())
        if taken <= affordable and not ran_out:
            return ""
        return _(
            "It is too slow. A match allows {allowed:g} s for all its games, which is about {affordable} ms a move.",
            allowed=allowed,
            affordable=f"{1000 * affordable:,.0f}" if affordable > 0.001 else f"{1000 * affordable:.1g}",
        )

    def _moves_in_a_match(self, rule_set: RuleSet) -> float:
        """One bot's, roughly: it makes half of the moves, in each of two seats."""
        rng = Random(0)
        sample = rng.choices(rule_set.starts, k=_SAMPLED_STARTS)
        length = fmean(min(_usual_length(rule_set.rules, start, rng), self._config.limits.moves) for start in sample)
        return max(1, length * len(rule_set.starts) * (rule_set.games or self._config.games))

    def _gather_conduct(self) -> Conduct:
        conduct = Conduct()
        for (block, _result), side in zip(self._played, self._sides, strict=True):
            conduct.output = conduct.output or side.output
            for cause in side.causes:
                _rules, total = conduct.forfeits.setdefault(
                    cause.kind, (block.slice.rules_name, replace(cause, games=0))
                )
                total.games += cause.games
        return conduct

    def _lost_game(self) -> list[Example]:
        rules_of = {rule_set.name: rule_set.rules for rule_set in self._config.rule_sets}
        for block, result in self._played:
            rules = rules_of[block.slice.rules_name]
            record = Record.unpack(result.record, rules)
            if example := shortest_game(record, block.slice, block.pair, rules, self._bot, "thrown away"):
                return [example]
        return []


def _usual_length(rules: AnyRules, start: Start, rng: Random) -> int:
    """That of one random game, or the bound if it goes on and on."""
    position = rules.start(start)
    for length in range(_SAMPLED_MOVES):
        legal = rules.legal(position)
        if not legal:
            return length
        position = rules.after(position, rng.choice(legal))
    return rules.longest_game(start)
