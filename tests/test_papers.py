"""What the two papers claim, and what is true. The values come from exhaustive search."""

from itertools import accumulate, pairwise

import pytest

import arena
from arena.config.lookup import find_rule_set
from arena.game.positions import PilePosition
from arena.game.solving import solved

from helpers import REPOSITORY, answer, command, config, row, run, write


def doublings(number):
    return (number & -number).bit_length() - 1


def losing_starts(rules_name, last):
    """As `arena.solve` gives them, but without the winning moves, which take most of its time."""
    solution = solved(find_rule_set(rules_name).rules)
    return [start for start in range(1, last + 1) if not solution.wins(PilePosition(start))]


def verdict(*arguments):
    [found] = arena.verify(*arguments)
    return found


def test_the_second_player_wins_the_die_game_at_exactly_the_multiples_of_9():
    found = answer("solve", "dice", "--starts", "1..200")
    assert (found["period"], found["from"], found["losing"]) == (9, 1, list(range(9, 201, 9)))
    assert (found["winning_moves"]["7"], found["winning_moves"]["8"]) == ([2, 3, 4, 6], [4])


def test_the_die_games_winning_moves_by_remainder():
    by_remainder = [[], [1, 5], [2, 3], [3, 4], [4], [5], [3, 6], [2, 3, 4], [4]]
    assert arena.solve("dice", "10..500").winning_moves == {pile: by_remainder[pile % 9] for pile in range(10, 501)}


@pytest.mark.parametrize(
    ("rules", "losing", "period"),
    [
        ("dice-3", [], 1),
        ("dice-4", [7], 1),
        ("dice-5", list(range(7, 71, 7)), 7),
        ("dice-7", list(range(9, 71, 9)), 9),
        ("dice-8", [11, 22, 32, 43, 53, 64], 21),
    ],
)
def test_other_dice(rules, losing, period):
    found = arena.solve(rules, "1..70")
    assert (found.losing, found.period) == (losing, period)


def test_leaving_9p_or_9p_plus_4_loses_after_3_and_2():
    [found] = answer("verify", "nines", "--rules", "dice", "--starts", "9..198 by 9", "--seat", "second", status=1)
    assert (found["verdict"], found["checked"], len(found["failures"])) == ("refuted", 22, 22)
    assert found["failures"][0] == {"start": 9, "seat": "second", "fault": "blunder", "line": [3, 2], "game": [3, 2, 4]}
    assert {tuple(failure["line"]) for failure in found["failures"]} == {(3, 2)}


def test_the_worked_analyses_hold_and_taking_5_at_7_does_not():
    cards = REPOSITORY / "configs" / "cards"
    assert verdict(cards / "worked_analyses.yaml", "dice", [9, 18], "second").verdict == "holds"
    assert verdict(cards / "five_at_seven.yaml", "dice", 7, "first").failures[0].game == [5, 1]


def test_the_induction_step_holds_at_9_and_has_no_legal_reply_at_18():
    [failure] = verdict("dice_replies", "dice", [9, 18], "second").failures
    assert (failure.start, failure.fault, failure.line[:3]) == (18, "no_advice", [1, 4, 2])


def test_the_repaired_card_is_proved():
    assert verdict("dice_repaired", "dice").verdict == "proved"


@pytest.mark.parametrize(
    ("rules", "start", "moves", "winner", "blunders"),
    [
        ("dice", 20, "6 4 5 3 2", "first", [1, 2]),
        ("dice", 50, "6 5 6 4 6 4 5 6 4 2 1", "first", [1, 2, 3, 4, 5, 6]),
        ("dice", 80, "3 5 6 2 4 5 1 5 6 3 5 3 2 6 2 6 5 3 1 5 1", "first", [1, 4, 5, 6, 9, *range(12, 18), 20]),
        (
            "dice",
            100,
            "3 6 2 4 5 6 5 1 3 5 6 2 1 5 6 5 1 2 4 6 5 6 4 6",
            "second",
            [1, 2, 3, *range(6, 11), *range(13, 18), *range(20, 24)],
        ),
        ("race-3", 20, "2 3 3 3 3 3 3", "first", [2, 5, 6]),
    ],
)
def test_the_recorded_games(rules, start, moves, winner, blunders):
    assert answer("review", rules, "--start", start, *moves.split()) == {"winner": winner, "blunders": blunders}


