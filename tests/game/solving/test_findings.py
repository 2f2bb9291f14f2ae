"""What is solved by a theorem where a search would be too large, and how a solution is shown."""

import plain_piles
import pytest

import arena
from arena.config.lookup import find_rule_set
from arena.game.solving import solved
from arena.reports.words.solutions import solution_in_words

from helpers import write


def test_misere_nim_follows_boutons_rule():
    found = arena.solve({"use": "nim", "ending": "misere"}, "13+23+36+57, 1+1+1+900, 1+1+1, 700+700")
    assert found.losing == [(1, 1, 1), (700, 700)]
    assert found.winning_moves[1, 1, 1, 900] == [(1, 1, 1, 0)]
    assert found.winning_moves[13, 23, 36, 57] == [(10, 23, 36, 57), (13, 16, 36, 57), (13, 23, 35, 57)]


def test_boutons_rule_is_not_used_where_a_game_only_begins_like_nim():
    write({"capped.py": "def pile_moves(pile):\n    return range(max(0, pile - 3), pile)"})
    wins = plain_piles.searcher(
        lambda piles: [
            (*piles[:place], left, *piles[place + 1 :])
            for place, pile in enumerate(piles)
            for left in range(max(0, pile - 3), pile)
        ],
        True,
    )
    found = arena.solve({"use": "capped.py", "ending": "misere"}, "0..7 + 0..7")
    assert found.losing == [start for start in found.winning_moves if not wins(start)]


@pytest.mark.parametrize("game", ["kayles", "dawson", "octal-0.33", "octal-4.7"])
def test_the_period_gives_every_winning_move_of_a_large_pile(game):
    found = arena.solve(game, "400..412, 700+3")
    rules = found.rule_set.rules
    assert found.value_period
    for start, moves in found.winning_moves.items():
        assert moves == [move for move in rules.legal(start) if not solved(rules).wins(move)]


def test_kayles_is_solved_from_a_row_with_too_many_moves_to_play():
    found = arena.solve("kayles", 6000)
    assert found.values == {(6000,): 4}
    assert (2999, 2999) in found.winning_moves[6000,]
    with pytest.raises(arena.ArenaError, match="past the limit"):
        arena.verify("greedy", "kayles", 6000)


def test_a_solution_offers_only_the_findings_that_it_has():
    def findings(game):
        solution = solved(find_rule_set(game).rules)
        return [name for name in ("pattern", "grundy", "grid") if getattr(solution, name)]

    assert findings("dice") == ["pattern", "grundy", "grid"]
    assert findings({"moves": "1..3", "ending": "misere"}) == ["pattern", "grid"]
    assert (findings("kayles"), findings("wythoff")) == (["grundy"], [])


def test_one_pile_needs_no_binary_sum_and_its_moves_are_explained():
    squares, dice = (solution_in_words(arena.solve(game, 6)) for game in ("squares", "dice"))
    assert "Binary" not in squares
    assert ("what to leave" in squares, "amount to take" in dice) == (True, True)


def test_a_start_has_the_binary_sum_of_its_piles_values():
    grundy = solved(find_rule_set("race-3").rules).grundy
    assert [grundy.of_start(start) for start in (7, 8, (7, 6), (5, 6, 7))] == [3, 0, 1, 0]
