import pytest
import yaml

from arena.contest.config_text import secret_seeds, split_config
from arena.errors import ArenaError

CONFIG = """\
# 我的比賽
rules:
    # for week one
    die: dice   # easy
    race: {use: race-3, starts: 20}

    own:
        moves: [1, 3]
# a note at the margin
        Points: 5   # for now

# about the bots
bots: [random]
"""


def split(text=CONFIG):
    return split_config(text, "practice.yaml")


def test_points_are_set_in_every_style_and_nothing_else_changes():
    text = split().with_points("die", 1).with_points("race", 2.5).with_points("own", 30).with_points("absent", 1)
    expected = CONFIG.replace("dice ", "{use: dice, points: 1} ").replace("{use: race", "{points: 2.5, use: race")
    assert str(text) == expected.replace("Points: 5", "Points: 30")
    plain = split("rules:\n  own:\n    moves: 1..3").with_points("own", 7)
    assert yaml.safe_load(str(plain)) == {"rules": {"own": {"points": 7, "moves": "1..3"}}}


def test_a_level_leaves_with_its_comment_and_comes_in_its_place():
    text = str(split().without("die").with_level("nim", "nim:\n  use: nim\n", ["gone", "own"]))
    assert list(yaml.safe_load(text)["rules"]) == ["race", "nim", "own"]
    assert "week one" not in text and text.endswith("# for now\n\n# about the bots\nbots: [random]\n")


@pytest.mark.parametrize("rules", ["dice", "[dice]", "{a: dice}", "\n  moves: 1..3", "\n  <<: {a: dice}"])
def test_other_ways_to_write_rules_are_refused(rules):
    with pytest.raises(ArenaError, match="cannot change the levels"):
        split(f"rules: {rules}\n")


def test_a_level_that_refers_to_another_is_refused():
    with pytest.raises(ArenaError, match="cannot change the levels"):
        split("rules:\n  a: &same {moves: 1..3}\n  b: *same\n").with_points("b", 5)


def test_secret_seeds_are_found_in_a_config_that_was_pasted_from_a_page():
    text = "rules:\n  a:\n    generate: 1\n    seed:\N{NO-BREAK SPACE}77\n---\n"
    assert secret_seeds(text, "final.yaml") == {"77"}
