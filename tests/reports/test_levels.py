"""What a pupil and a teacher are told about levels."""

import json

import pytest

from arena.api.check import check
from arena.api.setup import settings

from helpers import config, feedback, problem, run, write

RULES = {
    "race": {"use": "race-3", "points": 10, "title": "A race", "hint": "Think in fours."},
    "score": {"use": "dice", "points": 10, "title": "The *die*", "hint": "Fill a table."},
    "secret": {"generate": 2, "points": 30},
    "nim": {"use": "nim", "points": 0, "starts": "3+4+5"},
    "duel": {"use": "chomp", "solve": False, "starts": "3+3", "games": 1},
}
RACE = "def choose(state):\n    return [move for move in state.legal if (state.pile - move) % 4 == 0]\n"
SEARCHES = """
def wins(state, known={}):
    if (state.rules.moves, state.key) not in known:
        children = [state.after(move) for move in state.legal]
        known[state.rules.moves, state.key] = not all(map(wins, children)) if children else state.rules.misere
    return known[state.rules.moves, state.key]
def choose(state):
    if max(state.rules.moves) > 6:
        SECRET
    return [move for move in state.legal if not wins(state.after(move))]
"""


def checked(source):
    write({"bot.py": source})
    return check("bot.py", config(["greedy"], rules=RULES, games=0), workers=1)


def test_check_names_the_next_level_and_forgives_what_lies_beyond_it():
    result = checked(RACE)
    data, text = result.to_dict(), result.text()
    assert [(level["name"], level["points"]) for level in data["levels"]] == [
        *(("race", 10), ("score", 10), ("secret", 30), ("nim", 0))
    ]
    assert (data["levels"][0]["score"], data["next_level"]) == (100, "score")
    assert data["forfeits"] and not data["would_forfeit"]
    for words in (
        "Next level: The *die*",
        "Fill a table.",
        "Look at The *die*, pile",
        "ready to hand in",
        "should have won",
    ):
        assert words in text
    assert "Think in fours" not in text and "Mend this" not in text
    tests = json.loads(result.gradescope())["tests"]
    assert [(test["max_score"], test["status"]) for test in tests[:2]] == [(20, "passed"), (20, "failed")]
    assert sum(test["score"] for test in tests) == pytest.approx(result.score, abs=0.15)


@pytest.mark.parametrize("slip", ["print('told'); return min(state.legal)", "raise ValueError('told')"])
def test_gradescope_tells_nothing_of_a_secret_levels_rules(slip):
    result = checked(SEARCHES.replace("SECRET", slip))
    members = settings(config([], rules=RULES), None).rule_sets[2:4]
    assert all(member.rules.subtraction for member in members)
    assert result.to_dict()["next_level"] == "secret"
    assert result.would_forfeit == ("raise" in slip)
    assert "told\n" in result.text() or "ValueError: told" in result.text()
    assert "raise" in slip or any(member.rules.describe() in result.text() for member in members)
    shown = json.loads(result.gradescope())["output"]
    assert "told\n" not in shown and "ValueError: told" not in shown
    assert not any(member.rules.describe() in shown for member in members)


def test_a_score_just_short_of_100_shows_the_positions_that_cost_the_points():
    write({"bot.py": RACE.replace("    return", "    if state.pile == 7 and state.last == 1: return 1\n    return")})
    rules = {"race": RULES["race"] | {"starts": "90..100"}}
    result = check("bot.py", config(["greedy"], rules=rules, games=0), workers=1)
    assert 95 < result.score < 100 and result.text().count("a few positions still cost points") == 1
    assert "Look at A race, with a total of 83 of 90: it adds 1, but only adding 3 wins." in result.text()


def test_a_card_that_is_guessing_is_told_so():
    write({"card.yaml": "advice: [{pile: 1, take: 1}]"})
    result = check("card.yaml", config(["greedy"], rules={"race": RULES["race"]}, games=0), workers=1)
    assert "no row of the card decides there, so it is guessing. Only adding 2 wins." in result.text()


def test_grades_and_notes_have_the_levels_and_the_teacher_sees_where_the_class_is():
    write({"race.py": RACE, "broken.py": "def choose(state)"})
    results = run(["race.py", "broken.py", "greedy"], rules=RULES, games=0)
    grades = results.grades.set_index("bot")
    assert list(grades)[-4:] == ["level race", "level score", "level secret", "level nim"]
    assert grades["level race"].to_dict() == {"race": 100, "broken": 0}
    assert problem(results, "race") == "" and "SyntaxError" in problem(results, "broken")
    assert "## Next level: The \\*die\\*" in feedback(results, "race") and "Perfect player" in feedback(results, "race")
    assert ["A", "race", "10", "1", "1", "50.0"] in [line.split() for line in repr(results).splitlines()]
