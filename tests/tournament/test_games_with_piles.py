"""Games with several piles, from the referee up to whole runs."""

from collections import Counter
from functools import cache

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.config.lookup import find_rule_set
from arena.game.boards.board import new_board
from arena.players.answers import Answers
from arena.players.player import Player
from arena.store.records import Record, Slice
from arena.tournament.referee import SMALL_BLOCK_GAMES, Referee

import oracles
from helpers import RANDOM, config, row, run, write

# Plain games that share no code with the product. A position has a pair for each pile: its counters and its last move.


def in_one_pile(options):
    return lambda piles: [
        piles[:at] + parts + piles[at + 1 :] for at in range(len(piles)) for parts in options(*piles[at])
    ]


def die(pile, last):
    return [((pile - move, move),) for move in oracles.legal(oracles.DICE, pile, last)]


def kayles(row, _last):
    sides = [(left, row - left - pins) for pins in (1, 2) for left in range(row - pins + 1)]
    return [tuple((side, None) for side in pair if side) or ((0, None),) for pair in sides]


def wythoff(piles):
    (one, _), (other, _) = piles
    takes = [(some, more) for some in range(one + 1) for more in range(other + 1) if some + more]
    return [((one - some, None), (other - more, None)) for some, more in takes if some == more or not some * more]


PLAIN = {"dice": in_one_pile(die), "kayles": in_one_pile(kayles), "wythoff": wythoff}


def counters(position):
    return tuple(pile for pile, _last in position)


def place_among(count, piles, style):
    """A strategy: the place of its move among the legal ones, from 0."""
    return (style * sum(piles) + piles[0]) % count


class Styled(Player):
    def __init__(self, style):
        self.style = style

    def answer(self, positions, games, all_games):
        rules = self.board.rules
        asked = self.board.decode(positions)
        places = [1 + place_among(len(rules.legal(each)), rules.left(each), self.style) for each in asked]
        return Answers.of_moves(self.board, positions, np.array(places))


def one_game(following, wins, start, first, styles, most_moves, totals):
    position, moves, side = tuple((pile, None) for pile in start), [], first
    favoured = first if wins(position) else 1 - first
    while following(position) and len(moves) < most_moves:
        options = sorted(set(following(position)), key=counters)
        after = options[place_among(len(options), counters(position), styles[side])]
        totals[side].update(chances=wins(position), kept=not wins(after))
        position, side = after, 1 - side
        moves.append(counters(position))
    winner = side if wins(position) else 1 - side
    totals[winner].update(wins=1, converted=winner == favoured)
    totals[favoured].update(favoured=1)
    return start, moves, "first" if winner == first else "second", "adjudicated" if following(position) else "no_move"


@given(
    name=st.sampled_from(sorted(PLAIN)),
    misere=st.booleans(),
    starts=st.sets(st.tuples(st.integers(0, 7), st.integers(1, 7)), min_size=1, max_size=4).map(sorted),
    styles=st.tuples(st.integers(0, 9), st.integers(0, 9)),
    most_moves=st.sampled_from([1, 2, 100]),
)
def test_lock_step_agrees_with_one_game_at_a_time(name, misere, starts, styles, most_moves):
    check_against_a_loop(name, misere, starts, styles, most_moves, games=2)


