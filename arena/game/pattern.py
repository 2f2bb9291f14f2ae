"""What the solver's table says about starts."""

from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.rules import RuleSet
from arena.game.solver import MOST_ROWS, Solution, solved


class Pattern(NamedTuple):
    """From the start `since` on, win and loss repeat every `period` starts."""

    period: int
    since: int


def pattern_of_starts(solution: Solution) -> Pattern | None:
    """The least period of win and loss over starts. It divides the table's own period."""
    if solution.period is None:
        return None
    since = max(solution.settled, 1)
    cycle = "".join("WL"[not solution.wins(since + step)] for step in range(solution.period))
    period = (cycle + cycle).index(cycle, 1)
    while since > 1 and solution.wins(since - 1) == solution.wins(since - 1 + period):
        since -= 1
    return Pattern(period, since)


def solved_up_to(rule_set: RuleSet, start: int) -> Solution:
    """The solution, or a refusal if the solver cannot judge a start this large."""
    solution = solved(rule_set.rules)
    if not solution.reaches(start):
        raise ArenaError(
            f"The rule set '{rule_set.name}' shows no period within the solver's limit of {MOST_ROWS:,} piles, "
            f"so the start {start:,} cannot be judged. Use starts up to {MOST_ROWS:,}."
        )
    return solution
