"""The process that runs one Python bot.

It runs as a script, on the standard library alone, and imports little so that it starts fast. Requests arrive as
marshalled tuples. Replies are integers and JSON, because the worker trusts nothing from here.
"""

import builtins
import gc
import io
import marshal
import mmap
import os
import random
import sys
from _thread import _count as thread_count
from array import array
from bisect import bisect_right
from collections import namedtuple
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from operator import index
from types import CodeType, FunctionType, ModuleType

TYPE_CHECKING = False  # `typing` takes as long to import as all the rest
if TYPE_CHECKING:
    from collections.abc import Callable, Iterable, Sequence
    from typing import Any, NamedTuple

LOADED, PURE, REMEMBERS, UNFIT, UNPREPARED, STALE = range(6)  # the replies to `load`
PREPARING = -1  # in the progress counter, which otherwise holds the number of the question at hand
OUT_OF_MEMORY = 77  # an exit status
NO_ADVICE = 0  # leads a list of moves that the referee, not the bot, came up with

_MODULE = "__bot__"
_COLLECTIONS, _INTEGER = (list, tuple, set, frozenset), frozenset([int])
_KEPT_OUTPUT = 8_192
_KEPT_STATES = 50_000
_DESCRIBED_FAULTS = 200


class Rules:
    """What a bot sees as `state.rules`."""

    __slots__ = ("_allowed", "misere", "moves")
    moves: tuple[int, ...]
    misere: bool
    _allowed: dict[int | None, tuple[int, ...]]

    def __init__(self, allowed: dict[int | None, tuple[int, ...]], misere: bool) -> None:
        for name, value in (("_allowed", allowed), ("moves", allowed[None]), ("misere", misere)):
            object.__setattr__(self, name, value)

    def legal(self, pile: int, last: int | None = None) -> tuple[int, ...]:
        allowed = self._allowed[last or None]
        return allowed if allowed and pile >= allowed[-1] else allowed[: bisect_right(allowed, pile)]

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("the rules cannot be changed")

    def __deepcopy__(self, memo: object) -> "Rules":
        return self

    def __repr__(self) -> str:
        return f"Rules(moves={self.moves}, misere={self.misere})"


if TYPE_CHECKING:

    class State(NamedTuple):
        pile: int
        last: int | None
        legal: tuple[int, ...]
        rng: random.Random
        rules: Rules
else:
    State = namedtuple("State", "pile last legal rng rules")
    State.__repr__ = lambda state: f"State(pile={state.pile}, last={state.last}, legal={state.legal})"


class _NoChance(random.Random):
    def random(self, *_: object) -> "Any":
        raise RuntimeError("a pure bot may not use state.rng: return a list of moves, or remove 'pure = True'")

    getrandbits = random


class _States(dict[int, State]):
    """States are immutable, so one object serves every game that reaches a position."""

    def __init__(self, rules: Rules, rng: random.Random) -> None:
        self.rules, self.rng = rules, rng
        self._lasts = (None, *rules.moves)
        self._shift = len(rules.moves).bit_length()

    def __missing__(self, position: int) -> State:
        pile, last = position >> self._shift, self._lasts[position & ((1 << self._shift) - 1)]
        if len(self) > _KEPT_STATES:
            self.clear()
        state = self[position] = tuple.__new__(State, (pile, last, self.rules.legal(pile, last), self.rng, self.rules))
        return state


class _Output(io.RawIOBase):
    """Passes on the start of what a bot prints, and drops the rest without a system call."""

    room = _KEPT_OUTPUT

    def write(self, data: "Any") -> int:
        if self.room > 0:
            self.room -= os.write(2, data[: self.room])
        return len(data)

    def writable(self) -> bool:
        return True

    def fileno(self) -> int:
        return 2

    def close(self) -> None:
        """The next block needs it open."""


class _CompiledOnce(SourceFileLoader):
    codes: dict[str, CodeType] = {}  # noqa: RUF012

    def get_code(self, fullname: str) -> CodeType:
        if self.path not in self.codes:
            shown = os.path.relpath(self.path, _FOLDER)
            self.codes[self.path] = compile(self.get_data(self.path), shown, "exec", dont_inherit=True)
        return self.codes[self.path]


