"""The host's loop. Requests arrive as marshalled tuples: the name of a method of `Host`, and its arguments."""

import builtins
import gc
import io
import marshal
import mmap
import os
import sys
from _thread import _count as thread_count
from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from arena.game.positions import MoveTable
from arena.players.host.chance import Chance, NoChance
from arena.players.host.imports import Imports
from arena.players.host.mistakes import Crashes, Mistake, NotABot, check_call, no_bot_in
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
    def __init__(self, folder: str, progress: "memoryview[int]") -> None:
        self._progress = progress
        self._output = _Output()
        self._chance = Chance()
        self._no_chance = NoChance(0)
        self._imports = Imports(folder, self._chance.adopt_numpy)
        self._crashes = Crashes(self._imports)
        self._replies = Replies()
        self._bot: _Bot | None = None
        sys.meta_path.insert(2, self._imports)

    def serve(self, request: str, arguments: list[Any]) -> bytes:
        numbers = getattr(self, request)(*arguments)
        is_watched = request == "load" or (self._bot is not None and self._bot.pure)
        self._progress[0] = 0
        return self._replies.pack(numbers, drew=is_watched and self._chance.was_drawn())

    def load(self, main: str, params: dict[str, object], table: bytes | None, seed: int) -> Sequence[int]:
        """Run the entry afresh, so that a block owes nothing to the blocks before it. `table` comes when it is new."""
        self._bot = None
        self._imports.forget_entry()
        gc.collect(0)
        if thread_count():
            return [STALE]
        self._output.room = _KEPT_OUTPUT
        sys.stdout = sys.stderr = io.TextIOWrapper(self._output, "utf-8", "backslashreplace", write_through=True)
        if table:
            self._states = States(Rules(MoveTable(*marshal.loads(table))), self._chance.rng)
        self._chance.seed(seed)
        failure = UNFIT
        try:
            module = self._imports.run_main(main)
            bot = _Bot(module, params)
            if hasattr(module, "prepare"):
                failure = UNPREPARED
                self._progress[0] = PREPARING
                module.prepare(self._states.rules)
        except NotABot as error:
            return [UNFIT, self._replies.number_of_mistake(error.mistake)]
        except BaseException as error:
            return [failure, self._crash(error)]
        self._bot = bot
        rng = self._no_chance if bot.pure else self._chance.rng
        if self._states.rng is not rng:
            self._states = States(self._states.rules, rng)
        if bot.remembers:
            return [REMEMBERS]
        return [PURE if bot.pure else LOADED]

    def seed(self, seed: int) -> Sequence[int]:
        self._chance.seed(seed)
        return []

    def ask(self, positions: bytes | list[int], games: bytes, all_games: bool) -> Sequence[int]:
        """For each position, a move or the number of an extra."""
        assert self._bot
        codes = positions if isinstance(positions, list) else memoryview(positions).cast("q")  # a list past 64 bits
        states = map(self._states.__getitem__, codes)
        choose = self._bot.chooser(memoryview(games).cast("q"), all_games)
        moves, progress = frozenset(self._states.rules.moves), self._progress
        answers: list[Any] = []
        for progress[0], state in enumerate(states):  # the hottest loop of all, so the loop itself sets the counter
            try:
                answer = choose(state)
                if type(answer) is not int or answer not in moves:
                    answer = self._replies.number_of_answer(answer, state)
            except BaseException as error:
                answer = self._crash(error)
            answers.append(answer)
        return answers

    def _crash(self, error: BaseException) -> int:
        if isinstance(error, MemoryError):
            os._exit(OUT_OF_MEMORY)
        mistake = Mistake("many_crashes") if self._replies.is_full() else self._crashes.describe(error)
        return self._replies.number_of_mistake(mistake)


def main() -> None:
    progress_file, *import_path = sys.argv[1:]
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with open(progress_file, "r+b") as file:
        progress = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")
    folder = os.getcwd()
    sys.path += [folder, *import_path]  # after the standard library, so that an entry called random.py does not hide it
    for name in [name for name in sys.modules if name.startswith("arena.")]:
        del sys.modules[name]
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    host = Host(folder, progress)
    gc.freeze()
    while size := int.from_bytes(requests.read(4), "little"):
        request, *arguments = marshal.loads(requests.read(size))
        replies.write(host.serve(request, arguments))
        replies.flush()
    os._exit(0)


if __name__ == "__main__":
    main()