def test_conclusions_1_to_3_the_key_numbers_are_k_plus_1_apart():
    for k in range(1, 131):
        for rules in [f"race-{k}"] + [f"no-repeat-{k}"] * (doublings(k + 1) % 2 == 0):
            assert losing_starts(rules, 400) == list(range(k + 1, 401, k + 1))


def test_conclusions_1_to_3_the_strategies_hold():
    assert {found.verdict for found in arena.verify("key_numbers", "race-1..12")} == {"holds"}
    assert {found.verdict for found in arena.verify("key_numbers", "no-repeat-1..12")[1::2]} == {"holds"}
    for k in range(3, 131, 2):
        if doublings(k + 1) % 2 == 0:
            assert verdict("halving", f"no-repeat-{k}", f"1..{3 * k + 3}").verdict == "holds"


def test_conclusions_1_to_3_are_proved_as_cards():
    assert {found.verdict for found in arena.verify("key_numbers_card", "race-1..40")} == {"proved"}
    ks = range(2, 49)
    proved_for = {
        "key_numbers_card": [k for k in ks if k % 2 == 0 or k == 3],  # with 3, any move will do where 2 is barred
        "halving_card": [k for k in ks if doublings(k + 1) % 2 == 0],
    }
    for card, expected in proved_for.items():
        verdicts = [found.verdict for found in arena.verify(card, "no-repeat-2..48")]
        assert verdicts == ["proved" if k in expected else "refuted" for k in ks]


@pytest.mark.parametrize(
    ("card", "bot", "rules"),
    [
        ("nines_card", "nines", "dice"),
        ("key_numbers_card", "key_numbers", "no-repeat-11"),
        (REPOSITORY / "configs" / "cards" / "conclusion_4.yaml", "halving", "pentagon"),
    ],
)
def test_the_papers_cards_lose_the_same_games_as_their_bots(card, bot, rules):
    as_card, as_bot = (verdict(strategy, rules).to_dict()["failures"] for strategy in (card, bot))
    assert as_card == as_bot != []


def test_the_example_opens_with_5():
    assert arena.solve("no-repeat-19", 65).winning_moves == {65: [5]}


def test_conclusion_4_is_false_for_every_k_with_odd_r():
    for k in range(1, 131):
        if doublings(k + 1) % 2:
            assert losing_starts(f"no-repeat-{k}", 3000) != list(range(k + 2, 3001, k + 2))


@pytest.mark.parametrize(
    ("k", "losing", "period", "first_failure"),
    [
        (5, [7, 13, 20, 26, 33, 39], 13, 13),
        (7, [9, 17, 25, 34, 42, 50], 25, 17),
        (9, [11, 22, 32], 32, 32),
        (13, [15, 29], 29, 29),
        (39, [41, 81, 121], 121, 81),
    ],
)
def test_where_conclusion_4_fails(k, losing, period, first_failure):
    found = arena.solve(f"no-repeat-{k}", f"1..{losing[-1]}")
    assert (found.losing, found.period) == (losing, period)
    failure = verdict("halving", f"no-repeat-{k}").failures[0]
    assert (failure.start, failure.seat) == (first_failure, "second")


def test_the_simplest_counter_examples_to_conclusion_4():
    assert verdict("halving", "pentagon", 13).failures[0].line == [3, 1]
    assert verdict("halving", "pentagon", 14, "second").failures[0].fault == "lost_start"
    for move in (1, 2, 3, 4):
        assert "first can force a win" in command("review", "pentagon", "--start", 14, 1, 3, 5, move).stdout
    assert arena.solve("pentagon", 20).losing == [20]


