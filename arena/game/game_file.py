"""Runs the Python file of a game, and checks the form of its answers.

This file uses the standard library alone, because bots' hosts run a copy of it.
"""

import sys
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, islice
from types import FunctionType, ModuleType
from typing import Any, NamedTuple, TypeVar

Piles = tuple[int, ...]
Answers = Sequence[int] | Sequence[Piles]  # only `pile_moves` may answer with plain numbers
MakeError = Callable[..., Exception]  # makes the exception for a code of `game.errors`, from its details

MOST_LEGAL = 10_000  # moves from one position
LARGEST_PICTURE = 100  # rows, and characters in a row
MOST_PILES = 100  # in a start, and in what a rule for the whole position returns
LARGEST_PILE = 10**15

MODULE_NAME = "<game>"  # of the module, and of the file in tracebacks

_Result = TypeVar("_Result")


class GameFile(NamedTuple):
    name: str
    digest: str  # of the text. A bundled game has none, so that its seeds outlast a change to its file
    about: str
    by_pile: bool  # it has `pile_moves`, and not `moves`
    params_json: str = "{}"
    has_seats: bool = False  # `moves` takes the seat too
    has_picture: bool = False
    # A store keeps none of the rest.
    source: str = ""
    path: str = ""  # for messages
    line: int = 0  # of the teacher's own function, for messages that have no better line
    octal_digits: int = 0  # of an octal game, after the point: no move takes more counters than that

    @property
    def params(self) -> dict[str, object]:
        if self.params_json == "{}":
            return {}
        import json  # only now, since it would slow the start of every host

        return dict(json.loads(self.params_json))


class Refused(BaseException):
    """Stops a game's code in spite of its `except Exception`. The code is one of `game.errors`."""

    code = "refused"


def plain_error(code: str, **details: object) -> Exception:
    return ValueError(f"the game cannot go on: {code} {details}")


