"""The bundled bots that a visitor can meet. They are Arena's own code, so they run in the workbench's process."""

import importlib
import random
from collections.abc import Callable
from functools import cache, lru_cache
from operator import attrgetter
from typing import NamedTuple

from arena.config.cards import read_card
from arena.config.document import read_document
from arena.config.lookup import bundled
from arena.game.cards import Strategy
from arena.game.hosted import table_data
from arena.game.model import Game, Move, Position
from arena.game.piles import table_from_data
from arena.players.host import state
from arena.text.language import N_

# Gives the moves of which one is played, each as likely as the others.
Chooser = Callable[[Position], tuple[Move, ...]]

_MOST_MOVES_TO_LOOK_AHEAD = 50

_is_solved = attrgetter("solve")
_is_die_game = attrgetter("is_die_game")


def _is_narrow(rules: Game) -> bool:
    return all(len(rules.legal(rules.start(start))) <= _MOST_MOVES_TO_LOOK_AHEAD for start in rules.starts)


def _is_race(rules: Game) -> bool:
    game = rules.subtraction
    return game is not None and not game.forbid_opposite and game.moves[-1] == len(game.moves)


class Opponent(NamedTuple):
    title: str
    description: str
    suits: Callable[[Game], bool] = lambda rules: True
    is_pure: bool = True


OPPONENTS = {
    "random": Opponent(N_("Random"), N_("Plays any legal move.")),
    "greedy": Opponent(N_("Greedy"), N_("Always plays the largest move."), lambda rules: not rules.has_picture),
    "lookahead": Opponent(N_("Lookahead"), N_("Thinks four moves ahead."), _is_narrow),
    "key_numbers": Opponent(N_("Key numbers"), N_("The race paper's first strategy."), _is_race),
    "halving": Opponent(N_("Halving"), N_("The race paper's strategy for games without repeats."), _is_race),
    "nines": Opponent(N_("Nines"), N_("The die paper's rule: leave 9p or 9p + 4."), _is_die_game),
    "dice_replies": Opponent(N_("Die replies"), N_("The replies in the die paper's proof."), _is_die_game),
    "dice_repaired": Opponent(N_("Repaired die card"), N_("A card that is proved for the die game."), _is_die_game),
    "noisy": Opponent(N_("Noisy"), N_("Plays perfectly, but slips now and then."), _is_solved, is_pure=False),
    "perfect": Opponent(N_("Perfect"), N_("Never gives away a win."), _is_solved),
}


def offered(rules: Game) -> list[str]:
    return [name for name, opponent in OPPONENTS.items() if opponent.suits(rules)]


def card_chooser(strategy: Strategy) -> Chooser:
    return cache(lambda position: strategy.advice(position).moves)


@lru_cache(maxsize=64)
def chooser(name: str, rules: Game) -> Chooser:
    """`name` is a key of `OPPONENTS`."""
    file = bundled("bots")[name]
    if file.suffix == ".yaml":
        return card_chooser(read_card(read_document(file)).under(rules))

    bot = importlib.import_module(f"arena.bots.{name}")
    table = table_from_data(table_data(rules, with_solution=True))  # so the bot does not solve the game again
    states = state.States(table, random.Random())

    def choose(position: Position) -> tuple[Move, ...]:
        answer = bot.choose(states.at(position))
        if isinstance(answer, int):
            return (answer,)
        return tuple(answer) or rules.legal(position)

    return cache(choose) if OPPONENTS[name].is_pure else choose
