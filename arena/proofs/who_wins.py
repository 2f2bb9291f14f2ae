"""The answer to "who wins?"."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING

from arena.game.pattern import pattern_of_starts, solved_up_to
from arena.game.positions import OPENING, Position
from arena.game.rules import Rules, RuleSet, Seat, other_seat
from arena.game.solver import solved

if TYPE_CHECKING:
    import pandas as pd

DEFAULT_STARTS = tuple(range(1, 101))


@dataclass(frozen=True)
class Solved:
    rules: str
    period: int | None
    since: int | None  # the start from which the period holds
    losing: list[int]
    winning_moves: dict[int, list[int]]
    chances: dict[int, float] | None  # under `opening: roll`, that the roll leaves the first seat standing to win

    @property
    def table(self) -> "pd.DataFrame":
        import pandas as pd

        losing = set(self.losing)
        table = pd.DataFrame({"start": list(self.winning_moves), "winning_moves": list(self.winning_moves.values())})
        table.insert(1, "winner", ["second" if start in losing else "first" for start in self.winning_moves])
        return table.assign(chance=list(self.chances.values())) if self.chances else table

    def to_dict(self) -> dict[str, object]:
        """As `arena solve --json` prints it."""
        answer: dict[str, object] = {"period": self.period, "from": self.since, "losing": self.losing}
        answer["winning_moves"] = {str(start): moves for start, moves in self.winning_moves.items()}
        if self.chances:
            answer["chances"] = {str(start): chance for start, chance in self.chances.items()}
        return answer


def solve(rule_set: RuleSet, starts: tuple[int, ...] | None) -> Solved:
    starts = starts or rule_set.starts or DEFAULT_STARTS
    rules = rule_set.rules
    solution = solved_up_to(rule_set, starts[-1])
    period, since = pattern_of_starts(solution) or (None, None)
    return Solved(
        rule_set.name,
        period,
        since,
        losing=[start for start in starts if not solution.wins(Position(start))],
        winning_moves={start: list(solution.winning_moves(Position(start))) for start in starts},
        chances={start: _chance_for_first(rules, start) for start in starts} if rules.roll else None,
    )


def best_play_winner(rules: Rules, position: Position, mover: Seat) -> Seat:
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


def _chance_for_first(rules: Rules, start: int) -> float:
    winners = [best_play_winner(rules, opening.position, opening.mover) for opening in rules.openings(start)]
    return winners.count("first") / len(winners)
