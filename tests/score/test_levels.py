"""Points, the time that a level's members share, rule sets with no matches, and duels."""

from pathlib import Path

import pytest

import arena
from arena.api.setup import named_bot, settings
from arena.errors import ArenaError
from arena.game.review import review
from arena.store.scores import PartScore, total_score
from arena.text.language import speaking

from helpers import config, feedback, row, run, score_bot, tables, write

RACE = "def choose(state):\n    return [move for move in state.legal if state.pile and (state.pile - move) % 4 == 0]\n"
DUEL = {"use": "chomp", "solve": False, "starts": "4+4+3", "games": 4}
LEVELS = {
    "race": {"use": "race-3", "points": 30, "games": 0},
    "secret": {"generate": 3, "points": 10, "games": 0},
}


def read(rules, **keys):
    return settings(config([], rules=rules, **keys), None)


def parts(source, rules, **keys):
    write({"bot.py": source})
    return score_bot(named_bot("bot.py"), read(rules, **keys))


def test_members_and_bands_share_the_points_of_their_level():
    rule_sets = read(LEVELS | {"extra": "dice"}).rule_sets
    rights = [("race", 10), ("secret-1", 10), ("secret-1", 0), ("secret-2", 0), ("secret-3", 0), ("extra", 0)]
    marked = [PartScore(name, 0, questions=10, right=right, guessing=0) for name, right in rights]
    assert total_score(marked, rule_sets) == 81.2  # (30 * 100 + 10 * 25) / 40
    assert total_score(marked, read("dice").rule_sets) == 33.3


@pytest.mark.parametrize(
    ("rules", "words"),
    [
        ({"a": {"use": "dice", "points": -1}}, "not a number of points"),
        ({"a": {"use": "dice", "points": "nan"}}, "not a number of points"),
        ({"a": {"use": "dice", "title": "A"}}, "Add 'points: 10'"),
        ({"a": DUEL | {"points": 5}}, "can earn no points"),
        ({"a": DUEL | {"games": 0}}, "has only its matches"),
        ({"use": "race-2..3", "points": 5}, "needs a name"),
        ({"a": {"use": "dice", "points": 5, "hint": {"fr": "Oui"}}}, "not one of Arena's languages"),
        ({"a": {"use": "dice", "limits": {"seconds": 1}}}, "Unknown key"),
    ],
)
def test_a_level_that_makes_no_sense_is_refused(rules, words):
    with pytest.raises(ArenaError, match=words):
        read(rules)


def test_a_title_is_shown_in_the_readers_language_if_it_has_that():
    [rule_set] = read(
        {"a": {"use": "dice", "points": 5, "title": {"en": "Die", "zh_TW": "骰子"}, "hint": "Odd"}}
    ).rule_sets
    assert (rule_set.level.title, rule_set.level.hint) == ("Die", "Odd")
    with speaking("zh-TW"):
        assert (rule_set.level.title, rule_set.level.hint) == ("骰子", "Odd")


@pytest.mark.parametrize(("where", "move_seconds"), [("choose", 0.05), ("choose", 0.02), ("prepare", 0.05)])
def test_timeouts_use_up_a_levels_time_however_many_members_it_has(where, move_seconds):
    source = f"def choose(state): return 1\ndef {where}(given):\n    while True: pass\n"
    limits = {"move_seconds": move_seconds, "load_seconds": 0.4, "level_seconds": 0.2}
    marked = parts(source, {"many": {"generate": 12, "points": 1, "games": 0, "limits": limits}})
    assert marked[0].faults[0].kind == "timeout"
    assert [part.unanswered for part in marked[6:]] == [part.questions for part in marked[6:]]
    assert sum(part.seconds for part in marked[6:]) == 0


def test_hanging_on_huge_piles_costs_nothing_on_small_ones_or_at_another_level():
    source = RACE.replace("    return", "    while state.pile > 1000: pass\n    return")
    limits = {"move_seconds": 0.1, "level_seconds": 0.3}
    races = {"use": "race-3", "points": 1, "games": 0}
    rules = {"both": races | {"use": "race-2..3", "starts": "20, 10_000_000", "limits": limits}, "later": races}
    scores = {(part.rules_name, part.band): part.score for part in parts(source, rules)}
    assert (scores["both-3", 0], scores["both-3", 2], scores["later", 0]) == (100, 0, 100)


@pytest.mark.parametrize("rules", ["dice", "nim"])
def test_a_level_without_matches_has_a_game_lost_to_perfect_play(rules):
    found = read({"a": {"use": rules, "points": 1, "games": 0, "starts": "3+4+5" if rules == "nim" else "20..30"}})
    [part] = score_bot(named_bot("greedy"), found)
    game, seat = part.lost_game.game, part.lost_game.seat
    reviewed = review(found.rule_sets[0].rules, game.start, game.moves)
    assert reviewed.winner == game.winner != seat
    assert [turn.seat for turn in reviewed.blunders] == [seat]
    assert review(found.rule_sets[0].rules, game.start, game.moves, game.known) == reviewed


def test_with_no_matches_rates_are_blank():
    write({"race.py": RACE})
    results = run(["race.py", "perfect"], rules=LEVELS)
    assert results.leaderboard[["win_rate", "elo"]].isna().all(axis=None)
    assert results.leaderboard["bot"].tolist() == ["perfect", "race"]
    assert 75 <= row(results, "race")["score"] < 85
    assert results.games.empty and results.results.empty
    assert arena.load("out").leaderboard.equals(results.leaderboard)
    again = run(["race.py", "perfect"], rules=LEVELS | {"secret": LEVELS["secret"] | {"points": 0}})
    assert row(again, "race")["score"] == 100
    assert "nan" not in repr(again) + Path("out/leaderboard.md").read_text("utf-8")


def test_a_duel_parts_equal_scores_under_its_own_limits_whatever_the_workers():
    slow = "import time\ndef choose(state):\n    if state.pile is None: time.sleep(5)\n" + RACE.partition("\n")[2]
    write({"race.py": RACE, "slow.py": slow})
    rules = {"race": LEVELS["race"], "duel": DUEL | {"games": 1, "limits": {"move_seconds": 0.1}}}
    bots = ["slow.py", "race.py", "lookahead"]
    results = run(bots, rules=rules, limits={"move_seconds": 10})
    assert results.leaderboard["bot"].tolist() == ["race", "slow", "lookahead"]
    assert results.leaderboard["rank"].tolist() == [1, 2, 3]
    assert row(results, "slow")["score"] == 100 and row(results, "slow")["forfeits"] == 4
    assert "Mend this first: took more than 0.1 s" in feedback(results, "slow")
    run(bots, "two", workers=2, rules=rules, limits={"move_seconds": 10})
    assert tables("two") == tables("out")


def test_a_bot_is_tried_at_a_duel_so_that_no_match_waits_for_one_that_only_hangs():
    rules = {"race": LEVELS["race"], "duel": DUEL | {"limits": {"move_seconds": 0.05}}}
    race, duel = parts(RACE.replace("    return", "    while not state.pile: pass\n    return"), rules)
    assert (race.score, duel.score, duel.always_fatal) == (100, None, True)
    assert duel.faults[0].pile == (4, 4, 3)
    assert not parts(RACE, rules)[1].faults
    assert not parts(RACE, {"duel": DUEL})
