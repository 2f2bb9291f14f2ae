"""What the referee needs of a bot, and when a bot has had too many fatal faults to be asked again."""

import math
from abc import ABC, abstractmethod
from collections.abc import Sequence

import numpy as np

from arena.game.boards.arrays import Ints
from arena.game.boards.board import Board
from arena.game.model import Position
from arena.players.answers import FAULT, UNASKED, Answers, Choice, Fault, with_moves

# Each costs a restart, and up to the time limit. They are counted for each seat apart, because the order in which the
# two seats' games are asked goes by the bots' names, which must not decide anything.
FATAL_FAULTS = 3


class Player(ABC):
    pure = False  # its answers are taken to depend on the position alone
    claims_purity = False
    remembers = False
    drew_at_load = False  # from a global random generator
    seconds_left = math.inf  # of the match
    seconds_charged = 0.0  # for its answers in this block
    questions_left = 0  # among which `seconds_left` is shared, if their number is known
    load_seconds = 0.0  # what its latest load took

    def begin(self, board: Board, seed: int) -> None:
        """Start a block of games. Raises `FaultError` if the bot cannot be loaded."""
        self.board = board
        self.seconds_charged, self.questions_left = 0.0, 0
        self._fatal_cases: tuple[set[int], set[int]] = set(), set()  # by seat
        self._given_up: dict[int, Fault] = {}  # by seat

    def ask(self, positions: Ints, games: Ints, games_a_seat: int | None = None) -> Answers:
        """Answer every question. Once the bot has given up, that is with the fault that made it.

        `games` numbers every game of the block that is still going on, in the order of `positions`. After each
        `games_a_seat` of those numbers, the bot has the other seat.
        """
        if self._given_up:
            answers = Answers.unasked(self.board, len(positions))
        else:
            answers = self.answer(positions, games, all_games=True)
            if not answers.faults:
                return answers
        seats = games // games_a_seat % 2 if games_a_seat else np.zeros(len(games), np.int64)
        for seat, fault in self._given_up.items():
            answers.fail(np.flatnonzero(seats == seat), fault)
        cases = positions if self.pure else games  # a pure bot is asked about a position only once
        self._count_fatal_faults(answers, seats, cases)
        while len(rest := np.flatnonzero(answers.choices == UNASKED)):
            answers.fill(rest, self.answer(positions[rest], games[rest], all_games=False))
            self._count_fatal_faults(answers, seats, cases)
        return answers

    def choices(self, positions: Sequence[Position], games: Ints | None = None) -> list[Choice | Fault]:
        """Answer with the game's own positions and moves, and not codes. By default each position is a game."""
        codes = self.board.encode(positions)
        answers = self.ask(codes, codes if games is None else games).each()
        rules = self.board.rules
        return [with_moves(answer, rules, position) for answer, position in zip(answers, positions, strict=True)]

    @abstractmethod
    def answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        """Answer the questions. Those after a fault that is fatal, or gives up, may stay `UNASKED`."""

    def end(self) -> str:
        """Finish the block, and return what the bot printed."""
        return ""

    def end_together(self) -> str | None:
        """Finish several blocks, and return what the bot printed. None if they might have gone otherwise alone."""
        output = self.end()
        return None if any(self._fatal_cases) else output

    def is_loaded(self) -> bool:
        """Could the bot answer more questions without a new `begin`?"""
        return True

    def close(self) -> None:  # noqa: B027
        pass

    def _count_fatal_faults(self, answers: Answers, seats: Ints, cases: Ints) -> None:
        """Go through the faults in order, as far as the first question that is still to be asked."""
        for question in np.flatnonzero(answers.choices <= FAULT).tolist():
            if answers.choices[question] == UNASKED:
                return
            fault = answers.faults[question]
            for seat in self._seats_lost_by(fault, int(seats[question]), int(cases[question])):
                self._given_up.setdefault(seat, fault._replace(gave_up=True))
                in_seat = np.flatnonzero(seats == seat)
                answers.fail(in_seat[in_seat > question], self._given_up[seat])

    def _seats_lost_by(self, fault: Fault, seat: int, case: int) -> tuple[int, ...]:
        """Note a fault. In which seats does the bot give up because of it?"""
        if seat in self._given_up or not (fault.fatal or fault.gave_up):
            return ()
        self._fatal_cases[seat].add(case)
        if fault.gave_up:
            return (0, 1)
        return (seat,) if len(self._fatal_cases[seat]) >= FATAL_FAULTS else ()
