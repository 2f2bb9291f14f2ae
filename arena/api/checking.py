"""A student's trial run: one bot against a config's own bots, under its limits."""

from contextlib import closing
from dataclasses import replace
from pathlib import Path

from arena.api.preparing import named_bot, settings
from arena.api.running import local_workers, make_plan, play
from arena.entries.entrants import gather
from arena.entries.lookup import is_at_hand
from arena.reports.check import Trial, trial_of
from arena.sandbox.workspace import new_workspace, remove
from arena.standings.tables import Standings
from arena.store.database import connect
from arena.store.reader import Reader
from arena.store.writer import Writer

PRACTICE = Path("practice.yaml")
_STAND_INS = ("random", "greedy", "perfect")


def check(bot: str, config: str | None, confine: str | None) -> Trial:
    found = settings(config or (PRACTICE if PRACTICE.is_file() else "dice"), confine)
    entry = named_bot(bot, found.encoding)
    lines = [line for line in found.bots if is_at_hand(line, found.folder)]
    opponents = gather(found, lines, lambda _: None).bots
    opponents = [other for other in opponents if (other.name, other.digest) != (entry.name, entry.digest)]
    if not opponents:
        opponents = [named_bot(name) for name in _STAND_INS]
    while entry.name in {other.name for other in opponents}:
        entry = replace(entry, name=f"my {entry.name}")

    folder = new_workspace()
    try:
        plan = make_plan(found, sorted([entry, *opponents], key=lambda each: each.name), [folder], only=entry.name)
        with closing(local_workers(plan)) as crew, connect(folder, create=True) as connection:
            writer = Writer(connection)
            writer.publish(play(plan, crew, writer, folder).keys, plan.manifest())
            return trial_of(Standings(Reader(connection)), entry.name)
    finally:
        remove(folder)
