"""Plays a program in any language through the line protocol."""

import os
import re
import sys
import time
from array import array
from pathlib import PurePosixPath

import numpy as np

from arena.entries.bot import Bot
from arena.errors import ArenaError
from arena.game.boards.arrays import Ints
from arena.game.endings import Ending
from arena.game.model import MOST_MOVES, Game
from arena.players import line_protocol
from arena.players.answers import Answers, Fault, FaultError
from arena.players.process import BotProcess, SandboxSettings
from arena.players.process_player import Interrupted, ProcessPlayer
from arena.sandbox.readable_paths import added_library_folders
from arena.sandbox.spawn import installed_program
from arena.text.language import _
from arena.text.problems import problem

_INTEGER = re.compile(rb"\s*[-+]?\d{1,30}\s*")
_LONGEST_LINE = 4_096
_NOT_A_MOVE = 0
_FEW_ANSWERS = 20
_QUESTIONS_IN_A_PIPE = 3_000
_QUICKEST_ANSWER_SECONDS = 0.5e-6
_OUT_OF_MEMORY = re.compile(r"OutOfMemoryError|bad_alloc|out of memory|MemoryError|allocation failed", re.IGNORECASE)
# As Node and Java print one.
_UNCAUGHT_ERROR = re.compile(
    r'^(?:Exception in thread "\w+" )?(?P<text>[\w.$]*(?:Error|Exception)\b.*)\n'
    r"(?:.*\n){0,5}?(?P<stack>(?:[ \t]+at .*\n)+)",
    re.MULTILINE,
)
_MODULE_LOADERS = ("Module._compile", "ModuleJob")
_HINTS = {Ending.TIMEOUT: "silent_program", Ending.CRASH: "ended_program"}


