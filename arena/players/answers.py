"""What players answer: a move, a choice of moves, or a fault."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arena.game.board import Board, Ints
from arena.game.endings import Ending

FAULT, UNASKED = 0, -1
FATAL_FAULTS = 3  # in one block; each costs a restart, and up to the time limit


class Fault(NamedTuple):
    kind: Ending
    message: str
    detail: str = ""
    fatal: bool = False  # the process was lost


class Failed(Exception):
    """A bot could not be loaded, or its process was lost."""

    def __init__(self, fault: Fault, under_any_rules: bool = False) -> None:
        self.fault, self.under_any_rules = fault, under_any_rules


class Choice(NamedTuple):
    moves: tuple[int, ...]
    advised: bool = True  # otherwise the bot had no advice, and these are the legal moves


class ChoiceTable:
    """Numbers the choices that were answered. Choice i is the single move with index i; longer ones follow."""

    def __init__(self, board: Board) -> None:
        self._board = board
        self._singles = len(board.moves)
        self._numbers: dict[Choice, int] = {}
        self._choices: list[Choice] = []
        self._arrays: tuple[Ints, Ints, Ints] | None = None

    def number(self, choice: Choice) -> int:
        if len(choice.moves) == 1 and choice.advised:
            return int(self._board.index_of[choice.moves[0]])
        if choice not in self._numbers:
            self._numbers[choice] = self._singles + len(self._choices)
            self._choices.append(choice)
            self._arrays = None
        return self._numbers[choice]

    def __getitem__(self, number: int) -> Choice:
        if number < self._singles:
            return Choice((self._board.rules.moves[number - 1],))
        return self._choices[number - self._singles]

    def adopt(self, numbers: Ints, other: "ChoiceTable") -> Ints:
        """The same choices as another menu's numbers stand for, under this menu's."""
        if not other._choices:
            return numbers
        renumbered = np.array([*range(self._singles), *map(self.number, other._choices), UNASKED])
        return renumbered.take(numbers)

    def pick(self, numbers: Ints, rng: np.random.Generator) -> Ints:
        """The index of one move of each choice, evenly."""
        if not self._choices or numbers.max() < self._singles:
            return numbers
        if self._arrays is None:
            counts = np.array([1] * self._singles + [len(choice.moves) for choice in self._choices])
            members = self._board.index_of[[move for choice in self._choices for move in choice.moves]]
            self._arrays = counts, counts.cumsum() - counts, np.concatenate([np.arange(self._singles), members])
        counts, offsets, moves = self._arrays
        draws = rng.random(len(numbers))
        draws *= counts.take(numbers)
        return moves.take(draws.astype(np.int64) + offsets.take(numbers))


@dataclass
class Answers:
    """The answers to a batch of questions. Every choice in them is legal."""

    choices: Ints  # numbers of the menu, FAULT or UNASKED
    menu: ChoiceTable
    faults: dict[int, Fault] = field(default_factory=dict)  # by question
    retired: Fault | None = None  # why the bot answers no more in this block

    def each(self) -> list[Choice | Fault | None]:
        """One by one, with None for a question that the bot never got to."""
        return [
            self.menu[number] if number > FAULT else self.faults.get(question)
            for question, number in enumerate(self.choices.tolist())
        ]


def checked(board: Board, positions: Ints, moves: Ints, answers: Answers) -> Answers:
    """Enter single moves, given by their size, turning the illegal ones into faults. Negative ones are left out."""
    choices = board.index_of.take(moves, mode="clip")
    legal = board.legal(positions, choices)
    if np.count_nonzero(legal) < len(legal):
        wrong = np.flatnonzero(~legal & (moves >= 0))
        faults = {move: illegal(move) for move in np.unique(moves[wrong]).tolist()}
        answers.faults.update(zip(wrong.tolist(), map(faults.__getitem__, moves[wrong].tolist()), strict=True))
        choices[~legal] = FAULT
    answers.choices = choices
    return answers


def illegal(answer: object) -> Fault:
    return Fault(Ending.ILLEGAL, f"answered {answer}, which is not legal here")
