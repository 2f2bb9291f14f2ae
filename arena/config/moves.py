"""Reads moves as people type them."""

import re

from arena.config.numbers import parse_integer, parse_piles, tidy
from arena.game.model import LARGEST_START, Game, Move

_BETWEEN_MOVES = r"->|[,;>/\[\]\u2192\u3002]"


def parse_move(rules: Game, text: str) -> Move:
    return parse_integer(text, 0, LARGEST_START) if rules.takes_amounts else parse_piles(with_plus_signs(text))


def parse_moves(rules: Game, text: str) -> list[Move]:
    """Read `2 3 1`, `1+4+5 1+4+2` or `1 4 5, 1 4 2`. Spaces part the moves, unless they have to part the piles."""
    typed = re.sub(r" ?\+ ?", "+", tidy(text))
    moves = re.split(_BETWEEN_MOVES, typed)
    if rules.takes_amounts or "+" in typed or len(moves) == 1:
        moves = " ".join(moves).split()
    return [parse_move(rules, move) for move in moves if move.strip()]


def with_plus_signs(text: str) -> str:
    """Where a text is known to hold one position, spaces or commas between its numbers can only part its piles."""
    return re.sub(r"(?<=\d)[ ,;]+(?=\d)", "+", tidy(text))
