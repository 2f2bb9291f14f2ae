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
from collections.abc import Callable, Iterable, Sequence
from operator import itemgetter
from types import ModuleType
from typing import Any

from arena.game.piles import table_from_data
from arena.players.host.chance import Chance, NoChance
from arena.players.host.entry import Entry
from arena.players.host.faults import Crashes, HostFault, NotABot
from arena.players.host.imports import Imports
from arena.players.host.replies import (
    LOADED,
    OFFSET,
    OUT_OF_MEMORY,
    PREPARING,
    PROGRESS_BYTES,
    PURE,
    REMEMBERS,
    STALE,
    UNFIT,
    UNPREPARED,
    Replies,
)
from arena.players.host.state import Position, State, States

_KEPT_OUTPUT = 8_192
_SLOW_LOAD_SECONDS = 0.005
_BYTE_VALUES = 256
_OBJECTS_BETWEEN_COLLECTIONS = 20_000  # at Python's 700, a search spends a tenth of its time on collecting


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
        """A bot cannot close the stream, since the next block needs it open."""


class Host:
    """Holds a copy of the entry for each block that is being played, with its own modules and generators."""

    def __init__(self, folder: str, progress: mmap.mmap) -> None:
        self._progress = progress
        self._counter = memoryview(progress)[:OFFSET].cast("q")
        self._told: dict[int, Position] = {}  # by code, for several piles. One pile's codes can be worked out
        self._output = _Output()
        self._chance = Chance()
        self._no_chance = NoChance(0)
        self._imports = Imports(folder, self._chance.adopt_numpy)
        self._crashes = Crashes(self._imports)
        self._replies = Replies()
        self._bots: list[Entry] = []  # by copy
        self._current = 0
        self._put_aside: dict[int, dict[str, ModuleType]] = {}  # the modules of the other copies
        self._allows_copies = True
        sys.meta_path.insert(2, self._imports)

    def learn(self, forget_others: bool, positions: dict[int, Position]) -> None:
        """Note which positions the worker's codes stand for."""
        if forget_others:
            self._told.clear()
        self._told.update(positions)

    def serve(self, request: str, arguments: list[Any]) -> bytes:
        numbers = getattr(self, request)(*arguments)
        self._count_from(0)
        is_watched = len(self._bots) == 1 and (request == "load" or self._bots[0].pure)
        # A library or a thread may hold state, or a generator, that the copies would share.
        are_apart = self._allows_copies and not (self._imports.has_libraries or thread_count())
        return self._replies.pack(numbers, is_watched and self._chance.was_drawn(), are_apart)

    def use(self, table: bytes) -> Sequence[int]:
        """Take up a game. The reply is empty unless the game's file fails to load."""
        try:
            self._states = States(table_from_data(marshal.loads(table)), self._chance.rng)
        except ValueError as error:
            return [self._replies.number_of_extra((str(error),))]
        self._amounts = frozenset(self._states.amounts.moves if self._states.amounts else ())
        return []

    def load(self, main: str, params: dict[str, object], table: bytes | None, seeds: list[int]) -> Sequence[int]:
        """Run the entry afresh for each seed, so that a block owes nothing to another. `table` comes when it is new."""
        self._forget_copies()
        if thread_count():
            return [STALE]
        self._output.room = _KEPT_OUTPUT
        sys.stdout = sys.stderr = io.TextIOWrapper(self._output, "utf-8", "backslashreplace", write_through=True)
        if table and self.use(table):
            return [STALE]  # a new host shows whether the game or the bot is to blame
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
        self, positions: bytes | list[int], games: bytes, all_games: bool, copies: list[tuple[int, int]], seconds: float
    ) -> Sequence[int]:
        """For each position, the number of a move or of an extra. `copies` says which copy answers how many."""
        self._states.seconds = seconds
        # Codes past 64 bits come as a list.
        codes = positions if isinstance(positions, list) else memoryview(positions).cast("q").tolist()
        numbers = memoryview(games).cast("q")
        answers: list[int] = []
        for copy, count in copies:
            begin, end = len(answers), len(answers) + count
            self._switch_to(copy)
            self._replies.begin_batch()
            choose = self._bots[copy].chooser(numbers[begin:end], all_games)
            for first in range(begin, end, _BYTE_VALUES):
                self._count_from(first)
                self._ask_each(choose, self._states_of(codes[first : min(first + _BYTE_VALUES, end)]), answers)
        return answers

    def _ask_each(self, choose: Callable[[State], Any], states: Iterable[State], answers: list[int]) -> None:
        """This is the hottest loop, so for the usual answers it calls nothing but the bot."""
        amounts, drawn = self._amounts, self._chance.drawn
        # Among several copies a fault is never traced to its question, and a list is quicker to write than the file.
        progress = self._progress if len(self._bots) == 1 else [0] * PROGRESS_BYTES
        for progress[OFFSET], state in enumerate(states):
            try:
                answer = choose(state)
                if amounts:
                    if type(answer) is int and answer in amounts:
                        answers.append(answer)
                        continue
                else:
                    try:  # a move that was drawn at random need not be looked for
                        if state.legal[drawn.place] is answer:
                            answers.append(drawn.place + 1)
                            continue
                    except IndexError:
                        pass
                answers.append(self._replies.number_of(answer, state))
            except BaseException as error:
                answers.append(self._crash(error, state))

    def _states_of(self, codes: Sequence[int]) -> Iterable[State]:
        known = self._states.by_code
        try:
            return itemgetter(*codes)(known) if len(codes) > 1 else [known[codes[0]]]
        except KeyError:  # one at a time, since new states can be large
            return (known.get(code) or self._new_state(code) for code in codes)

    def _new_state(self, code: int) -> State:
        states = self._states
        state = states.by_code[code] = states.at(states.amounts.decode(code) if states.amounts else self._told[code])
        return state

    def _count_from(self, question: int) -> None:
        self._progress[OFFSET] = 0
        self._counter[0] = question

    def _run_entry(self, main: str, params: dict[str, object]) -> list[int] | None:
        """Add a copy, or return the reply that says why not."""
        failure = UNFIT
        try:
            module = self._imports.run_main(main)
            bot = Entry(module, params)
            rng = self._no_chance if bot.pure else self._chance.rng
            if rng is not self._states.rng:
                self._states = States(self._states.table, rng)
            if hasattr(module, "prepare"):
                failure = UNPREPARED
                self._count_from(PREPARING)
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

    def _crash(self, error: BaseException, asked: State | None = None) -> int:
        if isinstance(error, MemoryError):
            os._exit(OUT_OF_MEMORY)
        if self._replies.is_full():
            return self._replies.number_of_fault(HostFault("many_crashes"))
        return self._replies.number_of_fault(self._crashes.describe(error, asked))


def main() -> None:
    progress_file, *import_path = sys.argv[1:]
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    shared = os.open(progress_file, os.O_RDWR | os.O_APPEND)
    progress = mmap.mmap(shared, PROGRESS_BYTES)
    if sys.platform != "win32":
        from _signal import SIGUSR1  # type: ignore[import-not-found]  # `signal` is slow to import

        # At this signal the host says where the bot is, even inside C code, and ends.
        faulthandler.register(SIGUSR1, shared, all_threads=False, chain=True)
    folder = os.getcwd()
    sys.path += [folder, *import_path]  # after the standard library, so that an entry called random.py does not hide it
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    host = Host(folder, progress)
    gc.freeze()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    while size := int.from_bytes(requests.read(4), "little"):
        news, request, *arguments = marshal.loads(requests.read(size))
        if news:
            host.learn(*news)
        replies.write(host.serve(request, arguments))
        replies.flush()
    os._exit(0)
