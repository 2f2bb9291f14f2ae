"""The host's loop.

Requests arrive as marshalled tuples: any news of positions, the name of a method of `Host`, and its arguments.
"""

import builtins
import faulthandler
import gc
import io
import marshal
import mmap
import os
import sys
import time
from _thread import _count as thread_count
from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from arena.game.piles import Piles, PilesTable, table_from_data
from arena.players.host.chance import Chance, NoChance
from arena.players.host.faults import Crashes, HostFault, NotABot, check_call, no_bot_in
from arena.players.host.imports import Imports
from arena.players.host.replies import (
    LOADED,
    OUT_OF_MEMORY,
    PREPARING,
    PURE,
    REMEMBERS,
    STALE,
    UNFIT,
    UNPREPARED,
    Replies,
)
from arena.players.host.state import Rules, State, States

_KEPT_OUTPUT = 8_192
_SLOW_LOAD_SECONDS = 0.005


class _Output(io.RawIOBase):
    """Passes on the start of what a bot prints, and drops the rest without a system call."""

    room = _KEPT_OUTPUT

    def write(self, data: Any) -> int:
        if self.room > 0:
            self.room -= os.write(2, data[: self.room])
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def close(self) -> None:
        """The next block needs it open."""


class _Bot:
    """An entry that has been run: its function, or its class with an instance for each game."""

    def __init__(self, module: ModuleType, params: dict[str, object]) -> None:
        function, bot_class = vars(module).get("choose"), vars(module).get("Bot")
        self._instances: dict[int, Any] = {}
        self.remembers = not callable(function)
        if callable(function):
            check_call(function, "choose(state)", 1, params)
        elif isinstance(bot_class, type) and hasattr(bot_class, "choose"):
            check_call(bot_class, "Bot()", 0, params)
            if isinstance(method := vars(bot_class).get("choose"), FunctionType):
                check_call(method, "choose(self, state)", 2, {})
            function = bot_class
        else:
            raise no_bot_in(module)
        self._call: Callable[..., Any] = partial(function, **params) if params else function
        self.pure = vars(module).get("pure") is True and not self.remembers

    def chooser(self, games: Sequence[int], all_games: bool) -> Callable[[State], object]:
        """To be called once for each of these games, in order."""
        if not self.remembers:
            return self._call
        if all_games:
            self._instances = {game: self._instances[game] for game in games if game in self._instances}
        instances, upcoming = self._instances, iter(games)

        def choose(state: State) -> object:
            game = next(upcoming)
            if game not in instances:
                instances[game] = self._call()
            return instances[game].choose(state)

        return choose


