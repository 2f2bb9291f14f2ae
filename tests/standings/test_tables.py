import numpy as np
import pytest

from arena.api.results import reading
from arena.standings.tables import Standings

from helpers import RANDOM, row, run, write

TWINS = [{"use": "noisy", "name": name} for name in ("ann", "bo")]


def test_by_score_equal_bots_share_a_rank_whatever_their_luck():
    results = run([*TWINS, "perfect", "random"], rank_by="score", games=5)
    board = results.leaderboard
    assert board[["rank", "bot"]].to_numpy().tolist() == [[1, "perfect"], [2, "ann"], [2, "bo"], [4, "random"]]
    assert board["score"][0] == 100
    assert board["win_rate"][1] != board["win_rate"][2]
    assert results.history["score"].tolist() == board["score"].tolist()
    assert "Rank goes by score" in str(results)


def test_without_a_score_rank_goes_by_win_rate():
    write({"wrong.py": "def choose(state):\n    return 2"})
    results = run(["wrong.py", "greedy"], rules="race-1", rank_by="score")
    assert results.leaderboard["score"].isna().all()
    assert results.leaderboard[["rank", "bot"]].to_numpy().tolist() == [[1, "greedy"], [2, "wrong"]]
    assert "Rank goes by win rate" in str(results)


def test_ranks_that_differ_only_by_luck_are_named():
    results = run([*TWINS, "perfect", "random"], games=60)
    assert results.leaderboard["rank"].tolist() == [1, 2, 3, 4]
    for text in (str(results), (results.folder / "leaderboard.md").read_text()):
        assert "In ranks 2 to 3, luck alone" in text
    assert "luck" not in str(run(["perfect", "random"], games=60))


def test_a_bot_that_draws_its_style_as_it_loads_gets_honest_intervals_and_no_alarms():
    style = "import random\nSTYLE = random.choice([min, max])\ndef choose(state):\n    return STYLE(state.legal)"
    write({"moody.py": style, "steady.py": RANDOM})
    nights = [run(["moody.py", "steady.py", "noisy"], games=200, seed=seed) for seed in range(5)]
    assert all(night.changes.empty for night in nights)
    rows = [row(night, "moody") for night in nights]
    rates = [each["win_rate"] for each in rows]
    assert max(rates) - min(rates) > 0.05
    assert all(each["win_rate_low"] < np.mean(rates) < each["win_rate_high"] for each in rows)


def test_each_rule_set_has_its_own_games_and_scores():
    rules = {"dice": "dice", "race": {"moves": "1..3", "games": 5}}
    results = run(["dice_repaired", "random"], rules=rules, games=2, rank_by="score")
    assert results.starts.groupby("rules")["games"].unique().map(list).to_dict() == {"dice": [4], "race": [10]}
    assert results.results.groupby("rules")["games"].max().to_dict() == {"dice": 2, "race": 5}
    assert next(line for line in str(results).splitlines() if line.startswith("dice_repaired ")).split()[1] == "100.0"


def test_sampled_pairs_are_ranked_by_rating_and_still_add_up():
    kinds = ("random", "greedy", "nines", "perfect")
    results = run([{"use": kinds[number % 4], "name": f"bot{number}"} for number in range(20)], opponents=4)
    board = results.leaderboard
    assert len(results.winrates) < 20 * 8
    assert board["elo"].is_monotonic_decreasing
    assert not board["win_rate"].is_monotonic_decreasing
    totals = results.starts.groupby("bot")[["games", "wins"]].sum()
    assert totals.to_dict("index") == board.set_index("bot")[["games", "wins"]].to_dict("index")
    for text in (str(results), *((results.folder / name).read_text() for name in ("leaderboard.md", "winrates.md"))):
        assert "Pairs were sampled" in text
    with reading(results.folder) as store:
        rates = Standings(store).rates_by_start("dice").mean(axis=(1, 2))
        assert dict(zip(store.bots, rates, strict=True)) == pytest.approx(board.set_index("bot")["win_rate"].to_dict())


def test_the_luck_of_the_opponents_is_in_the_intervals_and_raises_no_alarm():
    bots = [{"use": ("greedy", "perfect")[number % 2], "name": f"bot{number}"} for number in range(16)]
    whole = run(bots, "whole", games=30).leaderboard.set_index("bot")["win_rate"]
    for seed in range(3):
        results = run(bots, opponents=6, games=30, seed=seed)
        board = results.leaderboard.set_index("bot").loc[whole.index]
        assert whole.between(board["win_rate_low"], board["win_rate_high"]).mean() > 0.85
        assert results.changes.empty
