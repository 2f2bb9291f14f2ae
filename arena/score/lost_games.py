"""Plays whole games with one bot, to find a game that it should have won, or a fault that comes late."""

import itertools
import time
from collections.abc import Callable, Mapping, Sequence
from random import Random
from typing import cast

import numpy as np

from arena.entries.bot import Bot
from arena.game.boards.board import board_with_room
from arena.game.endings import Ending
from arena.game.model import SEATS, Move, Opening, Position, Seat, Start, other_seat, seat_after
from arena.game.review import Known, best_play_winner
from arena.game.solving import solved
from arena.players.answers import Fault
from arena.players.player import Player
from arena.players.player_cache import PlayerCache, Unloadable
from arena.score.questions import Part
from arena.store.records import PlayedGame
from arena.store.scores import ENTRY, PERFECT, LostGame

_GAMES = 20
_SECONDS = 0.5
_DUEL_SECONDS = 1.0  # no further game of a duel begins after this
_MOST_MOVES = 1_000

Mover = Callable[[Position], Sequence[Move]]  # gives the moves among which chance picks


class Forfeited(Exception):
    def __init__(self, position: Position, fault: Fault) -> None:
        self.position = position
        self.fault = fault


def lost_game(player_cache: PlayerCache, bot: Bot, part: Part) -> LostGame | None:
    """The shortest loss in a few games against a perfect player. The search ends at a fault."""
    player_cache.use_limits(part.limits)
    try:
        player = player_cache.enter(bot, board_with_room(part.rules), seed=0, seconds=_SECONDS, memoise=False)
    except Unloadable:
        return None
    rng = Random(0)
    lost = []
    for number, start in zip(range(_GAMES), itertools.cycle(part.starts)):
        try:
            game, seat = _against_perfect_play(_mover(player, number), part, start, rng)
        except Forfeited:
            break
        if game.winner != seat:
            lost.append(LostGame(game, seat))
    player.end()
    return min(lost, key=lambda each: len(each.game.moves), default=None)


def fault_in_whole_games(player: Player, part: Part, games_so_far: int) -> Forfeited | None:
    """The bot plays itself first, so that even one game shows it both seats. Then it meets random play."""
    rng = Random(0)
    numbers = itertools.count(games_so_far)  # a bot keeps a memory for each game, and so here for each seat
    seatings = itertools.cycle([SEATS, SEATS[:1], SEATS[1:]])
    deadline = time.monotonic() + _DUEL_SECONDS
    for _game, start, seats in zip(range(_GAMES), itertools.cycle(part.starts), seatings):
        movers = {seat: _mover(player, next(numbers)) if seat in seats else part.rules.legal for seat in SEATS}
        try:
            _play_out(part, rng.choice(part.rules.openings(start)), movers, rng)
        except Forfeited as forfeit:
            return forfeit
        if time.monotonic() > deadline:
            break
    return None


def _against_perfect_play(bot: Mover, part: Part, start: Start, rng: Random) -> tuple[PlayedGame, Seat]:
    """Play one game, with the bot in the seat that can force a win."""
    rules, solution = part.rules, solved(part.rules)

    def perfect(position: Position) -> Sequence[Move]:
        return solution.winning_moves(position) or rules.legal(position)

    opening = rng.choice(rules.openings(start))
    seat = best_play_winner(rules, opening.position, opening.mover)
    moves = _play_out(part, opening, {seat: bot, other_seat(seat): perfect}, rng)
    positions = rules.positions_along(start, moves)
    known = Known.at(rules, positions)
    winner = best_play_winner(rules, positions[-1], seat_after(len(moves)))
    first, second = (ENTRY, PERFECT) if seat == "first" else (PERFECT, ENTRY)
    ending = Ending.NO_MOVE if known.over else Ending.ADJUDICATED
    return PlayedGame(part.name, start, first, second, moves, winner, ending, known), seat


def _play_out(part: Part, opening: Opening, movers: Mapping[Seat, Mover], rng: Random) -> list[Move]:
    moves: list[Move] = list(opening.moves)
    position = opening.position
    most_moves = min(part.limits.moves, _MOST_MOVES) if part.rules.solve else _MOST_MOVES
    while part.rules.legal(position) and len(moves) < most_moves:
        moves.append(rng.choice(movers[seat_after(len(moves))](position)))
        position = part.rules.after(position, moves[-1])
    return moves


def _mover(player: Player, game: int) -> Mover:
    def moves_at(position: Position) -> Sequence[Move]:
        board = player.board
        # The bot must keep its memory of other games, since it may hold the other seat too.
        [answer] = player.answer(board.encode([position]), np.array([game]), all_games=False).each()
        if isinstance(answer, Fault):
            raise Forfeited(position, answer)
        return board.rules.numbered_moves(position, cast(tuple[int, ...], answer.moves))

    return moves_at
