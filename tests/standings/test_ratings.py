import choix
import numpy as np
import pytest

from arena.standings.ratings import ELO_MEAN, ELO_SCALE, PENALTY, elo, interval, wilson_interval
from arena.store.rates import Rate, differs


def elo_of(wins):
    """`wins[i, j]` is how often i beat j."""
    one, other = np.nonzero(np.triu(wins + wins.T))
    return elo(len(wins), one, other, wins[one, other], (wins + wins.T)[one, other])


@pytest.mark.parametrize("seed", range(5))
def test_elo_agrees_with_choix(seed):
    wins = np.random.default_rng(seed).integers(0, 12, (6, 6)) * (1 - np.eye(6))
    wins[seed] = 0
    games = [(one, other) for one in range(6) for other in range(6) for _ in range(int(wins[one, other]))]
    assert elo_of(wins) == pytest.approx(ELO_MEAN + ELO_SCALE * choix.opt_pairwise(6, games, alpha=PENALTY), abs=0.5)


def test_a_bot_that_wins_or_loses_every_game_has_a_finite_rating():
    ratings = elo_of(np.triu(np.full((5, 5), 1e9), 1))
    assert np.isfinite(ratings).all()
    assert (np.diff(ratings) < 0).all()


def test_the_interval_is_wilsons():
    low, high = wilson_interval(np.array([0.0, 50, 10]), np.array([10.0, 100, 10]))
    assert (*low, *high) == pytest.approx((0, 0.4038, 0.7225, 0.2775, 0.5962, 1), abs=1e-4)


def test_noise_is_told_from_a_real_move():
    assert not differs(Rate(500, 1000), Rate(530, 1000), 5)
    assert differs(Rate(500, 1000), Rate(600, 1000), 5)
    assert not differs(Rate(0, 10), Rate(0, 10), 5)


def test_ratings_are_found_along_a_chain_of_matches():
    """The hardest case for the solver: each bot meets only its neighbours."""
    count = 300
    truth = np.random.default_rng(0).normal(0, 1, count)
    one = np.arange(count - 1)
    games = np.full(count - 1, 1e9)
    wins = games / (1 + np.exp(truth[one + 1] - truth[one]))
    assert elo(count, one, one + 1, wins, games) == pytest.approx(
        ELO_MEAN + ELO_SCALE * (truth - truth.mean()), abs=0.1
    )


def test_intervals_and_alarms_hold_when_one_coin_decides_each_block():
    blocks, size, nights = 8, 500, 2000
    wins = size * np.random.default_rng(0).binomial(blocks, 0.5, nights).astype(float)
    games = np.full(nights, blocks * size)
    variance = 1 / 4 / blocks
    low, high = interval(wins, games, np.full(nights, variance))
    assert ((low <= 0.5) & (high >= 0.5)).mean() > 0.9  # 8 coins allow 93% or 99%, and nothing between
    rates = [Rate(count, blocks * size, variance) for count in wins]
    assert sum(map(differs, rates, rates[1:])) < 0.015 * nights
