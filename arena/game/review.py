"""Grades the moves of one game."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import ArenaError
from arena.game.rules import SEATS, Rules, Seat
from arena.game.solver import solved
from arena.language import listed
from arena.wording import spans


@dataclass(frozen=True)
class Turn:
    number: int
    pile: int  # before the move
    last: int | None
    move: int
    winning: tuple[int, ...]
    rolled: bool

    @property
    def seat(self) -> Seat:
        return SEATS[(self.number - 1) % 2]

    @property
    def blunder(self) -> bool:
        return bool(self.winning) and self.move not in self.winning and not self.rolled


@dataclass(frozen=True)
class Review:
    rules: Rules
    start: int
    turns: tuple[Turn, ...]
    winner: Seat | None

    @property
    def blunders(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.blunder]


def review(rules: Rules, start: int, moves: Sequence[int]) -> Review:
    solution, turns = solved(rules), []
    pile, last = start, None
    for number, move in enumerate(moves, 1):
        legal = rules.legal(pile, last)
        if not legal:
            raise ArenaError(f"Move {number} ({move}) comes after the end of the game. Check the start and the moves.")
        if move not in legal:
            raise ArenaError(
                f"Move {number} ({move}) is not legal: {pile:,} are left, "
                f"and the legal moves are {listed(spans(legal))}."
            )
        turns.append(Turn(number, pile, last, move, solution.winning_moves(pile, last), rules.roll and number == 1))
        pile, last = pile - move, move
    winner = None if rules.legal(pile, last) else SEATS[(len(turns) + (not rules.misere)) % 2]
    return Review(rules, start, tuple(turns), winner)
