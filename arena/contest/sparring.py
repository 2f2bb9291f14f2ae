"""Plays on in a pupil's game against their own bot. It solves and runs the bot, so it is a job for a child."""

from dataclasses import replace
from typing import Any, NamedTuple

from arena.api.sparring import opponent
from arena.config.tournament import Config
from arena.contest.marking import Upload, runnable
from arena.game.model import SEATS, Move, Position, RuleSet, Seat
from arena.game.review import review
from arena.game.solving.reach import check_solvable
from arena.game.sparring import advance
from arena.players.player_cache import Unloadable
from arena.reports.feedback.positions import starts_leading_to
from arena.reports.replays import Replay, replay_data
from arena.reports.words.games import Hint, hint, outcome
from arena.store.records import place_of
from arena.text.language import _
from arena.text.problems import Problem

_MOST_SEARCHED = 20_000  # positions


class Sparring(NamedTuple):
    rule_set: RuleSet  # with only the game's start
    seat: Seat  # the pupil's
    moves: list[Move]
    wants_hint: bool


class GameSoFar(NamedTuple):
    moves: list[Move]  # with the roll and the bot's move, if these were due
    board: dict[str, Any]
    is_over: bool
    forfeit: Problem | None
    hint: Hint | None


def way_to(rule_set: RuleSet, pile: int, last: int | None) -> tuple[int, list[Move]]:
    """A start and moves that come to this position of one pile. Failing that, a game that starts at the pile."""
    game = rule_set.one_pile
    seen: set[Position] = set()
    for start in starts_leading_to(rule_set, pile, last):
        ways: list[tuple[Position, list[Move]]] = [(each.position, [*each.moves]) for each in game.openings(start)]
        while ways and len(seen) < _MOST_SEARCHED:
            position, moves = ways.pop()
            if place_of(game, position) == (pile, last):
                return start, moves
            if position not in seen and game.left(position) > pile:
                seen.add(position)
                ways += [(game.after(position, move), [*moves, move]) for move in game.legal(position)]
    return pile, []


def play_on(upload: Upload, bot_name: str, config: Config, sparring: Sparring) -> GameSoFar:
    rule_set = sparring.rule_set
    rules, [start] = rule_set.rules, rule_set.starts
    config = replace(config, limits=rule_set.limits or config.limits)

    def ask_bot(position: Position) -> tuple[Move, ...] | Problem:
        """The bot is loaded only if it is asked."""
        try:
            with opponent(*runnable(upload, config), rules) as choose:
                return choose(position)
        except Unloadable as unloadable:
            return unloadable.fault.problem

    check_solvable(rule_set)
    game, forfeit = advance(review(rules, start, sparring.moves), ask_bot, [sparring.seat])
    is_over = game.winner is not None or forfeit is not None
    players = [_("You") if seat == sparring.seat else bot_name for seat in SEATS]
    end = outcome(game, players, reader=sparring.seat) if game.winner else ""
    offered = () if is_over else rules.legal(game.end)
    return GameSoFar(
        moves=[turn.move for turn in game.turns],
        board=replay_data([Replay(game, players, len(game.turns), end, marks_blunders=is_over, offered=offered)]),
        is_over=is_over,
        forfeit=forfeit,
        hint=hint(game) if sparring.wants_hint and not is_over else None,
    )