@pytest.mark.parametrize("k", [3, 11, 19, 15, 47, 79, 63, 191, 255])
def test_the_opponent_can_deny_half_of_r_key_numbers_in_a_row(k):
    """That it can deny no more is shown in docs/games.md, whose examples are tests too."""
    denier = """
        def choose(state):
            span = max(state.rules.moves) + 1
            return max(state.legal, key=lambda move: ((state.pile - move) % span == move, move))
    """
    write({"denier.py": denier})
    games = run(["halving", "denier.py"], rules=f"no-repeat-{k}", starts=20 * (k + 1)).games
    [moves] = games.query("first == 'denier'")["moves"]
    reached = [total // (k + 1) for total in accumulate(moves, initial=0) if total % (k + 1) == 0]
    assert max(later - earlier - 1 for earlier, later in pairwise(reached)) == doublings(k + 1) / 2


def test_exact_chances():
    write({"random2.py": "pure = True\ndef choose(state):\n    return []"})
    results = arena.run(config(["random", "random2.py", "greedy", "nines"], starts=[9, 18, 20]), "out", exact=True)
    chances = results.results.set_index(["first", "second", "start"])["first_wins"].sort_index()
    assert list(chances["random", "random2"]) == pytest.approx([0.405816, 0.513844, 0.507724], abs=1e-6)
    assert list(chances["greedy", "random"]) == pytest.approx([0.5, 0.541667, 0.666667], abs=1e-6)
    assert list(chances["random", "nines"])[:2] == pytest.approx([0.055556, 0.059109], abs=1e-6)


def test_sampled_win_rates_match_the_exact_chances():
    write({"dicey.py": "def choose(state):\n    return state.rng.choice(state.legal)"})
    games = 20_000
    results = arena.run(config(["random", "dicey.py", "greedy", "nines"], starts=[9, 18, 20], games=games), "out")
    rates = results.results.set_index(["first", "second", "start"])["first_wins"].sort_index() / games
    four_sigma = 4 * 0.5 / games**0.5
    assert list(rates["random", "dicey"]) == pytest.approx([0.405816, 0.513844, 0.507724], abs=four_sigma)
    assert list(rates["greedy", "random"]) == pytest.approx([0.5, 0.541667, 0.666667], abs=four_sigma)
    assert list(rates["random", "nines"])[:2] == pytest.approx([0.055556, 0.059109], abs=four_sigma / 2)


def test_the_committed_tables_are_what_papers_gives():
    results = arena.run("papers")
    for name in ("leaderboard.md", "winrates.md"):
        assert (results.folder / name).read_text() == (REPOSITORY / "leaderboards" / "papers" / name).read_text()
    assert row(results, "perfect")[["rank", "conversion", "accuracy"]].tolist() == [1, 1, 1]
    verdicts = dict(line.split(maxsplit=1)[::-1] for line in str(results).splitlines() if "Race paper, c" in line)
    assert list(verdicts.values()) == ["holds", "holds", "holds", "refuted"]
    assert str(results).endswith("11 statements (refuted: 4, holds: 6, proved: 1). The config expects these verdicts.")
    games = results.results.groupby("rules")["games"].sum()
    assert games["dice"] == games.drop("dice").sum()


def test_memorising_cannot_win_the_contest():
    examples = [str(REPOSITORY / "tests" / "contest" / name) for name in ("table_builder.py", "period_finder.py")]
    board = run(
        ["random", {"use": "dice_repaired", "name": "dice_only"}, *examples],
        rules={"dice": "dice", "surprise": {"generate": 8, "largest_move": 12, "seed": 41}},
        starts=["20..59", "999_999_999_999_981..1_000_000_000_000_000"],
        limits={"moves": 200, "match_seconds": 30},
        games=2,
        seed=1,
    ).leaderboard
    assert list(board["bot"]) == ["period_finder", "table_builder", "dice_only", "random"]
    assert (board["win_rate_low"].to_numpy()[:-1] > board["win_rate_high"].to_numpy()[1:]).all()
    assert (board["conversion"][0], board["forfeits"].sum()) == (1, 0)


@pytest.mark.parametrize("name", ["dice", "race"])
def test_the_other_bundled_configs(name):
    results = arena.run(name)
    assert (row(results, "perfect")["conversion"], results.leaderboard["forfeits"].sum()) == (1, 0)
