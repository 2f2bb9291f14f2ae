"""What a job of the site may use, and the two reasons for which it is stopped."""

from dataclasses import dataclass

from arena.errors import ArenaError
from arena.text.language import _


@dataclass(frozen=True)
class Budget:
    seconds: float = 10
    megabytes: int = 500
    quick_seconds: float = 0.3
    quick_places: int = 4
    slow_places: int = 6
    patience_seconds: float = 0.3  # a job that nobody waits for may take this long, which saves starting a new child

    def out_of_time(self) -> "OverBudget":
        return OverBudget(_("Working this out takes over {seconds:g} seconds.", seconds=self.seconds))

    def out_of_memory(self) -> "OverBudget":
        return OverBudget(_("Working this out takes over {size:,} MB of memory.", size=self.megabytes))


class OverBudget(ArenaError):
    """The job was stopped for using too much, so trying it again is of no use."""


class Busy(Exception):
    """The job was stopped, because every slow place is taken or nobody waits for it."""

    def __str__(self) -> str:
        return _("The server is working on several large games. Try again in a few seconds.")
