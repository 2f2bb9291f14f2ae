"""A board is a rule set and its solution as arrays, to advance many games at once.

A position is a code here, and a move is an index, with 0 for none. A code means something only to the board that gave
it, and may depend on what that board has met before. So no result may depend on codes, or on their order.
"""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import Protocol

import numpy as np

from arena.game.boards.arrays import Flags, Ints
from arena.game.boards.general import GeneralBoard
from arena.game.boards.one_pile import OnePileBoard
from arena.game.model import Game, Position, Start


class Board(Protocol):
    moves: Ints  # the number of each move, by its index
    index_of: Ints  # by number. The last item is 0, and stands for all larger numbers

    @property
    def rules(self) -> Game: ...

    @property
    def is_full(self) -> bool:
        """Has the board met so many positions that a new one should take over?"""

    def encode(self, positions: Iterable[Position]) -> Ints: ...
    def decode(self, codes: Ints) -> Sequence[Position]: ...

    def order(self, codes: Ints) -> Ints:
        """The places that would sort these positions."""

    def distinct(self, codes: Ints) -> Ints:
        """Sort the positions, and drop repeats."""

    def prepare(self, starts: Sequence[Start]) -> None:
        """Make games from these starts faster."""

    def starts(self, starts: Sequence[Start]) -> Ints:
        """The positions before the first move, and so before any roll."""

    def rolls(self, starts: Ints, rng: np.random.Generator) -> Ints:
        """The move that chance makes at each start: 0 where it makes none, and then `after` changes nothing."""

    def count_legal(self, codes: Ints) -> Ints: ...

    def nth_legal(self, codes: Ints, places: Ints) -> Ints:
        """The legal move at each place, counted from 1 for the smallest. The place 0 gives no move."""

    def legal(self, codes: Ints, moves: Ints) -> Flags: ...

    def after(self, codes: Ints, moves: Ints) -> Ints:
        """Make moves, which must be legal."""

    def stuck(self, codes: Ints) -> Flags:
        """Has the player to move no legal move?"""

    def won(self, codes: Ints) -> Flags:
        """Can the player to move force a win? In a game that is not solved: has that player won already?"""

    def won_and_stuck(self, codes: Ints) -> tuple[Flags, Flags]: ...

    def is_winning(self, codes: Ints, moves: Ints) -> Flags:
        """Does the move leave the opponent lost? It must be legal, and the game solved."""

    def count_winning(self, codes: Ints) -> Ints:
        """The number of winning moves. The game must be solved."""

    def first_winning(self, codes: Ints) -> Ints:
        """The smallest winning move, or 0 if none is known."""


def board_of(rules: Game) -> Board:
    return _holder(rules)[0]


def board_with_room(rules: Game) -> Board:
    """Return the game's board, or a new one if that is full. The caller must hold no codes of the old board."""
    holder = _holder(rules)
    if holder[0].is_full:
        holder[0] = new_board(rules)
    return holder[0]


def new_board(rules: Game) -> Board:
    return OnePileBoard(rules.subtraction) if rules.subtraction else GeneralBoard(rules)


@lru_cache(maxsize=16)
def _holder(rules: Game) -> list[Board]:
    return [new_board(rules)]
