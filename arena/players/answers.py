"""What players answer: a move, a choice of moves, or a fault."""

from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from arena.game.board import Board, Ints
from arena.game.endings import Ending
from arena.problems import Problem, problem

FAULT = 0
UNASKED = -1


class Fault(NamedTuple):
    kind: Ending
    problem: Problem
    detail: str = ""  # the bot's own traceback, or its compiler's output
    fatal: bool = False  # the process was lost
    gave_up: bool = False  # the bot answers no more, so this says nothing about the position


class Failed(Exception):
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
        """This table's numbers for the choices that another table's numbers stand for."""
        if other is self or not other._choices:
            return numbers
        renumbered = np.array([*range(self._singles), *map(self.number, other._choices), UNASKED])
        return renumbered.take(numbers)  # UNASKED is -1, and so takes the last

    def needs_chance(self, numbers: Ints) -> bool:
        return bool(self._choices) and bool(numbers.max() >= self._singles)

    def pick(self, numbers: Ints, rng: np.random.Generator) -> Ints:
        """The index of one move of each choice, evenly."""
        if not self.needs_chance(numbers):
            return numbers
        counts, offsets, moves = self._flattened()
        draws = rng.random(len(numbers))
        draws *= counts.take(numbers)
        return moves.take(draws.astype(np.int64) + offsets.take(numbers))

    def all_legal(self, positions: Ints, numbers: Ints) -> "np.ndarray":
        """For each position, is every move of its choice legal?"""
        counts, offsets, moves = self._flattened()
        sizes = counts.take(numbers)
        begins = sizes.cumsum() - sizes
        places = np.arange(sizes.sum()) + (offsets.take(numbers) - begins).repeat(sizes)
        legal = self._board.legal(positions.repeat(sizes), moves.take(places))
        return np.logical_and.reduceat(legal, begins)

    def _flattened(self) -> tuple[Ints, Ints, Ints]:
        """Each choice's count of moves, where its moves begin, and the moves of all choices."""
        if self._arrays is None:
            counts = np.array([1] * self._singles + [len(choice.moves) for choice in self._choices])
            listed = self._board.index_of[[move for choice in self._choices for move in choice.moves]]
            self._arrays = counts, counts.cumsum() - counts, np.concatenate([np.arange(self._singles), listed])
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
        """Single moves, given by their size. An illegal one is a fault, and a negative one is left for the caller."""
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
        return [
            self.table[number] if number > FAULT else self.faults[question]
            for question, number in enumerate(self.choices.tolist())
        ]


def illegal(answer: object) -> Fault:
    return Fault(Ending.ILLEGAL, problem("illegal", text=str(answer)))
