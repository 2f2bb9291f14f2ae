"""The statistics behind a leaderboard."""

import math
from statistics import NormalDist

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]

PENALTY = 0.05  # times the sum of squared strengths: keeps the rating of a bot that never wins finite
ELO_MEAN, ELO_SCALE = 1500, 400 / math.log(10)
_Z = NormalDist().inv_cdf(0.975)


def wilson_interval(wins: Floats, games: Floats) -> tuple[Floats, Floats]:
    centre = (wins + _Z**2 / 2) / (games + _Z**2)
    spread = _Z * np.sqrt(wins * (games - wins) / games + _Z**2 / 4) / (games + _Z**2)
    return np.where(wins == 0, 0, centre - spread), np.where(wins == games, 1, centre + spread)


def elo(wins: Floats) -> Floats:
    """A Bradley-Terry fit by Newton's method. `wins[i, j]` is how often i beat j."""
    games, strength = wins + wins.T, np.zeros(len(wins))
    for _ in range(200):
        expected = 1 / (1 + np.exp(strength[None, :] - strength[:, None]))
        slope = (wins - games * expected).sum(axis=1) - 2 * PENALTY * strength
        weights = games * expected * (1 - expected)
        step = np.linalg.solve(np.diag(weights.sum(axis=1) + 2 * PENALTY) - weights, slope)
        largest = np.abs(step).max()
        strength += step / max(1, largest / 2)
        if largest < 1e-6:
            break
    return ELO_MEAN + ELO_SCALE * strength


def differs(wins: tuple[float, float], games: tuple[float, float], comparisons: int) -> bool:
    """Do two rates differ by more than chance? Over all comparisons together, a false alarm has a chance of 1%."""
    pooled = sum(wins) / sum(games)
    error = math.sqrt(pooled * (1 - pooled) * (1 / games[0] + 1 / games[1]))
    return abs(wins[0] / games[0] - wins[1] / games[1]) > error * NormalDist().inv_cdf(1 - 0.005 / comparisons)
