"""The one error that reaches users."""

import difflib
import os
from collections.abc import Iterable
from pathlib import Path

from arena.text.language import _

# Keys, values and presets by which people try for games that Arena does not play.
_OTHER_GAMES = ("players", "third", "draw", "draws", "tie", "ties")


class ArenaError(Exception):
    """Bad input, or a machine that cannot do the job. The message names the cause and the remedy."""

    @property
    def text(self) -> str:
        """The message as it was given. Unlike `str(error)`, a `Text` stays one."""
        return self.args[0] if self.args else ""


def message_of(error: Exception) -> str:
    """Return any error's message. That of an `ArenaError` can still be told in another language."""
    return error.text if isinstance(error, ArenaError) else str(error)


def cannot_use(error: OSError) -> ArenaError:
    return ArenaError(_("Cannot use {path}: {reason}.", path=error.filename, reason=error.strerror))


def suggest(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the known words, or else all of them."""
    words = list(known)
    if typed.lower() in ("piles", "heaps") and "pile" not in words:
        return advice_on_piles()
    if typed.lower() in _OTHER_GAMES and typed.lower().removesuffix("s") not in words:
        return _("Arena's games have two players and no draws. Other kinds of game cannot be played or solved.")
    nearest = difflib.get_close_matches(typed.lower(), words, n=1)
    if nearest:
        return _("Did you mean '{word}'?", word=nearest[0])
    return _("Choose from: {words}.", words=", ".join(words))


def suggest_file(typed: str, folder: Path, known: Iterable[str]) -> str:
    """A sentence that offers the file whose suffix was left off, or else one of the known words."""
    for name in (f"{typed}.yaml", f"{typed}.yml", f"{typed}.py"):
        if os.path.isfile(folder / name):  # noqa: PTH113 (Path.is_file raises if the name is too long)
            return _("Did you mean '{word}'?", word=name)
    return suggest(typed, known)


def advice_on_piles() -> str:
    return _("Write several piles as one start, with plus signs: 3+4+5.")
