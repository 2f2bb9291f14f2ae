"""`arena.solve`."""

from collections.abc import Iterable

from arena.config.lookup import Source, find_rule_sets_from
from arena.proofs import who_wins

Starts = int | str | Iterable[int | str]


class Solved(who_wins.Solved):
    def _repr_html_(self) -> str:
        from arena.reports.notebook import solution_html

        return solution_html(self)


class SolvedFamily(list[Solved]):
    def _repr_html_(self) -> str:
        from arena.reports.notebook import family_html

        return family_html(self)


def solve(rules: Source, starts: Starts | None = None) -> Solved | list[Solved]:
    """Who wins each start, with which moves, and the proven period. A family gives a list."""
    answers = [Solved(**vars(who_wins.solve(rule_set))) for rule_set in find_rule_sets_from(rules, starts)]
    return SolvedFamily(answers) if len(answers) > 1 else answers[0]
