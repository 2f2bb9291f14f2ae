"""Grades the moves of one game."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import dropwhile
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.notation import written
from arena.game.piles_rules import PilesRules
from arena.game.rules import AnyPosition, AnyRules, Move, Rules, Seat, Start, seat_after
from arena.game.solving import Solution, solved
from arena.text.language import _
from arena.text.wording import spans

_MOST_NAMED = 6


@dataclass(frozen=True)
class Turn:
    number: int
    before: AnyPosition
    move: Move
    after: AnyPosition
    winning: tuple[Move, ...]
    rolled: bool
    blunder: bool

    @property
    def seat(self) -> Seat:
        return seat_after(self.number - 1)


@dataclass(frozen=True)
class Review:
    rules: AnyRules
    start: Start
    turns: tuple[Turn, ...]
    end: AnyPosition
    winner: Seat | None

    @property
    def blunders(self) -> list[Turn]:
        return [turn for turn in self.turns if turn.blunder]

    @property
    def awaits_roll(self) -> bool:
        return self.rules.roll and not self.turns and self.winner is None


class Known(NamedTuple):
    """What a store keeps of a game besides its moves, so that it can be reviewed without the game's code."""

    # For each position, the last one too, some of its winning moves: at least one, if it has any.
    winning: Sequence[tuple[Move, ...]]
    over: bool  # no move was left at the end

    @staticmethod
    def at(rules: AnyRules, positions: Sequence[AnyPosition]) -> "Known":
        solution = solved(rules) if rules.solve else None
        winning = [_winning_moves(solution, position) if solution else () for position in positions]
        return Known(winning, over=not rules.legal(positions[-1]))


@lru_cache(maxsize=4_096)  # a report's games meet the same positions again and again
def _winning_moves(solution: Solution, position: AnyPosition) -> tuple[Move, ...]:
    return solution.winning_moves(position)


def review(rules: AnyRules, start: Start, moves: Sequence[Move], known: Known | None = None) -> Review:
    positions = [rules.start(start)]
    played = []
    for number, given in enumerate(moves, 1):
        move = _legal_move(rules, start, positions[-1], number, given) if known is None else given
        played.append(move)
        positions.append(rules.after(positions[-1], move))
    if known is None:
        known = Known.at(rules, positions)
    winner = rules.winner_when_stuck(seat_after(len(moves))) if known.over else None

    turns = []
    for made, move in enumerate(played):
        rolled = rules.roll and made == 0
        opponent_has_won = made + 1 == len(moves) and winner == seat_after(made + 1)
        gives_the_win = opponent_has_won or bool(known.winning[made + 1])
        blunder = bool(known.winning[made]) and gives_the_win and not rolled
        turns.append(Turn(made + 1, positions[made], move, positions[made + 1], known.winning[made], rolled, blunder))
    return Review(rules, start, tuple(turns), positions[-1], winner)


def move_meant(rules: AnyRules, legal: Sequence[Move], typed: Move) -> Move:
    """People leave out empty piles at the end. Where each pile is a game of its own, order and places mean nothing."""
    if not isinstance(rules, PilesRules) or typed in legal:
        return typed

    def what_counts(piles: Move) -> list[int]:
        if rules.code and rules.code.by_pile:
            return sorted(pile for pile in piles if pile)
        return list(dropwhile(lambda pile: pile == 0, reversed(piles)))

    wanted = what_counts(typed)
    return next((move for move in legal if what_counts(move) == wanted), typed)


def _legal_move(rules: AnyRules, start: Start, position: AnyPosition, number: int, typed: Move) -> Move:
    legal = rules.legal(position)
    move = move_meant(rules, legal, typed)
    if not legal:
        raise ArenaError(
            _(
                "Move {number} ({move}) comes after the end of the game. Check the start and the moves.",
                number=number,
                move=written(move),
            )
        )
    if move in legal:
        return move
    if rules.counts_up:
        raise ArenaError(
            _(
                "Move {number} ({move}) is not legal: at the total {total:,}, it can only be {legal:or}.",
                number=number,
                move=move,
                total=start - position.pile,
                legal=spans(legal),
            )
        )
    if isinstance(rules, Rules):
        raise ArenaError(
            _(
                "Move {number} ({move}) is not legal: with {pile:,} left, it can only be {legal:or}.",
                number=number,
                move=move,
                pile=position.pile,
                legal=spans(legal),
            )
        )
    raise ArenaError(
        _(
            "Move {number} ({move}) is not legal. Write the piles that it leaves: from {piles}, such as {legal:or}.",
            number=number,
            move=written(move),
            piles=written(rules.left(position)),
            legal=[written(each) for each in legal[-_MOST_NAMED:]],
        )
    )
