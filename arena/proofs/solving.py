"""The answer to "who wins?"."""

from dataclasses import dataclass
from typing import TYPE_CHECKING

from arena.game.pattern import pattern_of_starts, solved_up_to
from arena.game.rules import RuleSet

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
        return answer | (
            {"chances": {str(start): odds for start, odds in self.chances.items()}} if self.chances else {}
        )


def solve(rule_set: RuleSet, starts: tuple[int, ...] | None) -> Solved:
    starts = starts or rule_set.starts or DEFAULT_STARTS
    rules, solution = rule_set.rules, solved_up_to(rule_set, starts[-1])
    winning_moves = {start: list(solution.winning_moves(start)) for start in starts}
    chances = None
    if rules.roll:
        chances = {
            start: len(moves) / len(legal) if (legal := rules.legal(start)) else float(solution.wins(start))
            for start, moves in winning_moves.items()
        }
    period, since = pattern_of_starts(solution) or (None, None)
    losing = [start for start in starts if not solution.wins(start)]
    return Solved(rule_set.name, period, since, losing, winning_moves, chances)
