"""Whole commands under random mixtures of all the rule keys, against the plain game."""

from functools import cache

import pytest
import yaml
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

import arena
from arena.cli.strategies import play, review
from arena.config.lookup import find_rule_set
from arena.config.tournament import Limits
from arena.game.model import RuleSet
from arena.score.questions import parts_of, questions_of

import plain_game
from helpers import config, row, run, write
from plain_game import State, after, legal

STARTS = [1, 2, 3, 5, 8, 13, 17]


def some_mixtures(count):
    """One tournament plays them all, which is much quicker than one for each."""
    found = []

    @settings(max_examples=3 * count)
    @given(plain_game.mixtures())
    def collect(rules):
        if rules not in found:
            found.append(rules)

    collect()
    return {f"mix{number}": rules for number, rules in enumerate(found[::2][:count])}


def plain_bots(rules):
    """The moves that each bundled bot may play in a state."""
    wins = plain_game.solver(rules)

    @cache
    def outlook(state, depth):
        if not legal(rules, state):
            return 1 if wins(state) else -1
        return max(-outlook(after(rules, state, move), depth - 1) for move in legal(rules, state)) if depth else 0

    def best(merit):
        def moves(state):
            merits = {move: merit(after(rules, state, move)) for move in legal(rules, state)}
            return [move for move in merits if merits[move] == max(merits.values())]

        return moves

    return {
        "random": lambda state: legal(rules, state),
        "noisy": lambda state: legal(rules, state),
        "greedy": lambda state: legal(rules, state)[-1:],
        "perfect": best(lambda following: not wins(following)),
        "lookahead": best(lambda following: -outlook(following, 3)),
    }


def chance_for_first(rules, first, second, start):
    bots = plain_bots(rules)

    @cache
    def chance(state):
        if not legal(rules, state):
            return float((state.seat == "first") == (rules["ending"] == "misere"))
        is_roll = state.last is None and rules["opening"] == "roll"
        moves = bots["random" if is_roll else first if state.seat == "first" else second](state)
        return sum(chance(after(rules, state, move)) for move in moves) / len(moves)

    return chance(State(start))


def test_every_game_of_a_run_is_legal_and_each_bot_plays_as_it_says():
    rule_sets = some_mixtures(30)
    results = run(["perfect", "noisy", "lookahead", "greedy"], rules=rule_sets, starts=STARTS, games=2)
    bots = {name: plain_bots(rules) for name, rules in rule_sets.items()}
    games = results.games
    assert len(games) == 30 * 4 * 3 * len(STARTS) * 2
    for game in games.itertuples():
        rules = rule_sets[game.rules]
        assert (plain_game.winner(rules, game.start, game.moves), "no_move") == (game.winner, game.ending)
        for number in range(int(rules["opening"] == "roll"), len(game.moves)):
            state = plain_game.replay(rules, game.start, game.moves[:number])
            assert game.moves[number] in bots[game.rules][getattr(game, state.seat)](state)
    assert row(results, "perfect")[["score", "conversion", "accuracy"]].tolist() == [100, 1, 1]


def test_exact_odds_are_those_of_the_plain_game():
    rule_sets = some_mixtures(30)
    results = arena.run(
        config(["random", "lookahead", "perfect"], rules=rule_sets, starts=STARTS), "out", workers=1, exact=True
    )
    found = results.results
    assert len(found) == 30 * 3 * 2 * len(STARTS)
    for each in found.itertuples():
        expected = chance_for_first(rule_sets[each.rules], each.first, each.second, each.start)
        assert each.first_wins / each.games == pytest.approx(expected)


@given(plain_game.mixtures(largest=5))
def test_the_score_asks_where_a_move_matters(rules):
    compiled, wins = find_rule_set(rules).rules, plain_game.solver(rules)
    wave, matter = {State(14)}, set()
    for number in range(4):
        for state in wave if number or rules["opening"] == "free" else []:
            outcomes = [not wins(after(rules, state, move)) for move in legal(rules, state)]
            if any(outcomes) and not all(outcomes):
                matter.add((state.pile, state.last, tuple(legal(rules, state)), sum(outcomes) / len(outcomes)))
        wave = {after(rules, state, move) for state in wave for move in legal(rules, state)}

    [part] = parts_of([RuleSet("r", compiled, (14,))], 0, Limits(moves=4))
    positions, shares = questions_of(part)
    asked = zip(positions, shares, strict=True)
    assert {(each.pile, compiled.last(each), compiled.legal(each), share) for each, share in asked} == matter


@given(plain_game.mixtures(), st.integers(1, 20), st.randoms())
def test_review_finds_the_winner_and_the_blunders(rules, start, rng):
    wins, state, moves, blunders = plain_game.solver(rules), State(start), [], []
    while legal(rules, state):
        moves.append(rng.choice(legal(rules, state)))
        following = after(rules, state, moves[-1])
        if wins(state) and wins(following) and (state.last or rules["opening"] == "free"):
            blunders.append(len(moves))
        state = following
    write({"mix.yaml": yaml.safe_dump(rules)})
    done = CliRunner().invoke(review, ["mix.yaml", "--start", str(start), " ".join(map(str, moves)), "--json"])
    assert yaml.safe_load(done.stdout) == {"winner": plain_game.winner(rules, start, moves), "blunders": blunders}


@settings(max_examples=10)
@given(plain_game.mixtures(), st.integers(8, 20))
def test_perfect_wins_at_the_terminal_when_it_can(rules, start):
    rules |= {"opening": "free"}
    seat = "second" if plain_game.solver(rules)(State(start)) else "first"
    write({"mix.yaml": yaml.safe_dump(rules)})
    each_move_in_turn = "1\n2\n3\n4\n5\n6\n" * start
    done = CliRunner().invoke(play, ["mix.yaml", "--start", str(start), "--seat", seat], input=each_move_in_turn)
    assert "so perfect wins.\nNobody blundered." in done.stdout
