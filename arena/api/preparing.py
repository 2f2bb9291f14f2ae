"""What every job does before it runs a bot."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path

from arena.api.messages import tell
from arena.config.document import node_of
from arena.config.lookup import Source, find_config
from arena.config.tournament import Config, read_bot_line, read_confine
from arena.players.bench import Bench, open_bench
from arena.players.bot import Bot
from arena.players.building import built
from arena.players.confinement import Confinement
from arena.players.finding import find_bot
from arena.players.guards import check_guards


def settings(config: Source | None, confine: str | None) -> Config:
    """A config, or the defaults if there is none, with `confine` overridden."""
    found = find_config({} if config is None else config)
    return found if confine is None else replace(found, confine=read_confine(node_of(confine, "confine")))


def named_bot(bot: Source) -> Bot:
    """BOT from the command line or from Python."""
    line = read_bot_line(node_of(bot if isinstance(bot, dict) else os.fspath(bot), "bot"))
    return find_bot(line, Path())


def confinement_for(config: Config, places: Iterable[Path] = ()) -> Confinement:
    private = tuple(sorted({path.resolve() for path in (config.folder, *places)}))
    return Confinement(enabled=config.confine != "off", required=config.confine == "required", private=private)


@contextmanager
def bench_for(config: Config, bots: list[Bot], places: Iterable[Path] = ()) -> Iterator[tuple[Bench, list[Bot]]]:
    """A bench in this process, and the bots built for it."""
    confinement = confinement_for(config, places)
    if not all(bot.card for bot in bots):
        tell(check_guards(confinement))
    ready = built(bots, confinement, config.limits.memory_mb)
    with open_bench(config.limits, confinement) as bench:
        yield bench, ready