def test_so_does_a_large_block_whose_games_are_grouped_by_position():
    starts = [(3, 4), (4, 3), (4, 4)]
    check_against_a_loop("wythoff", False, starts, (1, 2), 100, games=SMALL_BLOCK_GAMES // 6 + 1)


def check_against_a_loop(name, misere, starts, styles, most_moves, games):
    following = cache(PLAIN[name])

    @cache
    def wins(position):
        return any(not wins(after) for after in following(position)) if following(position) else misere

    keys = {"ending": "misere" if misere else "normal", "starts": [f"{one}+{other}" for one, other in starts]}
    rules = find_rule_set((oracles.DICE if name == "dice" else {"use": name}) | keys).rules
    board, slice_, players = new_board(rules), Slice(name, tuple(starts), games, 0), list(map(Styled, styles))
    for player in players:
        player.begin(board, 0)
    referee = Referee(board, slice_, most_moves, np.random.default_rng(0))
    referee.play(players)
    result, totals = referee.result(), [Counter(), Counter()]
    for game in Record.unpack(result.record, rules).games(rules, slice_, (0, 1)):
        expected = one_game(following, wins, game.start, game.first, styles, most_moves, totals)
        assert (game.start, game.moves, game.winner, game.ending.word) == expected
    for side, expected in zip(result.sides, totals, strict=True):
        for total in ("wins", "favoured", "converted", "chances", "kept"):
            assert getattr(side, total) == expected[total]


OWN = "def pile_moves(pile, most):\n    return range(max(0, pile - most), pile)\n"
RULES = {
    "own": {"use": "own.py", "params": {"most": 3}, "starts": ["4+5+6", "2+9"], "games": 600},  # a large block
    "dice": oracles.DICE | {"starts": "5..6 + 7"},
}


def test_games_do_not_depend_on_the_workers_or_on_what_was_stored():
    write({"own.py": OWN, "dicey.py": RANDOM})
    bots = ["random", "noisy", "dicey.py"]
    whole = run(bots, "whole", workers=3, rules=RULES, games=3)
    run(bots[1:], rules=RULES, games=3)
    resumed = run(bots, rules=RULES, games=3)
    assert (resumed.played, resumed.reused) == (4, 2)
    assert resumed.games.equals(whole.games)
    assert resumed.leaderboard.equals(whole.leaderboard)

    write({"own.py": OWN + "# changed"})
    changed = run(bots, rules=RULES, games=3)
    assert (changed.played, changed.reused) == (3, 3)


def test_exact_chances_are_those_of_a_plain_sum():
    @cache
    def random_beats_greedy(position, is_randoms_turn):
        options = list(set(PLAIN["kayles"](position)))
        if not options:
            return float(not is_randoms_turn)
        fewest = min(sum(counters(option)) for option in options)
        chosen = [option for option in options if is_randoms_turn or sum(counters(option)) == fewest]
        return sum(random_beats_greedy(option, not is_randoms_turn) for option in chosen) / len(chosen)

    results = arena.run(config(["random", "greedy"], rules="kayles", starts="3+6"), exact=True, workers=1)
    expected = sum(random_beats_greedy(((3, None), (6, None)), turn) for turn in (True, False))
    assert row(results, "random")["wins"] == pytest.approx(expected)


def test_a_game_that_is_not_solved_refuses_the_solver():
    rules = {"use": "chomp", "starts": "9+9+9", "solve": False}
    with pytest.raises(arena.ArenaError, match="'perfect' needs the solver"):
        run(["random", "perfect"], rules=rules)


NIBBLES = "pure = True\ndef choose(state):\n    return max(state.legal, key=sum)\n"


def nibbled(rules, starts, exact=False):
    write({"one.py": NIBBLES, "two.py": NIBBLES})
    keys = config(["one.py", "two.py"], rules=rules | {"solve": False}, starts=starts, limits={"moves": 5})
    return arena.run(keys, "out", workers=1, exact=exact)


@pytest.mark.parametrize("exact", [False, True])
def test_an_unsolved_game_is_played_to_its_end_whatever_the_limit_on_moves(exact):
    results = nibbled({"use": "chomp"}, "5+5", exact)
    assert results.leaderboard["win_rate"].tolist() == [0.5, 0.5]
    assert exact or {(len(game.moves), game.ending) for game in results.games.itertuples()} == {(9, "no_move")}


def test_an_unsolved_game_that_outlasts_every_limit_is_lost_by_the_player_to_move():
    games = nibbled({"moves": [1, 2], "ending": "misere"}, "10001+1").games
    assert {(len(game.moves), game.ending, game.winner) for game in games.itertuples()} == {
        (10_000, "adjudicated", "second")
    }


def test_an_unsolved_game_that_cannot_end_is_an_error_of_the_config():
    with pytest.raises(arena.ArenaError, match="past the limit of 10,000 moves"):
        nibbled({"moves": [1, 2]}, "30000+1")
    write({"swap.py": "def moves(piles):\n    return [piles[::-1]]"})
    with pytest.raises(arena.ArenaError, match="round in a circle"):
        nibbled({"use": "swap.py"}, "1+2", exact=True)
    with pytest.raises(arena.ArenaError, match="round in a circle"):
        nibbled({"use": "swap.py"}, "1+2")
