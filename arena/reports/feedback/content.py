"""What one bot's author is told. `text.py` sets it as text, and the site's `result.html` as a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from arena.game.model import RuleSet
from arena.reports.replays import Replay
from arena.reports.tables.columns import any_solved
from arena.reports.tables.text import amount
from arena.reports.words.levels import hint_of, what_to_do
from arena.reports.words.scores import advice, cause_in_words, why_no_score
from arena.score.levels import LevelScore, level_scores, next_level, rule_sets_beyond
from arena.standings.examples import Example
from arena.standings.tables import Conduct
from arena.store.records import Forfeit
from arena.store.scores import ENTRY, PERFECT, FaultCount, PartScore, total_score
from arena.text.language import _, paragraph
from arena.text.problems import Problem, entries
from arena.text.wording import one_line, printable


class FaultInWords(NamedTuple):
    sentence: str
    detail: str  # a traceback, or a compiler's output


@dataclass(frozen=True)
class Feedback:
    parts: Sequence[PartScore]
    rule_sets: Sequence[RuleSet]
    bot: str = ""
    previous_score: float | None = None
    conduct: Conduct = field(default_factory=Conduct)  # in its games, if it played any
    lost_in_matches: Sequence[Example] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # what the players of those games are called
    keeps_secrets: bool = False  # the reader has no config, and is to learn nothing of a secret level's rules

    @property
    def score(self) -> float | None:
        return total_score(self.parts, self.rule_sets)

    @property
    def why_no_score(self) -> str:
        """Empty if the bot has a score, or if no part of it was asked."""
        is_solved = any_solved(self.rule_sets)
        was_sought = self.parts or not is_solved
        return why_no_score(is_solved) if was_sought and self.score is None else ""

    @cached_property
    def levels(self) -> list[LevelScore]:
        return level_scores(self.parts, self.rule_sets)

    @cached_property
    def next_level(self) -> LevelScore | None:
        return next_level(self.levels)

    @cached_property
    def beyond(self) -> set[str]:
        """The rule sets that it has not reached. Nothing that goes wrong there is to be mended yet."""
        return rule_sets_beyond(self.levels)

    @cached_property
    def reached_parts(self) -> list[PartScore]:
        return [part for part in self.parts if part.rules_name not in self.beyond]

    @property
    def hint(self) -> str:
        return hint_of(self.next_level) if self.next_level else ""

    @property
    def what_to_do(self) -> list[str]:
        """At the next level."""
        return what_to_do(self.next_level, self.keeps_secrets) if self.next_level else []

    @property
    def grid(self) -> dict[str, dict[int, PartScore]]:
        """The parts that have questions, by rule set and band."""
        grid: dict[str, dict[int, PartScore]] = {}
        for part in self._grid_parts:
            grid.setdefault(part.rules_name, {})[part.band] = part
        return grid

    @property
    def bands(self) -> list[int]:
        return sorted({part.band for part in self._grid_parts})

    @property
    def first_problem(self) -> Problem | None:
        return next((fault.problem for part in self.reached_parts for fault in part.faults), None)

    @property
    def faults(self) -> list[FaultInWords]:
        """The first case of each kind. The score's questions add the kinds that no game showed."""
        cases: dict[str, tuple[str, Forfeit | FaultCount]] = {
            kind: (rules_name, case)
            for kind, (rules_name, case) in self.conduct.forfeits.items()
            if rules_name not in self.beyond
        }
        for part in self.reached_parts:
            for fault in part.faults:
                cases.setdefault(fault.kind, (part.rules_name, fault))
        return [self._in_words(*case, is_first=number == 0) for number, case in enumerate(cases.values())]

    @property
    def advice(self) -> str:
        """Empty if the faults say it all."""
        if self.score is None:
            return ""
        if not self.levels:
            return advice(self.parts)
        if self.next_level is None:
            return _("It has passed every level.")
        return paragraph(filter(None, [_("Next level: {title}.", title=self.next_level.level.title), self.hint]))

    @property
    def impurity(self) -> str:
        reason = next((part.falsely_pure for part in self.parts if part.falsely_pure), None)
        return one_line(_("Your bot {problem}.", problem=str(reason))) if reason else ""

    @property
    def output(self) -> str:
        """What it printed where it faulted says the most. Of the levels that it has passed, nothing else matters."""
        parts = sorted(self.reached_parts, key=lambda part: not part.faults)
        if self.next_level:
            parts = [part for part in parts if part.faults or part in self.next_level.parts]
        in_questions = next(
            (part.output for part in parts if part.output and part.rules_name not in self._withheld), ""
        )
        is_at_a_scored_level = self.next_level and not self.next_level.is_duel
        in_games = "" if is_at_a_scored_level or self._withheld else self.conduct.output
        return printable(in_games or in_questions)

    @cached_property
    def lost_games(self) -> list[Example]:
        """Those of the next level, if there are levels. Each should have been won."""
        rules_of = {rule_set.name: rule_set.rules for rule_set in self.rule_sets}
        if self.next_level:
            rules_of = {rule_set.name: rule_set.rules for rule_set in self.next_level.rule_sets}
        shown = rules_of.keys() - self._withheld
        in_matches = [example for example in self.lost_in_matches if example.game.rules_name in shown]
        to_perfect = [
            Example(lost.game, rules_of[part.rules_name], lost.seat)
            for part in self.parts
            if (lost := part.lost_game) and part.rules_name in shown
        ]
        return in_matches or to_perfect[:1]

    def replay(self, example: Example) -> Replay:
        is_from_a_match = example in self.lost_in_matches
        names = self.names if is_from_a_match else {ENTRY: self.bot, PERFECT: _("Perfect player")}
        return Replay.of(example.game, example.review, names, learner=example.seat)

    @cached_property
    def _grid_parts(self) -> list[PartScore]:
        """With levels, only the next one's, and only if it has several."""
        if not self.levels:
            return [part for part in self.parts if part.questions]
        parts = [part for part in self.next_level.parts if part.questions] if self.next_level else []
        return parts if len(parts) > 1 else []

    @cached_property
    def _withheld(self) -> set[str]:
        """The rule sets under which the bot's own words are not shown, since it could tell their rules."""
        return {each.name for each in self.rule_sets if self.keeps_secrets and each.level and each.level.is_secret}

    def _in_words(self, rules_name: str, case: Forfeit | FaultCount, is_first: bool) -> FaultInWords:
        is_withheld = rules_name in self._withheld and _has_run(case.problem)
        problem = _without_texts(case.problem) if is_withheld else case.problem
        cause = cause_in_words(rules_name, FaultCount(case.kind, 0, problem, "", case.pile, case.last))
        detail = "" if is_withheld else printable(case.detail).rstrip()
        sentences = [
            _("Mend this first: {cause}.", cause=cause) if is_first else _("Mend this too: {cause}.", cause=cause)
        ]
        if isinstance(case, Forfeit):
            sentences.append(_("Games lost to '{kind}': {count}.", kind=case.kind, count=amount(case.games)))
        if is_withheld:
            sentences.append(_("This level's rules are secret, so the bot's own words are not shown."))
        # A traceback ends with the error, which the sentence has just told.
        rest, _newline, last_line = detail.rpartition("\n")
        return FaultInWords(paragraph(sentences), rest if one_line(last_line) in cause else detail)


def _has_run(problem: Problem) -> bool:
    reason = problem.argument("reason") if problem.code == "not_loaded" else problem
    return reason.code != "syntax_error" and reason.code not in entries.TEMPLATES


def _without_texts(problem: Problem) -> Problem:
    arguments = dict(problem.arguments)
    for name, value in arguments.items():
        if isinstance(value, Problem):
            arguments[name] = _without_texts(value)
        elif isinstance(value, str):
            arguments[name] = "..."
    return Problem(problem.code, tuple(arguments.items()))
