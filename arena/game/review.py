"""Grades the moves of one game."""

from collections.abc import Sequence
from dataclasses import dataclass

from arena.errors import ArenaError
from arena.game.positions import Position
from arena.game.rules import Rules, Seat, seat_after
from arena.game.solver import solved
from arena.text.language import _
from arena.text.wording import spans


@dataclass(frozen=True)
class Turn:
    number: int
    before: Position
    move: int
    after: Position
    winning: tuple[int, ...]
    rolled: bool

    @property
    def seat(self) -> Seat:
        return seat_after(self.number - 1)

    @property
    def blunder(self) -> bool:
        return bool(self.winning) and self.move not in self.winning and not self.rolled


@dataclass(frozen=True)
class Review:
    rules: Rules
    start: int
    turns: tuple[Turn, ...]
    end: Position
    winner: Seat | None

    @property
    def blunders(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.blunder]

    @property
    def awaits_roll(self) -> bool:
        return self.rules.roll and not self.turns and self.winner is None


def review(rules: Rules, start: int, moves: Sequence[int]) -> Review:
    solution = solved(rules)
    position = Position(start)
    turns = []
    for number, move in enumerate(moves, 1):
        _check_legal(rules, position, number, move)
        following = rules.after(position, move)
        rolled = rules.roll and number == 1
        winning = solution.winning_moves(position)
        turns.append(Turn(number, position, move, following, winning, rolled))
        position = following
    winner = None if rules.legal(position) else rules.winner_when_stuck(seat_after(len(moves)))
    return Review(rules, start, tuple(turns), position, winner)


def _check_legal(rules: Rules, position: Position, number: int, move: int) -> None:
    legal = rules.legal(position)
    if not legal:
        raise ArenaError(
            _(
                "Move {number} ({move}) comes after the end of the game. Check the start and the moves.",
                number=number,
                move=move,
            )
        )
    if move not in legal:
        raise ArenaError(
            _(
                "Move {number} ({move}) is not legal: with {pile:,} left, it can only be {legal:or}.",
                number=number,
                move=move,
                pile=position.pile,
                legal=spans(legal),
            )
        )
