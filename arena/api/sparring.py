"""A bot as the opponent of a person."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from arena.api.setup import players_for
from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.game.board import board_of
from arena.game.positions import Position
from arena.game.rules import Rules
from arena.game.sparring import Chooser
from arena.players.answers import Fault
from arena.text.problems import Problem


@contextmanager
def opponent(bot: Bot, config: Config, rules: Rules) -> Iterator[Chooser]:
    """Raises `Unloadable` if the bot cannot play."""
    board = board_of(rules)
    with players_for(config, [bot]) as (player_cache, [built]):
        player = player_cache.enter(built, board, seed=secrets.randbits(64), memoise=False)

        def choose(position: Position) -> tuple[int, ...] | Problem:
            [answer] = player.ask(board.encode([position]), np.zeros(1, np.int64)).each()
            return answer.problem if isinstance(answer, Fault) else answer.moves

        yield choose
