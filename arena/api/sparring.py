"""A bot as the opponent of a person."""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager

import numpy as np

from arena.api.setup import players_for
from arena.config.tournament import Config
from arena.entries.bot import Bot
from arena.game.boards.board import board_of
from arena.game.model import Game, Move, Position
from arena.game.sparring import Chooser
from arena.players.answers import Fault
from arena.text.problems import Problem


@contextmanager
def opponent(bot: Bot, config: Config, rules: Game) -> Iterator[Chooser]:
    """Raises `Unloadable` if the bot cannot play."""
    with players_for(config, [bot]) as (player_cache, [built]):
        player = player_cache.enter(built, board_of(rules), seed=secrets.randbits(64), memoise=False)

        def choose(position: Position) -> tuple[Move, ...] | Problem:
            [answer] = player.choices([position], games=np.zeros(1, np.int64))  # always the same game
            return answer.problem if isinstance(answer, Fault) else answer.moves

        yield choose
