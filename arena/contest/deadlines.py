"""The deadline until which an entrant may change their entry."""

import time

from arena.contest.database import Database
from arena.contest.entrants import Entrants
from arena.contest.identities import Entrant
from arena.errors import ArenaError
from arena.text.language import _


class Closed(ArenaError):
    """The deadline has passed."""


class Deadlines:
    def __init__(self, database: Database, entrants: Entrants) -> None:
        self._database = database
        self._entrants = entrants

    def of(self, entrant: Entrant) -> float | None:
        deadline: float | None = self._database.setting("deadline")
        return None if deadline is None else max(deadline, entrant.extension or deadline)

    def is_open_to(self, entrant: Entrant) -> bool:
        deadline = self.of(entrant)
        return deadline is None or time.time() <= deadline

    def check_open(self, entrant: int) -> None:
        if not self.is_open_to(self._entrants.get(entrant)):
            raise Closed(_("The deadline has passed, so your entry can no longer be changed."))

    def is_in_extension(self, entrant: int) -> bool:
        deadline, extension = self._database.setting("deadline"), self._entrants.get(entrant).extension
        return bool(deadline and extension and deadline < time.time() <= extension)
