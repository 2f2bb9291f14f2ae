"""The period of win and loss over starts, even where the solver's whole table does not repeat."""

from functools import lru_cache

from arena.game.cards import MOVE_NAMES, Card, Row
from arena.game.cards.parsing import parse_formula
from arena.game.model import Game, OnePileGame
from arena.game.positions import OPENING
from arena.game.solving import Period, solved
from arena.game.solving.periods import observed_period
from arena.proofs.card_proof import is_proved

_HALF_WAY = Row(take=(parse_formula("remainder / 2", MOVE_NAMES),))


@lru_cache(maxsize=64)
def proved_pattern(game: Game) -> Period | None:
    """A card that is proved for every start also proves who wins each of them."""
    rules, pattern = game.subtraction, observed_pattern(game)
    if rules and pattern and key_number_card(rules, pattern):
        return pattern
    return solved(game).pattern


def observed_pattern(game: Game) -> Period | None:
    """A period that the solver did not prove, but that holds as far as it looked."""
    grid = solved(game).grid
    return observed_period(bytes(row[OPENING] for row in grid.losing), lowest=1) if grid and not grid.period else None


def lost_remainders(rules: OnePileGame, pattern: Period) -> list[int]:
    cycle = range(pattern.since, pattern.since + pattern.length)
    return sorted(start % pattern.length for start in cycle if not solved(rules).wins(rules.start(start)))


def key_number_card(rules: OnePileGame, pattern: Period) -> Card | None:
    """The first of the race paper's strategies that is proved: leave a lost start, or failing that go half the way."""
    leave = Row(leave=tuple(lost_remainders(rules, pattern)))
    cards = [Card(pattern.length, (leave,)), Card(pattern.length, (leave, _HALF_WAY))] if leave.leave else []
    return next((card for card in cards if is_proved(card, rules)), None)
