"""Remembers which bots do not load, so that they are not started again for each match."""

from arena.config.tournament import Limits
from arena.entries.bot import Bot
from arena.entries.source.characters import stray_character
from arena.game.model import Game
from arena.players.answers import Fault, FaultError
from arena.text.problems import problem


class Unloadable(Exception):
    def __init__(self, fault: Fault, output: str = "") -> None:
        has_loaded = fault.problem.code == "program_raised"  # and then failed at its trial question
        self.fault = fault if has_loaded else fault._replace(problem=problem("not_loaded", reason=fault.problem))
        self.output = output


class FailedLoads:
    def __init__(self) -> None:
        # By the bot's digest, the game (None for every game) and the limits: the fault, and what the bot printed.
        self._failures: dict[tuple[str, Game | None, Limits], tuple[Fault, str]] = {}

    def get(self, bot: Bot, rules: Game, limits: Limits) -> tuple[Fault, str] | None:
        return self._failures.get((bot.digest, None, limits)) or self._failures.get((bot.digest, rules, limits))

    def add(self, bot: Bot, rules: Game, limits: Limits, failure: FaultError, output: str) -> Unloadable:
        fault = failure.fault
        if fault.problem.code == "syntax_error" and (stray := stray_character(bot.main, bot.files, fault.detail)):
            fault = fault._replace(problem=stray.problem, detail=stray.detail)
        self._failures[bot.digest, None if failure.under_any_rules else rules, limits] = fault, output
        return Unloadable(fault, output)

    def forget(self, bot: Bot) -> None:
        self._failures = {key: failure for key, failure in self._failures.items() if key[0] != bot.digest}
