import choix
import numpy as np
import pytest

from arena.standings.ratings import ELO_MEAN, ELO_SCALE, PENALTY, differs, elo, wilson_interval


@pytest.mark.parametrize("seed", range(5))
def test_elo_agrees_with_choix(seed):
    wins = np.random.default_rng(seed).integers(0, 12, (6, 6)) * (1 - np.eye(6))
    wins[seed] = 0
    games = [(one, other) for one in range(6) for other in range(6) for _ in range(int(wins[one, other]))]
    assert elo(wins) == pytest.approx(ELO_MEAN + ELO_SCALE * choix.opt_pairwise(6, games, alpha=PENALTY), abs=0.5)


def test_a_bot_that_wins_or_loses_every_game_has_a_finite_rating():
    ratings = elo(np.triu(np.full((5, 5), 1e9), 1))
    assert np.isfinite(ratings).all()
    assert (np.diff(ratings) < 0).all()


def test_the_interval_is_wilsons():
    low, high = wilson_interval(np.array([0.0, 50, 10]), np.array([10.0, 100, 10]))
    assert (*low, *high) == pytest.approx((0, 0.4038, 0.7225, 0.2775, 0.5962, 1), abs=1e-4)


def test_noise_is_told_from_a_real_move():
    assert not differs((500, 530), (1000, 1000), 5)
    assert differs((500, 600), (1000, 1000), 5)
    assert not differs((0, 0), (10, 10), 5)
