"""A person against a bot: the moves that are made for them, at the terminal and on the pages."""

import secrets
from collections.abc import Callable, Collection
from typing import NamedTuple

from arena.game.model import Move, Position, Seat, seat_after
from arena.game.review import Review, review
from arena.text.problems import Problem

# Gives the moves of which one is played, each as likely as the others, or else why the bot forfeits.
Chooser = Callable[[Position], tuple[Move, ...] | Problem]


class Advanced(NamedTuple):
    game: Review
    forfeit: Problem | None = None  # the bot's


def advance(game: Review, chooser: Chooser, persons_seats: Collection[Seat]) -> Advanced:
    """Make the roll and the bot's move, where these are due."""
    while game.winner is None:
        if game.awaits_roll:
            options: tuple[Move, ...] | Problem = game.rules.legal(game.end)
        elif seat_after(len(game.turns)) in persons_seats:
            break
        else:
            options = chooser(game.end)
        if isinstance(options, Problem):
            return Advanced(game, options)
        game = with_move(game, secrets.choice(options))
    return Advanced(game)


def with_move(game: Review, move: Move) -> Review:
    return review(game.rules, game.start, [*(turn.move for turn in game.turns), move])
