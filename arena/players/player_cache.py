"""The players that one worker keeps at hand."""

import math
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import NamedTuple

from arena.config.tournament import Limits
from arena.entries.bot import Bot
from arena.entries.source.characters import stray_character
from arena.errors import ArenaError
from arena.game.board import Board
from arena.game.endings import Ending
from arena.game.rules import AnyRules
from arena.players.answers import Fault, FaultError, NotPure
from arena.players.card_player import CardPlayer
from arena.players.memoised_player import MemoisedPlayer
from arena.players.player import Player
from arena.players.process import SandboxSettings
from arena.players.program_player import ProgramPlayer
from arena.players.python_player import PythonPlayer, needs_solver
from arena.players.tile import Copies, TileBot
from arena.sandbox.spawn import Confinement
from arena.sandbox.workspace import clear_workspace, new_workspace, remove
from arena.text.language import _
from arena.text.problems import Problem, problem

KEPT_PLAYERS = 48
_TRIAL_SEED = 0


class Unloadable(Exception):
    def __init__(self, fault: Fault, output: str = "") -> None:
        self.fault = fault._replace(problem=problem("not_loaded", reason=fault.problem))
        self.output = output


class _Players(NamedTuple):
    source: Player
    memoised: MemoisedPlayer  # of the source


class PlayerCache:
    """Starting a process costs far more than a short match, so the most recently used ones are kept."""

    def __init__(self, sandbox: SandboxSettings) -> None:
        self.sandbox = sandbox
        self.was_used = False
        self._players: dict[tuple[str, str], _Players] = {}  # by name and digest, the most recently used last
        self._claims_purity: defaultdict[tuple[str, str], dict[AnyRules, bool]] = defaultdict(dict)  # by trial loads
        self._alone: set[tuple[str, AnyRules]] = set()  # by digest: bots that failed to play blocks together
        self._unloadable: dict[tuple[str, AnyRules | None, Limits], tuple[Fault, str]] = {}

    def use_limits(self, limits: Limits) -> None:
        """A rule set may have its own. Nothing that a bot did under others is kept."""
        if limits != self.sandbox.limits:
            self.close()
            self._claims_purity.clear()
            self.sandbox = replace(self.sandbox, limits=limits)

    def enter(self, bot: Bot, board: Board, seed: int, seconds: float = math.inf, memoise: bool = True) -> Player:
        """The bot's player, ready for a block of games with this much match time. Raises `Unloadable`."""
        players, is_pure = self._tried(bot, board)
        if memoise and is_pure:
            player: Player = players.memoised
        else:
            player = players.source
            players.memoised.release_source()
        try:
            player.begin(board, seed)
        except FaultError as failure:
            raise Unloadable(failure.fault, player.end()) from None
        player.seconds_left = seconds
        return player

    def may_play_together(self, bot: Bot, rules: AnyRules) -> bool:
        """A program plays one block at a time, since only a new process resets it."""
        return bot.form in ("python", "card") and (bot.digest, rules) not in self._alone

    def enter_together(self, bot: Bot, board: Board, seeds: list[int], seconds: float) -> TileBot | None:
        """The bot in several blocks, each with its seed. None if the bot must play them alone."""
        with suppress(FaultError, Unloadable):
            players, is_pure = self._tried(bot, board)
            if is_pure and (bot.card or seconds == math.inf):  # with a match time, it pays in each match
                return self.enter(bot, board, seeds[0])
            if not is_pure and isinstance(players.source, PythonPlayer):
                players.memoised.release_source()
                if players.source.begin_copies(board, seeds):
                    return Copies(players.source, seconds)
        self._alone.add((bot.digest, board.rules))
        return None

    def end_together(self, bot: Bot, player: TileBot) -> str | None:
        """What the bot printed in each block, or None if its blocks must be played again alone."""
        output = player.end_together()
        if output is None:
            self._alone.add((bot.digest, player.board.rules))
        return output

    def holds(self, bot: Bot) -> bool:
        return (bot.name, bot.digest) in self._players

    def failed_load(self, bot: Bot, rules: AnyRules, limits: Limits) -> tuple[Fault, str] | None:
        """The fault and the bot's output, if it is already known not to load."""
        return self._unloadable.get((bot.digest, None, limits)) or self._unloadable.get((bot.digest, rules, limits))

    def where_it_is(self, bot: Bot) -> str:
        """A traceback of a Python bot that was halted at its work. This ends its process."""
        players = self._players.get((bot.name, bot.digest))
        if players and isinstance(players.source, PythonPlayer) and players.source.is_loaded():
            return players.source.host.where_it_hangs()
        return ""

    def falsely_pure(self, bot: Bot, rules: AnyRules) -> Problem | None:
        """Why a bot that has just played under these rules is not pure, though it says so."""
        players = self._players.get((bot.name, bot.digest))
        if players and players.memoised.caught and self._claims_purity[bot.name, bot.digest].get(rules):
            return players.memoised.caught.reason
        return None

    def forget_answers(self, bot: Bot) -> None:
        """So that a pure bot pays for its answers in each match, and not only in the first."""
        if not bot.card and (players := self._players.get((bot.name, bot.digest))):
            players.memoised.forget()

    def drop(self, bot: Bot) -> None:
        """End the bot's process, and forget its answers and its purity."""
        self._claims_purity.pop((bot.name, bot.digest), None)
        if players := self._players.pop((bot.name, bot.digest), None):
            players.source.close()

    def forget(self, bot: Bot) -> None:
        """As `drop`, and it is also given another chance to load."""
        self.drop(bot)
        self._unloadable = {key: verdict for key, verdict in self._unloadable.items() if key[0] != bot.digest}

    def close(self) -> None:
        for players in self._players.values():
            players.source.close()
        self._players.clear()

    def _tried(self, bot: Bot, board: Board) -> tuple[_Players, bool]:
        """The bot's players, and whether it passes for pure. Raises `Unloadable`."""
        check_can_play(bot, board.rules)
        if bot.problem:
            raise Unloadable(Fault(Ending.CRASH, bot.problem, bot.detail))
        if verdict := self.failed_load(bot, board.rules, self.sandbox.limits):
            raise Unloadable(*verdict)
        players = self._players_of(bot)
        claims_purity = self._claims_purity[bot.name, bot.digest]
        if board.rules not in claims_purity:
            claims_purity[board.rules] = self._trial_load(bot, players, board)
        return players, claims_purity[board.rules] and not players.memoised.caught

    def _trial_load(self, bot: Bot, players: _Players, board: Board) -> bool:
        """Does it claim purity? A fixed seed decides, in every worker alike, whether the bot is tried again."""
        source = players.source
        players.memoised.release_source()
        try:
            source.begin(board, _TRIAL_SEED)
        except FaultError as failure:
            verdict = _with_stray_named(failure.fault, bot), source.end()
            self._unloadable[bot.digest, None if failure.under_any_rules else board.rules, self.sandbox.limits] = (
                verdict
            )
            self.drop(bot)
            raise Unloadable(*verdict) from None
        output = source.end()
        if source.claims_purity and source.drew_at_load:
            players.memoised.caught = NotPure(problem("pure_but_draws"))
        elif source.claims_purity:
            players.memoised.adopt(board, output)
        return source.claims_purity

    def _players_of(self, bot: Bot) -> _Players:
        players = self._players.pop((bot.name, bot.digest), None)
        if players is None:
            if len(self._players) >= KEPT_PLAYERS:
                self._players.pop(next(iter(self._players))).source.close()
            source = self._new_player(bot)
            players = _Players(source, MemoisedPlayer(source, _TRIAL_SEED))
        self._players[bot.name, bot.digest] = players
        return players

    def _new_player(self, bot: Bot) -> Player:
        self.was_used = True
        if bot.card:
            return CardPlayer(bot.card)
        return PythonPlayer(bot, self.sandbox) if bot.form == "python" else ProgramPlayer(bot, self.sandbox)


def _with_stray_named(fault: Fault, bot: Bot) -> Fault:
    stray = stray_character(bot.main, bot.files, fault.detail) if fault.problem.code == "syntax_error" else None
    return fault._replace(problem=stray.problem, detail=stray.detail) if stray else fault


def check_can_play(bot: Bot, rules: AnyRules) -> None:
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
