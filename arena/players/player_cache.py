"""The players that one worker keeps at hand."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace

from arena.config.tournament import Limits
from arena.entries.bot import Bot
from arena.errors import ArenaError
from arena.game.boards.board import Board
from arena.game.endings import Ending
from arena.game.model import Game
from arena.players.answers import Fault, FaultError
from arena.players.failed_loads import FailedLoads
from arena.players.failed_loads import Unloadable as Unloadable
from arena.players.kept_bot import KeptBot
from arena.players.player import Player
from arena.players.process import SandboxSettings
from arena.players.python_player import PythonPlayer, needs_solver
from arena.sandbox.spawn import Confinement
from arena.sandbox.workspace import clear_workspace, new_workspace, remove
from arena.text.language import _
from arena.text.problems import Problem

KEPT_PLAYERS = 48


class PlayerCache:
    """Starting a process costs far more than a short match, so the most recently used ones are kept."""

    def __init__(self, sandbox: SandboxSettings) -> None:
        self.sandbox = sandbox
        self.was_used = False
        self._failed_loads = FailedLoads()
        self.must_play_alone: set[tuple[str, Game]] = set()  # by digest: bots that failed to play blocks together
        self._kept: dict[tuple[str, str], KeptBot] = {}  # by name and digest, the most recently used last
        self._claims_purity: defaultdict[tuple[str, str], dict[Game, bool]] = defaultdict(dict)

    def use_limits(self, limits: Limits) -> None:
        """Switch to a rule set's own limits. Nothing that a bot did under other limits is kept."""
        if limits != self.sandbox.limits:
            self.close()
            self._claims_purity.clear()
            self.sandbox = replace(self.sandbox, limits=limits)

    def enter(self, bot: Bot, board: Board, seed: int, seconds: float = math.inf, memoise: bool = True) -> Player:
        """The bot's player, ready for a block of games with this much match time. Raises `Unloadable`."""
        kept = self.loaded(bot, board)
        player = kept.memoised if memoise and kept.passes_for_pure(board.rules) else kept.unmemoised()
        try:
            player.begin(board, seed)
        except FaultError as failure:
            raise Unloadable(failure.fault, player.end()) from None
        player.seconds_left = seconds
        return player

    def loaded(self, bot: Bot, board: Board) -> KeptBot:
        """The bot, once it is known to load for this game. Raises `Unloadable`."""
        check_can_play(bot, board.rules)
        if bot.problem:
            raise Unloadable(Fault(Ending.CRASH, bot.problem, bot.detail))
        if failure := self.failed_load(bot, board.rules, self.sandbox.limits):
            raise Unloadable(*failure)
        kept = self._keep(bot)
        try:
            if board.rules not in kept.claims_purity:
                kept.try_loading(board)
        except FaultError as error:
            output = kept.source.end()
            self.drop(bot)
            raise self._failed_loads.add(bot, board.rules, self.sandbox.limits, error, output) from None
        return kept

    def holds(self, bot: Bot) -> bool:
        return (bot.name, bot.digest) in self._kept

    def failed_load(self, bot: Bot, rules: Game, limits: Limits) -> tuple[Fault, str] | None:
        """The fault and the bot's output, if it is already known not to load."""
        return self._failed_loads.get(bot, rules, limits)

    def where_it_is(self, bot: Bot) -> str:
        """A traceback of a Python bot that was halted at its work. This ends its process."""
        kept = self._kept.get((bot.name, bot.digest))
        if kept and isinstance(kept.source, PythonPlayer) and kept.source.is_loaded():
            return kept.source.host.where_it_hangs()
        return ""

    def falsely_pure(self, bot: Bot, rules: Game) -> Problem | None:
        """Why a bot that has just played under these rules is not pure, though it says so."""
        kept = self._kept.get((bot.name, bot.digest))
        return kept.memoised.caught.reason if kept and kept.memoised.caught and kept.claims_purity.get(rules) else None

    def forget_answers(self, bot: Bot) -> None:
        """Make a pure bot pay for its answers in each match, and not only in the first."""
        if not bot.card and (kept := self._kept.get((bot.name, bot.digest))):
            kept.memoised.forget()

    def drop(self, bot: Bot) -> None:
        """End the bot's process, and forget its answers and its purity."""
        self._claims_purity.pop((bot.name, bot.digest), None)
        if kept := self._kept.pop((bot.name, bot.digest), None):
            kept.source.close()

    def forget(self, bot: Bot) -> None:
        """Drop the bot, and give it another chance to load."""
        self.drop(bot)
        self._failed_loads.forget(bot)

    def close(self) -> None:
        for kept in self._kept.values():
            kept.source.close()
        self._kept.clear()

    def _keep(self, bot: Bot) -> KeptBot:
        key = bot.name, bot.digest
        if key not in self._kept and len(self._kept) >= KEPT_PLAYERS:
            self._kept.pop(next(iter(self._kept))).source.close()
        kept = self._kept.pop(key, None)
        self._kept[key] = kept or KeptBot(bot, self.sandbox, self._claims_purity[key])
        self.was_used = True
        return self._kept[key]


def check_can_play(bot: Bot, rules: Game) -> None:
    if not rules.solve and needs_solver(bot):
        raise ArenaError(
            _(
                "The bot '{bot}' needs the solver, so it cannot play a game with 'solve: false'. "
                "Leave the bot out, or remove that key.",
                bot=bot.name,
            )
        )


@contextmanager
def open_player_cache(limits: Limits, confinement: Confinement) -> Iterator[PlayerCache]:
    player_cache = PlayerCache(SandboxSettings(new_workspace(), limits, confinement))
    try:
        yield player_cache
    finally:
        player_cache.close()
        if player_cache.was_used:
            clear_workspace(player_cache.sandbox.workspace)
        else:
            remove(player_cache.sandbox.workspace)
