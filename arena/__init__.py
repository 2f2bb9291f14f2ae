"""Tournaments, proofs and reports for take-away games."""

from importlib import import_module
from typing import TYPE_CHECKING

from arena.errors import ArenaError as ArenaError
from arena.version import VERSION

if TYPE_CHECKING:
    from arena.api.check import check as check
    from arena.api.comparison import compare as compare
    from arena.api.game import review as review
    from arena.api.game import start as start
    from arena.api.results import Results as Results
    from arena.api.results import load as load
    from arena.api.run import run as run
    from arena.api.solution import solve as solve
    from arena.api.verification import verify as verify
    from arena.players.host.state import Rules as Rules
    from arena.players.host.state import State as State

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
    __all__ = ["ArenaError", *_HOMES]


def __dir__() -> list[str]:
    return ["ArenaError", *_HOMES, "__version__"]
