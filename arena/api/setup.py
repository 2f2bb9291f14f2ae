"""What every job does before it runs a bot."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any, Protocol

from arena.api.messages import tell
from arena.config.document import is_function_bot, node_of
from arena.config.lookup import Source, find_config, name_or_path
from arena.config.tournament import Config, read_bot_line, read_confine
from arena.entries.bot import Bot
from arena.entries.lookup import find_bot
from arena.entries.source.compiling import compile_bots
from arena.entries.source.libraries import with_library_stamps
from arena.errors import ArenaError
from arena.game.model import RuleSet
from arena.game.solving.reach import check_solvable
from arena.players.player_cache import PlayerCache, open_player_cache
from arena.sandbox.self_test import check_guards
from arena.sandbox.spawn import Confinement
from arena.text.language import Text, _
from arena.tournament.workers.local import MOST_WORKERS, usable_cores


class Chooses(Protocol):
    def choose(self, state: Any, /) -> object: ...


BotSource = Source | Callable[..., object] | Chooses

_PRACTICE = Path("practice.yaml")


def settings(config: Source | Config | None, confine: str | None) -> Config:
    """A config, or the defaults if there is none, with `confine` overridden."""
    found = find_config({} if config is None else config)
    return found if confine is None else replace(found, confine=read_confine(node_of(confine, "confine")))


def practice_settings(config: Source | Config | None, confine: str | None) -> Config:
    """A student need not name the config: it is the practice round's, or else the die game."""
    if config is None:
        config = _PRACTICE if _PRACTICE.is_file() else "dice"
        if config == "dice":
            tell(_("No config was given, so this is the die game. For your own game, name its config with --config."))
    return settings(config, confine)


def encoding_beside(rules: Source) -> str | None:
    """A command that takes RULES uses the encoding of the config in CONFIG:NAME, or else the practice round's."""
    named = Path(str(rules).rpartition(":")[0])
    with suppress(ArenaError, OSError):  # the command may well need nothing of that config
        return find_config(named if named.is_file() else _PRACTICE).encoding
    return None


def solvable_rule_sets(config: Config) -> tuple[RuleSet, ...]:
    rule_sets = config.playable_rule_sets()
    with config.where("rules").blamed():
        for rule_set in rule_sets:
            try:
                check_solvable(rule_set)
            except ArenaError as error:
                if isinstance(error.text, Text) and error.text.arguments.get("name") == rule_set.name:
                    raise
                raise ArenaError(_("{place}: {problem}", place=rule_set.name, problem=error.text)) from None
    return rule_sets


def worker_count(workers: object) -> int:
    if workers is None:
        return usable_cores()
    if not isinstance(workers, Integral) or not 1 <= int(workers) <= MOST_WORKERS:
        raise ArenaError(_("Give from 1 to {most} workers, not {value}.", most=MOST_WORKERS, value=repr(workers)))
    return int(workers)


def named_bot(bot: BotSource, encoding: str | None = None) -> Bot:
    """BOT from the command line or from Python."""
    line = read_bot_line(node_of(bot if isinstance(bot, dict) or is_function_bot(bot) else name_or_path(bot), "bot"))
    return find_bot(line, Path(), encoding)


def confinement_for(config: Config, bots: Iterable[Bot], places: Iterable[Path] = ()) -> Confinement:
    private = tuple(sorted({Path(os.path.realpath(path)) for path in (config.folder, *places)}))
    unvetted = next((bot.name for bot in bots if bot.is_collected and bot.form not in ("card", "broken")), "")
    return Confinement(config.confine != "off", config.confine == "required", unvetted, private)


def ready_to_play(bots: Sequence[Bot], config: Config, confinement: Confinement) -> list[Bot]:
    return compile_bots(with_library_stamps(bots), confinement, config.limits.memory_mb)


@contextmanager
def players_for(
    config: Config, bots: list[Bot], places: Iterable[Path] = ()
) -> Iterator[tuple[PlayerCache, list[Bot]]]:
    """A cache of players in this process, and the bots built for it."""
    confinement = confinement_for(config, bots, places)
    if not all(bot.card for bot in bots):
        tell(check_guards(confinement))
    ready = ready_to_play(bots, config, confinement)
    with open_player_cache(config.limits, confinement) as player_cache:
        yield player_cache, ready