class ProgramPlayer(ProcessPlayer):
    """A new process plays each block, since nothing else can reset a program."""

    def __init__(self, bot: Bot, sandbox: SandboxSettings) -> None:
        super().__init__(bot, sandbox)
        self._rules: Game | None = None
        self._moves = array("q")  # the answers to the batch at hand, so far
        self._partial_line = b""

    def end(self) -> str:
        self.close()
        return super().end()

    def _load(self) -> None:
        """Start-up is charged to `load_seconds`, and it is over once the program answers a trial question."""
        rules = self.board.rules
        if self._rules is not rules:
            self._rules = rules
            self._opening_rules = line_protocol.opening_rules(rules)
            numbers = self.board.moves[1 : MOST_MOVES + 1].tolist()
            self._known_lines = {f"{number}{end}".encode(): number for number in numbers for end in ("", "\r")}
            self._trials = line_protocol.trial_questions(self._opening_rules)
        try:
            self._start(self._trials[0])
        except FaultError as failure:
            if failure.under_any_rules:
                raise
            self._trials.reverse()  # perhaps only that one position is its weak spot
            self._start(self._trials[0])
        self._send_rest_of_rules()

    def _send_rest_of_rules(self) -> None:
        """Send the further lines that the program has asked for."""
        assert self._process
        if line_protocol.WANTS_WHOLE_POSITION in self._requests:
            self._process.pipes.send(line_protocol.further_rules(self._opening_rules))
        if not self.board.rules.takes_amounts:
            if line_protocol.PLAYS_SEVERAL_PILES not in self._requests:
                raise FaultError(Fault(Ending.CRASH, problem("only_one_pile")))
            self._process.pipes.send(line_protocol.several_piles_follow(self.board.rules))
        self._questions = line_protocol.questions_of(self.board, frozenset(self._requests))  # type: ignore[arg-type]

    def _start(self, trial: bytes) -> None:
        process = self._launch()
        self._requests: set[bytes] = set()
        process.pipes.send(line_protocol.header(self._opening_rules))
        process.expect(self._sandbox.limits.load_seconds, "slow_first_answer")
        try:
            self._exchange(trial, 1)
        except FaultError as failure:
            if failure.fault.kind == Ending.TIMEOUT and self._answers_at_end_of_input():
                code = "reads_all_input" if self._bot.command[0] == "node" else "never_flushes"
                raise FaultError(Fault(Ending.TIMEOUT, problem(code), fatal=True), under_any_rules=True) from None
            raise FaultError(self._explained(failure.fault)) from None

    def _launch(self) -> BotProcess:
        self.close()
        program, *arguments = self._bot.command
        process = BotProcess(self._sandbox, self._bot.files)
        path = str(process.folder / program) if program.startswith("./") else _installed(program, self._bot)
        variables = {"ARENA_SEED": str((self._seed + self._losses) % 2**31)}
        if path == sys.executable:
            variables["PYTHONPATH"] = os.pathsep.join(map(str, added_library_folders()))
        self._log.hidden = [os.fsencode(f"{process.folder.as_uri()}/"), os.fsencode(f"{process.folder}{os.sep}")]
        try:
            process.launch([path, *arguments], self._log, variables)
        except OSError as error:
            raise ArenaError(
                _(
                    "Cannot start {program} for the bot '{bot}': {reason}.",
                    program=program,
                    bot=self._bot.name,
                    reason=error.strerror,
                )
            ) from None
        self._process = process
        self._partial_line = b""
        return process

    def _answers_at_end_of_input(self) -> bool:
        assert self._process
        self._process.pipes.end_input()
        return any(map(_INTEGER.fullmatch, (self._process.pipes.receive(0.5) or b"").splitlines()))

    def _answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        assert self._process
        questions = self._questions.lines(positions, self._seconds_each(len(positions)))
        self._process.expect(self._sandbox.limits.move_seconds, "slow_move", lambda: len(self._moves))
        try:
            self._exchange(questions, len(positions))
        except FaultError as failure:
            raise Interrupted(self._explained(failure.fault), min(len(self._moves), len(positions) - 1)) from None
        return Answers.of_moves(self.board, positions, np.array(self._moves, np.int64))

    def _recover(self, positions: Ints, games: Ints) -> Answers:
        answers = Answers.of_moves(self.board, positions, np.array(self._moves[: len(positions)], np.int64))
        self._load()
        return answers

    def _exchange(self, questions: bytes, count: int) -> None:
        assert self._process
        self._moves = array("q")
        self._process.pipes.send(questions)
        while len(self._moves) < count:
            _let_answers_gather(count - len(self._moves))
            lines, newline, rest = (self._partial_line + self._process.listen()).rpartition(b"\n")
            if newline:
                self._read_lines(lines)
            self._partial_line = rest if len(rest) < _LONGEST_LINE else rest[:_LONGEST_LINE] + b"..."
        if len(self._moves) > count:
            raise FaultError(Fault(Ending.ILLEGAL, problem("surplus_answers"), gave_up=True))

    def _read_lines(self, lines: bytes) -> None:
        digits, between = lines[0::2], lines[1::2]
        if digits.isdigit() and between == b"\n" * (len(digits) - 1):  # the usual case, which needs no loop
            moves = np.frombuffer(digits, np.uint8).astype(np.int64) - ord("0")
            self._moves.frombytes(moves.tobytes())
            return
        for line in lines.split(b"\n"):
            if move := self._known_lines.get(line):
                self._moves.append(move)
            elif _INTEGER.fullmatch(line):
                self._moves.append(int(line) if 0 < int(line) < 2**62 else _NOT_A_MOVE)
            elif line.strip() in line_protocol.REQUESTS:
                self._requests.add(line.strip())
            else:
                self._log.add(line + b"\n")

    def _explained(self, fault: Fault) -> Fault:
        self._log.add(self._partial_line)
        self.close()
        if fault.kind == Ending.CRASH and _OUT_OF_MEMORY.search(str(self._log)):
            return fault._replace(kind=Ending.MEMORY, problem=problem("out_of_memory"))
        if fault.kind == Ending.CRASH and (error := _UNCAUGHT_ERROR.search(str(self._log))):
            return self._with_error(fault, error)
        if fault.fatal and fault.kind in _HINTS:
            return fault._replace(problem=problem(_HINTS[fault.kind], reason=fault.problem))
        return fault

    def _with_error(self, fault: Fault, error: re.Match[str]) -> Fault:
        """Name the error, and keep only those lines of its stack that are in the bot's own files."""
        own_files = tuple(f"{PurePosixPath(name).stem}." for name in self._bot.files)
        frames = [frame for frame in error["stack"].splitlines() if _file_of(frame).startswith(own_files)]
        is_at_load = any(loader in error["stack"] for loader in _MODULE_LOADERS)
        named = problem("raised" if is_at_load else "program_raised", text=error["text"][:300])
        return fault._replace(problem=named, detail="\n".join([error["text"], *frames]))


def _file_of(frame: str) -> str:
    """The end of a stack's line from the file's name on, such as `bot.js:8:3)`."""
    return re.split(r"[ (/\\]", frame.rstrip())[-1]


def _let_answers_gather(owed: int) -> None:
    """Waking for every flushed line would cost more than the program does. This ends before it runs out of work."""
    if owed > _FEW_ANSWERS:
        time.sleep(min(owed, _QUESTIONS_IN_A_PIPE) * _QUICKEST_ANSWER_SECONDS)


def _installed(program: str, bot: Bot) -> str:
    path = installed_program(program)
    if path is None:
        raise ArenaError(
            _("The bot '{bot}' needs {program}, which is not installed on this worker.", bot=bot.name, program=program)
        )
    return path
