"""Games with several piles: which moves are legal, and where they lead.

A position is a tuple with a number for each pile, and a move is the piles that it leaves. This file uses the standard
library alone, because bots' hosts run a copy of it.
"""

from abc import ABC, abstractmethod
from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate, groupby
from operator import lt
from typing import Any, cast

from arena.game.game_file import LARGEST_PILE as LARGEST_PILE
from arena.game.game_file import MOST_LEGAL as MOST_LEGAL
from arena.game.game_file import MOST_PILES as MOST_PILES
from arena.game.game_file import Answers, GameFile, LoadedFile, MakeError, plain_error
from arena.game.game_file import Piles as Piles
from arena.game.positions import OPENING, SEATS, MoveTable, Seat

_KEPT_OPTIONS = 200_000
_MANY_PILES = 10


class PilesTable(ABC):
    """The moves of a game with several piles, as `MoveTable` holds those of one pile."""

    game: str | None = None
    one_pile: MoveTable | None = None  # the game on each pile, side by side
    by_pile = False  # a move is made in one pile, whatever the others hold
    known: Any = None  # in a host, the solution that was sent along

    def __init__(self, misere: bool, error: MakeError) -> None:
        self.misere = misere
        self.error = error

    @abstractmethod
    def to_data(self) -> tuple[object, ...]:
        """Return plain data, which `marshal` can send and `table_from_data` can read."""

    @abstractmethod
    def legal(self, position: Piles) -> tuple[Piles, ...]:
        """List the legal moves in ascending order, each once."""

    def quick_legal(self, position: Piles) -> tuple[Piles, ...]:
        """List the legal moves for a bot's search. The checks of their form are left to the referee."""
        return self.legal(position)

    def lazy_legal(self, position: Piles) -> Sequence[Piles]:
        """List the legal moves for a caller that reads only a few of them."""
        return self.legal(position)

    def start(self, piles: Piles) -> Piles:
        return piles

    def left(self, position: Piles) -> Piles:
        """The counters in each pile."""
        return position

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
        return [(move, self.after(position, move)) for move in self.legal(position)]

    def essence(self, position: Piles) -> Piles:
        """Return one position that stands for all those that are played alike."""
        return position


class ByPile(PilesTable):
    """A move puts one of a pile's options in its place."""

    by_pile = True

    def __init__(self, misere: bool, error: MakeError) -> None:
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
            if options := self.options(pile):
                before, behind = position[:place], position[place + 1 :]
                found += [before + parts + behind for parts in options]
        return found

    def essence(self, position: Piles) -> Piles:
        """Neither the order of the piles matters, nor those in which nobody can move."""
        return tuple(sorted(filter(self.options, position)))

    def essences_after(self, essence: Piles) -> list[Piles]:
        """List the essence after each move, in ascending order. Equal piles are tried once."""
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

    def __init__(self, one_pile: MoveTable, error: MakeError = plain_error) -> None:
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


class _FileTable(PilesTable):
    def __init__(self, code: LoadedFile, misere: bool) -> None:
        super().__init__(misere, code.error)
        self.game, self.octal_digits = code.file.name, code.file.octal_digits
        self._code = code

    def to_data(self) -> tuple[object, ...]:
        return ("file", tuple(self._code.file._replace(path="")), self.misere)


class PileRule(_FileTable, ByPile):
    """A file with `pile_moves(pile)`."""

    def legal(self, position: Piles) -> tuple[Piles, ...]:
        """The options are sorted, so the moves are nearly in order, and long ones need not be hashed."""
        return tuple([move for move, _repeats in groupby(sorted(self.following(position)))])

    def lazy_legal(self, position: Piles) -> Sequence[Piles]:
        if len(position) < _MANY_PILES or not all(map(self._keeps_order, set(position))):
            return self.legal(position)
        self.check_moves(position)
        return cast(Sequence[Piles], _MovesInOrder(position, list(map(self.options, position))))

    def _keeps_order(self, pile: int) -> bool:
        """If each option begins with a smaller pile, and no two with the same, moves ascend by place and option."""
        firsts = [parts[0] for parts in self.options(pile)]
        return all(map(lt, firsts, [*firsts[1:], pile]))

    def answers(self, pile: int) -> Answers:
        """Ask the file what a pile can become. Unlike `options`, the answers are not kept, and may be plain numbers."""
        return self._code.moves((pile,))

    def _find_options(self, pile: int) -> list[Piles]:
        return sorted({(each,) if isinstance(each, int) else each for each in self.answers(pile)})


class _MovesInOrder:
    """Makes a move only when it is read. A splitting game can have hundreds of moves, each with hundreds of piles."""

    def __init__(self, position: Piles, options: list[list[Piles]]) -> None:
        self._position = position
        self._options = options
        self._moves_before = list(accumulate(map(len, options), initial=0))  # by place

    def __len__(self) -> int:
        return self._moves_before[-1]

    def __getitem__(self, number: int) -> Piles:
        place = bisect_right(self._moves_before, number) - 1
        parts = self._options[place][number - self._moves_before[place]]
        return self._position[:place] + parts + self._position[place + 1 :]


class PositionRule(_FileTable):
    """A file with `moves(piles)`."""

    def legal(self, position: Piles) -> tuple[Piles, ...]:
        return tuple(sorted(dict.fromkeys(cast(Sequence[Piles], self._code.moves(position)))))

    def quick_legal(self, position: Piles) -> tuple[Piles, ...]:
        return self._code.unchecked_moves(position) or self.legal(position)


class SeatRule(_FileTable):
    """A file with `moves(piles, seat)`. A position is the piles and then the seat, which is 0 for the first."""

    def __init__(self, code: LoadedFile, misere: bool) -> None:
        super().__init__(code, misere)
        self.error = self._error_without_seats

    def _error_without_seats(self, code: str, positions: Sequence[Piles] = ()) -> Exception:
        return self._code.error(code, positions=list(map(self.left, positions)))

    def start(self, piles: Piles) -> Piles:
        return (*piles, 0)

    def left(self, position: Piles) -> Piles:
        return position[:-1]

    def seat(self, position: Piles) -> Seat:
        return SEATS[position[-1]]

    def after(self, position: Piles, move: Piles) -> Piles:
        return (*move, 1 - position[-1])

    def following(self, position: Piles) -> list[Piles]:
        return [self.after(position, move) for move in self.legal(position)]

    def legal(self, position: Piles) -> tuple[Piles, ...]:
        return tuple(sorted(set(cast(Sequence[Piles], self._code.moves(self.left(position), self.seat(position))))))

    def quick_legal(self, position: Piles) -> tuple[Piles, ...]:
        return self._code.unchecked_moves(self.left(position), self.seat(position)) or self.legal(position)


def table_of_file(code: LoadedFile, misere: bool) -> PilesTable:
    if code.file.has_seats:
        return SeatRule(code, misere)
    return PileRule(code, misere) if code.file.by_pile else PositionRule(code, misere)


def table_from_data(data: Any) -> MoveTable | PilesTable:
    """Rebuild a table from what `hosted.table_data` made."""
    (kind, *arguments), known = data
    if kind == "one pile":
        return MoveTable(*arguments[0])
    table: PilesTable
    if kind == "side by side":
        table = SideBySide(MoveTable(*arguments[0]))
    else:
        table = table_of_file(LoadedFile(GameFile(*arguments[0])), arguments[1])
    table.known = known
    return table
