from collections import Counter

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import arena
from arena.config.cards import read_card
from arena.config.document import node_of
from arena.config.lookup import find_rule_set
from arena.game.boards.board import new_board
from arena.players.card_player import CardPlayer
from arena.players.memoised_player import MemoisedPlayer
from arena.store.records import Record, Slice
from arena.tournament.exact import exact_result
from arena.tournament.referee import Referee

import oracles
from helpers import RANDOM, config, row, run, write


@st.composite
def matches(draw):
    rules = draw(oracles.rule_sets())
    return rules, [draw(oracles.cards(rules)) for _ in "ab"], draw(st.sampled_from([1, 2, 5, 100]))


def seated(rules, cards):
    board = new_board(find_rule_set(rules).rules)
    players = [MemoisedPlayer(CardPlayer(read_card(node_of(card, "card"))), 0) for card in cards]
    for player in players:
        player.begin(board, 0)
    return board, players


@given(matches())
def test_lock_step_agrees_with_one_game_at_a_time(match):
    rules, cards, most_moves = match
    (board, players), part, wins = seated(rules, cards), Slice("r", tuple(range(1, 25)), 2, 0), oracles.solver(rules)
    referee = Referee(board, part, most_moves, np.random.default_rng(0))
    referee.play(players)
    played, totals = referee.result(), [Counter(), Counter()]
    for game in Record.unpack(played.record, board.rules).games(board.rules, part, (0, 1)):
        rolled = int(rules["opening"] == "roll" and bool(game.moves))
        for number in range(rolled, len(game.moves)):
            side, move = (game.first + number) % 2, game.moves[number]
            pile, last = oracles.replay(rules, game.start, game.moves[:number])
            assert move in oracles.card_moves(cards[side], rules, pile, last)
            totals[side].update(chances=wins(pile, last), kept=not wins(pile - move, move))
        end = oracles.replay(rules, game.start, game.moves)
        assert game.ending.word == ("adjudicated" if oracles.legal(rules, *end) else "no_move")
        assert len(game.moves) == most_moves if game.ending.word == "adjudicated" else len(game.moves) <= most_moves
        winner = (game.first + len(game.moves) + (not wins(*end))) % 2
        assert game.winner == ("first" if winner == game.first else "second")
        favoured = (game.first + rolled + (not wins(*oracles.replay(rules, game.start, game.moves[:rolled])))) % 2
        totals[winner].update(wins=1, converted=winner == favoured)
        totals[favoured].update(favoured=1)
    for side, expected in zip(played.sides, totals, strict=True):
        for name in ("wins", "favoured", "converted", "chances", "kept"):
            assert getattr(side, name) == expected[name]


@given(matches())
def test_exact_odds_agree_with_sampling(match):
    rules, cards, most_moves = match
    (board, players), starts, games = seated(rules, cards), (3, 8, 13, 21), 2000
    exact = exact_result(board, Slice("r", starts, 1, 0), most_moves, players, lambda: None)
    referee = Referee(board, Slice("r", starts, games, 0), most_moves, np.random.default_rng(0))
    referee.play(players)
    for expected, sampled in zip(exact.sides, referee.result().sides, strict=True):
        for name in ("wins", "favoured", "converted", "chances", "kept"):
            assert getattr(sampled, name) / games == pytest.approx(getattr(expected, name), rel=0.05, abs=0.15)


def test_every_stored_game_replays_with_its_winner():
    rule_sets = {
        "dice": oracles.DICE,
        "rolled": oracles.DICE | {"opening": "roll"},
        "odd": {"moves": [2, 3, 7], "after": {2: [3]}, "ending": "misere"},
        "wide": {"moves": list(range(1, 21)), "forbid": ["repeat"]},
        "wider": {"moves": list(range(1, 301))},
    }
    write({"dicey.py": RANDOM})
    results = run(
        ["perfect", "noisy", "greedy", "dice_replies", "dicey.py"], rules=rule_sets, starts=["1..30", 400], games=2
    )
    games = results.games
    assert len(games) == 10 * 5 * 31 * 2 * 2
    for game in games.itertuples():
        assert (oracles.winner(rule_sets[game.rules], game.start, game.moves), "no_move") == (game.winner, game.ending)
    assert row(results, "perfect")[["conversion", "accuracy"]].tolist() == [1, 1]

    winners = games["first"].where(games["winner"] == "first", games["second"])
    assert results.leaderboard.set_index("bot")["wins"].to_dict() == winners.value_counts().to_dict()
    assert results.winrates.groupby("bot")["wins"].sum().to_dict() == winners.value_counts().to_dict()
    by_start = results.starts.set_index(["rules", "start", "bot"])["wins"]
    assert by_start[by_start > 0].to_dict() == Counter(zip(games["rules"], games["start"], winners, strict=True))
    first_wins = (
        (games["winner"] == "first").groupby([games[key] for key in ("rules", "start", "first", "second")]).sum()
    )
    assert (
        results.results.set_index(["rules", "start", "first", "second"])["first_wins"].to_dict() == first_wins.to_dict()
    )


def test_huge_starts_are_adjudicated():
    results = run(["perfect", "random"], starts=[10**15 - 1, 10**15], limits={"moves": 7}, games=5)
    assert {(len(game.moves), game.ending) for game in results.games.itertuples()} == {(7, "adjudicated")}
    assert row(results, "perfect")["conversion"] == 1


def test_exact_names_the_bots_that_are_not_pure():
    write({"dicey.py": RANDOM})
    with pytest.raises(arena.ArenaError, match="not pure: dicey and noisy"):
        arena.run(config(["random", "noisy", "dicey.py"]), exact=True)


def test_exact_counts_forfeits_as_chances():
    write(
        {
            "brittle.py": "pure = True\ndef choose(state):\n    return 1 // (state.pile - 2) * 0 + state.legal[0]",
            "bad.py": "?",
        }
    )
    results = arena.run(config(["random", "brittle.py", "bad.py"], rules="race-2", starts=3), exact=True)
    assert row(results, "brittle")[["games", "forfeits"]].tolist() == [4, 0.5]
    assert row(results, "bad")[["wins", "forfeits"]].tolist() == [0, 4]
