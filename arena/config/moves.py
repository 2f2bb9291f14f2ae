"""Reads moves as people type them."""

import re

from arena.config.numbers import parse_integer, parse_piles, tidy
from arena.game.model import LARGEST_START, Game, Move
from arena.game.review import TypedMove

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


def parse_game(rules: Game, text: str) -> list[TypedMove]:
    """As `parse_moves`, but on a board the moves may be squares: `a1-a2 c1-d1` or `a1 a2, c1 d1`."""
    if not names_squares(rules, text):
        return list(parse_moves(rules, text))
    parts = re.sub(" ?- ?", "-", tidy(text)).split(",")
    moves = [move for part in parts for move in (part.split() if "-" in part or len(parts) == 1 else [part])]
    return [parse_typed_move(rules, move) for move in moves if move.strip()]


def parse_typed_move(rules: Game, text: str) -> TypedMove:
    return tidy(text) if names_squares(rules, text) else parse_move(rules, text)


def names_squares(rules: Game, text: str) -> bool:
    return rules.has_picture and bool(re.search("[a-z]", tidy(text)))


def with_plus_signs(text: str) -> str:
    """Where a text is known to hold one position, spaces or commas between its numbers can only part its piles."""
    return re.sub(r"(?<=\d)[ ,;]+(?=\d)", "+", tidy(text))
