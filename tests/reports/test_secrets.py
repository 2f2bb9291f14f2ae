"""What may be published holds no secret rules."""

import json
import re

import pytest

from arena.config.lookup import find_config

from helpers import config, run

PUBLISHED = ("report.html", "leaderboard.md", "winrates.md", "changes.md")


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
