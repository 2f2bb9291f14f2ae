"""The store here was written by release 1.0, in two runs, and must never be regenerated."""

import gzip
from pathlib import Path

import pytest

import arena
from arena.api.results import rebuild_reports

from helpers import RANDOM, command, feedback, needs_guards, run, write

HERE = Path(__file__).parent

# What it was played with. In the first run, the card was `advice: [{pile: 5, take: 5}]`.
FILES = {
    "dice.py": RANDOM,
    "slips.py": "def choose(state):\n    return 99 if state.pile == 21 else min(state.legal)\n",
    "card.yaml": "advice: [{pile: 5, take: 1}]",
    "class.csv": "name,id\ndice,007\nnobody,008\n",
}
BOTS = ["dice.py", "slips.py", "card.yaml"]
KEYS = {
    "rules": {
        "dice": "dice",
        "own": {"moves": "1..4", "forbid": ["own_repeat"], "ending": "misere", "opening": "roll"},
    },
    "starts": "20..22",
    "games": 2,
    "roster": "class.csv",
    "claims": [{"bot": "card.yaml", "rules": "race-6", "starts": 5}],
}


@pytest.fixture(autouse=True)
def _two_runs(_in_empty_folder):
    write(FILES | {"out/arena.db": gzip.decompress((HERE / "format_2.db.gz").read_bytes())})


def test_it_opens_whole_and_reading_leaves_it_as_it_is():
    before = Path("out/arena.db").read_bytes()
    results = rebuild_reports(Path("out"))
    assert command("export", "out", "games").stdout == (HERE / "format_2.jsonl").read_text()
    assert results.history["score"].tolist() == [3.0, 1.3, 5.6, 0.0, 1.3, 5.6]
    assert results.grades["id"].tolist() == ["", "", "007", "008"]
    assert results.changes["kind"].tolist()[:3] == ["changed_verdict", "changed_bot", "score_fell"]
    assert "answered 99, which is not legal here (dice, pile 21 after 1)" in feedback(results, "slips")
    assert Path("out/arena.db").read_bytes() == before


@needs_guards  # as the stored runs had
def test_a_run_reuses_its_games_and_adds_several_piles():
    results = run(BOTS, **KEYS | {"rules": KEYS["rules"] | {"nim": {"use": "nim", "starts": "1+2"}}})
    assert (results.played, results.reused, results.history["run"].max()) == (3, 6, 3)


def test_the_same_seed_still_gives_the_same_games_and_scores():
    old, new = arena.load("out"), run(BOTS, "new", **KEYS)
    assert new.games.equals(old.games)
    assert new.leaderboard.equals(old.leaderboard)
