"""The one error that reaches users."""

import difflib
from collections.abc import Iterable


class ArenaError(Exception):
    """Bad input, or a machine that cannot do the job. The message names the cause and the remedy."""


def suggest(typed: str, known: Iterable[str]) -> str:
    """A sentence that offers the nearest of the known words, or else all of them."""
    words = list(known)
    nearest = difflib.get_close_matches(typed.lower(), words, n=1)
    return f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(words)}."
