"""Games with several piles: which moves are legal, and where they lead.

A position is a tuple with a number for each pile, and a move is the piles that it leaves. This file uses the standard
library alone, because bots' hosts run a copy of it.
"""

import sys
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from itertools import chain, islice
from types import ModuleType
from typing import Any, NamedTuple

from arena.game.positions import OPENING, MoveTable, Seat

Piles = tuple[int, ...]

MOST_LEGAL = 10_000  # moves from one position
MOST_PILES = 100  # in a start, and in what a rule for the whole position returns
LARGEST_PILE = 10**15

_KEPT_OPTIONS = 200_000
_FILE_NAME = "<game>"  # as tracebacks call a game's file
_MODULE_NAME = "<game>"


class GameFile(NamedTuple):
    name: str
    source: str
    by_pile: bool
    params: dict[str, object]
    octal_digits: int = 0  # of an octal game, after the point: no move takes more counters than that


def _plain_error(code: str, **details: object) -> Exception:
    return ValueError(f"the game cannot go on: {code} {details}")


class PilesTable(ABC):
    """What `MoveTable` is to one pile."""

    game: str | None = None
    one_pile: MoveTable | None = None  # the game on each pile, side by side
    by_pile = False  # a move is made in one pile, whatever the others hold
    known: Any = None  # in a host, the solution that was sent along

    def __init__(self, misere: bool, error: Callable[..., Exception]) -> None:
        self.misere = misere
        self.error = error  # makes the exception for a code of `game.errors`, from its details

    @abstractmethod
    def to_data(self) -> tuple[object, ...]:
        """For `marshal` and `table_from_data`."""

    @abstractmethod
    def legal(self, position: Piles) -> tuple[Piles, ...]:
        """Ascending, and each once."""

    def quick_legal(self, position: Piles) -> tuple[Piles, ...]:
        """As `legal`, for a bot's search. A move may come twice, and the checks are left to the referee."""
        return self.legal(position)

    def start(self, piles: Piles) -> Piles:
        return piles

    def left(self, position: Piles) -> Piles:
        """The counters in each pile."""
        return position

    def last(self, position: Piles) -> tuple[int | None, ...] | None:
        """The last move in each pile, where piles remember it."""
        return None

    def seat(self, position: Piles) -> Seat | None:
        """Whose turn it is, if each seat has its own moves."""
        return None

    def after(self, position: Piles, move: Piles) -> Piles:
        """Make a move, which must be legal."""
        return move

    def following(self, position: Piles) -> Sequence[Piles]:
        """The positions after each move."""
        return self.legal(position)

    def successors(self, position: Piles) -> list[tuple[Piles, Piles]]:
        """Each legal move, and where it leads."""
        return [(move, move) for move in self.legal(position)]

    def essence(self, position: Piles) -> Piles:
        """One position for all those that are played alike."""
        return position


class ByPile(PilesTable):
    """A move puts one of a pile's options in its place."""

    by_pile = True

    def __init__(self, misere: bool, error: Callable[..., Exception]) -> None:
        super().__init__(misere, error)
        self._options: dict[int, list[Piles]] = {}
        self._essential_options: dict[int, set[Piles]] = {}
        self._kept = 0

    @abstractmethod
    def _find_options(self, pile: int) -> list[Piles]: ...

    def options(self, pile: int) -> list[Piles]:
        """What one number of a position can become."""
        if pile not in self._options:
            if self._kept > _KEPT_OPTIONS:
                self._options.clear()
                self._essential_options.clear()
                self._kept = 0
            self._options[pile] = self._find_options(pile)
            self._kept += 1 + len(self._options[pile])
        return self._options[pile]

    def check_moves(self, position: Piles) -> None:
        if sum(len(self.options(pile)) for pile in position) > MOST_LEGAL:
            raise self.error("many_moves", position=self.left(position))

    def following(self, position: Piles) -> list[Piles]:
        """The positions after each move, in no order."""
        self.check_moves(position)
        found = []
        for place, pile in enumerate(position):
            before, behind = position[:place], position[place + 1 :]
            found += [before + parts + behind for parts in self.options(pile)]
        return found

    def essence(self, position: Piles) -> Piles:
        """Neither the order of the piles matters, nor those in which nobody can move."""
        return tuple(sorted(filter(self.options, position)))

    def essences_after(self, essence: Piles) -> list[Piles]:
        """Ascending. Equal piles are tried once."""
        self.check_moves(essence)
        found = set()
        for pile in set(essence):
            if pile not in self._essential_options:
                self._essential_options[pile] = set(map(self.essence, self.options(pile)))
            others = list(essence)
            others.remove(pile)
            found.update([tuple(sorted([*others, *parts])) for parts in self._essential_options[pile]])
        return sorted(found)


