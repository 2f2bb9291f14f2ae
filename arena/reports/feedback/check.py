"""What `arena check` tells a student, a script and Gradescope."""

import json
import math
from collections import defaultdict
from dataclasses import replace
from functools import cached_property
from pathlib import PurePath
from random import Random
from statistics import fmean
from typing import Any

from arena.config.tournament import Config
from arena.game.levels import Level
from arena.game.limits import Limits
from arena.game.model import Game, RuleSet, Start
from arena.reports.feedback.content import Feedback
from arena.reports.feedback.text import feedback_blocks
from arena.reports.tables.exports import part_fields
from arena.reports.tables.text import Table, as_plain
from arena.reports.words.levels import level_rules
from arena.standings.examples import Example, shortest_game
from arena.standings.tables import any_solved
from arena.store.records import TOTALS, BlockResult, Conduct, Record, SideTotals
from arena.store.scores import PartScore
from arena.text.language import _
from arena.text.wording import amount, percent
from arena.tournament.schedule import Block

_CLASS_SIZE = 40
_SAMPLED_STARTS = 10
_SAMPLED_MOVES = 1_000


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
        self._matched = {rule_set.name: rule_set for rule_set in config.rule_sets if rule_set.has_matches}
        names = {name: name for block, _result in played for name in block.pair}
        self._conduct = Conduct()  # at the levels that it has reached
        self._feedback = Feedback(parts, config.rule_sets, bot, previous, self._conduct, self._lost_games(), names)
        for (block, _result), side in zip(played, self._sides, strict=True):
            if block.slice.rules_name not in self._feedback.beyond:
                self._conduct.add(block.slice.rules_name, side.causes, side.output)
        self.score = self._feedback.score

    @property
    def loads(self) -> bool:
        """Does the bot load at the levels that it has reached?"""
        codes = [cause.problem.code for _rules, cause in self._conduct.forfeits.values()]
        codes += [fault.problem.code for part in self._feedback.reached_parts for fault in part.faults]
        return "not_loaded" not in codes

    @property
    def would_forfeit(self) -> bool:
        """Would the bot forfeit in a game, at a question, or in a match that there was no time for?

        Levels that it has not reached do not count.
        """
        was_cut_short = self._totals["games"] < self._planned_games
        return bool(self._feedback.faults) or (was_cut_short and self._pace_warning != "")

    def text(self, keeps_secrets: bool = False) -> str:
        on_its_games = [self._verdict(), self._pace_warning, self._games_table() if self._matched else ""]
        feedback = replace(self._feedback, keeps_secrets=keeps_secrets)
        return as_plain(feedback_blocks(feedback, filter(None, on_its_games)))

    def to_dict(self) -> dict[str, Any]:
        """The answer of `arena check --json`."""
        return {
            "bot": self._bot,
            "score": self.score,
            "previous": self._feedback.previous_score,
            "parts": list(map(part_fields, self._parts)),
            "levels": [
                {"name": each.level.name, "title": each.level.title, "points": each.level.points, "score": each.score}
                for each in self._feedback.levels
                if not each.is_duel
            ],
            "next_level": self._feedback.next_level.level.name if self._feedback.next_level else None,
            "advice": self._feedback.advice or next((fault.sentence for fault in self._feedback.faults), ""),
            "loads": self.loads,
            "would_forfeit": self.would_forfeit,
            "games": self._totals["games"],
            "forfeits": self._totals["forfeits"],
        } | {name: None if math.isnan(rate) else rate for name, rate in self._rates.items()}

    def gradescope(self) -> str:
        score = self.score or 0
        rates = {"Win rate": self._rates["win_rate"]} if self._matched else {}  # by Gradescope's keys
        if any_solved(self._matched.values()):
            rates |= {"Conversion": self._rates["conversion"], "Accuracy": self._rates["accuracy"]}
        values = {"Score": score} | {name: 0 if math.isnan(rate) else round(rate, 4) for name, rate in rates.items()}
        results = {
            "score": score,
            "output": self.text(keeps_secrets=True),
            "output_format": "text",
            "test_output_format": "text",
            "tests": self._level_tests() or [_test("Score", score, 100, has_passed=score == 100)],
            "leaderboard": [{"name": name, "value": value, "order": "desc"} for name, value in values.items()],
        }
        return json.dumps(results, indent=2) + "\n"

    def _level_tests(self) -> list[dict[str, object]]:
        """The levels' points are scaled, so that they add up to 100 as the score does."""
        scored = [each for each in self._feedback.levels if each.score is not None]
        scale = 100 / (sum(each.level.points for each in scored) or 1)
        return [
            _test(each.level.title, (each.earned or 0) * scale, each.level.points * scale, each.is_passed)
            | {"output": level_rules(each)}
            for each in scored
        ]

    def _verdict(self) -> str:
        if self.would_forfeit and self._feedback.levels:
            return _("This bot FAILS at a level that it has reached. Mend that next.")
        if not self._is_for_a_contest:
            return _("This bot would FORFEIT games.") if self.would_forfeit else _("This bot forfeits no game.")
        if self.would_forfeit:
            return _("This bot would FORFEIT games in the contest.")
        if self._feedback.impurity:
            return _("Mend that before you hand it in.")
        if self._totals["forfeits"] or any(part.faults for part in self._parts):
            return _("This bot is ready to hand in. It fails at later levels, but keeps all that it earns before them.")
        return _("This bot is ready to hand in.")

    @property
    def _is_for_a_contest(self) -> bool:
        config = self._config
        is_practice = PurePath(config.node.file).stem == "practice"
        return is_practice or config.aliases or bool(config.roster or self._feedback.levels)

    @cached_property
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
        rates, games = self._rates, self._totals["games"]
        seconds: defaultdict[tuple[str, ...], float] = defaultdict(float)  # by match
        for (block, _result), side in zip(self._played, self._sides, strict=True):
            seconds[block.slice.rules_name, *block.pair] += side.seconds
        opponents = sorted({name for block, _result in self._played for name in block.pair} - {self._bot})
        each = self._totals["seconds"] / len(seconds) * len(self._matched)
        longest = max(seconds, key=lambda match: seconds[match])
        lines = [(_("Win rate"), _("{rate} against {bots:and}", rate=percent(rates["win_rate"]), bots=opponents))]
        if any_solved(self._matched.values()):
            kept = _("{rate} of its turns in winning positions kept the win", rate=percent(rates["accuracy"]))
            lines.append((_("Accuracy"), kept))
        lines += [
            (_("Forfeits"), amount(self._totals["forfeits"])),
            (_("Longest match"), self._match_time(longest[0], seconds[longest])),
            (_("Time for a move"), self._move_time(longest[0])),
        ]
        if self._is_for_a_contest:
            whole = _("about {seconds:,.0f} s in a class of {size}", seconds=each * (_CLASS_SIZE - 1), size=_CLASS_SIZE)
            lines.append((_("Whole contest"), whole))
        if games < self._planned_games:
            title = _("{games:,} of {planned:,} games, cut short for time", games=games, planned=self._planned_games)
        else:
            title = _("{games:,} games of {name}", games=games, name=self._config.name)
        return Table([self._bot, title], lines, "ll")

    def _match_time(self, rules_name: str, seconds: float) -> str:
        allowed = self._limits(self._matched[rules_name]).match_seconds
        if allowed:
            return _("{seconds:.2f} s, of {allowed:g} s allowed", seconds=seconds, allowed=allowed)
        return _("{seconds:.2f} s", seconds=seconds)

    def _move_time(self, rules_name: str) -> str:
        rule_set, seconds, moves = self._matched[rules_name], 0.0, 0.0
        for (block, result), side in zip(self._played, self._sides, strict=True):
            if block.slice.rules_name == rules_name:
                seconds += side.seconds
                moves += Record.unpack(result.record, rule_set.rules).lengths.sum() / 2
        allowed = self._limits(rule_set).move_seconds
        return _(
            "{seconds:.3f} s on average, of {allowed:g} s allowed", seconds=seconds / max(1, moves), allowed=allowed
        )

    @cached_property
    def _pace_warning(self) -> str:
        """A warning for a bot that keeps to `move_seconds`, but not to what `match_seconds` leaves for a move."""
        reached = {name: rule_set for name, rule_set in self._matched.items() if name not in self._feedback.beyond}
        paces = [
            (allowed / self._moves_in_a_match(rule_set), allowed)
            for rule_set in reached.values()
            if (allowed := self._limits(rule_set).match_seconds)
        ]
        if not paces:
            return ""
        affordable, allowed = min(paces)
        timed = [part for part in self._parts if part.rules_name in reached and not part.faults]
        taken = max((part.seconds_per_answer for part in timed), default=0)
        ran_out = any(cause.problem.code == "match_time" for _rules, cause in self._conduct.forfeits.values())
        if taken <= affordable and not ran_out:
            return ""
        return _(
            "It is too slow. A match allows {allowed:g} s for all its games, which is about {affordable} ms a move.",
            allowed=allowed,
            affordable=f"{1000 * affordable:,.0f}" if affordable > 0.001 else f"{1000 * affordable:.1g}",
        )

    def _moves_in_a_match(self, rule_set: RuleSet) -> float:
        """Estimate one bot's moves in a match: it makes half of the moves, in each of two seats."""
        rng = Random(0)
        sample = rng.choices(rule_set.starts, k=_SAMPLED_STARTS)
        most_moves = self._limits(rule_set).moves
        length = fmean(min(_usual_length(rule_set.rules, start, rng), most_moves) for start in sample)
        return max(1, length * len(rule_set.starts) * (rule_set.games or self._config.games))

    def _limits(self, rule_set: RuleSet) -> Limits:
        return rule_set.limits or self._config.limits

    def _lost_games(self) -> list[Example]:
        """The first game that the bot threw away at each level, or the first of all if there are no levels."""
        found: dict[Level | None, Example] = {}
        for block, result in self._played:
            rule_set = self._matched[block.slice.rules_name]
            if rule_set.level in found:
                continue
            record = Record.unpack(result.record, rule_set.rules)
            if example := shortest_game(record, block.slice, block.pair, rule_set.rules, self._bot, "thrown away"):
                found[rule_set.level] = example
        return list(found.values())


def _test(name: str, score: float, most: float, has_passed: bool) -> dict[str, object]:
    """One of the tests in Gradescope's results."""
    status = "passed" if has_passed else "failed"
    return {
        "name": name,
        "score": round(score, 2),
        "max_score": round(most, 2),
        "visibility": "visible",
        "status": status,
    }


def _usual_length(rules: Game, start: Start, rng: Random) -> int:
    """The length of one random game, or the game's bound if that one goes on and on."""
    position = rules.start(start)
    for length in range(_SAMPLED_MOVES):
        legal = rules.legal(position)
        if not legal:
            return length
        position = rules.after(position, rng.choice(legal))
    return rules.longest_game(start)
