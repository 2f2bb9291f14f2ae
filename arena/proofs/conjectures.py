"""Tests a conjecture such as "the lost starts are exactly those with pile % 4 = 0"."""

from collections.abc import Sequence
from math import lcm
from typing import NamedTuple

from arena.config.starts import wider_starts
from arena.config.tournament import Verdict
from arena.game.cards.formulas import Condition
from arena.game.cards.repetition import repetition
from arena.game.cards.strategy import check_names
from arena.game.model import RuleSet, Start
from arena.game.notation import as_piles, to_data
from arena.game.solving import solved
from arena.proofs.patterns import proved_pattern
from arena.text.language import _

_MOST_STARTS = 100_000


class Conjecture(NamedTuple):
    condition: str
    verdict: Verdict
    starts: Sequence[Start]  # those that were checked
    counterexample: Start | None = None
    is_lost: bool = False  # the counter-example is lost though it fails the condition, and not the other way round

    def to_dict(self) -> dict[str, object]:
        example = None if self.counterexample is None else to_data(self.counterexample)
        return {"lost": self.condition, "verdict": self.verdict, "checked": len(self.starts), "counterexample": example}


def judge_conjecture(condition: Condition, rule_set: RuleSet, gives_starts: bool) -> Conjecture:
    """Unless starts were given, it is judged for every start, or else as far as a few seconds allow."""
    # It speaks only of starts, so `pile` has a value even if a move can split the pile.
    names = condition.names - {"pile"} if rule_set.rules.from_one_pile else condition.names
    check_names(names, rule_set.rules, _("The conjecture"))
    rules = rule_set.rules.subtraction
    if gives_starts:
        return _judge(condition, rule_set, rule_set.starts)
    if not rules:
        found = _judge(condition, rule_set, rule_set.starts)
        for wider in wider_starts(rule_set):
            if found.verdict == "refuted":
                break
            found = _judge(condition, wider, wider.starts)
        return found

    # Once both the condition and the game repeat, one common period stands for all later starts.
    own, pattern = repetition(condition, rules.moves[-1]), proved_pattern(rules)
    needed = max(own.since, pattern.since) + lcm(own.length, pattern.length) if own and pattern else None
    reach = _MOST_STARTS if solved(rules).period else solved(rules).most_rows
    found = _judge(condition, rule_set, range(1, min(needed or reach, reach) + 1))
    return found._replace(verdict="proved") if found.verdict == "holds" and len(found.starts) == needed else found


def _judge(condition: Condition, rule_set: RuleSet, starts: Sequence[Start]) -> Conjecture:
    rules, solution = rule_set.rules, solved(rule_set.rules)
    for count, start in enumerate(starts, 1):
        piles, is_lost = as_piles(start), not solution.wins(rules.start(start))
        if is_lost != condition.holds({"piles": piles, "pile": piles[0], "k": rules.largest_amount}):
            return Conjecture(condition.text, "refuted", starts[:count], start, is_lost)
    return Conjecture(condition.text, "holds", starts)
