"""The players that one worker keeps at hand."""

import math
from collections.abc import Iterator
from contextlib import contextmanager

from arena.config.tournament import Limits
from arena.game.board import Board
from arena.game.endings import Ending
from arena.game.rules import Rules
from arena.players.answers import Failed, Fault
from arena.players.bot import Bot
from arena.players.confinement import Confinement
from arena.players.folders import clear_workspace, new_workspace
from arena.players.player import Player
from arena.players.process import Venue
from arena.players.program_player import ProgramPlayer
from arena.players.pure_player import CardPlayer, TabulatedPlayer
from arena.players.python_player import PythonPlayer

KEPT_PLAYERS = 26
NOT_LOADED = "did not load: "
_AUDITION_SEED = 0


class Unloadable(Exception):
    def __init__(self, fault: Fault, output: str = "") -> None:
        self.fault, self.output = fault._replace(message=NOT_LOADED + fault.message), output


class Bench:
    """Starting a process costs far more than a short match, so the most recently used ones are kept."""

    def __init__(self, venue: Venue) -> None:
        self.venue = venue
        self._players: dict[tuple[str, str], tuple[Player, TabulatedPlayer]] = {}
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
            self._audition(bot, source, board)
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

    def _audition(self, bot: Bot, player: Player, board: Board) -> None:
        """A load with a fixed seed decides, in every worker alike, whether the bot is tried again."""
        try:
            player.begin(board, _AUDITION_SEED)
        except Failed as failure:
            verdict = failure.fault, player.end()
            self._unloadable[bot.digest, None if failure.under_any_rules else board.rules] = verdict
            del self._players[bot.name, bot.digest]
            raise Unloadable(*verdict) from None
        self._pure[bot.digest, board.rules] = player.pure

    def _players_of(self, bot: Bot) -> tuple[Player, TabulatedPlayer]:
        players = self._players.pop((bot.name, bot.digest), None)
        if players is None:
            if len(self._players) >= KEPT_PLAYERS:
                self._players.pop(next(iter(self._players)))[0].close()
            kind = PythonPlayer if bot.form == "python" else ProgramPlayer
            source = CardPlayer(bot.card) if bot.card else kind(bot, self.venue)
            players = source, TabulatedPlayer(source, _AUDITION_SEED)
        self._players[bot.name, bot.digest] = players
        return players


@contextmanager
def open_bench(limits: Limits, confinement: Confinement) -> Iterator[Bench]:
    bench = Bench(Venue(new_workspace(), limits, confinement))
    try:
        yield bench
    finally:
        bench.close()
        clear_workspace(bench.venue.workspace)
