"""The answer to "who wins?"."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING

from arena.game.model import Game, Move, OnePileGame, RuleSet, Start
from arena.game.notation import to_data, written
from arena.game.positions import OPENING
from arena.game.solving import Period, Solution, solved
from arena.game.solving.reach import solution_of
from arena.proofs.conjectures import Conjecture
from arena.proofs.nodes import roots
from arena.proofs.patterns import observed_pattern, proved_pattern

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_STARTS = tuple(range(1, 101))


@dataclass(frozen=True)
class Solved:
    rules: str
    period: int | None
    since: int | None  # the start from which the period holds
    losing: list[Start]
    winning_moves: dict[Start, list[Move]]
    chances: dict[Start, float] | None  # under `opening: roll`, that the roll leaves the first seat standing to win
    rule_set: RuleSet = field(repr=False, compare=False)
    conjecture: Conjecture | None = field(default=None, repr=False)

    @property
    def solution(self) -> Solution:
        return solved(self.rule_set.rules)

    @property
    def observed(self) -> Period | None:
        """A period of win and loss that holds as far as the solver looked, but is not proved."""
        return None if self.period else observed_pattern(self.rule_set.rules)

    @cached_property
    def values(self) -> dict[Start, int] | None:
        """The Grundy value of each start, if the game has such values and they are within reach."""
        grundy = self.solution.grundy
        if not grundy or self.chances:
            return None
        try:
            return {start: grundy.of_start(start) for start in self.winning_moves}
        except OverflowError:
            return None

    @property
    def value_period(self) -> int | None:
        """The least period of single piles' values, if one is proved."""
        return self._value_period.length if self._value_period else None

    @property
    def value_from(self) -> int | None:
        return self._value_period.since if self._value_period else None

    @cached_property
    def _value_period(self) -> Period | None:
        return self.solution.grundy.period if self.solution.grundy and not self.chances else None

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        losing = set(self.losing)
        table = pd.DataFrame(
            {
                "start": list(map(to_data, self.winning_moves)),
                "winner": ["second" if start in losing else "first" for start in self.winning_moves],
                "winning_moves": [list(map(to_data, moves)) for moves in self.winning_moves.values()],
            }
        )
        return table.assign(chance=list(self.chances.values())) if self.chances else table

    def to_dict(self) -> dict[str, object]:
        """Return what `arena solve --json` prints."""
        moves = {written(start): list(map(to_data, moves)) for start, moves in self.winning_moves.items()}
        losing = list(map(to_data, self.losing))
        answer = {"period": self.period, "from": self.since, "losing": losing, "winning_moves": moves}
        further: dict[str, object] = {}
        if self.chances:
            further["chances"] = {written(start): chance for start, chance in self.chances.items()}
        if self.values:
            further["values"] = {written(start): value for start, value in self.values.items()}
        if self.value_period:
            further |= {"value_period": self.value_period, "value_from": self.value_from}
        if observed := self.observed:
            further |= {"observed_period": observed.length, "observed_from": observed.since}
        if self.conjecture:
            further["conjecture"] = self.conjecture.to_dict()
        return answer | further


def solve(rule_set: RuleSet, starts: tuple[int, ...] | None = None) -> Solved:
    """`starts` are for one pile, in place of the rule set's own."""
    rule_set = replace(rule_set, starts=starts or rule_set.starts or DEFAULT_STARTS)
    rules, solution = rule_set.rules, solution_of(rule_set)
    period, since = proved_pattern(rules) or (None, None)
    return Solved(
        rule_set.name,
        period,
        since,
        losing=[start for start in rule_set.starts if not solution.wins(rules.start(start))],
        winning_moves={start: list(solution.winning_moves(rules.start(start))) for start in rule_set.starts},
        chances={start: _chance_for_first(rules, start) for start in rule_set.starts} if rules.roll else None,
        rule_set=rule_set,
    )


def key_totals(rules: OnePileGame, goal: int) -> Iterator[int]:
    """In a race, the totals at which whoever has just moved can force a win, whatever was played before."""
    solution = solved(rules)
    pile = last_found = goal
    while pile > 0:
        pile -= 1
        if solution.period and pile >= solution.settled and last_found - pile > solution.period:
            pile = last_found = solution.settled  # a whole period has none, so skip to where the table is irregular
        if 0 not in solution.row(pile)[OPENING + 1 :]:
            last_found = pile
            yield goal - pile


def _chance_for_first(rules: Game, start: Start) -> float:
    winners = [root.seat for root in roots(rules, start, None)]
    return winners.count("first") / len(winners)
