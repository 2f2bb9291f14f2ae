"""Claims of a score, and claims with a glob."""

from pathlib import Path
from xml.etree import ElementTree

import pytest

import arena
from arena.config.lookup import bundled

from helpers import GREEDY, command, config, row, run, write, write_config

RIGHT_AT_DICE = bundled("bots")["dice_repaired"].read_text()
WRONG = "advice: [{pile: 5, take: 1}]"


def verdicts(*claims, bots=(), **keys):
    return [(each.bot, each.verdict) for each in arena.verify(config=config(list(bots), claims=list(claims), **keys))]


def test_a_low_score_is_told_every_night_until_it_is_mended():
    def night():
        changes = run(["random", "bots"], claims=claims).changes
        return changes[changes["about"] == "mine scores at least 90"]["kind"].tolist()

    claims = [{"bot": "bots/*", "score_at_least": 90}]
    write({"bots/mine.yaml": RIGHT_AT_DICE})
    assert night() == []
    write({"bots/mine.yaml": WRONG})
    assert night() == ["changed_verdict", "unexpected_verdict"]
    assert night() == ["unexpected_verdict"]

    results = arena.load("out")
    score = row(results, "mine")["score"]
    assert results.claims[["bot", "score_at_least", "score"]].to_numpy().tolist() == [["mine", 90, score]]
    assert "NOT as expected: 1." in str(results)
    for report in ("changes.md", "report.html"):
        assert f"mine scores at least 90 (refuted: it scores {score:.1f})" in Path("out", report).read_text("utf-8")

    file = write_config(["random", "bots"], claims=claims)
    assert f"It scores {score:.1f}." in command("verify", "--config", file, "--junit", "j.xml", status=1).stdout
    [case] = ElementTree.parse("j.xml").iter("testcase")
    assert (case.get("name"), case[0].tag) == ("mine scores at least 90", "failure")

    write({"bots/mine.yaml": RIGHT_AT_DICE, "bots/new.yaml": RIGHT_AT_DICE})
    assert (night(), "new scores" in Path("out/changes.md").read_text()) == (["changed_verdict"], False)


def test_a_score_is_the_leaderboards_whether_or_not_the_bot_plays():
    rules = {
        "dice": {"use": "dice", "points": 10},
        "races": {"generate": 2, "largest_move": 6, "seed": 1, "points": 30},
    }
    claims = [{"bot": "nines", "score_at_least": 0}, {"bot": "nines", "score_at_least": 0, "rules": ["dice", "races"]}]
    played = run(["nines", "random"], rules=rules, claims=claims)
    whole, dice, races = played.claims["score"]
    assert whole == row(played, "nines")["score"] == pytest.approx((dice + 3 * races) / 4, abs=0.1)
    found = arena.verify(config=config([], rules=rules, claims=claims))
    assert [each.to_dict()["score"] for each in found] == [whole, dice, races]


def test_a_glob_of_paths_means_the_bots_as_they_play():
    write({"bots/good.yaml": RIGHT_AT_DICE, "bots/typo.py": "def choose(:", "bots/gone.py": GREEDY})
    write({"bots/q/bot.py": "import json\n" + GREEDY, "bots/q/q.json": "{}", "bots/q/train.py": GREEDY})
    write({"bots/README.md": "", "bots/util.py": "", "spare/own/bot.py": GREEDY, "spare/notes/a.txt": ""})
    bots = ["random", "bots", {"use": "spare/own", "name": "renamed"}]
    claims = ({"bot": pattern, "score_at_least": 90} for pattern in ("bots/*", "spare/*"))
    found = verdicts(*claims, bots=bots, exclude=["gone", "util.py"])
    assert found == [("good", "holds"), ("q", "refuted"), ("typo", "refuted"), ("renamed", "refuted")]


def test_any_claim_takes_a_glob_and_one_bad_card_does_not_stop_it():
    write({"cards/v1.yaml": RIGHT_AT_DICE, "cards/V2.yaml": "advice: [", "cards/x.yaml": "advice: [{take: k}]"})
    expected = [("V2", "refuted"), ("v1", "proved")]
    assert verdicts({"bot": "v?", "rules": "dice"}, bots=["cards"]) == expected
    found = verdicts({"bot": "cards/*.yaml", "rules": {"moves": [1, 3, 4]}})
    assert found[-1] == ("x", "refuted")


@pytest.mark.parametrize(
    ("claim", "advice"),
    [
        ({"bot": "nines"}, "needs 'rules' or 'score_at_least'"),
        ({"bot": "nines", "score_at_least": 101}, "not a score from 0 to 100"),
        ({"bot": "nines", "score_at_least": "nan"}, "not a score from 0 to 100"),
        ({"bot": "nines", "score_at_least": 90, "seat": "first"}, "seat: .*Make two claims"),
        ({"bot": "nines", "score_at_least": 90, "rules": "dise"}, "no score for 'dise'.*dice"),
        ({"bot": {"use": "*", "name": "all"}, "rules": "dice"}, "takes no 'name'"),
    ],
)
def test_a_mistake_in_a_claim_is_named(claim, advice):
    with pytest.raises(arena.ArenaError, match=advice):
        verdicts(claim, bots=["random"])
