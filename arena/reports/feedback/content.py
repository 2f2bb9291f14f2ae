"""What one bot's author is told. `text.py` sets it as text, and the site's `result.html` as a page."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.game.rules import RuleSet
from arena.reports.tables.columns import any_solved
from arena.reports.tables.text import amount
from arena.reports.words.scores import advice, cause_in_words, why_no_score
from arena.standings.examples import Example
from arena.standings.tables import Conduct
from arena.store.records import Forfeit
from arena.store.scores import FaultCount, PartScore, total_score
from arena.text.language import _, paragraph
from arena.text.wording import one_line, printable


class FaultInWords(NamedTuple):
    sentence: str
    detail: str  # a traceback, or a compiler's output


@dataclass(frozen=True)
class Feedback:
    parts: Sequence[PartScore]
    rule_sets: Sequence[RuleSet]
    previous_score: float | None = None
    conduct: Conduct = field(default_factory=Conduct)  # in its games, if it played any
    lost_games: Sequence[Example] = ()
    names: Mapping[str, str] = field(default_factory=dict)  # what the players of those games are called

    @property
    def score(self) -> float | None:
        return total_score(self.parts, self.rule_sets)

    @property
    def is_solved(self) -> bool:
        return any_solved(self.rule_sets)

    @property
    def why_no_score(self) -> str:
        """Empty if there is one, and for a run from before there were scores."""
        was_sought = self.parts or not self.is_solved
        return why_no_score(self.is_solved) if was_sought and self.score is None else ""

    @property
    def grid(self) -> dict[str, dict[int, PartScore]]:
        """The parts that have questions, by rule set and band."""
        grid: dict[str, dict[int, PartScore]] = {}
        for part in self.parts:
            if part.questions:
                grid.setdefault(part.rules_name, {})[part.band] = part
        return grid

    @property
    def bands(self) -> list[int]:
        return sorted({part.band for part in self.parts if part.questions})

    @property
    def faults(self) -> list[FaultInWords]:
        """The first case of each kind. The score's questions add the kinds that no game showed."""
        cases: dict[str, tuple[str, Forfeit | FaultCount]] = dict(self.conduct.forfeits)
        for part in self.parts:
            for fault in part.faults:
                cases.setdefault(fault.kind, (part.rules_name, fault))
        return [_in_words(*case, is_first=number == 0) for number, case in enumerate(cases.values())]

    @property
    def advice(self) -> str:
        """Empty if the faults say it all."""
        return advice(self.parts) if self.score is not None else ""

    @property
    def impurity(self) -> str:
        reason = next((part.falsely_pure for part in self.parts if part.falsely_pure), None)
        return one_line(_("Your bot {problem}.", problem=str(reason))) if reason else ""

    @property
    def output(self) -> str:
        """What it printed where it faulted says the most."""
        parts = sorted(self.parts, key=lambda part: not part.faults)
        return printable(self.conduct.output or next((part.output for part in parts if part.output), ""))


def _in_words(rules_name: str, case: Forfeit | FaultCount, is_first: bool) -> FaultInWords:
    cause = cause_in_words(rules_name, case)
    sentences = [_("Mend this first: {cause}.", cause=cause) if is_first else _("Mend this too: {cause}.", cause=cause)]
    if isinstance(case, Forfeit):
        sentences.append(_("Games lost to '{kind}': {count}.", kind=case.kind, count=amount(case.games)))
    # A traceback ends with the error, which the sentence has just told.
    rest, _newline, last_line = printable(case.detail).rstrip().rpartition("\n")
    is_told = one_line(last_line) in cause
    return FaultInWords(paragraph(sentences), rest if is_told else printable(case.detail).rstrip())
