"""How closely ranks from sampled pairs follow those of the whole round robin.

python benchmarks/sampling.py

Real games give the chance that a bot that slips at one rate beats a bot that slips at another. Each simulated entry
gets a rate of its own, and each match is drawn from those chances. The pairs and the ratings are Arena's own.
"""

import tempfile
from typing import NamedTuple

import numpy as np
import pandas as pd
from tabulate import tabulate

import arena
from arena.standings.ratings import Floats, elo
from arena.tournament.pairings import sampled

SIZES = (200, 2_000)
OPPONENTS = (10, 30, 100)
SEEDS = range(5)
MATCH_GAMES = 102  # the die game from 50..100, with `games: 1`
SLIPS = np.linspace(0, 1, 11)


class Agreement(NamedTuple):
    correlation: float  # Spearman's
    mean_shift: float  # in places, as a share of the field
    top_tenth_kept: float


def measured_chances() -> Floats:
    """By the two bots' places in `SLIPS`."""
    bots = [{"use": "noisy", "name": f"{at:02}", "params": {"slip": slip}} for at, slip in enumerate(SLIPS.tolist())]
    with tempfile.TemporaryDirectory() as folder:
        results = arena.run({"rules": "dice", "starts": "50..100", "games": 50, "bots": bots}, folder)
    return results.winrates.pivot(index="bot", columns="opponent", values="win_rate").fillna(0.5).to_numpy()


def round_robin_wins(chances: Floats, slips: Floats, rng: np.random.Generator) -> Floats:
    """`wins[i, j]` is how often i beats j."""
    nearness = np.array([np.interp(slips, SLIPS, one_level) for one_level in np.eye(len(SLIPS))])
    wins = np.triu(rng.binomial(MATCH_GAMES, nearness.T @ chances @ nearness), 1)
    return (wins + np.tril(MATCH_GAMES - wins.T, -1)).astype(float)


def sampled_marks(wins: Floats, opponents: int, seed: int) -> dict[str, Floats]:
    """A sampled run plays the very games that the round robin plays for those pairs."""
    names = [f"{number:05}" for number in range(len(wins))]
    pairs = [pair for tile in sampled(names, opponents, seed).tiles() for pair in tile]
    one, other = np.array(pairs).astype(int).T
    met = np.zeros_like(wins)
    met[one, other] = 1
    met[other, one] = 1
    return {
        "rating": elo(len(wins), one, other, wins[one, other], np.full(len(pairs), float(MATCH_GAMES))),
        "win rate": (wins * met).sum(axis=1) / met.sum(axis=1),
    }


def agreement(marks: Floats, whole: Floats) -> Agreement:
    ranks = pd.Series(marks).rank(ascending=False)
    whole_ranks = pd.Series(whole).rank(ascending=False)
    tenth = len(marks) / 10
    return Agreement(
        correlation=ranks.corr(whole_ranks),
        mean_shift=(ranks - whole_ranks).abs().mean() / len(marks),
        top_tenth_kept=(ranks[whole_ranks <= tenth] <= tenth).mean(),
    )


def main() -> None:
    chances = measured_chances()
    rows = []
    for size in SIZES:
        for seed in SEEDS:
            rng = np.random.default_rng(seed)
            slips = rng.random(size)
            wins = round_robin_wins(chances, slips, rng)
            whole = wins.sum(axis=1)
            for opponents in OPPONENTS:
                for ranked_by, marks in sampled_marks(wins, opponents, seed).items():
                    rows.append((size, opponents, ranked_by, *agreement(marks, whole)))
            again = round_robin_wins(chances, slips, rng).sum(axis=1)
            rows.append((size, size - 1, "win rate, with other luck", *agreement(again, whole)))
    table = pd.DataFrame(rows, columns=["bots", "opponents", "ranked by", *Agreement._fields])
    means = table.groupby(["bots", "opponents", "ranked by"], as_index=False).mean()
    print(tabulate(means, "keys", showindex=False, floatfmt=("", "", "", ".4f", ".1%", ".0%")))


if __name__ == "__main__":
    main()