class Host:
    """It holds a copy of the entry for each block that is being played, with its own modules and generators."""

    def __init__(self, folder: str, progress: "memoryview[int]") -> None:
        self._progress = progress
        self._output = _Output()
        self._chance = Chance()
        self._no_chance = NoChance(0)
        self._imports = Imports(folder, self._chance.adopt_numpy)
        self._crashes = Crashes(self._imports)
        self._replies = Replies()
        self._bots: list[_Bot] = []  # by copy
        self._current = 0
        self._put_aside: dict[int, dict[str, ModuleType]] = {}  # the modules of the other copies
        self._allows_copies = True
        sys.meta_path.insert(2, self._imports)

    def learn(self, forget_others: bool, positions: dict[int, Piles]) -> None:
        self._states.learn(forget_others, positions)

    def serve(self, request: str, arguments: list[Any]) -> bytes:
        numbers = getattr(self, request)(*arguments)
        self._progress[0] = 0
        is_watched = len(self._bots) == 1 and (request == "load" or self._bots[0].pure)
        # A library or a thread may hold state, or a generator, that the copies would share.
        are_apart = self._allows_copies and not (self._imports.has_libraries or thread_count())
        return self._replies.pack(numbers, is_watched and self._chance.was_drawn(), are_apart)

    def load(self, main: str, params: dict[str, object], table: bytes | None, seeds: list[int]) -> Sequence[int]:
        """Run the entry afresh for each seed, so that a block owes nothing to another. `table` comes when it is new."""
        self._forget_copies()
        if thread_count():
            return [STALE]
        self._output.room = _KEPT_OUTPUT
        sys.stdout = sys.stderr = io.TextIOWrapper(self._output, "utf-8", "backslashreplace", write_through=True)
        if table:
            self._states = States(Rules(table_from_data(marshal.loads(table))), self._chance.rng)
            self._moves = frozenset(self._states.rules.moves)
            self._has_several_piles = isinstance(self._states.rules.table, PilesTable)
        for copy, seed in enumerate(seeds):
            began = time.process_time()
            self._switch_to(copy)
            self._chance.seed(seed)
            if copy == 0:
                self._chance.watch()
            if failure := self._run_entry(main, params):
                return failure
            # The first run compiles and imports. A later one that is slow builds tables, which take memory.
            loads_slowly = copy > 0 and time.process_time() - began > _SLOW_LOAD_SECONDS
            self._allows_copies = not loads_slowly and self._chance.is_intact()
            if not self._allows_copies:
                break
        bot = self._bots[0]
        if bot.remembers:
            return [REMEMBERS]
        return [PURE if bot.pure else LOADED]

    def seed(self, seed: int) -> Sequence[int]:
        self._chance.seed(seed)
        self._chance.watch()
        return []

    def ask(
        self, positions: bytes | list[int], games: bytes, all_games: bool, copies: list[tuple[int, int]]
    ) -> Sequence[int]:
        """For each position, the number of a move or of an extra. `copies` says which copy answers how many."""
        # Codes past 64 bits come as a list.
        codes = positions if isinstance(positions, list) else memoryview(positions).cast("q").tolist()
        numbers = memoryview(games).cast("q")
        ask_each = self._ask_among_piles if self._has_several_piles else self._ask_at_one_pile
        answers: list[int] = []
        for copy, count in copies:
            begin = self._progress[0] = len(answers)
            self._switch_to(copy)
            self._replies.begin_batch()
            choose = self._bots[copy].chooser(numbers[begin : begin + count], all_games)
            ask_each(choose, codes[begin : begin + count], answers)
        return answers

    # These two are the hottest loops, so each calls only the bot if it can.

    def _ask_at_one_pile(self, choose: Callable[[State], Any], codes: list[int], answers: list[int]) -> None:
        states, moves, progress = self._states.by_code, self._moves, self._progress
        is_alone = len(self._bots) == 1  # among several copies, a fault is never traced to its question
        for code in codes:
            if is_alone:
                progress[0] = len(answers)
            try:
                state = states[code]
            except KeyError:
                state = self._states.add(code)
            try:
                answer = choose(state)
                if type(answer) is not int or answer not in moves:
                    answer = self._replies.number_of_amounts(answer, state)
            except BaseException as error:
                answer = self._crash(error)
            answers.append(answer)

    def _ask_among_piles(self, choose: Callable[[State], Any], codes: list[int], answers: list[int]) -> None:
        questions, progress = self._states.questions, self._progress
        for progress[0], code in enumerate(codes, len(answers)):
            state, legal, places = questions[code] or self._states.add_question(code)
            try:
                answer = choose(state)
                try:
                    place = places[answer]
                except (KeyError, TypeError):
                    place = 0
                if legal[place - 1] is not answer:  # a tuple of the bot's own making has its items checked
                    place = self._replies.number_of_piles(answer, state)
            except BaseException as error:
                place = self._crash(error)
            answers.append(place)

    def _run_entry(self, main: str, params: dict[str, object]) -> list[int] | None:
        """Add a copy, or return the reply that says why not."""
        failure = UNFIT
        try:
            module = self._imports.run_main(main)
            bot = _Bot(module, params)
            self._states.use(self._no_chance if bot.pure else self._chance.rng)
            if hasattr(module, "prepare"):
                failure = UNPREPARED
                self._progress[0] = PREPARING
                module.prepare(self._states.rules)
        except NotABot as error:
            return [UNFIT, self._replies.number_of_fault(error.fault)]
        except BaseException as error:
            return [failure, self._crash(error)]
        self._bots.append(bot)
        return None

    def _switch_to(self, copy: int) -> None:
        if copy != self._current:
            self._put_aside[self._current] = self._imports.put_aside()
            sys.modules.update(self._put_aside.pop(copy, ()))
            self._chance.switch_to(copy)
            self._current = copy

    def _forget_copies(self) -> None:
        for modules in (self._imports.put_aside(), *self._put_aside.values()):
            for module in modules.values():
                vars(module).clear()
        self._bots.clear()
        self._put_aside.clear()
        self._current = 0
        self._chance.switch_to(0)
        gc.collect(0)

    def _crash(self, error: BaseException) -> int:
        if isinstance(error, MemoryError):
            os._exit(OUT_OF_MEMORY)
        if self._replies.is_full():
            return self._replies.number_of_fault(HostFault("many_crashes"))
        return self._replies.number_of_fault(self._crashes.describe(error, self._has_several_piles))


def main() -> None:
    progress_file, *import_path = sys.argv[1:]
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    shared = os.open(progress_file, os.O_RDWR | os.O_APPEND)
    progress = memoryview(mmap.mmap(shared, 8)).cast("q")
    if sys.platform != "win32":
        from _signal import SIGUSR1  # type: ignore[import-not-found]  # `signal` is slow to import

        # At this signal the host says where the bot is, even inside C code, and ends.
        faulthandler.register(SIGUSR1, shared, all_threads=False, chain=True)
    folder = os.getcwd()
    sys.path += [folder, *import_path]  # after the standard library, so that an entry called random.py does not hide it
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    host = Host(folder, progress)
    gc.freeze()
    while size := int.from_bytes(requests.read(4), "little"):
        news, request, *arguments = marshal.loads(requests.read(size))
        if news:
            host.learn(*news)
        replies.write(host.serve(request, arguments))
        replies.flush()
    os._exit(0)
