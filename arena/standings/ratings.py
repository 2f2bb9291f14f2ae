"""The statistics behind a leaderboard."""

import math
from collections.abc import Callable
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PENALTY = 0.05  # times the sum of squared strengths: keeps the rating of a bot that never wins finite
ELO_MEAN = 1500
ELO_SCALE = 400 / math.log(10)

_Z = NormalDist().inv_cdf(0.975)
_MOST_NEWTON_STEPS = 200
_LONGEST_STEP = 2
_MOST_SOLVER_STEPS = 2000


def wilson_interval(wins: Floats, games: Floats) -> tuple[Floats, Floats]:
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    spread = _Z * np.sqrt(wins * (games - wins) / games + _Z**2 / 4) / (games + _Z**2)
    return np.where(wins == 0, 0, centre - spread), np.where(wins == games, 1, centre + spread)


def interval(wins: Floats, games: Floats, extra_variance: Floats) -> tuple[Floats, Floats]:
    """Wilson's 95% interval, widened by the luck that many games share."""
    rate = wins / games
    low, high = wilson_interval(wins, games)
    margin = _Z * np.sqrt(extra_variance)
    return np.maximum(0, rate - np.hypot(rate - low, margin)), np.minimum(1, rate + np.hypot(high - rate, margin))


def elo(count: int, one: NDArray[np.int64], other: NDArray[np.int64], wins: Floats, games: Floats) -> Floats:
    """A Bradley-Terry fit for `count` bots, by Newton's method. In match i, `one[i]` won `wins[i]` of `games[i]`.

    It works on the list of matches and never on a table of all pairs, which a large sampled field could not hold.
    """

    def by_bot(for_one: Floats, for_other: Floats) -> Floats:
        return np.add(np.bincount(one, for_one, count), np.bincount(other, for_other, count), dtype=np.float64)

    def newton_step(strength: Floats) -> Floats:
        expected = (1 + np.tanh((strength[one] - strength[other]) / 2)) / 2
        surprise = wins - games * expected
        slope = by_bot(surprise, -surprise) - 2 * PENALTY * strength
        weights = games * expected * (1 - expected)

        def curvature_times(change: Floats) -> Floats:
            pull = weights * (change[one] - change[other])
            return by_bot(pull, -pull) + 2 * PENALTY * change

        step = _solve(curvature_times, by_bot(weights, weights) + 2 * PENALTY, slope)
        return step - float(step.mean())  # only the penalty holds the mean at 0, too weakly for the solver to notice

    strength = np.zeros(count)
    for _step in range(_MOST_NEWTON_STEPS):
        step = newton_step(strength)
        largest = np.abs(step).max()
        strength += step / max(1, largest / _LONGEST_STEP)
        if largest < 1e-6:
            break
    return ELO_MEAN + ELO_SCALE * strength


def rate_error(wins: Floats, games: Floats) -> Floats:
    """The standard error of a win rate. One more win and loss keep it above 0 for a bot that always wins."""
    rate = (wins + 1) / (games + 2)
    error: Floats = np.sqrt(rate * (1 - rate) / np.maximum(games, 1))
    return error


def expected_share(rating: Floats, opponent: Floats) -> Floats:
    share: Floats = (1 + np.tanh((rating - opponent) / ELO_SCALE / 2)) / 2
    return share


def _solve(matrix_times: Callable[[Floats], Floats], diagonal: Floats, target: Floats) -> Floats:
    """The x for which `matrix_times(x)` is `target`, by conjugate gradients, scaled by the matrix's diagonal."""
    solution = np.zeros(len(target))
    residual = target
    direction = residual / diagonal
    error = (residual * direction).sum()
    small_enough = error * 1e-8
    for _step in range(_MOST_SOLVER_STEPS):
        if error <= small_enough:
            break
        image = matrix_times(direction)
        length = error / (direction * image).sum()
        solution += length * direction
        residual = residual - length * image
        previous_error = error
        error = (residual**2 / diagonal).sum()
        direction = residual / diagonal + error / previous_error * direction
    return solution
