"""Refuses starts that lie beyond the solver's reach."""

from arena.errors import ArenaError
from arena.game.bands import largest_pile
from arena.game.model import RuleSet
from arena.game.piles import ByPile
from arena.game.solving import Solution, TableSolution, solved
from arena.text.language import _


def check_solvable(rule_set: RuleSet) -> None:
    """Refuse a rule set whose starts cannot be played or judged, or whose game is faulty."""
    rules = rule_set.rules
    if isinstance(rules.table, ByPile):
        for start in rule_set.starts:
            rules.table.check_moves(rules.start(start))
    for start in rule_set.starts[:1]:
        rules.drawn_rows(rules.start(start))
    if rules.solve:
        solution_of(rule_set)
    else:
        for start in rule_set.starts:
            rules.legal(rules.start(start))


def require_solving(rule_set: RuleSet) -> None:
    """Check as `check_solvable` does, for a job that means nothing unless it is known who wins."""
    check_solvable(rule_set)
    solution_of(rule_set)


def solution_of(rule_set: RuleSet) -> Solution:
    """The solution, or a refusal if it does not cover the rule set's starts."""
    if not rule_set.rules.solve:
        raise ArenaError(
            _("'{name}' has 'solve: false', so Arena does not know who wins it. Remove that key.", name=rule_set.name)
        )
    solution = solved(rule_set.rules)
    return solved_up_to(rule_set, max(map(largest_pile, rule_set.starts), default=0)) if solution.grid else solution


def solved_up_to(rule_set: RuleSet, start: int) -> TableSolution:
    """The solution, or a refusal if the solver cannot judge a start this large."""
    solution = solved(rule_set.one_pile)
    if not solution.reaches(start):
        raise ArenaError(
            _(
                "The rule set '{name}' shows no period within the solver's limit of {most:,} piles, "
                "so the start {start:,} cannot be judged. Use starts up to {most:,}.",
                name=rule_set.name,
                most=solution.most_rows,
                start=start,
            )
        )
    return solution
