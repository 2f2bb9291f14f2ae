"""Packs the host's modules into one compiled script, which needs nothing else of Arena and starts fast."""

import marshal
from functools import cache
from importlib.machinery import SourceFileLoader
from pathlib import Path
from types import CodeType

from arena.sandbox.spawn import compiled_script

_PACKAGES_HOME = Path(__file__).parents[2]
_HOST = "arena.players.host"
# Each after those that it imports.
_MODULES = (
    "arena.game.positions",
    "arena.game.game_file",
    "arena.game.piles",
    *(f"{_HOST}.{name}" for name in ("state", "chance", "habits", "imports", "faults", "entry", "replies", "main")),
)
_SCRIPT = """
import marshal, sys

modules = marshal.loads({packed!r})
for name, code in modules:
    sys.modules[name] = type(sys)(name)
    exec(code, vars(sys.modules[name]))
main = sys.modules[name].main
for name, _ in modules:
    del sys.modules[name]
if __name__ == "__main__":
    main()
"""


@cache
def host_script() -> bytes:
    modules = [(name, _compiled(name)) for name in _MODULES]
    script = _SCRIPT.format(packed=marshal.dumps(modules))
    return compiled_script(script.encode(), "host.py")


def _compiled(module: str) -> CodeType:
    path = _PACKAGES_HOME.joinpath(*module.split(".")).with_suffix(".py")
    code = SourceFileLoader(module, str(path)).get_code(module)  # which Python has kept compiled
    assert code
    return _without_path(code, f"<{module}>")


def _without_path(code: CodeType, name: str) -> CodeType:
    constants = [_without_path(each, name) if isinstance(each, CodeType) else each for each in code.co_consts]
    return code.replace(co_filename=name, co_consts=tuple(constants))
