"""The one error that reaches users."""

import difflib
from collections.abc import Iterable

from arena.language import _


class ArenaError(Exception):
    """Bad input, or a machine that cannot do the job. The message names the cause and the remedy."""

    @property
    def text(self) -> str:
        """The message as it was given. Unlike `str(error)`, a `Text` stays one."""
        return self.args[0] if self.args else ""


def suggest(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the known words, or else all of them."""
    words = list(known)
    nearest = difflib.get_close_matches(typed.lower(), words, n=1)
    if nearest:
        return _("Did you mean '{word}'?", word=nearest[0])
    return _("Choose from: {words}.", words=", ".join(words))
