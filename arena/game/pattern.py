"""What the solver's table says about starts."""

from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.positions import Position
from arena.game.rules import Rules, RuleSet
from arena.game.solver import Solution, solved
from arena.text.language import _


class Pattern(NamedTuple):
    """From the start `since` on, win and loss repeat every `period` starts."""

    period: int
    since: int


def pattern_of_starts(solution: Solution) -> Pattern | None:
    """The least period of win and loss over starts. It divides the table's own period."""
    if solution.period is None:
        return None

    def wins(start: int) -> bool:
        return solution.wins(Position(start))

    since = max(solution.settled, 1)
    cycle = "".join("W" if wins(start) else "L" for start in range(since, since + solution.period))
    period = (cycle + cycle).index(cycle, 1)  # the least shift that leaves the cycle as it is
    while since > 1 and wins(since - 1) == wins(since - 1 + period):
        since -= 1
    return Pattern(period, since)


def check_solvable(rule_set: RuleSet) -> None:
    """Refuse a rule set whose starts cannot be judged, or whose game is faulty."""
    rules = rule_set.rules
    if not rules.solve:
        for start in rule_set.starts:
            rules.legal(rules.start(start))
    elif isinstance(rules, Rules):
        solved_up_to(rule_set, max(rule_set.starts, default=0))
    else:
        solved(rules)


def require_solving(rule_set: RuleSet) -> None:
    """As `check_solvable`, for a job that means nothing unless it is known who wins."""
    if not rule_set.rules.solve:
        raise ArenaError(
            _("'{name}' has 'solve: false', so Arena does not know who wins it. Remove that key.", name=rule_set.name)
        )
    check_solvable(rule_set)


def solved_up_to(rule_set: RuleSet, start: int) -> Solution:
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
