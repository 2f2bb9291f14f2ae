"""Starts a Python bot's host, and reads its replies without trusting them."""

import json
import marshal
import re
import signal
import sys
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from arena.game.boards.arrays import Ints
from arena.game.boards.board import Board
from arena.game.endings import Ending
from arena.game.model import Position
from arena.players.answers import FAULT, Answers, Choice, Fault, FaultError, illegal
from arena.players.host.replies import HEADER, NO_ADVICE, OFFSET, PROGRESS_BYTES
from arena.players.host_script import host_script
from arena.players.process import BotProcess, SandboxSettings
from arena.sandbox.pipes import Log
from arena.sandbox.readable_paths import PACKAGE, library_folders
from arena.text.problems import faults, problem

GARBLED = Fault(Ending.CRASH, problem("tampered"), fatal=True)
NUMBER_BYTES = 4

_LARGEST_REPLY = 64 * 2**20
_LONGEST_STACK = 20_000  # bytes
_KEPT_FRAMES = 6
_MOST_TOLD = 50_000  # positions, which count towards the bot's memory


class Reply(NamedTuple):
    packed_numbers: bytes
    extras: list[Any]
    drew: bool  # from a global random generator
    copies_are_apart: bool

    @property
    def size(self) -> int:
        return len(self.packed_numbers) // NUMBER_BYTES


class _Told:
    """The codes whose positions a host has been told."""

    def __init__(self) -> None:
        self._flags = np.zeros(0, bool)
        self.positions: set[Position] = set()

    def news(self, board: Board, codes: Ints) -> tuple[bool, dict[int, Position]] | None:
        """Return the arguments of `Host.learn`, if there is news. A host works out the codes of one pile by itself."""
        if board.rules.takes_amounts or not len(codes):
            return None
        forget_others = len(self.positions) > _MOST_TOLD
        if forget_others:
            self._flags, self.positions = self._flags[:0], set()
        if (largest := codes.max()) >= len(self._flags):
            self._flags = np.append(self._flags, np.zeros(2 * largest + 1 - len(self._flags), bool))
        new = codes[~self._flags.take(codes)]
        if not len(new):
            return None
        self._flags[new] = True
        positions = dict(zip(new.tolist(), board.decode(new), strict=True))
        self.positions.update(positions.values())
        return forget_others, positions