class SideBySide(ByPile):
    """A game of one pile on each pile. A position's numbers are that game's codes, so each has its own memory."""

    one_pile: MoveTable

    def __init__(self, one_pile: MoveTable, error: Callable[..., Exception] = _plain_error) -> None:
        super().__init__(one_pile.misere, error)
        self.one_pile = one_pile
        self._bits = one_pile.context_bits
        self._alike: list[int] = []

    def to_data(self) -> tuple[object, ...]:
        return ("side by side", self.one_pile.to_data())

    def start(self, piles: Piles) -> Piles:
        return tuple([pile << self._bits | OPENING for pile in piles])

    def left(self, position: Piles) -> Piles:
        return tuple([code >> self._bits for code in position])

    def last(self, position: Piles) -> tuple[int | None, ...]:
        return tuple(self.one_pile.lasts[self.one_pile.decode(code).context] for code in position)

    def legal(self, position: Piles) -> tuple[Piles, ...]:
        self.check_moves(position)
        piles, moves = self.left(position), []
        for place, code in enumerate(position):
            before, behind = piles[:place], piles[place + 1 :]
            moves += [(*before, option >> self._bits, *behind) for (option,) in self.options(code)]
        return tuple(sorted(moves))

    def after(self, position: Piles, move: Piles) -> Piles:
        for place, (code, pile) in enumerate(zip(position, move, strict=True)):
            if code >> self._bits != pile:
                [parts] = [parts for parts in self.options(code) if parts[0] >> self._bits == pile]
                return position[:place] + parts + position[place + 1 :]
        raise ValueError("a move must change a pile")

    def successors(self, position: Piles) -> list[tuple[Piles, Piles]]:
        return sorted((self.left(following), following) for following in self.following(position))

    def essence(self, position: Piles) -> Piles:
        self._alike = self._alike or first_alike(self.one_pile)
        mask = (1 << self._bits) - 1
        return super().essence(tuple([code & ~mask | self._alike[code & mask] for code in position]))

    def _find_options(self, pile: int) -> list[Piles]:
        """Of the moves that overshoot, and so leave the same, the smallest stands for all."""
        table = self.one_pile
        position = table.decode(pile)
        options: list[Piles] = []
        for move, context in zip(table.legal(position), table.following[position.context], strict=False):
            options.append((table.pile_after(position, move) << self._bits | context,))
            if move >= position.pile:
                break
        return options


def first_alike(table: MoveTable) -> list[int]:
    """For each context, the first that has the same moves with the same results."""
    firsts: dict[tuple[tuple[int, ...], bool], int] = {}
    return [
        firsts.setdefault((following, table.bars_whole_pile and context == OPENING), context)
        for context, following in enumerate(table.following)
    ]


class _Rule:
    """The function of a game's file, with its answers checked."""

    def __init__(self, file: GameFile, error: Callable[..., Exception]) -> None:
        self._params = file.params
        self._error = error
        sys.modules.setdefault(_MODULE_NAME, ModuleType(_MODULE_NAME))  # a dataclass looks its module up
        # What a game prints must not end up in a command's JSON.
        names: dict[str, Any] = {"__name__": _MODULE_NAME, "print": partial(print, file=sys.stderr)}
        try:
            exec(compile(file.source, _FILE_NAME, "exec", dont_inherit=True), names)
        except (Exception, SystemExit) as failure:
            raise error("unloadable", line=_line_of(failure), error=_described(failure)) from None
        self._by_pile = file.by_pile
        self._function: Any = names.get("pile_moves" if file.by_pile else "moves")
        self._line = getattr(getattr(self._function, "__code__", None), "co_firstlineno", 1)
        self.call = partial(self._function, **file.params) if file.params else self._function

    def items(self, position: Piles) -> Sequence[Any]:
        """What the function returns, not yet checked. A range stays one, which makes large piles of Nim affordable."""
        try:
            answer = self._function(position[0] if self._by_pile else position, **self._params)
            is_collection = isinstance(answer, Iterable) and not isinstance(answer, str | bytes)
            if isinstance(answer, range):
                items: Sequence[Any] = answer[: MOST_LEGAL + 1]
            else:
                items = list(islice(answer, MOST_LEGAL + 1)) if is_collection else []
        except (Exception, SystemExit) as failure:
            line = _line_of(failure) or self._line
            raise self._error("raises", line=line, position=position, error=_described(failure)) from None
        if not is_collection:
            raise self._error("no_list", line=self._line, position=position, answer=answer)
        if len(items) > MOST_LEGAL:
            raise self._error("many_moves", position=position)
        return items

    def positions(self, position: Piles, items: Sequence[Any]) -> Sequence[Piles]:
        """The items as tuples. One with no pile becomes an empty pile."""
        are_tuples = set(map(type, items)) <= {tuple} and all(items) and max(map(len, items), default=0) <= MOST_PILES
        if are_tuples and _are_piles(list(chain.from_iterable(items))):
            return items  # the usual case, checked without a Python call for each
        return [self._position(position, item) for item in items]

    def _position(self, position: Piles, item: Any) -> Piles:
        given: Any = item if isinstance(item, tuple | list) else [item] if self._by_pile else [None]
        piles = [int(pile) if hasattr(pile, "__index__") and type(pile) is not bool else None for pile in given]
        if len(piles) > MOST_PILES or not _are_piles(piles):
            raise self._error("no_position", line=self._line, position=position, answer=item)
        return tuple(pile for pile in piles if pile is not None) or (0,)


