"""The part that all bots with a process share."""

import math
from abc import abstractmethod

import numpy as np

from arena.entries.bot import Bot
from arena.game.boards.arrays import Ints
from arena.game.boards.board import Board
from arena.game.endings import Ending
from arena.players.answers import Answers, Fault, FaultError
from arena.players.player import Player
from arena.players.process import BotProcess, SandboxSettings, out_of_match_time
from arena.sandbox.pipes import Log

_MOVES_TO_COME = 30  # a guess for each game, at any stage of it
_QUESTIONS_MARGIN = 1.5


class Interrupted(Exception):
    """The process was lost at the question with this number."""

    def __init__(self, fault: Fault, question: int) -> None:
        self.fault = fault
        self.question = question


class ProcessPlayer(Player):
    """A player that survives the loss of its process. One game is forfeited, and the others go on in a new one."""

    def __init__(self, bot: Bot, sandbox: SandboxSettings) -> None:
        self._bot = bot
        self._sandbox = sandbox
        self._process: BotProcess | None = None
        self._log = Log()

    def begin(self, board: Board, seed: int) -> None:
        super().begin(board, seed)
        self._seed = seed
        self._losses = 0
        self._log = Log()
        kept = self._process
        began = kept.meter.seconds() if kept else 0.0
        try:
            self._load()
        except FaultError:
            self.close()
            raise
        assert self._process
        self.load_seconds = self._process.meter.seconds() - (began if self._process is kept else 0.0)

    def answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        try:
            return self._timed(positions, games, all_games)
        except Interrupted as interruption:
            self.close()
            if interruption.fault.kind == Ending.TIMEOUT and not interruption.fault.gave_up:
                # A hang has its own price. On the match's clock, the order of the seats would decide who pays it.
                self._charge(-self._sandbox.limits.move_seconds)
            return self._up_to(interruption, positions, games)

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
    def _answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        """Ask the process. Raises `Interrupted` if it is lost."""

    @abstractmethod
    def _recover(self, positions: Ints, games: Ints) -> Answers:
        """Get a new process to where the lost one was, and return the answers to the questions before the fatal one."""

    def _timed(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        if self.seconds_left <= 0:
            raise Interrupted(out_of_match_time(self._sandbox.limits), 0)
        process = self._process
        assert process
        began = process.meter.seconds()
        process.deadline = began + self.seconds_left
        try:
            return self._answer(positions, games, all_games)
        finally:
            self._charge(process.meter.seconds() - began)
            process.deadline = math.inf

    def _charge(self, seconds: float) -> None:
        self.seconds_left -= seconds
        self.seconds_charged += seconds

    def _seconds_each(self, questions: int) -> float:
        """The time that the bot is told for each answer of a batch. Of a shared time, some is always kept back."""
        to_come = self.questions_left * _QUESTIONS_MARGIN or questions * _MOVES_TO_COME
        return max(0.0, min(self._sandbox.limits.move_seconds, self.seconds_left / max(1, to_come)))

    def _up_to(self, interruption: Interrupted, positions: Ints, games: Ints) -> Answers:
        """The answers up to the fault. If the bot cannot go on from there, it gives up at the first question."""
        fault, question = interruption.fault, interruption.question
        answers = Answers.unasked(self.board, len(positions))
        if not fault.gave_up:
            self._losses += 1
            try:
                answers.fill(np.arange(question), self._recover(positions[:question], games[:question]))
                answers.fail([question], fault)
                return answers
            except (FaultError, Interrupted):
                self.close()
        answers.fail([0], fault._replace(gave_up=True))
        return answers
