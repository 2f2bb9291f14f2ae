import itertools

import pandas as pd
import pytest

import arena
from arena.api.results import reading
from arena.standings.tables import Standings

from helpers import GREEDY, RANDOM, feedback, run, write


def copies(use, count):
    return [{"use": use, "name": f"{use}{number}"} for number in range(count)]


def close_ranks(results):
    with reading(results.folder) as store:
        return Standings(store).ranking.close_stretches()


@pytest.mark.parametrize("seed", [0, 1])
def test_identical_bots_share_the_first_place_whatever_the_seed(seed):
    bots = [*copies("perfect", 5), *copies("random", 11)]
    results = run(bots, opponents=4, playoff=8, rank_by=["score", "elo"], seed=seed)
    board = results.leaderboard
    finalists = board.dropna(subset="playoff")["bot"].tolist()
    assert finalists == board["bot"].head(8).tolist()
    met = set(zip(results.winrates["bot"], results.winrates["opponent"], strict=True))
    assert met >= set(itertools.permutations(finalists, 2))
    assert len(met) < 16 * 15 / 2
    among = results.winrates.query("bot in @finalists and opponent in @finalists").groupby("bot")
    assert (among["wins"].sum() / among["games"].sum())[finalists].tolist() == pytest.approx(board["playoff"].head(8))
    assert board["playoff"].head(5).is_monotonic_decreasing
    assert board["rank"][4] == 1 or any({1, board["rank"][4]} <= set(stretch) for stretch in close_ranks(results))
    assert "The best 8 all met in a playoff" in str(results)
    assert run(bots, opponents=4, playoff=8, rank_by=["score", "elo"], seed=seed).played == 0


def test_luck_is_named_between_equal_bots_and_not_between_unequal_ones():
    results = run([*copies("random", 10), *copies("perfect", 2)], opponents=6, games=20, starts="20..40")
    assert set(results.leaderboard["bot"].head(2)) == {"perfect0", "perfect1"}
    assert close_ranks(results) == [range(1, 3), range(3, 13)]


def test_an_unranked_bot_is_an_opponent_under_its_own_name_with_no_place_and_no_grade():
    write({"entries/ann.py": RANDOM, "entries/bo.py": GREEDY, "entries/staff.py": GREEDY.replace("max", "min")})
    write({"class.csv": "name,id\nann,1\nbo,2\nstaff,3\n"})
    bots = ["entries", {"use": "entries/staff.py", "ranked": False}, {"use": "perfect", "ranked": False}]
    for _night in range(2):
        results = run(bots, aliases=True, roster="class.csv", playoff=8)
    board = results.leaderboard.set_index("bot")
    assert board["rank"].tolist() == [1, 2, pd.NA, pd.NA]
    assert board.loc["staff", "games"] == board.loc["ann", "games"]
    assert board["playoff"].count() == 2
    assert sorted(results.grades["bot"]) == ["", "ann", "bo"]
    assert "rank 1 of 2" in feedback(results, board.index[0])
    page = (results.folder / "report.html").read_text("utf-8")
    assert '"staff"' in page and '"ann"' not in page
    assert results.history["rank"].count() == 4
    assert "\n,staff," in (results.folder / "leaderboard.csv").read_text()
    assert str(arena.load("out")) == str(results)


def test_two_bots_that_do_not_load_win_nothing():
    write({"one.py": "def choose(:", "two.py": "raise ValueError"})
    results = run(["one.py", "two.py", "random"])
    broken = results.leaderboard.set_index("bot").loc[["one", "two"]]
    assert broken["wins"].tolist() == [0, 0]
    assert broken["forfeits"].tolist() == broken["games"].tolist() == [44, 44]
    assert broken["elo"].nunique() == broken["rank"].nunique() == 1
    assert set(results.starts.query("wins > 0")["bot"]) == set(results.winrates.query("wins > 0")["bot"]) == {"random"}
    assert len(results.games) == results.results["games"].sum() == 44
    assert run(["one.py", "two.py"], "alone").games.empty
