"""Finds the bot in an entry's module."""

from collections.abc import Callable, Sequence
from functools import partial
from types import FunctionType, ModuleType
from typing import Any

from arena.players.host.faults import check_call, no_bot_in
from arena.players.host.state import State


class Entry:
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
        """Return a function that is to be called once for each of these games, in order."""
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
