"""What one bot's author is told. `text.py` sets it as text, and the site's `result.html` as a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from arena.game.model import RuleSet
from arena.reports.feedback.positions import WrongPosition, misses_that_teach, place_in, title_of, wrong_position
from arena.reports.replays import Replay
from arena.reports.words.scores import advice
from arena.score.levels import LevelScore, level_scores, next_level, rule_sets_beyond
from arena.standings.examples import Example
from arena.standings.tables import any_solved
from arena.store.records import Conduct, Forfeit
from arena.store.scores import ENTRY, PERFECT, FaultCount, PartScore, total_score
from arena.text.language import _, paragraph, plural
from arena.text.problems import Problem, entries
from arena.text.wording import amount, one_line, printable

_POSITIONS_SHOWN = 3  # where a few mistakes are all that is left


class FaultInWords(NamedTuple):
    sentence: str
    detail: str  # a traceback, or a compiler's output


class AtLevel(NamedTuple):
    """What there is to say of one level, whether or not the bot has reached it."""

    hint: str
    faults: list[FaultInWords]
    lack_of_time: str
    wrong: list[WrongPosition]
    output: str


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
        """Why there is no score. It is empty if the bot has one, or if no part of the score was asked."""
        if not any_solved(self.rule_sets):
            return _("There is no score, since these games are played but not solved.")
        if self.parts and self.score is None:
            return _("There is no score, since no position of these games has both a winning and a losing move.")
        return ""

    @cached_property
    def levels(self) -> list[LevelScore]:
        return level_scores(self.parts, self.rule_sets)

    @cached_property
    def next_level(self) -> LevelScore | None:
        return next_level(self.levels)

    @cached_property
    def beyond(self) -> set[str]:
        """The rule sets that the bot has not reached. Nothing that goes wrong there is to be mended yet."""
        return rule_sets_beyond(self.levels)

    @cached_property
    def reached_parts(self) -> list[PartScore]:
        return [part for part in self.parts if part.rules_name not in self.beyond]

    def at(self, level: LevelScore) -> AtLevel:
        parts = level.parts
        by_kind = {fault.kind: (part.rules_name, fault) for part in reversed(parts) for fault in part.faults}
        faults = [
            FaultInWords(_("It fails: {cause}.", cause=cause), detail)
            for cause, detail in (self._cause(*case) for case in reversed(by_kind.values()))
        ]
        lack_of_time = ""
        if any(part.unanswered and not part.faults for part in parts):
            lack_of_time = _("It used up this level's time before it had answered everything: make it faster.")
        hint = level.level.hint or (advice(parts) if level.score is not None and not level.is_passed else "")
        wrong = self._wrong_positions(parts, _POSITIONS_SHOWN if level.is_passed else 1)
        return AtLevel(hint, faults, lack_of_time, wrong, printable(self._output_in(parts)))

    @cached_property
    def to_mend(self) -> list[AtLevel]:
        """The levels to work on: the next one, or if no scored level is next, those at which points are still lost."""
        levels = [self.next_level] if self.next_level else []
        if all(level.is_duel for level in levels):
            levels = [level for level in self.levels if level.score is not None and level.score < 100]
        return list(map(self.at, levels))

    @property
    def hint(self) -> str:
        return self.at(self.next_level).hint if self.next_level else ""

    @property
    def on_lost_points(self) -> str:
        """The sentences that come before the wrong positions."""
        sentences = dict.fromkeys(level.lack_of_time for level in self.to_mend if level.lack_of_time)
        if self.to_mend and all(level.is_passed or level.score is None for level in self.levels):
            return paragraph([_("It has passed every level, but a few positions still cost points."), *sentences])
        return paragraph(sentences)

    @property
    def wrong_positions(self) -> list[WrongPosition]:
        return [position for level in self.to_mend for position in level.wrong]

    def title_of(self, rules_name: str) -> str:
        return title_of(self._by_name[rules_name], self.rule_sets) if rules_name in self._by_name else rules_name

    @cached_property
    def grid(self) -> dict[str, dict[int, PartScore]]:
        """The parts that have questions, by rule set and band. With levels, the next level's, if it has several."""
        parts = [part for part in (self.next_level.parts if self.next_level else self.parts) if part.questions]
        if self.levels and (not self.next_level or len(parts) < 2):
            return {}
        grid: dict[str, dict[int, PartScore]] = {}
        for part in parts:
            grid.setdefault(part.rules_name, {})[part.band] = part
        return grid

    @property
    def bands(self) -> list[int]:
        return sorted({band for parts in self.grid.values() for band in parts})

    @property
    def first_problem(self) -> Problem | None:
        return next((fault.problem for part in self.reached_parts for fault in part.faults), None)

    @property
    def faults(self) -> list[FaultInWords]:
        """The first case of each kind of fault. The score's questions add the kinds that no game showed."""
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
    def forfeits(self) -> list[FaultInWords]:
        """The first case of each kind of forfeit in the bot's games, at whichever level."""
        found = []
        for rules_name, case in self.conduct.forfeits.values():
            cause, detail = self._cause(rules_name, case)
            sentence = plural(
                "It forfeited {count:,} game on the ladder: {cause}.",
                "It forfeited {count:,} games on the ladder. The first time: {cause}.",
                count=round(case.games),
                cause=cause,
            )
            found.append(FaultInWords(sentence, detail))
        return found

    @property
    def advice(self) -> str:
        """One sentence on what to work on. It is empty if the faults say it all."""
        if self.score is None:
            return ""
        if not self.levels:
            wrong = [] if self.first_problem else self._wrong_positions(self.parts, 1)
            return advice(self.parts) or paragraph(position.sentence for position in wrong)
        if self.next_level is None:
            return self.on_lost_points or _("It has passed every level.")
        return paragraph(filter(None, [_("Next level: {title}.", title=self.next_level.level.title), self.hint]))

    @property
    def impurity(self) -> str:
        reason = next((part.falsely_pure for part in self.parts if part.falsely_pure), None)
        return one_line(_("Your bot {problem}.", problem=str(reason))) if reason else ""

    @property
    def output(self) -> str:
        """The bot's output, preferably from where it faulted. At levels that it has passed, only such output counts."""
        parts = self.reached_parts
        if self.next_level:
            parts = [part for part in parts if part.faults or part in self.next_level.parts]
        is_at_a_scored_level = self.next_level and not self.next_level.is_duel
        in_games = "" if is_at_a_scored_level or self._withheld else self.conduct.output
        return printable(in_games or self._output_in(parts))

    @cached_property
    def lost_games(self) -> list[Example]:
        """Games that the bot should have won. If there are levels, they are the next level's."""
        if self.first_problem and self.first_problem.code == "pile_and_count":
            return []  # its moves were not the ones that it meant
        rule_sets = self.next_level.rule_sets if self.next_level else self.rule_sets
        shown = {rule_set.name for rule_set in rule_sets} - self._withheld
        in_matches = [example for example in self.lost_in_matches if example.game.rules_name in shown]
        to_perfect = [
            Example(lost.game, self._by_name[part.rules_name].rules, lost.seat)
            for part in self.parts
            if (lost := part.lost_game) and part.rules_name in shown
        ]
        return in_matches or to_perfect[:1]

    def replay(self, example: Example) -> Replay:
        is_from_a_match = example in self.lost_in_matches
        names = self.names if is_from_a_match else {ENTRY: self.bot, PERFECT: _("Perfect player")}
        return Replay.of(example.game, example.rules, names, learner=example.seat)

    @cached_property
    def _withheld(self) -> set[str]:
        """The rule sets under which the bot's own words are not shown, since it could tell their rules."""
        return {each.name for each in self.rule_sets if self.keeps_secrets and each.level and each.level.is_secret}

    @cached_property
    def _by_name(self) -> dict[str, RuleSet]:
        return {rule_set.name: rule_set for rule_set in self.rule_sets}

    def _output_in(self, parts: Sequence[PartScore]) -> str:
        shown = [part for part in parts if part.output and part.rules_name not in self._withheld]
        return min(shown, key=lambda part: not part.faults).output if shown else ""

    def _wrong_positions(self, parts: Sequence[PartScore], most: int) -> list[WrongPosition]:
        found: list[WrongPosition] = []
        for part, miss in misses_that_teach([part for part in parts if part.rules_name in self._by_name])[:most]:
            rule_set = self._by_name[part.rules_name]
            level = rule_set.level
            are_known = not level or (not level.is_secret and sum(each.level == level for each in self.rule_sets) == 1)
            were_told = any(earlier.rule_set is rule_set for earlier in found)
            tells_rules = not (are_known or were_told or rule_set.name in self._withheld)
            found.append(wrong_position(rule_set, self.title_of(rule_set.name), part, miss, tells_rules))
        return found

    def _cause(self, rules_name: str, case: Forfeit | FaultCount) -> tuple[str, str]:
        """The fault with its place, and its traceback or its compiler's output."""
        is_withheld = self._is_withheld(rules_name, case)
        problem = _without_texts(case.problem) if is_withheld else case.problem
        place = rules_name
        if rules_name in self._by_name:
            place = place_in(self._by_name[rules_name], self.title_of(rules_name), case.pile, case.last)
        cause = _("{problem} ({place})", problem=one_line(str(problem)), place=place)
        detail = "" if is_withheld else printable(case.detail).rstrip()
        # A traceback ends with the error, which the cause has just told.
        rest, _newline, last_line = detail.rpartition("\n")
        return cause, rest if one_line(last_line) in cause else detail

    def _is_withheld(self, rules_name: str, case: Forfeit | FaultCount) -> bool:
        has_run = case.problem.root.code not in ("syntax_error", *entries.TEMPLATES)
        return has_run and rules_name in self._withheld

    def _in_words(self, rules_name: str, case: Forfeit | FaultCount, is_first: bool) -> FaultInWords:
        cause, detail = self._cause(rules_name, case)
        sentences = [
            _("Mend this first: {cause}.", cause=cause) if is_first else _("Mend this too: {cause}.", cause=cause)
        ]
        if isinstance(case, Forfeit):
            sentences.append(_("Games lost to '{kind}': {count}.", kind=case.kind, count=amount(case.games)))
        if self._is_withheld(rules_name, case):
            sentences.append(_("This level's rules are secret, so the bot's own words are not shown."))
        return FaultInWords(paragraph(sentences), detail)


def _without_texts(problem: Problem) -> Problem:
    arguments = dict(problem.arguments)
    for name, value in arguments.items():
        if isinstance(value, Problem):
            arguments[name] = _without_texts(value)
        elif isinstance(value, str):
            arguments[name] = "..."
    return Problem(problem.code, tuple(arguments.items()))
