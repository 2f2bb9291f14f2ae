"""What players answer: a move, a choice of moves, or a fault."""

from dataclasses import dataclass, field
from typing import NamedTuple, cast

import numpy as np
from numpy.typing import NDArray

from arena.game.boards.arrays import Flags, Ints
from arena.game.boards.board import Board
from arena.game.endings import Ending
from arena.game.model import Game, Move, Position
from arena.text.problems import Problem, problem

FAULT = 0
UNASKED = -1


class Fault(NamedTuple):
    kind: Ending
    problem: Problem
    detail: str = ""  # the bot's own traceback, or its compiler's output
    fatal: bool = False  # the process was lost
    gave_up: bool = False  # the bot answers no more, so this says nothing about the position


class FaultError(Exception):
    """A bot could not be loaded, or its process was lost."""

    def __init__(self, fault: Fault, under_any_rules: bool = False) -> None:
        self.fault = fault
        self.under_any_rules = under_any_rules


class NotPure(Exception):
    """A bot that was taken for pure is not, so the answers that were kept of it are worthless."""

    def __init__(self, reason: Problem) -> None:
        super().__init__(reason)
        self.reason = reason


class Choice(NamedTuple):
    moves: tuple[Move, ...]  # in a `ChoiceTable` and in `Answers`, their numbers
    advised: bool = True  # otherwise the bot had no advice, and these are the legal moves


class ChoiceTable:
    """Numbers the choices that were answered.

    The moves of all choices form one list, and a choice's number is the place of its first move there. The list begins
    with each move alone, so the number of a single move is its index.
    """

    def __init__(self, board: Board) -> None:
        self._board = board
        self._singles = len(board.moves)
        self._size = self._singles  # of the list
        self._numbers: dict[Choice, int] = {}
        self._choices: dict[int, Choice] = {}
        self._arrays: tuple[NDArray[np.float64], Ints] | None = None

    def number(self, choice: Choice) -> int:
        if len(choice.moves) == 1 and choice.advised:
            return int(self._board.index_of[choice.moves[0]])
        if choice not in self._numbers:
            self._numbers[choice] = self._size
            self._choices[self._size] = choice
            self._size += len(choice.moves)
            self._arrays = None
        return self._numbers[choice]

    def __getitem__(self, number: int) -> Choice:
        if number < self._singles:
            return Choice((int(self._board.moves[number]),))
        return self._choices[number]

    def adopt(self, numbers: Ints, other: "ChoiceTable") -> Ints:
        """This table's numbers for the choices that another table's numbers stand for."""
        if other is self or not other.needs_chance(numbers):
            return numbers
        renumbered = np.append(np.arange(other._size), UNASKED)  # which is -1, and so takes the last
        for number in other._choices.keys() & set(numbers.tolist()):
            renumbered[number] = self.number(other[number])
        return renumbered.take(numbers)

    def needs_chance(self, numbers: Ints) -> bool:
        return bool(self._choices) and bool(numbers.max(initial=0) >= self._singles)

    def pick(self, numbers: Ints, draws: NDArray[np.float64]) -> Ints:
        """The index of one move of each choice. This uses up the `draws`, which are from 0 up to 1."""
        counts, moves = self._flattened()
        draws *= counts.take(numbers)
        places = draws.astype(np.int64)
        places += numbers
        return moves.take(places)

    def all_legal(self, positions: Ints, numbers: Ints) -> Flags:
        """For each position, is every move of its choice legal?"""
        counts, moves = self._flattened()
        sizes = counts.take(numbers).astype(np.int64)
        begins = sizes.cumsum() - sizes
        places = np.arange(sizes.sum()) + (numbers - begins).repeat(sizes)
        legal = self._board.legal(positions.repeat(sizes), moves.take(places))
        return np.logical_and.reduceat(legal, begins)

    def _flattened(self) -> tuple[NDArray[np.float64], Ints]:
        """Return each choice's count of moves, by its number, and the list of all their moves."""
        if self._arrays is None:
            counts = np.ones(self._size)
            counts[list(self._choices)] = [len(choice.moves) for choice in self._choices.values()]
            listed = self._board.index_of[[move for choice in self._choices.values() for move in choice.moves]]
            self._arrays = counts, np.concatenate([np.arange(self._singles), listed])
        return self._arrays


@dataclass
class Answers:
    """The answers to a batch of questions. Every choice in them is legal."""

    choices: Ints  # numbers of the table, FAULT or UNASKED
    table: ChoiceTable
    faults: dict[int, Fault] = field(default_factory=dict)  # by question

    @staticmethod
    def unasked(board: Board, count: int) -> "Answers":
        return Answers(np.full(count, UNASKED), ChoiceTable(board))

    @staticmethod
    def of_moves(board: Board, positions: Ints, moves: Ints) -> "Answers":
        """Make answers from the numbers of single moves.

        An illegal move is a fault. The caller handles negative ones.
        """
        answers = Answers(board.index_of.take(moves, mode="clip"), ChoiceTable(board))
        legal = board.legal(positions, answers.choices)
        if not legal.all():
            wrong = np.flatnonzero(~legal & (moves >= 0))
            for move in np.unique(moves[wrong]).tolist():
                answers.fail(wrong[moves[wrong] == move], illegal(move))
        return answers

    def fail(self, questions: Ints | list[int], fault: Fault) -> None:
        self.choices[questions] = FAULT
        self.faults.update(dict.fromkeys(np.asarray(questions).tolist(), fault))

    def fill(self, questions: Ints, others: "Answers") -> None:
        """Enter the answers to some of the questions."""
        self.choices[questions] = self.table.adopt(others.choices, others.table)
        self.faults.update({int(questions[number]): fault for number, fault in others.faults.items()})

    def each(self) -> list[Choice | Fault]:
        """The answer to each question, with moves given by their numbers."""
        return [
            self.table[number] if number > FAULT else self.faults[question]
            for question, number in enumerate(self.choices.tolist())
        ]


def with_moves(answer: Choice | Fault, rules: Game, position: Position) -> Choice | Fault:
    """An answer with the moves themselves in place of their numbers."""
    if isinstance(answer, Fault):
        return answer
    return Choice(rules.numbered_moves(position, cast("tuple[int, ...]", answer.moves)), answer.advised)


def illegal(answer: object) -> Fault:
    return Fault(Ending.ILLEGAL, problem("illegal", text=str(answer)))
