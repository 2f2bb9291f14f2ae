"""Makes an entry of a function, a class or an object that the calling program holds.

The entry is an ordinary Python bot: a short file that unpickles it. So the pickle is only ever loaded in a bot's host.
"""

import functools
import io
import linecache
import os
import re
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from operator import methodcaller
from pathlib import Path
from types import CodeType, ModuleType
from typing import Any

import cloudpickle

from arena.entries.bot import Bot
from arena.entries.courses.uploads import LARGEST_ENTRY_MB
from arena.errors import ArenaError
from arena.sandbox.readable_paths import library_folders
from arena.sandbox.spawn import compiled_script, fork_server
from arena.text.language import _

_MAIN = b"""
import os, pickle

with open(os.path.join(os.path.dirname(__file__), "bot.pickle"), "rb") as file:
    bot = pickle.load(file)
if isinstance(bot, type):
    Bot = bot
else:
    choose = getattr(bot, "choose", bot)
    pure = getattr(bot, "pure", False)
    if hasattr(bot, "prepare"):
        prepare = bot.prepare
"""
# What cloudpickle needs. Once the fork server has them, no host spends its time on them.
_IMPORTS = compiled_script(b"import dataclasses, logging, pickle, platform, uuid", "imports.py")
_STATES_MODULE = "arena.players.host.state"
_CACHED_FUNCTION = type(functools.cache(len))
# `from random import choice` gives a method of one of these. It must draw from the host's, which the seed decides.
_GLOBAL_GENERATORS = (("random", "_inst"), ("numpy.random.mtrand", "_rand"))


def function_bot(name: str, function: object) -> Bot:
    if server := fork_server():
        server.script_number(_IMPORTS)
    buffer = io.BytesIO()
    pickler = _Pickler(buffer)
    try:
        with _own_modules_by_value():
            pickler.dump(function)
    except ArenaError:
        raise
    except Exception as error:
        raise ArenaError(
            _(
                "The bot '{name}' cannot be copied to a process of its own: {error}. "
                "Keep such things as open files and locks out of the variables that it uses.",
                name=name,
                error=error,
            )
        ) from error
    if buffer.tell() > LARGEST_ENTRY_MB * 2**20:
        raise ArenaError(
            _("With its tables, the bot '{name}' is past the limit of {most} MB.", name=name, most=LARGEST_ENTRY_MB)
        )
    return Bot(name, "python", {"bot.py": _MAIN, "bot.pickle": buffer.getvalue()} | pickler.sources(), "bot.py")


@dataclass
class _Reduced:
    """An object that is pickled as its recipe says."""

    recipe: Any

    def __reduce__(self) -> Any:
        return self.recipe


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    """Writes a pickle that needs nothing of Arena, and is the same for the same bot, so stored games are reused."""

    def __init__(self, file: io.BytesIO) -> None:
        super().__init__(file)
        self._copies: dict[str, tuple[str, dict[int, str]]] = {}  # by source file: its copy's path, and lines by number

    def sources(self) -> dict[str, bytes]:
        """Source files for tracebacks. Each has only the lines of the pickled code, at their own numbers."""
        return {
            path: "".join(lines.get(number, "\n") for number in range(1, max(lines) + 1)).encode(errors="replace")
            for path, lines in self._copies.values()
        }

    def reducer_override(self, value: Any) -> Any:
        kind = type(value)
        if kind is CodeType:
            as_usual = _Reduced(self.dispatch_table[CodeType](value.replace(co_filename="")))
            return methodcaller("replace", co_filename=self._copy_source(value)), (as_usual,)
        if kind is _CACHED_FUNCTION:  # it would be pickled by its name
            return (lambda function, keywords: functools.lru_cache(**keywords)(function)), (
                value.__wrapped__,
                value.cache_parameters(),
            )
        if kind is functools.cached_property:  # it holds a lock
            return kind, (value.func,), {"attrname": value.attrname}
        for module, name in _GLOBAL_GENERATORS:
            if module in sys.modules and value is getattr(sys.modules[module], name):
                return getattr, (sys.modules[module], name)
        if kind.__module__ == _STATES_MODULE:
            raise ArenaError(_("A bot cannot bring a State or Rules with it. Keep state.key in its tables instead."))
        if isinstance(value, type):
            return self._reduced_class(value)
        return super().reducer_override(value)

    def _reduced_class(self, value: type) -> Any:
        if value.__module__ == _STATES_MODULE:  # in a type hint. The host has its own
            return getattr, (sys.modules["arena"], value.__name__)
        reduced = super().reducer_override(value)
        if reduced is NotImplemented:
            return reduced
        # cloudpickle gives a class a random id, by which every block of games would also get the same class object.
        make, arguments, *rest = reduced
        if rest and rest[0]:
            attributes, _slots = rest[0]
            attributes.pop("__slotnames__", None)  # pickling an instance leaves this in its class
        return make, tuple(None if _is_random_id(argument) else argument for argument in arguments), *rest

    def _copy_source(self, code: CodeType) -> str:
        """Return the path of the source's copy. Unlike the path of a notebook's cell, it stays the same."""
        file = code.co_filename
        source = linecache.getlines(file)
        last = max((line or 0 for _begin, _end, line in code.co_lines()), default=0)
        if not code.co_firstlineno <= last <= len(source):
            return file
        name = re.sub(r"[^\w.-]", "", Path(file).name)
        path, lines = self._copies.setdefault(file, (f"source-{len(self._copies) + 1}/{name}", {}))
        lines.update({number: source[number - 1] for number in range(code.co_firstlineno, last + 1)})
        return path


def _is_random_id(value: object) -> bool:
    return isinstance(value, str) and bool(re.fullmatch("[0-9a-f]{32}", value))


@contextmanager
def _own_modules_by_value() -> Iterator[None]:
    """A host can import only what is installed, so what comes from the user's other files must be copied too."""
    registered = cloudpickle.list_registry_pickle_by_value()
    with ExitStack() as stack:
        for name, module in list(sys.modules.items()):
            if name not in registered and _is_own_module(name, module):
                cloudpickle.register_pickle_by_value(module)
                stack.callback(cloudpickle.unregister_pickle_by_value, module)
        yield


def _is_own_module(name: str, module: object) -> bool:
    if type(module) is not ModuleType or vars(module).get("__name__") != name or name.partition(".")[0] == "arena":
        return False
    file = vars(module).get("__file__")
    return isinstance(file, str) and not _is_installed(file)


@functools.cache
def _is_installed(file: str) -> bool:
    return os.path.realpath(file).startswith(_installation_folders())


@functools.cache
def _installation_folders() -> tuple[str, ...]:
    folders = [*library_folders(), *(Path(sys.base_prefix, part) for part in ("lib", "lib64", "Lib", "DLLs"))]
    return tuple(f"{folder.resolve()}{os.sep}" for folder in folders)
