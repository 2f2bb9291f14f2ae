"""Recognises bots that were written for another course's interface, and works out the line that Arena needs.

A habit is still a fault: no move is ever guessed from it.
"""

import re
from types import FrameType
from typing import Any

from arena.players.host.state import State

Habit = tuple[str, str]  # a code of `problems.faults`, and the line to write

_WORDS_FOR_FIELDS = {
    "seat": "player|turn|to_move",
    "last": "last|prev",
    "after": "next|child|successor|result|apply|make|play",
    "legal": "legal|move|action|option",
    "seconds": "time|clock",
}


class NotForBots(RuntimeError):
    def __init__(self, function: str) -> None:
        super().__init__(f"a bot cannot call arena.{function}")
        self.code = "called_start" if function == "start" else "called_arena"


def habit_in_crash(error: BaseException, frame: FrameType, line: str, asked: State | None) -> Habit | None:
    """The frame and its line are the last of the bot's own that the error passed through."""
    if isinstance(error, NotForBots):
        return error.code, line
    if isinstance(error, AttributeError) and isinstance(error.obj, State) and error.name and asked:
        field = _field_meant(error.name, asked)
        call = "" if field == "after" else r"(\(\))?"
        return "no_such_field", re.sub(rf"\.{error.name}\b{call}", f".{field}", line)
    states = [name for name, value in (frame.f_globals | frame.f_locals).items() if isinstance(value, State)]
    is_about_a_state = isinstance(error, TypeError | KeyError) and re.search(r"\bState\b", str(error))
    if is_about_a_state and asked and states:
        field = "piles" if asked.pile is None else "pile"
        mended = re.sub(rf"(?<![\w.])({'|'.join(states)})\b(?!\s*(\.|=[^=]))", rf"\1.{field}", line)
        return (f"state_as_{field}", mended) if mended != line else None
    return None


def is_pile_and_count(answer: Any, state: State) -> bool:
    """Would this answer be legal as (which pile, how many), with piles numbered from 0 or from 1?"""
    if not isinstance(answer, tuple | list) or [type(number) for number in answer] != [int, int]:
        return False
    which, count = answer
    if state.pile is not None:
        return which == 0 and count in state.legal
    meant = [
        tuple(pile - count if number == which else pile for number, pile in enumerate(state.piles, first))
        for first in (0, 1)
    ]
    return tuple(answer) != state.piles and any(piles in state.legal for piles in meant)


def _field_meant(name: str, asked: State) -> str:
    import difflib

    fields = [field for field in dir(State) if not field.startswith("_")]
    if nearest := difflib.get_close_matches(name.lower(), fields, n=1, cutoff=0.75):
        return nearest[0]
    meant = (field for field, words in _WORDS_FOR_FIELDS.items() if re.search(words, name.lower()))
    return next(meant, "piles" if asked.pile is None else "pile")
