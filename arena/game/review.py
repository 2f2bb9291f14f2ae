"""Follows one game, as it was played or typed, and grades its moves."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple, cast

from arena.errors import ArenaError
from arena.game.model import Game, Move, Position, Seat, Start, other_seat, seat_after
from arena.game.notation import written
from arena.game.solving import Solution, solved
from arena.text.language import N_, _, paragraph

TypedMove = Move | str  # a text names squares of a board, as in `b2-b3`


class Turn(NamedTuple):
    number: int
    before: Position
    move: Move
    after: Position
    winning: tuple[Move, ...]
    rolled: bool
    blunder: bool

    @property
    def seat(self) -> Seat:
        return seat_after(self.number - 1)


@dataclass(frozen=True)
class Review:
    rules: Game
    start: Start
    turns: tuple[Turn, ...]
    end: Position
    winner: Seat | None

    @property
    def moves(self) -> list[Move]:
        return [turn.move for turn in self.turns]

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
    # If the game's file draws its board: the rows of those positions, and of the ones that those moves lead to.
    pictures: Sequence[tuple[Position, tuple[str, ...]]] = ()

    @staticmethod
    def at(rules: Game, positions: Sequence[Position]) -> "Known":
        solution = solved(rules) if rules.solve else None
        winning = [_winning_moves(solution, position) if solution else () for position in positions]
        drawn = with_following(rules, positions, winning) if rules.has_picture else ()
        return Known(winning, not rules.legal(positions[-1]), [(each, rules.drawn_rows(each)) for each in drawn])


def best_play_winner(rules: Game, position: Position, mover: Seat) -> Seat:
    return mover if solved(rules).wins(position) else other_seat(mover)


def with_following(rules: Game, positions: Sequence[Position], moves: Sequence[tuple[Move, ...]]) -> Iterator[Position]:
    """Each position, followed by those that its moves lead to."""
    for position, own_moves in zip(positions, moves, strict=True):
        yield position
        yield from (rules.after(position, move) for move in own_moves)


@lru_cache(maxsize=4_096)  # a report's games meet the same positions again and again
def _winning_moves(solution: Solution, position: Position) -> tuple[Move, ...]:
    return solution.winning_moves(position)


def review(rules: Game, start: Start, moves: Sequence[TypedMove], known: Known | None = None) -> Review:
    positions = [rules.start(start)]
    played = []
    for number, given in enumerate(moves, 1):
        move = _legal_move(rules, start, positions[-1], number, given) if known is None else cast(Move, given)
        played.append(move)
        positions.append(rules.after(positions[-1], move))
    if known is None:
        known = Known.at(rules, positions)
    rules = rules.with_pictures(dict(known.pictures))
    winner = rules.winner_when_stuck(seat_after(len(moves))) if known.over else None

    turns = []
    for made, move in enumerate(played):
        rolled = rules.roll and made == 0
        opponent_has_won = made + 1 == len(moves) and winner == seat_after(made + 1)
        gives_the_win = opponent_has_won or bool(known.winning[made + 1])
        blunder = bool(known.winning[made]) and gives_the_win and not rolled
        turns.append(Turn(made + 1, positions[made], move, positions[made + 1], known.winning[made], rolled, blunder))
    return Review(rules, start, tuple(turns), positions[-1], winner)


def moves_meant(rules: Game, position: Position, typed: TypedMove) -> list[Move]:
    """The legal moves that a person may mean. Some of a move's squares are enough, if no other move has them."""
    legal = rules.legal(position)
    if not isinstance(typed, str):
        move = rules.move_meant(legal, typed)
        return [move] if move in legal else []
    squares = set(re.findall(r"[a-z]+\d+", typed))
    changed = {move: {change.square for change in rules.changes(position, move)} for move in legal if squares}
    exactly = [move for move in changed if changed[move] == squares]
    return exactly or [move for move in changed if changed[move] > squares]


def _legal_move(rules: Game, start: Start, position: Position, number: int, typed: TypedMove) -> Move:
    meant = moves_meant(rules, position, typed)
    if len(meant) == 1:
        return meant[0]
    legal = rules.legal(position)
    words = {"number": number, "move": typed[:60] if isinstance(typed, str) else written(typed)}
    if not legal:
        problem = N_("Move {number} ({move}) comes after the end of the game. Check the start and the moves.")
        raise ArenaError(_(problem, **words))
    if isinstance(typed, str):
        problem = N_("Move {number} ({move}) fits no legal move, or several. Name its squares, such as a1-a2.")
        raise ArenaError(_(problem, **words))
    verdict = _("Move {number} ({move}) is not legal.", **words)
    choice = _("The choice is {moves}.", moves=rules.moves_in_words(legal))
    raise ArenaError(paragraph([verdict, rules.position_in_words(start, position), choice]))