class LoadedFile:
    def __init__(self, file: GameFile, error: MakeError = plain_error) -> None:
        self.file = file
        self.error = error
        self._gives_tuples = True  # until it gives anything else, since converting every answer slows a bot's search
        sys.modules.setdefault(MODULE_NAME, ModuleType(MODULE_NAME))  # a dataclass looks its module up
        names: dict[str, Any] = {"__name__": MODULE_NAME}
        try:
            self._run(exec, compile(file.source, MODULE_NAME, "exec", dont_inherit=True), names)
        except (Exception, SystemExit, Refused) as failure:
            raise self._error_for(failure, "unloadable") from None
        self._moves = _with_params(names, "pile_moves" if file.by_pile else "moves", file.params)
        self._picture = _with_params(names, "picture", file.params)
        self._start = _with_params(names, "start", file.params)

    def moves(self, position: Piles, seat: str | None = None) -> Answers:
        """The function's answers. A range stays a range, which makes large piles of Nim affordable."""
        try:
            answer, items = self._run(self._ask, position, seat)
        except (Exception, SystemExit, Refused) as failure:
            raise self._error_for(failure, "raises", position=position) from None
        if items is None:
            raise self.error("no_list", position=position, answer=answer)
        if len(items) > MOST_LEGAL:
            raise self.error("many_moves", position=position)
        if self._are_in_form(items):
            return items
        return [self._as_piles(position, item) for item in items]

    def unchecked_moves(self, position: Piles, seat: str | None = None) -> tuple[Piles, ...]:
        """The moves of `moves(piles)`, ascending, for a bot's search. None at all if they need a closer look."""
        try:
            answer = islice(self._moves(position, seat) if seat else self._moves(position), MOST_LEGAL + 1)
            moves = sorted(answer if self._gives_tuples else map(tuple, answer))
            if not moves or not moves[0] or len(moves) > MOST_LEGAL:
                return ()
            if type(moves[0]) is tuple:  # then all are, or sorting would have failed
                return tuple(moves if len(set(moves)) == len(moves) else dict.fromkeys(moves))
        except (RecursionError, MemoryError):
            raise  # the search has gone too far, which is no fault of the game
        except Exception:
            pass
        self._gives_tuples = False
        return ()

    def picture(self, piles: Piles) -> tuple[str, ...]:
        """A row may be a string or a list of characters, and the rows may be the lines of one string."""

        def rows() -> tuple[str, ...]:
            answer = self._picture(piles)
            lines = answer.splitlines() if isinstance(answer, str) else answer
            return tuple("".join(line) for line in islice(lines, LARGEST_PICTURE + 1))

        try:
            picture = self._run(rows)
        except (Exception, SystemExit, Refused) as failure:
            raise self._error_for(failure, "no_picture", position=piles) from None
        if not any(picture) or max(len(picture), *map(len, picture)) > LARGEST_PICTURE:
            raise self.error("picture_size", position=piles)
        return picture

    def start(self, rng: object) -> Piles:
        if not self._start:
            raise self.error("draws_no_start", line=0)
        try:
            answer = self._run(self._start, rng)
        except (Exception, SystemExit, Refused) as failure:
            raise self._error_for(failure, "start_raises") from None
        piles = tuple(answer) if isinstance(answer, list | tuple) else (answer,)
        if not 0 < len(piles) <= MOST_PILES or not _are_piles(piles):
            raise self.error("no_start", line=0, answer=answer)
        return piles

    def _run(self, function: Callable[..., _Result], *arguments: object) -> _Result:
        """All of the game's code runs through here."""
        return function(*arguments)

    def _ask(self, position: Piles, seat: str | None) -> tuple[object, Sequence[Any] | None]:
        """The function's answer, and its items if it has any."""
        argument = position[0] if self.file.by_pile else position
        answer = self._moves(argument, seat) if seat else self._moves(argument)
        if isinstance(answer, range):
            return answer, answer[: MOST_LEGAL + 1]
        if not isinstance(answer, Iterable) or isinstance(answer, str | bytes):
            return answer, None
        # A generator may yield one list and go on changing it, so each item is copied as it comes.
        return answer, [tuple(item) if isinstance(item, list) else item for item in islice(answer, MOST_LEGAL + 1)]

    def _are_in_form(self, items: Sequence[Any]) -> bool:
        """Check the usual answers without a Python call for each."""
        if self.file.by_pile and _are_piles(items):
            return True
        are_tuples = set(map(type, items)) <= {tuple} and all(items) and max(map(len, items), default=0) <= MOST_PILES
        return are_tuples and _are_piles(list(chain.from_iterable(items)))

    def _as_piles(self, position: Piles, item: Any) -> Piles:
        """An answer with no pile becomes one empty pile."""
        given: Any = item if isinstance(item, tuple) else [item] if self.file.by_pile else [None]
        piles = [int(pile) if hasattr(pile, "__index__") and type(pile) is not bool else None for pile in given]
        if len(piles) > MOST_PILES or not _are_piles(piles):
            raise self.error("no_position", position=position, answer=item)
        return tuple(pile for pile in piles if pile is not None) or (0,)

    def _error_for(self, failure: BaseException, code: str, **details: object) -> Exception:
        if line := _line_of(failure):
            details["line"] = line
        if isinstance(failure, Refused):
            return self.error(failure.code, **details)
        if isinstance(failure, MemoryError):
            return self.error("no_memory", **details)
        text = failure.msg if isinstance(failure, SyntaxError) else failure
        return self.error(code, error=f"{type(failure).__name__}: {text}", **details)


def _with_params(names: dict[str, Any], name: str, params: dict[str, object]) -> Any:
    """`picture` and `start` get the params that they name. The rule for moves gets all that those two do not keep."""

    def named_by(name: str) -> set[str]:
        code = names[name].__code__ if isinstance(names.get(name), FunctionType) else None
        return set(code.co_varnames[1 : code.co_argcount + code.co_kwonlyargcount]) if code else set()

    wanted = named_by(name)
    if name not in ("picture", "start"):
        wanted |= params.keys() - named_by("picture") - named_by("start")
    own = {key: value for key, value in params.items() if key in wanted}
    return partial(names[name], **own) if own else names.get(name)


def _are_piles(numbers: Sequence[Any]) -> bool:
    """A set treats 2.0 as equal to 2, so check the type of the sum as well."""
    if isinstance(numbers, range):
        numbers = [*numbers[:1], *numbers[-1:]]
    try:
        total, distinct = sum(numbers), set(numbers)
    except TypeError:
        return False
    are_whole = {type(total), *map(type, distinct)} == {int}
    return are_whole and min(distinct, default=0) >= 0 and (total <= LARGEST_PILE or max(distinct) <= LARGEST_PILE)


def _line_of(failure: BaseException) -> int:
    """The innermost line of the game's file, or 0 if none of it ran."""
    if isinstance(failure, SyntaxError) and failure.filename == MODULE_NAME:
        return failure.lineno or 0
    line, entry = 0, failure.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == MODULE_NAME:
            line = entry.tb_lineno
        entry = entry.tb_next
    return line
