"""A person against a bot: the moves that are made for them, at the terminal and on the pages."""

import secrets
from collections.abc import Callable, Collection

from arena.game.bands import band_of
from arena.game.model import Move, Position, RuleSet, Seat, seat_after
from arena.game.notation import as_piles
from arena.game.piles import Piles
from arena.game.review import Review, review
from arena.text.problems import Problem

# Gives the moves of which one is played, each as likely as the others, or else why the bot forfeits.
Chooser = Callable[[Position], tuple[Move, ...] | Problem]

_SMALL_PILE = 20


def playable_start(rule_set: RuleSet) -> Piles:
    """The rule set's first start, with any pile made small that a person could never finish."""
    piles = as_piles(rule_set.starts[0])
    if rule_set.rules.has_picture:  # its piles stand for squares
        return piles
    return tuple(pile if band_of(pile) == 0 else _SMALL_PILE + pile % _SMALL_PILE for pile in piles)


def advance(game: Review, chooser: Chooser, persons_seats: Collection[Seat]) -> tuple[Review, Problem | None]:
    """Make the roll and the bot's move, where these are due. Returns the game, and why the bot forfeits, if it does."""
    while game.winner is None:
        if game.awaits_roll:
            options: tuple[Move, ...] | Problem = game.rules.legal(game.end)
        elif seat_after(len(game.turns)) in persons_seats:
            break
        else:
            options = chooser(game.end)
        if isinstance(options, Problem):
            return game, options
        game = review(game.rules, game.start, [*game.moves, secrets.choice(options)])
    return game, None
