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
from arena.reports.replays import Replay, replay_data
from arena.reports.words.games import Hint, hint, outcome
from arena.text.language import _
from arena.text.problems import Problem


class Sparring(NamedTuple):
    rule_set: RuleSet  # with only the game's start
    seat: Seat  # the pupil's
    moves: list[Move]
    wants_hint: bool


class Progress(NamedTuple):
    moves: list[Move]  # with the roll and the bot's move, if these were due
    board: dict[str, Any]
    is_over: bool
    forfeit: Problem | None
    hint: Hint | None


def play_on(upload: Upload, bot_name: str, config: Config, sparring: Sparring) -> Progress:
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
    return Progress(
        moves=[turn.move for turn in game.turns],
        board=replay_data([Replay(game, players, len(game.turns), end, marks_blunders=is_over, offered=offered)]),
        is_over=is_over,
        forfeit=forfeit,
        hint=hint(game) if sparring.wants_hint and not is_over else None,
    )
