"""The strategies that clubs teach, as cards."""

import pytest

import arena
from arena.reports.words.verdicts import verdict_in_words

from helpers import command, row, run, write

MISERE_NIM = ["max(piles) > 1 and xor(piles) = 0", "max(piles) <= 1 and sum(piles) % 2 = 1"]
WYTHOFF = "min(piles) = floor(phi * (max(piles) - min(piles)))"
SQUARE = "b <= 1 and a = count(piles)"


def card(*conditions):
    write({"card.yaml": "advice:\n" + "".join(f"  - {{leave: {condition}}}\n" for condition in conditions)})
    return "card.yaml"


@pytest.mark.parametrize(
    ("conditions", "rules", "starts", "seat"),
    [
        (["a = b"], "nim", "0..9 + 0..9", None),
        (["xor(piles) = 0"], "nim", "0..7 + 0..7 + 0..7", None),
        (MISERE_NIM, {"use": "nim", "ending": "misere"}, "0..5 + 0..5 + 0..5", None),
        ([WYTHOFF], "wythoff", "0..25 + 0..36", None),
        (["a xor c = 0"], "staircase", "0..3 + 0..3 + 0..3 + 0..3", None),
        (["a = b + 1"], "chomp", "1..12 + 1..12", None),
        ([SQUARE], "chomp", "5+5+5+5+5", "first"),
        (["paired(piles)"], "kayles", "1..11", "first"),
        (["a % (k + 1) = b % (k + 1)"], "race-3", "1..9 + 1..9", None),
    ],
)
def test_each_strategy_holds(conditions, rules, starts, seat):
    assert arena.verify(card(*conditions), rules, starts, seat)[0].verdict == "holds"


def test_the_rule_for_nim_loses_misere_nim():
    [found] = arena.verify(card("xor(piles) = 0"), {"use": "nim", "ending": "misere"}, "1+2")
    assert found.failures[0].line == [(1, 1)]
    assert "That advice is row 1 of the card, on line 2." in verdict_in_words(found)


def test_a_row_that_no_move_meets_is_named():
    assert "Row 1: no legal move leaves a = b + 9." in verdict_in_words(
        arena.verify(card("a = b + 9"), "nim", "1+2")[0]
    )


def test_with_a_seat_a_game_need_not_be_solved():
    unsolved = {"use": "chomp", "solve": False}
    assert arena.verify(card(SQUARE), unsolved, "+".join(["10"] * 10), "first")[0].verdict == "holds"
    [found] = arena.verify(card(SQUARE), unsolved, "3+3", "first")
    assert (found.failures[0].fault, found.failures[0].game[-1]) == ("loses", (1, 0))
    assert "the opponent wins" in verdict_in_words(found)


def test_with_a_seat_a_game_that_is_too_large_is_followed(monkeypatch):
    monkeypatch.setattr("arena.game.solving.piles.MOST_SEARCHED_MOVES", 1_000)
    assert arena.verify(card(SQUARE), "chomp", "+".join(["9"] * 9), "first")[0].verdict == "holds"
    with pytest.raises(arena.ArenaError, match="too large"):
        arena.verify(card(SQUARE), "chomp", "+".join(["9"] * 9))
    with pytest.raises(arena.ArenaError, match="too large"):
        arena.verify("perfect", "chomp", "+".join(["9"] * 9), "first")


def test_a_game_that_never_ends_does_not_count_as_won():
    write({"round.py": "def moves(piles):\n    return [(piles[1], piles[0])]"})
    with pytest.raises(arena.ArenaError, match="circle"):
        arena.verify(card("a >= 0"), "round.py", "1+2", "first")


def test_with_no_starts_a_near_miss_is_found_beyond_the_usual_ones():
    [found] = arena.verify(card(WYTHOFF.replace("phi", "1.6")), "wythoff")
    assert found.verdict == "refuted"
    assert arena.verify("card.yaml", "wythoff", "1..10 + 1..10")[0].verdict == "holds"
    assert "piles up to 49" in verdict_in_words(arena.verify(card(WYTHOFF), "wythoff")[0])


def test_take_removes_that_many_counters_in_any_game():
    write({"three.yaml": "advice: [{take: [3, smallest]}]"})
    assert arena.verify("three.yaml", "nim", "3, 0+3")[0].verdict == "holds"
    assert arena.verify("three.yaml", "nim", "2+5")[0].verdict == "refuted"
    assert arena.verify("three.yaml", "nim", "1+4")[0].verdict == "holds"


@pytest.mark.parametrize(
    ("advice", "rules", "reason"),
    [
        ("{take: last}", "nim", "how much the last move took"),
        ("{last: 1, take: 1}", "wythoff", "how much the last move took"),
        ("{leave: pile % 4 = 0}", "nim", "several piles"),
        ("{leave: pile % 4 = 0}", "kayles", "several piles"),
        ("{leave: a = c}", "wythoff", "pile number 3"),
        ("{leave: a = b}", "dice", "only one pile"),
        ("{take: k}", "nim", "no largest move"),
        ("{seat: first, take: 1}", "nim", "the same moves"),
    ],
)
def test_a_card_that_cannot_speak_of_the_game_is_refused(advice, rules, reason):
    write({"card.yaml": f"advice: [{advice}]"})
    assert reason in command("verify", "card.yaml", "--rules", rules, status=2).stderr


def test_conditions_play_in_a_tournament_and_a_card_for_another_game_only_guesses():
    write({"copy.yaml": "advice: [{take: last}]"})
    rules = {"nim": {"use": "nim", "starts": "1..4 + 3..5 + 6"}}
    results = run([card("xor(piles) = 0"), "copy.yaml", "random"], rules=rules, starts=None)
    assert row(results, "card").score == 100
    assert (row(results, "copy").forfeits, row(results, "copy").score) == (0, row(results, "random").score)
    assert row(run([card("a = b"), "random"], "race"), "card").forfeits == 0


@pytest.mark.parametrize("key", ["seat: first", "own_last: 1"])
def test_a_card_that_asks_what_one_pile_does_not_remember_forfeits_there_but_guesses_at_nim(key):
    write({"asks.yaml": f"advice: [{{{key}, take: 1}}]"})
    rules = {"dice": {"use": "dice", "starts": 9}, "nim": {"use": "nim", "starts": "2+3"}}
    games = run(["asks.yaml", "greedy"], rules=rules, starts=None).games
    assert set(zip(games.rules, games.ending, strict=True)) == {("dice", "crash"), ("nim", "no_move")}


def test_one_entry_can_have_rows_for_a_race_and_for_nim():
    write({"both.yaml": "period: k + 1\nadvice: [{leave: 0}, {leave: xor(piles) = 0}]"})
    rules = {"nim": {"use": "nim", "starts": "1..4 + 3..5 + 6"}, "race": {"use": "race-3", "starts": "20..30"}}
    assert row(run(["both.yaml", "random"], rules=rules, starts=None), "both").score == 100


def test_a_card_can_have_a_row_for_each_seat_of_a_games_file():
    game = (
        "def moves(piles, seat):\n    return [(piles[0] - n,) for n in (1, 2, 3)[seat == 'second' :] if n <= piles[0]]"
    )
    for seat, verdict in [("first", "refuted"), ("second", "holds")]:
        write({"uneven.py": game, "card.yaml": f"advice: [{{seat: {seat}, take: 1}}, {{take: 3}}]"})
        assert arena.verify("card.yaml", "uneven.py", "3")[0].verdict == verdict
