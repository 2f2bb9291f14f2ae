"""What the referee needs of a bot, and the part that all bots with a process share."""

import math
from abc import ABC, abstractmethod

import numpy as np

from arena.entries.bot import Bot
from arena.game.board import Board, Ints
from arena.players.answers import FATAL_FAULTS, FAULT, UNASKED, Answers, ChoiceTable, Failed, Fault
from arena.players.process import BotProcess, SandboxSettings, out_of_match_time
from arena.sandbox.pipes import Log


class Player(ABC):
    pure = False
    remembers = False
    seconds_left = math.inf  # of the match

    @abstractmethod
    def begin(self, board: Board, seed: int) -> None:
        """Start a block of games. Raises `Failed` if the bot cannot be loaded."""

    @abstractmethod
    def ask(self, positions: Ints, games: Ints) -> Answers:
        """`games` numbers every game of the block that is still going on, in the order of `positions`."""

    def end(self) -> str:
        """Finish the block, and return what the bot printed."""
        return ""

    def is_loaded(self) -> bool:
        """Could it answer more without a new `begin`?"""
        return True

    def close(self) -> None:  # noqa: B027
        pass


class Interrupted(Exception):
    """The process was lost at the question with this number."""

    def __init__(self, fault: Fault, question: int) -> None:
        self.fault, self.question = fault, question


class ProcessPlayer(Player):
    """Survives the loss of its process: one game is forfeited, and the others go on in a new process."""

    def __init__(self, bot: Bot, sandbox: SandboxSettings) -> None:
        self._bot, self._sandbox = bot, sandbox
        self._process: BotProcess | None = None
        self._log = Log()

    def begin(self, board: Board, seed: int) -> None:
        self._board, self._seed, self._losses = board, seed, 0
        self._log = Log()
        try:
            self._load()
        except Failed:
            self.close()
            raise

    def ask(self, positions: Ints, games: Ints) -> Answers:
        try:
            return self._timed(positions, games, whole=True)
        except Interrupted as interruption:
            return self._ask_around(interruption, positions, games)

    def end(self) -> str:
        return str(self._log)

    def is_loaded(self) -> bool:
        return self._process is not None

    def close(self) -> None:
        if self._process:
            self._process.stop()
            self._process = None

    @abstractmethod
    def _load(self) -> None:
        """Have a process that is ready for the first question of the block."""

    @abstractmethod
    def _answer(self, positions: Ints, games: Ints, whole: bool) -> Answers:
        """Raises `Interrupted` if the process is lost."""

    @abstractmethod
    def _recover(self, positions: Ints, games: Ints) -> Answers:
        """Get a new process to where the lost one was, and return the answers to the questions before the fatal one."""

    def _timed(self, positions: Ints, games: Ints, whole: bool) -> Answers:
        if self.seconds_left == math.inf:
            return self._answer(positions, games, whole)
        if self.seconds_left <= 0:
            raise Interrupted(out_of_match_time(self._sandbox.limits), 0)
        process = self._process
        assert process
        process.deadline = process.meter.seconds() + self.seconds_left
        try:
            return self._answer(positions, games, whole)
        finally:
            self.seconds_left, process.deadline = process.deadline - process.meter.seconds(), math.inf

    def _ask_around(self, interruption: Interrupted, positions: Ints, games: Ints) -> Answers:
        answers = Answers(np.full(len(positions), UNASKED), ChoiceTable(self._board))
        done = 0
        while True:
            self.close()
            fault, fatal = interruption.fault, done + interruption.question
            if fault.fatal:
                answers.choices[fatal], answers.faults[fatal] = FAULT, fault
                self._losses += 1
            if not fault.fatal or self._losses >= FATAL_FAULTS:
                answers.retired = fault
                return answers
            try:
                _merge(answers, done, self._recover(positions[done:fatal], games[done:fatal]))
            except (Failed, Interrupted):
                self.close()
                answers.retired = fault
                return answers
            done = fatal + 1
            try:
                return _merge(answers, done, self._timed(positions[done:], games[done:], whole=False))
            except Interrupted as again:
                interruption = again


def _merge(answers: Answers, offset: int, part: Answers) -> Answers:
    answers.choices[offset : offset + len(part.choices)] = answers.menu.adopt(part.choices, part.menu)
    answers.faults |= {offset + question: fault for question, fault in part.faults.items()}
    return answers