class _Imports:
    """Compiles an entry's helpers once, and seeds NumPy's global generator as soon as it exists."""

    def __init__(self) -> None:
        self.seed = 0
        self.own_modules = {_MODULE}

    def find_spec(self, name: str, path: "Sequence[str] | None", target: object = None) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] not in sys.stdlib_module_names else None
        if spec is None:
            return None
        if (spec.origin or next(iter(spec.submodule_search_locations or [""]))).startswith(_FOLDER + os.sep):
            self.own_modules.add(name)
            if spec.origin and spec.origin.endswith(".py"):
                spec.loader = _CompiledOnce(name, spec.origin)
        elif name == "numpy.random":
            loader: Any = spec.loader
            execute = loader.exec_module

            def execute_and_seed(module: ModuleType) -> None:
                execute(module)
                self.seed_numpy()

            loader.exec_module = execute_and_seed
        return spec

    def seed_numpy(self) -> None:
        if "numpy.random" in sys.modules:
            sys.modules["numpy.random"].seed(self.seed & 0xFFFFFFFF)

    def forget_entry(self) -> None:
        for name in self.own_modules:
            if module := sys.modules.pop(name, None):
                vars(module).clear()


class Host:
    def __init__(self, progress: "memoryview[int]") -> None:
        self._progress = progress
        self._output = _Output()
        self._imports = _Imports()
        sys.meta_path.insert(2, self._imports)
        self._rng, self._no_chance = random.Random(0), _NoChance(0)
        self._states = _States(Rules({None: ()}, False), self._rng)
        self._choose: Callable[[State], object] = id
        self._make_bot: Callable[[], Any] | None = None
        self._bots: dict[int, Any] = {}
        self._extras: dict[tuple[object, ...], int] = {}
        self._encoded: dict[object, int] = {}
        self._traces: dict[tuple[object, ...], str] = {}

    def load(
        self, main: str, params: dict[str, object], rules: "tuple[Any, bool] | None", seed: int
    ) -> "Sequence[int]":
        """Run the entry afresh, so that a block owes nothing to the blocks before it."""
        self._bots, self._choose, self._make_bot = {}, id, None
        self._imports.forget_entry()
        gc.collect(0)
        if thread_count():
            return [STALE]
        self._output.room = _KEPT_OUTPUT
        sys.stdout = sys.stderr = io.TextIOWrapper(self._output, "utf-8", "backslashreplace", write_through=True)
        if rules:
            self._states = _States(Rules(*rules), self._rng)
        self.seed(seed)
        module = sys.modules[_MODULE] = ModuleType(_MODULE)
        module.__file__ = os.path.join(_FOLDER, main)
        sys.argv = [main]
        failure = UNFIT
        try:
            exec(_CompiledOnce(_MODULE, module.__file__).get_code(_MODULE), vars(module))
            self._adopt(module, params)
            pure = vars(module).get("pure") is True and not self._make_bot
            if hasattr(module, "prepare"):
                failure, self._progress[0] = UNPREPARED, PREPARING
                module.prepare(self._states.rules)
        except BaseException as error:
            return [failure, self._crash(error)]
        rng = self._no_chance if pure else self._rng
        if self._states.rng is not rng:
            self._states = _States(self._states.rules, rng)
        return [PURE if pure else REMEMBERS if self._make_bot else LOADED]

    def seed(self, seed: int) -> "Sequence[int]":
        self._rng.seed(seed)
        random.seed(seed + 1)
        self._imports.seed = seed
        self._imports.seed_numpy()
        return []

    def ask(self, positions: bytes, games: bytes, all_games: bool) -> "Sequence[int]":
        """A move for each position, or minus the number of an extra: a list of moves, or a fault."""
        states = map(self._states.__getitem__, memoryview(positions).cast("q"))
        choose = self._ask_by_game(memoryview(games).cast("q"), all_games) if self._make_bot else self._choose
        moves, progress = frozenset(self._states.rules.moves), self._progress
        answers: list[Any] = []
        keep = answers.append
        for progress[0], state in enumerate(states):
            try:
                answer = choose(state)
                if type(answer) is not int or answer not in moves:
                    answer = self._encode(answer, state)
            except BaseException as error:
                answer = self._crash(error)
            keep(answer)
        return answers

    def reply(self, numbers: "Iterable[int]") -> bytes:
        extras = b""
        if self._extras:
            import json

            extras = json.dumps(list(self._extras)).encode()
            self._extras.clear()
        self._encoded.clear()
        body = array("i", numbers)
        return array("i", [len(body), len(extras)]).tobytes() + body.tobytes() + extras

    def _adopt(self, module: ModuleType, params: dict[str, object]) -> None:
        if callable(choose := vars(module).get("choose")):
            _check_call(choose, "choose(state)", 1, params)
            self._choose = partial(choose, **params) if params else choose
        elif isinstance(kind := vars(module).get("Bot"), type) and hasattr(kind, "choose"):
            _check_call(kind, "Bot()", 0, params)
            if isinstance(method := vars(kind).get("choose"), FunctionType):
                _check_call(method, "choose(self, state)", 2, {})
            self._make_bot = partial(kind, **params)
        else:
            raise TypeError("the file defines no choose(state), and no class Bot with choose(self, state)")

    def _ask_by_game(self, games: "Sequence[int]", all_games: bool) -> "Callable[[State], object]":
        if all_games:
            self._bots = {game: self._bots[game] for game in games if game in self._bots}
        bots, upcoming, make_bot = self._bots, iter(games), self._make_bot
        assert make_bot

        def choose(state: State) -> object:
            game = next(upcoming)
            if game not in bots:
                bots[game] = make_bot()
            return bots[game].choose(state)

        return choose

    def _encode(self, answer: object, state: State) -> int:
        if answer is state.legal:
            return self._extra(state.legal)
        items: Any = answer if isinstance(answer, _COLLECTIONS) else [answer]
        # A list that was legal once needs no second look here, since the worker checks every move again.
        plain = tuple(items) if _INTEGER.issuperset(map(type, items)) and items else None
        if plain in self._encoded:
            return self._encoded[plain]
        try:
            moves = sorted({index(None if type(item) is bool else item) for item in items})  # type: ignore[arg-type]
        except TypeError:
            return self._fault("illegal", f"answered {_shown(answer)}, which is not a move or a list of moves")
        if not set(moves).issubset(state.legal):
            return self._fault("illegal", f"answered {_shown(answer)}, which is not legal here")
        number = moves[0] if len(moves) == 1 else self._extra(tuple(moves) or (NO_ADVICE, *state.legal))
        if plain:
            self._encoded[plain] = number
        return number

    def _crash(self, error: BaseException) -> int:
        if isinstance(error, MemoryError):
            os._exit(OUT_OF_MEMORY)
        if len(self._extras) > _DESCRIBED_FAULTS:
            return self._fault("crash", "")
        import traceback

        summary = _shown(error, lambda _: traceback.format_exception_only(error)[-1].strip(), 300)
        if isinstance(error, SyntaxError):
            return self._fault("crash", summary, "".join(traceback.format_exception_only(error))[:2000])
        steps = list(traceback.walk_tb(error.__traceback__))
        own = [(frame, line) for frame, line in steps if frame.f_globals.get("__name__") in self._imports.own_modules]
        route = tuple((frame.f_code, line) for frame, line in own[-12:])
        if route not in self._traces:
            self._traces[route] = "".join(traceback.StackSummary.extract(iter(own[-12:])).format())[-3000:]
        trace = f"Traceback (most recent call last):\n{self._traces[route]}{summary}" if own else ""
        return self._fault("crash", summary, trace)

    def _fault(self, kind: str, message: str, detail: str = "") -> int:
        if len(self._extras) > _DESCRIBED_FAULTS:
            message, detail = "one of many faults in a row", ""
        return self._extra((kind, message.replace(_FOLDER + os.sep, ""), detail.replace(_FOLDER + os.sep, "")))

    def _extra(self, extra: tuple[object, ...]) -> int:
        return self._extras.setdefault(extra, -1 - len(self._extras))


