"""What a take-away game allows."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple, Protocol, TypeAlias

from arena.errors import ArenaError
from arena.game.contexts import compile_table
from arena.game.levels import Level
from arena.game.limits import Limits
from arena.game.piles import LARGEST_PILE, PilesTable
from arena.game.positions import MoveTable, Position, Supply
from arena.game.positions import Seat as Seat
from arena.game.positions import other_seat as other_seat
from arena.text.language import _

# What these are depends on the rules, so only the rules look inside them. All can be hashed and sorted.
Start: TypeAlias = Any  # a pile, or a tuple of piles
Move: TypeAlias = Any  # an amount, or the piles that it leaves
AnyPosition: TypeAlias = Any  # a `Position`, or a tuple with a number for each pile

SEATS: tuple[Seat, Seat] = ("first", "second")

MOST_MOVES = 1_000
LARGEST_MOVE = 10_000
LARGEST_START = LARGEST_PILE
MOST_STARTS = 100_000


def seat_after(moves_made: int) -> Seat:
    """Whose turn it is. A roll counts as a move."""
    return SEATS[moves_made % 2]


class Opening(NamedTuple):
    """Where the players take over from chance."""

    moves: tuple[int, ...]  # the roll, if there was one
    position: AnyPosition

    @property
    def mover(self) -> Seat:
        return seat_after(len(self.moves))


class AnyRules(Hashable, Protocol):
    """What `Rules` and `PilesRules` both answer."""

    @property
    def misere(self) -> bool: ...
    @property
    def roll(self) -> bool: ...
    @property
    def counts_up(self) -> bool: ...
    @property
    def solve(self) -> bool:
        """False if the game is only played."""

    @property
    def game(self) -> str | None:
        """The name of a game that has a file."""

    @property
    def table(self) -> MoveTable | PilesTable: ...

    def start(self, start: Start) -> AnyPosition: ...
    def openings(self, start: Start) -> list[Opening]: ...
    def legal(self, position: AnyPosition) -> tuple[Move, ...]: ...
    def after(self, position: AnyPosition, move: Move) -> AnyPosition: ...
    def winner_when_stuck(self, stuck: Seat) -> Seat: ...

    def left(self, position: AnyPosition) -> Start:
        """The pile, or the piles."""

    def last(self, position: AnyPosition) -> Any:
        """The last move; side by side, a tuple of each pile's. None if there is none, or the game has a file."""

    def likeness(self, position: AnyPosition) -> Hashable:
        """Equal only for positions from which the same move leads to the same position."""

    def number_of(self, position: AnyPosition, move: Move) -> int:
        """Bots' answers travel as numbers: an amount is its own, and other moves count from 1 in `legal`."""

    def longest_game(self, start: Start) -> int:
        """For sizing blocks and samples. Under a game's file it is only an estimate: the solution has a true bound."""


@dataclass(frozen=True)
class Rules:
    """A game of one pile."""

    moves: tuple[int, ...]
    forbid_repeat: bool = False
    forbid_opposite: bool = False
    only_after: tuple[tuple[int, tuple[int, ...]], ...] = ()  # a last move, and the moves that may follow it
    misere: bool = False
    roll: bool = False
    counts_up: bool = False
    forbid_own_repeat: bool = False
    forbid_whole_pile: bool = False
    supply: Supply = ()
    growth: int | None = None
    seat_moves: tuple[tuple[int, ...], ...] = ()  # for the first seat and the second; `moves` is then their union
    overshoot: bool = False
    solve: bool = True

    game = None

    @cached_property
    def table(self) -> MoveTable:
        return compile_table(self)

    def __getstate__(self) -> dict[str, object]:
        """The table can be megabytes, so it does not travel with each job."""
        return {name: value for name, value in vars(self).items() if name != "table"}

    def check_size(self) -> None:
        """Raises `ArenaError` if these rules have too many contexts. With only the last move to remember, none do."""
        if self.forbid_own_repeat or self.supply or self.seat_moves:
            compile_table(self)

    def moves_of(self, seat: Seat) -> tuple[int, ...]:
        return self.seat_moves[SEATS.index(seat)] if self.seat_moves else self.moves

    def opposite(self, move: int) -> int:
        return self.moves[0] + self.moves[-1] - move

    def start(self, start: int) -> Position:
        return Position(start)

    def left(self, position: Position) -> int:
        return position.pile

    def likeness(self, position: Position) -> Hashable:
        return position.pile, self.table.following[position.context]

    def number_of(self, position: Position, move: int) -> int:
        return move

    def legal(self, position: Position) -> tuple[int, ...]:
        return self.table.legal(position)

    def after(self, position: Position, move: int) -> Position:
        """Make a move, which must be legal."""
        return self.table.after(position, move)

    def last(self, position: Position) -> int | None:
        return self.table.lasts[position.context]

    def barred(self, position: Position) -> tuple[int, ...]:
        """The moves that the game so far rules out, however large the pile."""
        allowed = set(self.table.allowed[position.context])
        return tuple(move for move in self.moves if move not in allowed)

    def positions(self, pile: int) -> list[Position]:
        """This pile in every context, the opening first."""
        return [Position(pile, context) for context in range(len(self.table.allowed))]

    def openings(self, start: int) -> list[Opening]:
        """Where a start's games begin, each as likely as the others."""
        position = Position(start)
        rolls = self.legal(position) if self.roll else ()
        if not rolls:
            return [Opening((), position)]
        return [Opening((roll,), self.after(position, roll)) for roll in rolls]

    def winner_when_stuck(self, stuck: Seat) -> Seat:
        """Who has won, once this seat has no legal move."""
        return stuck if self.misere else other_seat(stuck)

    def longest_game(self, start: int) -> int:
        return self.table.longest_game(start)


@dataclass(frozen=True)
class RuleSet:
    """Rules under a name, with the starts they are played from, if any were given."""

    name: str
    rules: AnyRules
    starts: tuple[Start, ...] = ()  # by band, and within a band ascending
    games: int | None = None  # in place of the tournament's
    limits: Limits | None = None  # likewise
    level: Level | None = None

    @property
    def has_matches(self) -> bool:
        return self.games != 0

    @property
    def one_pile(self) -> Rules:
        """The rules, for a job that is done only for one pile."""
        if not isinstance(self.rules, Rules):
            raise ArenaError(_("This works only for games of one pile, and '{name}' has several.", name=self.name))
        return self.rules


def has_levels(rule_sets: Iterable[RuleSet]) -> bool:
    """A duel alone makes none."""
    return any(rule_set.level and rule_set.level.points for rule_set in rule_sets)
