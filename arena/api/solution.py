"""`arena.solve`."""

from collections.abc import Iterable
from dataclasses import replace

from arena.config.lookup import Source, find_rule_sets_from
from arena.config.numbers import tidy
from arena.game.cards.parsing import parse_condition
from arena.game.model import RuleSet
from arena.proofs import who_wins
from arena.proofs.conjectures import judge_conjecture

Starts = int | str | Iterable[int | str]


class Solved(who_wins.Solved):
    def _repr_html_(self) -> str:
        from arena.reports.notebook import solution_html

        return solution_html(self)


class SolvedFamily(list[Solved]):
    def _repr_html_(self) -> str:
        from arena.reports.notebook import family_html

        return family_html(self)


def solve(rules: Source, starts: Starts | None = None, *, lost: str | None = None) -> Solved | list[Solved]:
    """Who wins each start, with which moves, and the proven period. A family gives a list.

    `lost` is a conjecture: a condition that exactly the lost starts meet.
    """
    answers = solve_each(find_rule_sets_from(rules, starts), lost, gives_starts=starts is not None)
    return SolvedFamily(answers) if len(answers) > 1 else answers[0]


def solve_each(rule_sets: Iterable[RuleSet], lost: str | None, gives_starts: bool) -> list[Solved]:
    condition = None if lost is None else parse_condition(tidy(str(lost)))
    answers = []
    for rule_set in rule_sets:
        answer = who_wins.solve(rule_set)
        if condition:
            answer = replace(answer, conjecture=judge_conjecture(condition, answer.rule_set, gives_starts))
        answers.append(Solved(**vars(answer)))
    return answers
