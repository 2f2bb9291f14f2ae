"""What reading entries needs to know of the config."""

from collections.abc import Callable
from dataclasses import dataclass

from arena.entries.register import KnownEntries
from arena.entries.roster.matching import RosterIndex


@dataclass(frozen=True)
class Reading:
    encoding: str | None = None  # of names and sources that are not UTF-8
    roster: RosterIndex = RosterIndex(())  # noqa: RUF009
    notify: Callable[[str], None] = lambda notice: None  # hears what was assumed
    known: KnownEntries | None = None
