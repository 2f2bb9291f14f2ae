"""The answer to "who wins?"."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import TYPE_CHECKING, cast

from arena.errors import ArenaError
from arena.game.grundy import Period
from arena.game.notation import to_data, written
from arena.game.pattern import pattern_of_starts, require_solving
from arena.game.piles import ByPile
from arena.game.piles_rules import keys_of_the_whole_game, side_by_side
from arena.game.piles_solver import GrundySolution
from arena.game.positions import OPENING, Position
from arena.game.rules import AnyPosition, AnyRules, Move, Rules, RuleSet, Seat, Start, other_seat
from arena.game.solver import solved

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
    chances: dict[int, float] | None  # under `opening: roll`, that the roll leaves the first seat standing to win
    rule_set: RuleSet = field(repr=False, compare=False)

    @cached_property
    def values(self) -> dict[Start, int] | None:
        """The Grundy value of each start, if the game has such values and they are within reach."""
        solution = self._grundy_solution
        if solution is None:
            return None
        rules = self.rule_set.rules
        try:
            if isinstance(rules, Rules):
                return {start: solution.value((rules.table.encode(Position(start)),)) for start in self.winning_moves}
            return {start: solution.value(rules.start(start)) for start in self.winning_moves}
        except ArenaError:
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
        return self._grundy_solution.values.period() if self._grundy_solution else None

    @cached_property
    def _grundy_solution(self) -> GrundySolution | None:
        return grundy_solution(self.rule_set.rules)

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
        """As `arena solve --json` prints it."""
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
        return answer | further


def solve(rule_set: RuleSet, starts: tuple[int, ...] | None = None) -> Solved:
    """`starts` are for one pile, in place of the rule set's own."""
    rule_set = replace(rule_set, starts=starts or rule_set.starts or DEFAULT_STARTS)
    require_solving(rule_set)
    rules = rule_set.rules
    solution = solved(rules)
    pattern = pattern_of_starts(solved(rules)) if isinstance(rules, Rules) else None
    period, since = pattern or (None, None)
    return Solved(
        rule_set.name,
        period,
        since,
        losing=[start for start in rule_set.starts if not solution.wins(rules.start(start))],
        winning_moves={start: list(solution.winning_moves(rules.start(start))) for start in rule_set.starts},
        chances={start: _chance_for_first(rules, start) for start in rule_set.starts} if rules.roll else None,
        rule_set=rule_set,
    )


def grundy_solution(rules: AnyRules) -> GrundySolution | None:
    """A game of one pile has values if it could be played side by side."""
    if rules.misere:
        return None
    if isinstance(rules, Rules):
        return None if keys_of_the_whole_game(rules) else GrundySolution(cast(ByPile, side_by_side(rules).table))
    solution = solved(rules)
    return solution if isinstance(solution, GrundySolution) else None


def best_play_winner(rules: AnyRules, position: AnyPosition, mover: Seat) -> Seat:
    return mover if solved(rules).wins(position) else other_seat(mover)


def key_totals(rules: Rules, goal: int) -> Iterator[int]:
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


def _chance_for_first(rules: AnyRules, start: int) -> float:
    winners = [best_play_winner(rules, opening.position, opening.mover) for opening in rules.openings(start)]
    return winners.count("first") / len(winners)
