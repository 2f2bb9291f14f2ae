"""Plays a program in any language through the line protocol."""

import re
import time

import numpy as np

from arena.entries.bot import Bot
from arena.errors import ArenaError
from arena.game.board import Board, Ints
from arena.game.endings import Ending
from arena.players.answers import Answers, ChoiceTable, Failed, Fault, checked
from arena.players.player import Interrupted, ProcessPlayer
from arena.players.process import BotProcess, SandboxSettings
from arena.sandbox.spawn import installed_program

_INTEGER = re.compile(rb"\s*[-+]?\d{1,30}\s*")
_LONGEST_LINE = 4_096
_KEPT_LINES = 50_000
_NOT_A_MOVE = 0
_OUT_OF_MEMORY = re.compile(r"OutOfMemoryError|bad_alloc|out of memory|MemoryError|allocation failed", re.IGNORECASE)
_NEVER_FLUSHES = "answers only when its input ends: flush the output after each answer"
_SURPLUS = "wrote more answers than there were questions: print debug numbers to standard error"
_HINTS = {
    Ending.TIMEOUT: "Does it read each question, answer with one number on a line of its own, and flush?",
    Ending.CRASH: "A program must go on answering until its input ends.",
}


class _Questions(dict[int, bytes]):
    def __init__(self, board: Board) -> None:
        self.board = board

    def __missing__(self, position: int) -> bytes:
        if len(self) > _KEPT_LINES:
            self.clear()
        pile, last = self.board.pile_and_last(position)
        line = self[position] = _line(pile, last or 0, moves=self.board.rules.legal(pile, last))
        return line


def _line(*numbers: int, moves: tuple[int, ...]) -> bytes:
    return " ".join(map(str, (*numbers, len(moves), *moves))).encode() + b"\n"


class ProgramPlayer(ProcessPlayer):
    """A new process plays each block, since nothing else can reset a program."""

    def __init__(self, bot: Bot, sandbox: SandboxSettings) -> None:
        super().__init__(bot, sandbox)
        self._questions: _Questions | None = None
        self._moves: list[int] = []  # the answers to the batch at hand, so far
        self._partial_line = b""

    def end(self) -> str:
        self.close()
        return super().end()

    def _load(self) -> None:
        """Start-up is charged to `load_seconds`, and it is over once the program answers a trial question."""
        moves = self._board.rules.moves
        if self._questions is None or self._questions.board is not self._board:
            self._questions = _Questions(self._board)
            self._known_lines = {f"{move}{end}".encode(): move for move in moves for end in ("", "\r")}
            self._trial_piles = [moves[-1], moves[0]]
        try:
            self._start(self._trial_piles[0])
        except Failed as failure:
            if failure.under_any_rules:
                raise
            self._trial_piles.reverse()  # perhaps only that one position is its weak spot
            self._start(self._trial_piles[0])

    def _start(self, trial_pile: int) -> None:
        self.close()
        process, rules = BotProcess(self._sandbox, self._bot.files), self._board.rules
        program, *arguments = self._bot.command
        path = str(process.folder / program) if program.startswith("./") else _installed(program, self._bot)
        try:
            process.launch([path, *arguments], self._log, {"ARENA_SEED": str((self._seed + self._losses) % 2**31)})
        except OSError as error:
            raise ArenaError(f"Cannot start {program} for the bot '{self._bot.name}': {error.strerror}.") from None
        self._process, self._partial_line = process, b""
        header = [_line(last or 0, moves=allowed) for last, allowed in rules.allowed.items()]
        process.pipes.send(b"".join([b"%d %d\n" % (len(rules.moves), rules.misere), *header]))
        process.expect(self._sandbox.limits.load_seconds, "to give its first answer")
        try:
            self._exchange([self._board.position(trial_pile, None)])
        except Failed as failure:
            if failure.fault.kind == Ending.TIMEOUT and self._answers_at_end_of_input():
                raise Failed(Fault(Ending.TIMEOUT, _NEVER_FLUSHES, fatal=True), under_any_rules=True) from None
            raise Failed(self._explained(failure.fault)) from None

    def _answers_at_end_of_input(self) -> bool:
        assert self._process
        self._process.pipes.end_input()
        return any(map(_INTEGER.fullmatch, (self._process.pipes.receive(0.5) or b"").splitlines()))

    def _answer(self, positions: Ints, games: Ints, whole: bool) -> Answers:
        assert self._process
        self._process.expect(self._sandbox.limits.move_seconds, "over one move", lambda: len(self._moves))
        try:
            self._exchange(positions.tolist())
        except Failed as failure:
            raise Interrupted(self._explained(failure.fault), min(len(self._moves), len(positions) - 1)) from None
        return self._checked(positions, self._moves)

    def _recover(self, positions: Ints, games: Ints) -> Answers:
        answers = self._checked(positions, self._moves[: len(positions)])
        self._load()
        return answers

    def _checked(self, positions: Ints, moves: list[int]) -> Answers:
        sizes = np.array(moves, np.int64)
        return checked(self._board, positions, sizes, Answers(sizes, ChoiceTable(self._board)))

    def _exchange(self, positions: list[int]) -> None:
        assert self._process and self._questions is not None
        self._moves = []
        self._process.pipes.send(b"".join(map(self._questions.__getitem__, positions)))
        while len(self._moves) < len(positions):
            if len(positions) - len(self._moves) > 200:
                time.sleep(0.0002)  # waking for every flushed line would cost more than the program does
            *lines, rest = (self._partial_line + self._process.listen()).split(b"\n")
            try:
                self._moves += list(map(self._known_lines.__getitem__, lines))
            except KeyError:
                self._sort_out(lines)
            self._partial_line = rest if len(rest) < _LONGEST_LINE else rest[:_LONGEST_LINE] + b"..."
        if len(self._moves) > len(positions):
            raise Failed(Fault(Ending.ILLEGAL, _SURPLUS))

    def _sort_out(self, lines: list[bytes]) -> None:
        for line in lines:
            if not _INTEGER.fullmatch(line):
                self._log.add(line + b"\n")
            else:
                self._moves.append(int(line) if 0 < int(line) < 2**62 else _NOT_A_MOVE)

    def _explained(self, fault: Fault) -> Fault:
        self._log.add(self._partial_line)
        self.close()
        if fault.kind == Ending.CRASH and _OUT_OF_MEMORY.search(str(self._log)):
            return fault._replace(kind=Ending.MEMORY, message="ran out of memory")
        return fault._replace(detail=_HINTS.get(fault.kind, "")) if fault.fatal else fault


def _installed(program: str, bot: Bot) -> str:
    path = installed_program(program)
    if path is None:
        raise ArenaError(f"The bot '{bot.name}' needs {program}, which is not installed on this worker.")
    return path
