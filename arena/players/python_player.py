"""The worker's side of a Python bot's host."""

import json
import marshal
import struct
import sys
from functools import cache
from importlib.util import MAGIC_NUMBER
from pathlib import Path
from typing import Any

import numpy as np

from arena.entries.bot import Bot
from arena.game.board import Board, Ints
from arena.game.endings import Ending
from arena.players import host
from arena.players.answers import FAULT, Answers, Choice, ChoiceTable, Failed, Fault, checked, illegal
from arena.players.player import Interrupted, ProcessPlayer
from arena.players.process import BotProcess, SandboxSettings
from arena.sandbox.readable_paths import PACKAGE, library_folders

_HEADER = struct.Struct("ii")  # of a reply: how many numbers follow, and how many bytes of JSON
_LARGEST_REPLY = 64 * 2**20
_GARBLED = Fault(Ending.CRASH, "tampered with its connection to the referee", fatal=True)
# A virtual environment's python.exe on Windows only launches the real one, whose time and memory would go unseen.
_PYTHON = getattr(sys, "_base_executable", sys.executable) if sys.platform == "win32" else sys.executable


class PythonPlayer(ProcessPlayer):
    def __init__(self, bot: Bot, sandbox: SandboxSettings) -> None:
        super().__init__(bot, sandbox)
        self._board_in_host: Board | None = None
        self._history: list[tuple[Any, ...]] = []  # the block's requests, to rebuild a lost host's memory

    def begin(self, board: Board, seed: int) -> None:
        self._history = []
        super().begin(board, seed)

    def end(self) -> str:
        self._history = []
        if self._process and not self._process.is_untouched():
            self.close()
        return super().end()

    def _load(self) -> None:
        fresh = self._process is None
        process = self._process or self._launch()
        process.pipes.log = self._log
        rules = self._board.rules
        news = None if self._board_in_host is self._board else (rules.allowed, rules.misere)
        process.expect(self._sandbox.limits.load_seconds, "to load")
        try:
            numbers, extras = self._request("load", self._bot.main, self._bot.params, news, self._seed)
        except Failed as failure:
            raise Failed(failure.fault, under_any_rules=self._progress() != host.PREPARING) from None
        outcome = numbers[0] if len(numbers) else None
        if outcome == host.STALE and not fresh:
            self.close()
            return self._load()
        if outcome not in (host.LOADED, host.PURE, host.REMEMBERS):
            fault = _read_extra(extras[0], self._board) if extras else None
            raise Failed(fault if isinstance(fault, Fault) else _GARBLED, under_any_rules=outcome == host.UNFIT)
        self._board_in_host = self._board
        self.pure, self.remembers = bool(outcome == host.PURE), bool(outcome == host.REMEMBERS)
        return None

    def _launch(self) -> BotProcess:
        process = BotProcess(self._sandbox, self._bot.files)
        libraries = [*library_folders(), *([] if self._sandbox.confinement.enabled else [PACKAGE.parent])]
        script, self._progress_file = process.lend("host.pyc", _compiled_host()), process.lend("progress", bytes(8))
        process.launch([_PYTHON, "-S", "-P", *map(str, (script, self._progress_file, *libraries))], self._log)
        self._process, self._board_in_host = process, None
        return process

    def _answer(self, positions: Ints, games: Ints, whole: bool) -> Answers:
        request = ("ask", positions.tobytes(), games.tobytes() if self.remembers else b"", whole)
        moves, extras = self._ask(request, len(positions))
        if not self.pure:
            self._history.append(request)
        answers = checked(self._board, positions, moves, Answers(moves, ChoiceTable(self._board)))
        if np.count_nonzero(moves < 0):
            self._enter_extras(positions, moves, extras, answers)
        return answers

    def _recover(self, positions: Ints, games: Ints) -> Answers:
        self._load()
        for request in self._history:
            self._ask(request, len(request[1]) // 8 if request[0] == "ask" else 0)
        answers = self._answer(positions, games, whole=False)
        # With the old seed, the next game would inherit the random draw that was fatal.
        reseed = ("seed", self._seed + 2 * self._losses)
        self._ask(reseed, 0)
        self._history.append(reseed)
        return answers

    def _ask(self, request: tuple[Any, ...], count: int) -> tuple[Ints, list[Any]]:
        assert self._process

        def question() -> int:
            return max(0, min(self._progress(), count - 1))

        self._process.expect(self._sandbox.limits.move_seconds, "over one move", question)
        try:
            numbers, extras = self._request(*request)
            if len(numbers) != count:
                raise Failed(_GARBLED)
        except Failed as failure:
            raise Interrupted(failure.fault, question()) from None
        return numbers, extras

    def _request(self, *request: object) -> tuple[Ints, list[Any]]:
        assert self._process
        message = marshal.dumps(request)  # type: ignore[arg-type]
        self._process.pipes.send(len(message).to_bytes(4, "little") + message)
        reply = bytearray()
        while len(reply) < _HEADER.size:
            reply += self._process.listen()
        count, extras_size = _HEADER.unpack_from(reply)
        extras_begin = _HEADER.size + 4 * count
        if min(count, extras_size) < 0 or extras_begin + extras_size > _LARGEST_REPLY:
            raise Failed(_GARBLED)
        while len(reply) < extras_begin + extras_size:
            reply += self._process.listen()
        try:
            extras = json.loads(reply[extras_begin:]) if len(reply) > extras_begin else []
        except (ValueError, RecursionError):
            raise Failed(_GARBLED) from None
        numbers = np.frombuffer(reply, np.int32, count, _HEADER.size).astype(np.int64)
        return numbers, extras if type(extras) is list else []

    def _progress(self) -> int:
        # Read, not mapped: a bot that shortens the file could otherwise crash the worker.
        with self._progress_file.open("rb", buffering=0) as file:
            return int.from_bytes(file.read(8), sys.byteorder, signed=True)

    def _enter_extras(self, positions: Ints, moves: Ints, extras: list[Any], answers: Answers) -> None:
        board = self._board
        read = [*(_read_extra(extra, board) for extra in extras), _GARBLED._replace(fatal=False)]
        numbers = np.array([answers.menu.number(extra) if isinstance(extra, Choice) else FAULT for extra in read])
        members = [extra.moves if isinstance(extra, Choice) else (0,) for extra in read]
        largest = np.array([max(each) for each in members])
        may_follow = np.array([board.allowed[:, board.index_of[list(each)]].all(axis=1) for each in members])

        questions = np.flatnonzero(moves < 0)
        which, asked = np.minimum(-1 - moves[questions], len(extras)), positions[questions]
        legal = may_follow[which, asked & board.mask] & (largest[which] <= asked >> board.shift)
        answers.choices[questions] = numbers[which] * legal
        for question, number in zip(questions[~legal].tolist(), which[~legal].tolist(), strict=True):
            extra = read[number]
            answers.faults[question] = extra if isinstance(extra, Fault) else illegal(list(extra.moves))


@cache
def _compiled_host() -> bytes:
    """Python compiles a script each time that it starts one, unless it is given a .pyc file."""
    code = compile(Path(host.__file__).read_bytes(), "host.py", "exec", dont_inherit=True)
    return MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def _read_extra(extra: object, board: Board) -> Choice | Fault:
    match extra:
        case ["crash" | "illegal" as kind, str(message), str(detail)]:
            return Fault(Ending[kind.upper()], message[:400], detail[:4000])
        case list(numbers) if numbers and all(type(number) is int for number in numbers):
            advised = numbers[0] != host.NO_ADVICE
            moves = tuple(numbers if advised else numbers[1:])
            if moves and all(move in board.rules.allowed for move in moves):
                return Choice(moves, advised)
    return _GARBLED._replace(fatal=False)
