"""Seeded rule sets that are worth playing and cannot be tabulated in advance."""

import random

from arena.errors import ArenaError
from arena.game.rules import Rules
from arena.game.solver import Solution

_TRIES_PER_RULE_SET = 200
_LONGEST_TABLE = 3_000  # an entry in plain Python must be able to find the period within its load time
_LOSING_SHARE = (0.2, 0.6)
_BEST_GREEDY_ACCURACY = 0.7


def generate(count: int, largest_move: int, seed: int) -> list[Rules]:
    """Distinct rule sets. A larger count keeps the earlier ones."""
    rng = random.Random(f"rule sets {seed}")
    verdicts: dict[Rules, bool] = {}
    found: list[Rules] = []
    for _ in range(_TRIES_PER_RULE_SET * count):
        rules = _draw(rng, largest_move)
        if rules not in verdicts:
            verdicts[rules] = _worth_playing(rules)
            found += [rules] * verdicts[rules]
        if len(found) == count:
            return found
    raise ArenaError(
        f"Moves up to {largest_move} gave only {len(found)} of {count} rule sets worth playing. Raise largest_move."
    )


def _draw(rng: random.Random, largest_move: int) -> Rules:
    def some(items: tuple[int, ...], count: int) -> tuple[int, ...]:
        # Only random() is promised to repeat across Python versions.
        return tuple(sorted(sorted(items, key=lambda _: rng.random())[:count]))

    moves = some(tuple(range(1, largest_move + 1)), 3 + int(rng.random() * 5))
    restricted = some(moves, int(rng.random() * 3))
    return Rules(
        moves,
        forbid_repeat=rng.random() < 0.5,
        forbid_opposite=rng.random() < 0.3,
        only_after=tuple((last, some(moves, len(moves) - 1 - (rng.random() < 0.5))) for last in restricted),
        misere=rng.random() < 0.3,
    )


def _worth_playing(rules: Rules) -> bool:
    if any(len(allowed) < 2 for allowed in rules.allowed.values()):
        return False
    solution = Solution(rules)
    if solution.period is None or len(solution.losing) > _LONGEST_TABLE:
        return False
    settled = max(solution.settled, rules.moves[-1])
    return all(
        _LOSING_SHARE[0] <= sum(not solution.wins(start) for start in starts) / len(starts) <= _LOSING_SHARE[1]
        and _greedy_accuracy(rules, solution, starts) <= _BEST_GREEDY_ACCURACY
        for starts in (range(20, 120), range(settled, settled + solution.period))
    )


def _greedy_accuracy(rules: Rules, solution: Solution, piles: range) -> float:
    kept = [
        rules.legal(pile, last)[-1] in winning
        for pile in piles
        for last in rules.allowed
        if (winning := solution.winning_moves(pile, last))
    ]
    return sum(kept) / len(kept) if kept else 1.0
