"""`arena.solve`."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from arena.config.lookup import Source, find_rule_sets_from
from arena.config.numbers import tidy
from arena.errors import ArenaError
from arena.game.cards.parsing import parse_condition
from arena.proofs import who_wins
from arena.proofs.conjectures import judge_conjecture
from arena.text.language import _

Starts = int | str | Iterable[int | str]


class Solved(who_wins.Solved):
    def __iter__(self) -> Iterator["Solved"]:
        """One loop then serves a single rule set and a family alike."""
        yield self

    def _repr_html_(self) -> str:
        from arena.reports.notebook import solution_html

        return solution_html(self)


class SolvedFamily(list[Solved]):
    def _repr_html_(self) -> str:
        from arena.reports.notebook import family_html

        return family_html(self)


# Whether the rules are a family shows only at run time. With `Any`, a type checker accepts the usual case.
def solve(rules: Source, starts: Starts | None = None, *, lost: str | None = None) -> Solved | Any:
    """Say who wins each start, with which moves, and the proven period. A family of rule sets gives a list.

    Args:
        rules: A preset such as "dice", a game's file, a YAML file, CONFIG:NAME, or a dict of rules.
        starts: A start, text such as "1..20" or "3+4+5", or a list of those. By default they are the rule set's.
        lost: A conjecture to test: a condition that exactly the lost starts meet, such as "xor(piles) = 0".
    """
    rule_sets = find_rule_sets_from(rules, starts)
    if "total" in tidy(str(lost)):
        raise ArenaError(
            _("A conjecture is about starts, so it has no total. Write 'pile' for a race's goal, as in 'pile % 4 = 0'.")
        )
    condition = None if lost is None else parse_condition(tidy(str(lost)))
    answers = SolvedFamily()
    for rule_set in rule_sets:
        answer = who_wins.solve(rule_set)
        if condition:
            answer = replace(answer, conjecture=judge_conjecture(condition, answer.rule_set, starts is not None))
        answers.append(Solved(**vars(answer)))
    return answers if len(answers) > 1 else answers[0]
