"""How an entry's modules are found, run and forgotten."""

import os
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import CodeType, FrameType, ModuleType
from typing import Any, ClassVar

from arena.players.host.habits import NotForBots
from arena.players.host.state import Rules, State

MAIN_MODULE = "__bot__"


class Imports:
    """A finder for `sys.meta_path`."""

    def __init__(self, folder: str, on_numpy_random: Callable[[ModuleType], None]) -> None:
        self.folder = folder
        self.own_modules = {MAIN_MODULE}
        self.has_libraries = False  # other than the standard one
        self._hooks = {"numpy.random": on_numpy_random, "arena": _add_names_for_bots}

    def run_main(self, main: str) -> ModuleType:
        module = sys.modules[MAIN_MODULE] = ModuleType(MAIN_MODULE)
        sys.modules["__main__"] = module  # where pickle looks for the classes of a file that was run on its own
        self.own_modules.add("__main__")
        module.__file__ = os.path.join(self.folder, main)
        sys.argv = [main]
        exec(_CompiledOnce(MAIN_MODULE, module.__file__, self.folder).get_code(MAIN_MODULE), vars(module))
        return module

    def is_own(self, frame: FrameType) -> bool:
        """A function that was pickled has no module here, but its lines are among the entry's files."""
        if str(frame.f_globals.get("__name__")) in self.own_modules:
            return True
        file = frame.f_code.co_filename
        return not os.path.isabs(file) and os.path.isfile(os.path.join(self.folder, file))

    def put_aside(self) -> dict[str, ModuleType]:
        """Take the entry's modules out of `sys.modules`, so that it can be run again."""
        return {name: sys.modules.pop(name) for name in self.own_modules if name in sys.modules}

    def find_spec(self, name: str, path: Sequence[str] | None, target: object = None) -> ModuleSpec | None:
        if name.partition(".")[0] in sys.stdlib_module_names:
            return None
        spec = PathFinder.find_spec(name, path)
        if name == "arena" and not _can_be_read(spec):
            spec = ModuleSpec(name, None, is_package=True)
        if spec is None:
            return None
        place = spec.origin or next(iter(spec.submodule_search_locations or []), "")
        if place.startswith(self.folder + os.sep):
            self.own_modules.add(name)
            if place.endswith(".py"):
                spec.loader = _CompiledOnce(name, place, self.folder)
        elif name != "arena":
            self.has_libraries = True
        if name in self._hooks:
            spec.loader = _WithHook(spec.loader, self._hooks[name])  # type: ignore[assignment]
        return spec


class _CompiledOnce(SourceFileLoader):
    """An entry runs afresh for each block, but is compiled only for the first."""

    _codes: ClassVar[dict[str, CodeType]] = {}

    def __init__(self, name: str, path: str, folder: str) -> None:
        super().__init__(name, path)
        self._folder = folder

    def get_code(self, fullname: str) -> CodeType:
        if self.path not in self._codes:
            shown = os.path.relpath(self.path, self._folder)
            self._codes[self.path] = compile(self.get_data(self.path), shown, "exec", dont_inherit=True)
        return self._codes[self.path]


class _WithHook:
    """A loader that calls a function on the module once that has run. With no inner loader, the module is empty."""

    def __init__(self, loader: Any, hook: Callable[[ModuleType], None]) -> None:
        self._loader = loader
        self._hook = hook

    def create_module(self, spec: ModuleSpec) -> None:
        return None

    def exec_module(self, module: ModuleType) -> None:
        if self._loader:
            self._loader.exec_module(module)
        self._hook(module)


def _add_names_for_bots(arena: ModuleType) -> None:
    """A bot may write `from arena import State, Rules`. Arena's functions can be imported, but not called."""
    vars(arena).setdefault("State", State)
    vars(arena).setdefault("Rules", Rules)
    for name in ("start", "check", "compare", "load", "review", "run", "solve", "verify"):
        vars(arena).setdefault(name, partial(_refuse, name))


def _refuse(name: str, /, *arguments: object, **keywords: object) -> None:
    raise NotForBots(name)


def _can_be_read(spec: ModuleSpec | None) -> bool:
    if spec is None or spec.origin is None:
        return spec is not None
    try:
        with open(spec.origin, "rb"):
            return True
    except OSError:
        return False