def _check_call(function: "Callable[..., object]", shape: str, count: int, params: dict[str, object]) -> None:
    code = function.__code__ if isinstance(function, FunctionType) else None
    if code and not params and (code.co_argcount, code.co_kwonlyargcount) == (count, 0):
        return
    import inspect

    try:
        inspect.signature(function).bind(*range(count), **params)
    except TypeError as error:
        raise TypeError(f"cannot be called as {shape}{' with its params' * bool(params)}: {error}") from None
    except ValueError:
        """Some built-ins have no signature to check."""


def _shown(value: object, show: "Callable[[object], str]" = repr, length: int = 80) -> str:
    try:
        return show(value)[:length]
    except Exception:
        return f"a {type(value).__name__}"


def main() -> None:
    progress_file, *import_path = sys.argv[1:]
    requests, replies = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    with open(progress_file, "r+b") as file:
        progress = memoryview(mmap.mmap(file.fileno(), 8)).cast("q")
    # The standard library comes first, so that an entry called random.py does not hide it.
    sys.path += [_FOLDER, *import_path]
    vars(builtins).update(exit=sys.exit, quit=sys.exit)
    host = Host(progress)
    gc.freeze()
    while size := int.from_bytes(requests.read(4), "little"):
        request, *arguments = marshal.loads(requests.read(size))
        reply = host.reply(getattr(host, request)(*arguments))
        progress[0] = 0
        replies.write(reply)
        replies.flush()
    os._exit(0)


if __name__ == "__main__":
    _FOLDER = os.getcwd()
    main()
