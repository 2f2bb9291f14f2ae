"""The players that one worker keeps at hand."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from arena.config.tournament import Limits
from arena.entries.bot import Bot
from arena.game.board import Board
from arena.game.endings import Ending
from arena.game.rules import Rules
from arena.players.answers import Failed, Fault
from arena.players.memoised_player import CardPlayer, MemoisedPlayer
from arena.players.player import Player
from arena.players.process import SandboxSettings
from arena.players.program_player import ProgramPlayer
from arena.players.python_player import PythonPlayer
from arena.sandbox.spawn import Confinement
from arena.sandbox.workspace import clear_workspace, new_workspace

KEPT_PLAYERS = 26
NOT_LOADED = "did not load: "
_TRIAL_SEED = 0


class Unloadable(Exception):
    def __init__(self, fault: Fault, output: str = "") -> None:
        self.fault, self.output = fault._replace(message=NOT_LOADED + fault.message), output


class PlayerCache:
    """Starting a process costs far more than a short match, so the most recently used ones are kept."""

    def __init__(self, sandbox: SandboxSettings) -> None:
        self.sandbox = sandbox
        self._players: dict[tuple[str, str], tuple[Player, MemoisedPlayer]] = {}
        self._pure: dict[tuple[str, Rules], bool] = {}
        self._unloadable: dict[tuple[str, Rules | None], tuple[Fault, str]] = {}

    def enter(self, bot: Bot, board: Board, seed: int, seconds: float = math.inf, tabulate: bool = True) -> Player:
        """The bot's player, ready for a block of games with this much match time. Raises `Unloadable`."""
        if bot.form == "broken":
            raise Unloadable(Fault(Ending.CRASH, bot.problem, bot.detail))
        for key in ((bot.digest, None), (bot.digest, board.rules)):
            if key in self._unloadable:
                raise Unloadable(*self._unloadable[key])
        source, tabulated = self._players_of(bot)
        if (bot.digest, board.rules) not in self._pure:
            self._trial_load(bot, source, board)
            tabulated.adopt(board, source.end())
        player = tabulated if tabulate and self._pure[bot.digest, board.rules] else source
        try:
            player.begin(board, seed)
        except Failed as failure:
            raise Unloadable(failure.fault, player.end()) from None
        player.seconds_left = seconds
        return player

    def close(self) -> None:
        while self._players:
            self._players.popitem()[1][0].close()

    def _trial_load(self, bot: Bot, player: Player, board: Board) -> None:
        """A load with a fixed seed decides, in every worker alike, whether the bot is tried again."""
        try:
            player.begin(board, _TRIAL_SEED)
        except Failed as failure:
            verdict = failure.fault, player.end()
            self._unloadable[bot.digest, None if failure.under_any_rules else board.rules] = verdict
            del self._players[bot.name, bot.digest]
            raise Unloadable(*verdict) from None
        self._pure[bot.digest, board.rules] = player.pure

    def _players_of(self, bot: Bot) -> tuple[Player, MemoisedPlayer]:
        players = self._players.pop((bot.name, bot.digest), None)
        if players is None:
            if len(self._players) >= KEPT_PLAYERS:
                self._players.pop(next(iter(self._players)))[0].close()
            kind = PythonPlayer if bot.form == "python" else ProgramPlayer
            source = CardPlayer(bot.card) if bot.card else kind(bot, self.sandbox)
            players = source, MemoisedPlayer(source, _TRIAL_SEED)
        self._players[bot.name, bot.digest] = players
        return players


@contextmanager
def open_player_cache(limits: Limits, confinement: Confinement) -> Iterator[PlayerCache]:
    player_cache = PlayerCache(SandboxSettings(new_workspace(), limits, confinement))
    try:
        yield player_cache
    finally:
        player_cache.close()
        clear_workspace(player_cache.sandbox.workspace)
