"""Tournaments, proofs and reports for take-away games."""

from importlib import import_module
from typing import TYPE_CHECKING

from arena.errors import ArenaError
from arena.version import VERSION

if TYPE_CHECKING:
    from arena.api.check import check
    from arena.api.comparison import compare
    from arena.api.game import review, start
    from arena.api.results import Results, load
    from arena.api.run import run
    from arena.api.solution import solve
    from arena.api.verification import verify
    from arena.players.host.state import Rules, State

__all__ = [
    "ArenaError",
    "Results",
    "Rules",
    "State",
    "check",
    "compare",
    "load",
    "review",
    "run",
    "solve",
    "start",
    "verify",
]
__version__ = VERSION

_HOMES = {
    "Results": "api.results",
    "Rules": "players.host.state",
    "State": "players.host.state",
    "check": "api.check",
    "compare": "api.comparison",
    "load": "api.results",
    "review": "api.game",
    "run": "api.run",
    "solve": "api.solution",
    "start": "api.game",
    "verify": "api.verification",
}


def _imported(name: str) -> object:
    # Workers and `arena --help` import this package too, and must not pay for the rest.
    if name not in _HOMES:
        raise AttributeError(f"module 'arena' has no attribute {name!r}")
    return getattr(import_module(f"arena.{_HOMES[name]}"), name)


if not TYPE_CHECKING:  # so that a type checker reports a misspelt name
    __getattr__ = _imported


def __dir__() -> list[str]:
    return [*__all__, "__version__"]