class PileRule(ByPile):
    """A file with `pile_moves(pile)`."""

    def __init__(self, file: GameFile, misere: bool, error: Callable[..., Exception]) -> None:
        super().__init__(misere, error)
        self.game, self.octal_digits = file.name, file.octal_digits
        self._file, self._rule = file, _Rule(file, error)

    def to_data(self) -> tuple[object, ...]:
        return ("file", tuple(self._file), self.misere)

    def legal(self, position: Piles) -> tuple[Piles, ...]:
        return tuple(sorted(dict.fromkeys(self.following(position))))

    def answers(self, pile: int) -> Sequence[int] | Sequence[Piles]:
        """As `options`, but not kept, and plain numbers if the rule gives only those."""
        items = self._rule.items((pile,))
        return items if _are_piles(items) else self._rule.positions((pile,), items)

    def _find_options(self, pile: int) -> list[Piles]:
        return list(dict.fromkeys((each,) if isinstance(each, int) else each for each in self.answers(pile)))


class PositionRule(PilesTable):
    """A file with `moves(piles)`."""

    def __init__(self, file: GameFile, misere: bool, error: Callable[..., Exception]) -> None:
        super().__init__(misere, error)
        self.game = file.name
        self._file, self._rule = file, _Rule(file, error)

    def to_data(self) -> tuple[object, ...]:
        return ("file", tuple(self._file), self.misere)

    def legal(self, position: Piles) -> tuple[Piles, ...]:
        return tuple(sorted(dict.fromkeys(self._rule.positions(position, self._rule.items(position)))))

    def quick_legal(self, position: Piles) -> tuple[Piles, ...]:
        try:
            moves = sorted(map(tuple, islice(self._rule.call(position), MOST_LEGAL + 1)))
            if len(moves) <= MOST_LEGAL and () not in moves[:1]:
                return tuple(moves)
        except (RecursionError, MemoryError):
            raise  # the search has gone too far, which is no fault of the game
        except Exception:
            """`legal` says what is wrong."""
        return self.legal(position)


def run_game_file(file: GameFile, misere: bool, error: Callable[..., Exception] = _plain_error) -> PilesTable:
    return (PileRule if file.by_pile else PositionRule)(file, misere, error)


def table_from_data(data: Any) -> MoveTable | PilesTable:
    """From `hosted.table_data`."""
    (kind, *arguments), known = data
    if kind == "one pile":
        return MoveTable(*arguments[0])
    table: PilesTable
    if kind == "side by side":
        table = SideBySide(MoveTable(*arguments[0]))
    else:
        table = run_game_file(GameFile(*arguments[0]), arguments[1])
    table.known = known
    return table


def _are_piles(numbers: Sequence[Any]) -> bool:
    """A search spends much of its time here. The sum shows a 2.0 that a 2 hides in the set."""
    if isinstance(numbers, range):
        numbers = [*numbers[:1], *numbers[-1:]]
    try:
        total, distinct = sum(numbers), set(numbers)
    except TypeError:
        return False
    are_whole = {type(total), *map(type, distinct)} == {int}
    return are_whole and min(distinct, default=0) >= 0 and (total <= LARGEST_PILE or max(distinct) <= LARGEST_PILE)


def _line_of(failure: BaseException) -> int:
    """The innermost line of the game's file; 0 if none of it ran."""
    if isinstance(failure, SyntaxError) and failure.filename == _FILE_NAME:
        return failure.lineno or 0
    line, entry = 0, failure.__traceback__
    while entry:
        if entry.tb_frame.f_code.co_filename == _FILE_NAME:
            line = entry.tb_lineno
        entry = entry.tb_next
    return line


def _described(failure: BaseException) -> str:
    return f"{type(failure).__name__}: {failure.msg if isinstance(failure, SyntaxError) else failure}"
