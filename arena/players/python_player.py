"""Plays a Python bot through its host."""

import marshal
import re
from functools import lru_cache
from typing import NamedTuple

from arena.entries.bot import Bot
from arena.errors import ArenaError
from arena.files import local_path
from arena.game.boards.arrays import Ints
from arena.game.boards.board import Board
from arena.game.endings import Ending
from arena.game.hosted import SOLVER_FILES, table_data
from arena.game.model import Game
from arena.players.answers import Answers, Fault, FaultError, NotPure
from arena.players.host import replies
from arena.players.host_connection import GARBLED, HostConnection, Reply, read_answers, read_extra, unpacked
from arena.players.process import SandboxSettings
from arena.players.process_player import Interrupted, ProcessPlayer
from arena.text.language import _
from arena.text.problems import problem

_DEFINES_A_BOT = re.compile(rb"\bchoose\b")
_READS_QUESTIONS = re.compile(rb"\bstdin\b|\binput\(\)")


class Request(NamedTuple):
    words: tuple[object, ...]  # the name of a method of the host, and its arguments
    positions: Ints | None = None


class PythonPlayer(ProcessPlayer):
    def __init__(self, bot: Bot, sandbox: SandboxSettings) -> None:
        super().__init__(bot, sandbox)
        self._history: list[tuple[Request, int]] = []  # the block's requests and their sizes, to rebuild a lost host

    def begin(self, board: Board, seed: int) -> None:
        self.pure = False
        self._history = []
        self._seeds = [seed]
        super().begin(board, seed)

    def begin_copies(self, board: Board, seeds: list[int]) -> bool:
        """Load a copy of the entry for each of several blocks. Can they be kept apart? Raises `FaultError`."""
        self.pure = False
        self._seeds = seeds
        super().begin(board, seeds[0])
        return self.copies_are_apart

    def ask_request(self, positions: Ints, games: Ints, all_games: bool, copies: list[tuple[int, int]]) -> Request:
        """`copies` says which copy answers how many of the questions, in their order."""
        codes = positions.tolist() if positions.dtype == object else positions.tobytes()
        numbers = games.tobytes() if self.remembers else b""
        return Request(("ask", codes, numbers, all_games, copies, self._seconds_each(len(positions))), positions)

    def exchange(self, request: Request, size: int) -> Reply:
        """The reply has `size` numbers. Raises `Interrupted`."""

        def question() -> int:
            return max(0, min(self.host.progress(), size - 1))

        self.host.process.expect(self._sandbox.limits.move_seconds, "slow_move", question)
        try:
            reply = self.host.request(*request)
            if reply.size != size:
                raise FaultError(GARBLED)
        except FaultError as failure:
            raise Interrupted(self._explained(failure.fault), question()) from None
        self.copies_are_apart = reply.copies_are_apart
        return reply

    def end(self) -> str:
        self._history = []
        if self._process and not self._process.is_untouched():
            self.close()
        return super().end()

    def _load(self) -> None:
        reply = self._request_load() if self._process else None
        if reply is None or replies.STALE in unpacked(reply.packed_numbers):
            self.close()
            self.host = HostConnection(self._sandbox, self._bot.files, self._log)
            self._process = self.host.process
            self._check_game_loads()
            reply = self._request_load()
        outcome = int(unpacked(reply.packed_numbers)[0]) if reply.size else None
        if outcome not in (replies.LOADED, replies.PURE, replies.REMEMBERS):
            fault = read_extra(reply.extras[0], self.board) if reply.extras else None
            fault = fault if isinstance(fault, Fault) else GARBLED
            raise FaultError(self._explained(fault), under_any_rules=outcome == replies.UNFIT)
        self.host.use(self.board)
        self.claims_purity = outcome == replies.PURE
        self.remembers = outcome == replies.REMEMBERS
        self.drew_at_load = reply.drew
        self.copies_are_apart = reply.copies_are_apart

    def _check_game_loads(self) -> None:
        """The host is new and has run none of the bot's code, so what it says of the game's file can be believed."""
        if game := self.board.rules.name:
            self.host.process.expect(self._sandbox.limits.load_seconds, "slow_load")
            table = _marshalled_table(self.board.rules, needs_solver(self._bot))
            if failures := self.host.request(("use", table)).extras:
                self.close()
                raise ArenaError(
                    _("The game '{name}' does not load in a bot's process: {error}", name=game, error=failures[0][0])
                )
            self.host.use(self.board)

    def _request_load(self) -> Reply:
        host = self.host
        host.process.pipes.log = self._log
        table = None if host.board is self.board else _marshalled_table(self.board.rules, needs_solver(self._bot))
        host.process.expect(self._sandbox.limits.load_seconds, "slow_load")
        try:
            return host.request(("load", local_path(self._bot.main), self._bot.params, table, self._seeds))
        except FaultError as failure:
            fault = failure.fault
            is_preparing = host.progress() == replies.PREPARING
            if is_preparing and fault.problem.code == "slow_load":
                fault = fault._replace(problem=problem("slow_prepare", **dict(fault.problem.arguments)))
            raise FaultError(self._explained(fault), under_any_rules=not is_preparing) from None

    def _answer(self, positions: Ints, games: Ints, all_games: bool) -> Answers:
        request = self.ask_request(positions, games, all_games, [(0, len(positions))])
        reply = self.exchange(request, len(positions))
        if not self.pure:
            self._history.append((request, len(positions)))
        elif reply.drew:
            raise NotPure(problem("pure_but_draws"))
        return read_answers(reply, self.board, positions)

    def _recover(self, positions: Ints, games: Ints) -> Answers:
        self._load()
        for request, size in self._history:
            self.exchange(request, size)
        answers = self._answer(positions, games, all_games=False)
        # With the old seed, the next game would inherit the random draw that was fatal.
        reseed = Request(("seed", self._seed + 2 * self._losses))
        self.exchange(reseed, 0)
        self._history.append((reseed, 0))
        return answers

    def _explained(self, fault: Fault) -> Fault:
        """The stack or the source can show the cause where the fault itself does not."""
        source = self._bot.files[self._bot.main]
        if _READS_QUESTIONS.search(source) and not _DEFINES_A_BOT.search(source):
            return fault._replace(problem=problem("speaks_protocol", file=self._bot.main))
        if fault.problem.code == "killed" and b"setrecursionlimit" in source:
            return fault._replace(problem=problem("recursion", text=dict(fault.problem.arguments)["signal"]))
        if fault.kind == Ending.TIMEOUT and not fault.gave_up:
            return fault._replace(detail=self.host.where_it_hangs())
        return fault


def needs_solver(bot: Bot) -> bool:
    return bot.bundled and SOLVER_FILES.keys() <= bot.files.keys()


@lru_cache(maxsize=16)
def _marshalled_table(rules: Game, with_solution: bool) -> bytes:
    return marshal.dumps(table_data(rules, with_solution))
