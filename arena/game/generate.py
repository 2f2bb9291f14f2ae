"""Seeded rule sets that are worth playing and cannot be tabulated in advance."""

import random
from dataclasses import replace
from typing import Any

from arena.errors import ArenaError
from arena.game.kinds.side_by_side import keys_of_the_whole_game
from arena.game.kinds.subtraction import Subtraction
from arena.game.piles import SideBySide
from arena.game.solving import TableSolution
from arena.game.solving.grundy import TableValues
from arena.text.language import _

_TRIES_PER_RULE_SET = 200
_TRIES_IF_AWKWARD = 6  # times as many
_LONGEST_TABLE = 3_000  # an entry in plain Python must be able to find the period within its load time
_MOST_CONTEXTS = 100  # for the same reason
_LEAST_LOSING_SHARE = 0.2
_MOST_LOSING_SHARE = 0.6
_BEST_GREEDY_ACCURACY = 0.7
_HANDY_MODULUS = 720_720  # the least multiple of 1 to 16


def generate(
    count: int,
    largest_move: int,
    seed: int,
    variants: bool = False,
    awkward_period: bool = False,
    several_piles: bool = False,
) -> list[Subtraction]:
    """Draw distinct rule sets. A larger count keeps the earlier ones. `variants` adds one or two rules to each.

    The other two flags only pass over some draws, so they do not change what a seed draws.
    """
    rng = random.Random(f"rule sets {seed}")
    tried: set[Subtraction] = set()
    found: list[Subtraction] = []
    for _attempt in range(_TRIES_PER_RULE_SET * count * (_TRIES_IF_AWKWARD if awkward_period else 1)):
        rules = _draw(rng, largest_move)
        if variants:
            rules = _varied(rng, rules)
        period = None if rules in tried else _period_if_fit(rules, several_piles)
        if period and not (awkward_period and _HANDY_MODULUS % period == 0):
            found.append(rules)
        tried.add(rules)
        if len(found) == count:
            return found
    raise ArenaError(
        _(
            "Moves up to {largest} gave only {found} of {count} rule sets worth playing. Raise largest_move.",
            largest=largest_move,
            found=len(found),
            count=count,
        )
    )


def _draw(rng: random.Random, largest_move: int) -> Subtraction:
    """The order of the draws is fixed, since a seed must always give the same rule sets."""
    moves = _some(rng, tuple(range(1, largest_move + 1)), 3 + _below(rng, 5))
    restricted = _some(rng, moves, _below(rng, 3))
    forbid_repeat = rng.random() < 0.5
    forbid_opposite = rng.random() < 0.3
    only_after = []
    for last in restricted:
        barred = 2 if rng.random() < 0.5 else 1
        only_after.append((last, _some(rng, moves, len(moves) - barred)))
    misere = rng.random() < 0.3
    return Subtraction(moves, forbid_repeat, forbid_opposite, tuple(only_after), misere)


def _varied(rng: random.Random, rules: Subtraction) -> Subtraction:
    moves = rules.moves
    first_lacks, second_lacks = sorted(moves, key=lambda move: rng.random())[:2]
    changes: list[dict[str, Any]] = [
        {"forbid_own_repeat": True},
        {"forbid_whole_pile": True},
        {"overshoot": True},
        {"growth": 2 + _below(rng, 3)},
        {"supply": tuple((move, 1 + _below(rng, 3)) for move in _some(rng, moves, 1 + _below(rng, 2)))},
        {"seat_moves": (_without(moves, first_lacks), _without(moves, second_lacks))},
    ]
    for number in _some(rng, tuple(range(len(changes))), 1 + _below(rng, 2)):
        rules = replace(rules, **changes[number])
    return rules


def _without(moves: tuple[int, ...], lacking: int) -> tuple[int, ...]:
    return tuple(move for move in moves if move != lacking)


def _below(rng: random.Random, limit: int) -> int:
    # Only random() is promised to repeat across Python versions.
    return int(rng.random() * limit)


def _some(rng: random.Random, items: tuple[int, ...], count: int) -> tuple[int, ...]:
    shuffled = sorted(items, key=lambda item: rng.random())
    return tuple(sorted(shuffled[:count]))


def _period_if_fit(rules: Subtraction, several_piles: bool) -> int | None:
    """The period that `solve` would name: of win and loss, or for several piles, of the Grundy values."""
    if several_piles and (rules.misere or keys_of_the_whole_game(rules)):
        return None
    contexts = rules.table.allowed
    if len(contexts) > _MOST_CONTEXTS or any(len(allowed) < 2 for allowed in contexts):
        return None
    solution = TableSolution(rules.table, _LONGEST_TABLE)
    if not _worth_playing(rules, solution):
        return None
    if several_piles:
        of_values = TableValues(SideBySide(rules.table)).period_within(_LONGEST_TABLE)
        return of_values.length if of_values else None
    return solution.pattern.length if solution.pattern else None


def _worth_playing(rules: Subtraction, solution: TableSolution) -> bool:
    if solution.period is None or len(solution.losing) > _LONGEST_TABLE:
        return False
    settled = max(solution.settled, rules.moves[-1])
    for starts in (range(20, 120), range(settled, settled + solution.period)):
        losing_share = sum(not solution.wins(rules.start(start)) for start in starts) / len(starts)
        if not _LEAST_LOSING_SHARE <= losing_share <= _MOST_LOSING_SHARE:
            return False
        if _greedy_accuracy(rules, solution, starts) > _BEST_GREEDY_ACCURACY:
            return False
    return True


def _greedy_accuracy(rules: Subtraction, solution: TableSolution, piles: range) -> float:
    kept = [
        max(rules.legal(position)) in winning
        for pile in piles
        for position in rules.positions(pile)
        if (winning := solution.winning_moves(position))
    ]
    return sum(kept) / len(kept) if kept else 1.0
