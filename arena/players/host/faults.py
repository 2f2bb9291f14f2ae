"""Names what a bot did wrong, as a code of `problems.faults` with a text and a traceback."""

import os
from collections.abc import Callable
from types import FrameType, FunctionType, ModuleType
from typing import NamedTuple

from arena.players.host.habits import habit_in_crash, is_pile_and_count
from arena.players.host.imports import Imports
from arena.players.host.state import GameFailed, Position, State

_KEPT_FRAMES = 12
_PROCESS_MODULES = ("multiprocessing", "subprocess")


class HostFault(NamedTuple):
    code: str
    text: str = ""
    detail: str = ""
    route: tuple[Position, ...] = ()  # to a position in which the game's own file failed


class NotABot(Exception):
    """The entry ran, but offers nothing that can be asked."""

    def __init__(self, code: str, text: str = "") -> None:
        self.fault = HostFault(code, text)


def no_bot_in(module: ModuleType) -> NotABot:
    import difflib

    names = {name.lower(): name for name, value in vars(module).items() if isinstance(value, FunctionType)}
    if nearest := difflib.get_close_matches("choose", names, n=1):
        return NotABot("misspelt_choose", names[nearest[0]])
    return NotABot("no_choose")


def check_call(function: Callable[..., object], shape: str, count: int, params: dict[str, object]) -> None:
    """Raise `NotABot` unless the function takes this many arguments, and the params."""
    if isinstance(function, FunctionType) and not params:
        code = function.__code__
        if code.co_argcount == count and not code.co_kwonlyargcount:
            return  # the usual case, without the slow import below
    import inspect

    try:
        inspect.signature(function).bind(*range(count), **params)
    except TypeError as error:
        raise NotABot("wrong_params" if params else "wrong_signature", f"{shape}: {error}") from None
    except ValueError:
        """Some built-ins have no signature to check."""


def of_non_move(answer: object, state: State) -> HostFault:
    if answer is None:
        return HostFault("answered_none")
    if state.pile is None:
        return HostFault("not_piles", shown(answer))
    is_number_as_text = isinstance(answer, str) and answer.strip().isdigit()
    return HostFault("answered_text" if is_number_as_text else "not_a_move", shown(answer))


def of_illegal(answer: object, state: State) -> HostFault:
    if is_pile_and_count(answer, state):
        return HostFault("pile_and_count" if state.pile is None else "needless_pile", shown(answer))
    return HostFault("illegal_piles" if state.pile is None else "illegal", shown(answer))


def shown(value: object, show: Callable[[object], str] = repr, length: int = 80) -> str:
    try:
        return show(value)[:length]
    except Exception:
        return f"<{type(value).__name__}>"


class Crashes:
    """Describes exceptions by the entry's own lines."""

    def __init__(self, imports: Imports) -> None:
        self._imports = imports
        self._traces: dict[tuple[object, ...], str] = {}  # by the lines that led there, since formatting is slow

    def describe(self, error: BaseException, asked: State | None) -> HostFault:
        import linecache
        import traceback

        summary = shown(error, lambda _: traceback.format_exception_only(error)[-1].strip(), 300)
        steps = list(traceback.walk_tb(error.__traceback__))
        modules = [str(frame.f_globals.get("__name__")) for frame, _ in steps]
        own = [(frame, line) for frame, line in steps if self._imports.is_own(frame)][-_KEPT_FRAMES:]
        if isinstance(error, SyntaxError):
            detail = "".join(traceback.format_exception_only(error))[:2000]
        elif own:
            lines = tuple((frame.f_code, line) for frame, line in own)
            if lines not in self._traces:
                self._traces[lines] = "".join(traceback.StackSummary.extract(iter(own)).format())[-3000:]
            detail = f"Traceback (most recent call last):\n{self._traces[lines]}{summary}"
        else:
            detail = ""
        code = _code_of(error, modules)
        if code == "raised" and own:
            frame, number = own[-1]
            line = linecache.getline(frame.f_code.co_filename, number).strip()
            if habit := habit_in_crash(error, frame, line, asked):
                code, summary = habit
            elif asked and asked.pile is None and _assumes_one_pile(error, [frame for frame, _line in own]):
                code = "for_one_pile"
        folder = self._imports.folder + os.sep
        route = error.route if isinstance(error, GameFailed) else ()
        return HostFault(code, summary.replace(folder, ""), detail.replace(folder, ""), route)


def _assumes_one_pile(error: BaseException, frames: list[FrameType]) -> bool:
    """Does the bot never allow for several piles, and either read the one pile or take a position for a number?"""
    import linecache
    import re

    files = {frame.f_code.co_filename for frame in frames}
    source = "".join(line for file in files for line in linecache.getlines(file))
    tests_for_one_pile = re.search(r"\.pile (is|is not|==|!=) None|if (not )?\w+\.pile(:| else)", source)
    if not source or tests_for_one_pile or re.search(r"\.(piles|parts)\b", source):
        return False
    return isinstance(error, TypeError) or bool(re.search(r"\.(pile|last|moves)\b", source))


def _code_of(error: BaseException, modules: list[str]) -> str:
    if isinstance(error, SyntaxError):
        return "syntax_error"
    if isinstance(error, RecursionError):
        return "recursion"
    if isinstance(error, EOFError) and error.args == ("EOF when reading a line",):
        return "called_input"
    if isinstance(error, OSError) and any(name.startswith(_PROCESS_MODULES) for name in modules):
        return "started_process"
    return "raised"
