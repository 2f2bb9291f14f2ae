"""`arena.solve`."""

from collections.abc import Iterable

from arena.config.lookup import Source, find_rule_sets_from
from arena.proofs import who_wins

Starts = int | str | Iterable[int | str]


def solve(rules: Source, starts: Starts | None = None) -> who_wins.Solved | list[who_wins.Solved]:
    """Who wins each start, with which moves, and the proven period. A family gives a list."""
    answers = [who_wins.solve(rule_set) for rule_set in find_rule_sets_from(rules, starts)]
    return answers if len(answers) > 1 else answers[0]