class HostConnection:
    def __init__(self, sandbox: SandboxSettings, files: dict[str, bytes], log: Log) -> None:
        self.process = BotProcess(sandbox, files)
        self._files = files
        self.board: Board | None = None  # whose table the host has
        self._told = _Told()
        libraries = [*library_folders(), *([] if sandbox.confinement.enabled else [PACKAGE.parent])]
        self._progress_file = self.process.lend("progress", bytes(PROGRESS_BYTES))
        self.process.launch([str(path) for path in (self._progress_file, *libraries)], log, script=host_script())

    def use(self, board: Board) -> None:
        """Note that the host has this board's table."""
        if board is not self.board:
            self.board, self._told = board, _Told()

    def request(self, words: Sequence[object], positions: Ints | None = None) -> Reply:
        """The request may be about these positions. Raises `FaultError` if the process is lost."""
        news = self._told.news(self.board, positions) if self.board and positions is not None else None
        message = marshal.dumps((news, *words))  # type: ignore[arg-type]
        self.process.pipes.send(len(message).to_bytes(4, "little") + message)
        reply = bytearray()
        while len(reply) < HEADER.size:
            reply += self.process.listen()
        count, extras_size, drew, copies_are_apart = HEADER.unpack_from(reply)
        extras_begin = HEADER.size + NUMBER_BYTES * count
        if min(count, extras_size) < 0 or extras_begin + extras_size > _LARGEST_REPLY:
            raise FaultError(GARBLED)
        while len(reply) < extras_begin + extras_size:
            reply += self.process.listen()
        try:
            extras = json.loads(reply[extras_begin:]) if len(reply) > extras_begin else []
        except (ValueError, RecursionError):
            raise FaultError(GARBLED) from None
        numbers = bytes(reply[HEADER.size : extras_begin])
        extras = extras if type(extras) is list else []
        for extra in extras:
            match extra:
                case [str(), str(), str(), list(route)]:
                    self._follow(route)
        return Reply(numbers, extras, bool(drew), bool(copies_are_apart))

    def _follow(self, route: list[Any]) -> None:
        """The host says that the game failed at the end of this route. If legal play leads there, it fails here too."""
        reachable: set[Position] = set()
        for step in route:
            if self.board and type(step) is list and all(type(number) is int for number in step):
                game, position = self.board.rules, tuple(step)
                if position in reachable or position in self._told.positions:
                    reachable = {game.after(position, move) for move in game.legal(position)}
                    if getattr(game.table, "by_pile", False):  # a search may go on in one of `state.parts`
                        reachable.update((pile,) for pile in position)

    def progress(self) -> int:
        # Read, not mapped: a bot that shortens the file could otherwise crash the worker.
        with self._progress_file.open("rb", buffering=0) as file:
            counter = file.read(PROGRESS_BYTES)
        return int.from_bytes(counter[:OFFSET], sys.byteorder, signed=True) + sum(counter[OFFSET:])

    def where_it_hangs(self) -> str:
        """The bot's own lines, as in a traceback. This ends the host. Windows cannot tell."""
        if sys.platform == "win32":
            return ""
        self.process.end_by(signal.SIGUSR1)
        with self._progress_file.open("rb") as file:
            stack = file.read(_LONGEST_STACK)[PROGRESS_BYTES:].decode("unicode_escape", errors="replace")
        frames = re.findall(r'File "(.+)", line (\d{1,6}) in (.+)', stack)
        own_frames = [frame for frame in frames if frame[0] in self._files]
        lines = []
        for name, number, function in reversed(own_frames[:_KEPT_FRAMES]):
            source = b"".join(self._files[name].splitlines()[int(number) - 1 : int(number)])
            lines.append(f'  File "{name}", line {number}, in {function}')
            lines.append(f"    {source.strip()[:200].decode(errors='replace')}")
        return "\n".join(["Traceback (most recent call last):", *lines]) if lines else ""


def unpacked(packed_numbers: bytes) -> Ints:
    return np.frombuffer(packed_numbers, np.int32).astype(np.int64)


def read_answers(reply: Reply, board: Board, positions: Ints) -> Answers:
    numbers = unpacked(reply.packed_numbers)
    answers = Answers.of_moves(board, positions, numbers)
    questions = np.flatnonzero(numbers < 0)  # those answered with a list or a fault
    if not len(questions):
        return answers

    extras = [read_extra(extra, board) for extra in reply.extras]
    extras.append(GARBLED._replace(fatal=False))  # for a number that stands for no extra
    choices = np.array([answers.table.number(each) if isinstance(each, Choice) else FAULT for each in extras])
    which = np.minimum(-1 - numbers[questions], len(extras) - 1)
    answers.choices[questions] = choices[which]
    wrong = ~answers.table.all_legal(positions[questions], choices[which])
    for number in np.unique(which[wrong]).tolist():
        extra = extras[number]
        fault = extra if isinstance(extra, Fault) else illegal(list(extra.moves))
        answers.fail(questions[wrong & (which == number)], fault)
    return answers


def read_extra(extra: object, board: Board) -> Choice | Fault:
    match extra:
        case [str(code), str(text), str(detail), _] if code in faults.CRASHES or code in faults.BAD_ANSWERS:
            kind = Ending.CRASH if code in faults.CRASHES else Ending.ILLEGAL
            return Fault(kind, problem(code, text=text[:400]), detail[:4000])
        case list(numbers) if numbers and all(type(number) is int for number in numbers):
            advised = numbers[0] != NO_ADVICE
            moves = tuple(numbers if advised else numbers[1:])
            are_in_range = bool(moves) and min(moves) > 0 and max(moves) < len(board.index_of)
            if are_in_range and len(set(moves)) == len(moves) and board.index_of.take(moves).all():
                return Choice(moves, advised)
    return GARBLED._replace(fatal=False)
