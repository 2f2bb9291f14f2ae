"""What may be published holds no secret rules or starts."""

import json
import re

import pytest

from arena.config.lookup import find_config

from helpers import config, run, write

PUBLISHED = ("report.html", "leaderboard.md", "winrates.md", "changes.md")
DRAWN = """
    def pile_moves(pile):
        return range(pile)

    def start(rng):
        return rng.randrange(71, 99), 3
"""


def published(results):
    texts = {name: (results.folder / name).read_text("utf-8") for name in PUBLISHED}
    data = json.loads(re.search(r'<script id="data" type="application/json">(.*?)</script>', texts["report.html"])[1])
    return "".join(texts.values()) + json.dumps(data, ensure_ascii=False), data


@pytest.mark.parametrize("games", [0, 2])
def test_neither_matches_nor_claims_give_away_a_secret_level(games):
    keys = {
        "rules": {"hidden": {"generate": 2, "seed": 7, "points": 10, "games": games}},
        "starts": "20..30",
        "claims": [{"bot": "greedy", "rules": "hidden-1"}],
    }
    text, data = published(run(["greedy", "perfect"], **keys))
    for rule_set in find_config(config(["greedy"], **keys)).rule_sets:
        assert rule_set.rules.describe().partition(".")[0] not in text
    assert [claim["verdict"] for claim in data["claims"]] == ["refuted"]
    assert data["replays"]["games"] == data["replays"]["pictures"] == []
    assert all(set(each) == {"name", "isSecret"} for each in data["ruleSets"])


def test_a_claim_is_matched_to_a_public_rule_set_by_its_rules():
    claims = [{"bot": "key_numbers", "rules": "race-3", "starts": 20}]
    results = run(["greedy", "perfect"], rules={"to-20": "race-3", "dice": "dice"}, starts=20, claims=claims)
    assert published(results)[1]["claims"][0]["ruleSets"] == ["to-20"]


def test_drawn_starts_are_not_published():
    write({"drawn.py": DRAWN, "telling.py": "def choose(state):\n    raise ValueError(state.piles)"})
    keys = {"rules": {"drawn": {"use": "drawn.py", "starts": {"draw": 2, "seed": 41}}}}
    run(["greedy", "perfect"], **keys)
    results = run(["greedy", "perfect", "telling.py"], claims=[{"bot": "greedy", "rules": "drawn"}], **keys)
    text, data = published(results)
    assert "Changed verdicts" in text and "It crashed in play" in text
    assert not re.search(r"\b[789]\d ?[+,] ?3\b(?![.,]\d)", re.sub(r"(?s)<(script|style)>.*?</\1>", "", text))
    assert data["replays"]["games"] == []
