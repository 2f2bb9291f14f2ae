"""Finds a game that a bot should have won, by playing it against a perfect player."""

from random import Random

import numpy as np

from arena.entries.bot import Bot
from arena.game.boards.board import board_with_room
from arena.game.endings import Ending
from arena.game.model import Move, Seat, Start, other_seat, seat_after
from arena.game.review import Known
from arena.game.solving import solved
from arena.players.answers import Fault
from arena.players.player import Player
from arena.players.player_cache import PlayerCache, Unloadable
from arena.score.questions import Part
from arena.store.records import PlayedGame
from arena.store.scores import ENTRY, PERFECT, LostGame

_GAMES = 20
_SECONDS = 0.5
_MOST_MOVES = 1_000


class _Forfeited(Exception):
    pass


def lost_game(player_cache: PlayerCache, bot: Bot, part: Part) -> LostGame | None:
    """The shortest of a few games from the part's first starts. The search ends at a fault."""
    player_cache.use_limits(part.limits)
    try:
        player = player_cache.enter(bot, board_with_room(part.rules), seed=0, seconds=_SECONDS, memoise=False)
    except Unloadable:
        return None
    rng = Random(0)
    lost = []
    for number in range(_GAMES):
        try:
            game, seat = _play(player, part, part.starts[number % len(part.starts)], number, rng)
        except _Forfeited:
            break
        if game.winner != seat:
            lost.append(LostGame(game, seat))
    player.end()
    return min(lost, key=lambda each: len(each.game.moves), default=None)


def _play(player: Player, part: Part, start: Start, number: int, rng: Random) -> tuple[PlayedGame, Seat]:
    """Play one game, with the bot in the seat that can force a win."""
    rules, solution = part.rules, solved(part.rules)
    opening = rng.choice(rules.openings(start))
    seat = opening.mover if solution.wins(opening.position) else other_seat(opening.mover)
    moves: list[Move] = list(opening.moves)
    position = opening.position
    positions = [rules.start(start), position] if moves else [position]
    while rules.legal(position) and len(moves) < min(part.limits.moves, _MOST_MOVES):
        if seat_after(len(moves)) == seat:
            [answer] = player.choices([position], games=np.array([number]))
            if isinstance(answer, Fault):
                raise _Forfeited
            options = answer.moves
        else:
            options = solution.winning_moves(position) or rules.legal(position)
        moves.append(rng.choice(options))
        position = rules.after(position, moves[-1])
        positions.append(position)

    mover = seat_after(len(moves))
    winner = mover if solution.wins(position) else other_seat(mover)
    known = Known.at(rules, positions)
    first, second = (ENTRY, PERFECT) if seat == "first" else (PERFECT, ENTRY)
    ending = Ending.NO_MOVE if known.over else Ending.ADJUDICATED
    return PlayedGame(part.name, start, first, second, moves, winner, ending, known), seat
