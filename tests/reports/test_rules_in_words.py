import pytest

from arena.config.lookup import find_rule_set
from arena.game.review import review
from arena.reports.replays import Replay
from arena.reports.words.games import review_in_words


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ("dice", "Take 1 to 6, but not the last move or 7 minus the last move."),
        (
            "thirty-one",
            "Add 1 to 6. Each move can be played 4 times in a game, by both players together. "
            "No move may pass the goal. Whoever reaches the goal wins.",
        ),
        (
            "fibonacci-9",
            "Take 1 to 9. A move may be at most 2 times the last move. The first move may not take the whole pile.",
        ),
        (
            {"moves": {"first": [1, 3], "second": [2, 3]}, "forbid": "own_repeat"},
            "Take 1 to 3. The first player may only play 1 or 3, and the second only 2 or 3. "
            "You may not repeat your own last move.",
        ),
        (
            {"moves": "1..4", "supply": {1: 1, 2: 0}, "overshoot": True},
            "Take 1 to 4. The move 1 can be played only once in a game. Nobody may play 2. "
            "A move may exceed the counters that are left, and then takes them all.",
        ),
    ],
)
def test_every_rule_is_told(rules, words):
    assert find_rule_set(rules).rules.describe() == f"{words} Whoever cannot move loses."


def test_a_race_that_passes_its_goal_shows_the_true_total():
    rules = find_rule_set({"use": "race-3", "overshoot": True, "ending": "misere"}).rules
    *_, last_move, _, outcome, _ = review_in_words(review(rules, 5, [3, 3])).splitlines()
    assert last_move.split()[:4] == ["2", "second", "3", "6"]
    assert outcome == "The goal is reached, so first wins."


def test_a_plain_race_is_won_by_reaching_the_goal():
    assert find_rule_set("race-3").rules.describe() == "Add 1 to 3. Whoever reaches the goal wins."


@pytest.mark.parametrize(
    ("rules", "start", "moves", "verdict", "traps"),
    [
        ("race-3", 8, [1, 3, 2, 2], "The first player was lost from the start.", "4 and 8"),
        ({"moves": "1..3"}, 5, [1, 2, 2], "The second player was lost from the start.", "4 and 0"),
        ({"moves": "1..3", "opening": "roll"}, 5, [2, 3], "The first player was lost as soon as the first move", "0"),
        ("nim", (1, 1), [(0, 1), (0, 0)], "The first player was lost from the start.", "0+0"),
    ],
)
def test_a_replay_says_why_a_game_with_no_blunder_was_lost(rules, start, moves, verdict, traps):
    words = Replay(review(find_rule_set(rules).rules, start, moves), ("Ann", "Bo")).last_words
    assert verdict in words
    assert words.endswith(f"no move wins: here {traps}.")


def test_a_game_with_a_blunder_was_not_lost_from_the_start():
    assert "start" not in Replay(review(find_rule_set("race-3").rules, 5, [2, 3]), ("Ann", "Bo")).last_words
