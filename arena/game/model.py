"""What every game answers, so that no caller needs to know its kind. The kinds are in `kinds`."""

from abc import ABC, abstractmethod
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import accumulate, zip_longest
from typing import Any, Literal, NamedTuple, Self, TypeAlias, cast

from arena.errors import ArenaError
from arena.game.levels import Level
from arena.game.limits import Limits
from arena.game.notation import named_moves, without_empty_end, written
from arena.game.picture import Change, Picture
from arena.game.piles import LARGEST_PILE, Piles, PilesTable
from arena.game.positions import SEATS as SEATS
from arena.game.positions import MoveTable, PilePosition, Supply
from arena.game.positions import Seat as Seat
from arena.game.positions import other_seat as other_seat
from arena.text.language import N_, _

Position: TypeAlias = tuple[int, ...]  # what its numbers mean is up to the game
Start: TypeAlias = int | Piles  # a pile, or several
Move: TypeAlias = int | Piles  # an amount, or the piles that the move leaves
Last: TypeAlias = int | tuple[int | None, ...] | None  # the amount that was last taken, or one for each pile
Verb = Literal["takes", "adds", "leaves"]

MOST_MOVES = 1_000
LARGEST_MOVE = 10_000
LARGEST_START = LARGEST_PILE
MOST_STARTS = 100_000

_PLAYING = {"takes": N_("taking {moves:or}"), "adds": N_("adding {moves:or}"), "leaves": N_("leaving {moves:or}")}


def seat_after(moves_made: int) -> Seat:
    """Whose turn it is. A roll counts as a move."""
    return SEATS[moves_made % 2]


class Opening(NamedTuple):
    """The position at which the players take over, after any opening roll."""

    moves: tuple[int, ...]  # the roll, if there was one
    position: Position

    @property
    def mover(self) -> Seat:
        return seat_after(len(self.moves))


class Game(ABC):
    """The rules of a game. Only the game looks inside its positions, and games are equal if their rules are.

    The defaults suit a game in which a move is the piles that it leaves. A game that was read from a store lacks its
    file, so it has no `table`, and cannot list its `legal` moves.
    """

    misere: bool
    solve: bool  # false if the game is only played
    roll = False
    counts_up = False
    forbid_own_repeat = False
    starts: tuple[Piles, ...] = ()  # a game of several piles is solved from all of these at once

    @property
    def name(self) -> str | None:
        """The name of a game that has a file, such as `nim`."""
        return None

    @property
    def subtraction(self) -> "OnePileGame | None":
        """Return this game if its moves are amounts from one pile. Only such games have periods and remainders."""
        return None

    @property
    def pile_rules(self) -> "OnePileGame | None":
        """The game that is played on each pile, unless the moves come from a file."""
        return None

    @property
    def amounts(self) -> tuple[int, ...]:
        """All that a turn may take from a pile, ascending. Empty if the moves come from a file."""
        return self.pile_rules.moves if self.pile_rules else ()

    @property
    def largest_amount(self) -> int | None:
        """The number that cards and conjectures call `k`."""
        return self.amounts[-1] if self.amounts else None

    @property
    def is_die_game(self) -> bool:
        """Is it played by turning one die, which never turns to the opposite face?"""
        return False

    @property
    def last_move_matters(self) -> bool:
        """Can an earlier move change which amounts are allowed?"""
        return bool(self.pile_rules and len(set(self.pile_rules.table.allowed)) > 1)

    @property
    def from_one_pile(self) -> bool:
        """Does every game start from a single pile?"""
        return bool(self.starts) and all(len(start) == 1 for start in self.starts)

    def changed(self, **fields: object) -> Self:
        """A copy with some rules changed, such as `solve=False`. Every kind of game is a dataclass."""
        return cast(Self, replace(cast(Any, self), **fields))

    def without_cap(self, largest_pile: int) -> "Game | None":
        """Books give Fibonacci Nim no largest move. None unless this game has one that matters at such a pile."""
        return None

    # Moves

    @property
    @abstractmethod
    def table(self) -> MoveTable | PilesTable:
        """The moves, in a form that solvers and hosts can run."""

    def __getstate__(self) -> dict[str, object]:
        """A table can be megabytes, so it does not travel with each job."""
        return {name: value for name, value in vars(self).items() if name != "table"}

    @abstractmethod
    def start(self, start: Start) -> Position: ...

    def openings(self, start: Start) -> list[Opening]:
        """Where a start's games begin, each as likely as the others."""
        return [Opening((), self.start(start))]

    def legal(self, position: Position) -> tuple[Move, ...]:
        """The legal moves, ascending."""
        return self.table.legal(position)

    @abstractmethod
    def after(self, position: Position, move: Move) -> Position:
        """Make a move, which must be legal."""

    def positions_along(self, start: Start, moves: Iterable[Move]) -> list[Position]:
        """Return the position at the start, and then the one after each move."""
        return list(accumulate(moves, self.after, initial=self.start(start)))

    def winner_when_stuck(self, stuck: Seat) -> Seat:
        """Who has won, once this seat has no legal move."""
        return stuck if self.misere else other_seat(stuck)

    @abstractmethod
    def longest_game(self, start: Start) -> int:
        """Bound the number of moves, to size blocks and samples. For a game's file this is only an estimate."""

    def numbers_of(self, position: Position, moves: Iterable[Move]) -> tuple[int, ...]:
        """Bots' answers travel as numbers: an amount is its own number, and other moves count from 1 in `legal`."""
        numbers = {} if self.takes_amounts else {move: number for number, move in enumerate(self.legal(position), 1)}
        return tuple(move if isinstance(move, int) else numbers[move] for move in moves)

    def numbered_moves(self, position: Position, numbers: Iterable[int]) -> tuple[Move, ...]:
        """The reverse of `numbers_of`."""
        legal = self.legal(position)
        return tuple(legal[number - 1] for number in numbers)

    # What a position holds

    @abstractmethod
    def piles(self, position: Position) -> Piles: ...

    def left(self, position: Position) -> Start:
        """Return the pile or the piles that are left, in the form of a start."""
        return self.piles(position)

    def lasts(self, position: Position) -> tuple[int | None, ...]:
        """The amount that was last taken from each pile. Empty if the moves come from a file."""
        return ()

    def last(self, position: Position) -> Last:
        """Return the `lasts` in the form that suits `left`: one amount for one pile, or one for each pile."""
        return self.lasts(position) or None

    def own_last(self, position: Position) -> int | None:
        """The last move of the player to move, if the rules remember it."""
        return None

    def supplies(self, position: Position) -> tuple[dict[int, int], ...]:
        """For each pile, how often each limited amount can still be taken. Empty if the moves come from a file."""
        return ()

    def seat(self, position: Position) -> Seat | None:
        """Whose turn it is, if each seat has its own moves."""
        return None

    def barred(self, position: Position) -> tuple[int, ...]:
        """The amounts that earlier moves forbid to the player to move. Empty unless moves are amounts."""
        return ()

    def future_key(self, position: Position) -> Hashable:
        """A key that is equal only for positions from which the same move leads to the same position."""
        return position

    # Notation and words

    @property
    def verb(self) -> Verb:
        """What a move's number means. A caller with sentences of its own keeps one for each verb."""
        return "leaves"

    @property
    def takes_amounts(self) -> bool:
        """Is a move an amount, and not the piles that it leaves?"""
        return self.verb != "leaves"

    def move_meant(self, legal: Sequence[Move], typed: Move) -> Move:
        """The legal move that a person means, though they left out empty piles. Otherwise the move as typed."""
        if typed in legal:
            return typed
        return next((move for move in legal if self._what_counts(move) == self._what_counts(typed)), typed)

    def _what_counts(self, move: Move) -> Sequence[int]:
        return without_empty_end(move)

    @abstractmethod
    def describe(self) -> str:
        """The rules, as a paragraph."""

    def outline(self) -> list[str]:
        """The sentences that a bot's author is told even if the rules are secret."""
        return []

    def start_in_words(self, start: Start) -> str:
        piles = self.piles(self.start(start))
        if self.counts_up:
            return _("The goal is {start:,}.", start=piles[0])
        if len(piles) == 1:
            return _("The pile starts at {start:,}.", start=piles[0])
        return _("The game starts from {piles}.", piles=written(piles))

    def total(self, start: Start, position: Position) -> int:
        """How many counters have gone, which in a race is the running total."""
        return sum(self.piles(self.start(start))) - sum(self.piles(position))

    def position_in_words(self, start: Start, position: Position) -> str:
        """A whole sentence, such as "The pile holds 17."."""
        piles = self.piles(position)
        if self.counts_up:
            return _("The total is {total:,} of {goal:,}.", total=self.total(start, position), goal=start)
        if len(piles) == 1:
            return _("The pile holds {pile:,}.", pile=piles[0])
        return _("The position is {piles}.", piles=written(piles))

    def memory_in_words(self, position: Position) -> tuple[str, ...]:
        """Describe each pile's last move, barred moves and supply. A game with a file has none of these."""
        return ()

    def moves_in_words(self, moves: Sequence[Move]) -> str:
        """A phrase that says what the numbers mean, such as "taking 1 or 3" or "leaving 1+4+5"."""
        return _(_PLAYING[self.verb], moves=named_moves(moves))

    def move_name(self, position: Position, move: Move) -> str:
        """The squares that the move changes, such as `b2-b3`. Without any, the move as it is typed."""
        return "-".join(change.square for change in self.changes(position, move)) or written(move)

    def playing(self, position: Position, moves: Sequence[Move]) -> str:
        """As `moves_in_words`, but on a board the moves are named by their squares, as in "playing b2-b3"."""
        if self.has_picture:
            return _("playing {moves:or 4}", moves=[self.move_name(position, move) for move in moves])
        return self.moves_in_words(moves)

    def how_to_type(self) -> str:
        if self.has_picture:
            return _("Type the squares that your move changes, or 'hint' or 'quit'.")
        return _("Type the piles that you leave, with + between them, or 'hint' or 'quit'.")

    def how_to_type_a_game(self) -> str:
        return _("Type whole numbers with plus signs between them, such as 3+4+5.")

    def spaced_moves(self, noted: str) -> str:
        """Put spaces between a game's moves where people, on paper, put other signs or nothing."""
        return noted

    def how_to_press(self) -> str:
        """How a move is chosen on a drawn board."""
        return _("Press a counter, or choose from the list.")

    @property
    def has_picture(self) -> bool:
        """Does the game's file draw its board? The piles then stand for squares, and mean little to a person."""
        return False

    def drawn_rows(self, position: Position) -> tuple[str, ...]:
        """The file's own picture, if it has one. A stored game has only those that `with_pictures` gave it."""
        return ()

    def changes(self, position: Position, move: Move) -> list[Change]:
        """The squares that a move changes. There are none if either position has no picture, as may be in a store."""
        before = self.drawn_rows(position)
        after = self.drawn_rows(self.after(position, move)) if before else ()
        return [
            Change(row, column, new)
            for row, (old_row, new_row) in enumerate(zip_longest(before, after, fillvalue="") if after else ())
            for column, (old, new) in enumerate(zip_longest(old_row, new_row, fillvalue=" "))
            if old != new
        ]

    def with_pictures(self, pictures: Mapping[Position, tuple[str, ...]]) -> "Game":
        return self

    def picture(self, start: Start, position: Position) -> Picture:
        return Picture("piles", self.piles(position), self.memory_in_words(position))

    # Identity. Seeds and keys depend on these values, so they never change.

    @abstractmethod
    def identity(self) -> tuple[object, ...]:
        """All that decides how the game is played, for `ascii`. Seeds are made from it."""

    @property
    def revision(self) -> str:
        """What keys hash besides the identity, so that a corrected bundled game is played again with the same seeds."""
        return ""

    def settings_identity(self) -> str:
        """The text from which a run's digest of its rule sets is made."""
        return ascii(self.identity())

    @abstractmethod
    def to_data(self) -> dict[str, object]:
        """Describe the game for JSON. A game's file is left out, so that whoever reads the data cannot run it."""


@dataclass(frozen=True)
class OnePileGame(Game):
    """A game of amounts from one pile. Cards, periods, forms and the protocol need its further fields.

    Stores and seeds depend on the names and the order of the fields, so a new one goes just before `solve`.
    """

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

    @property
    @abstractmethod
    def table(self) -> MoveTable: ...

    def moves_of(self, seat: Seat) -> tuple[int, ...]:
        return self.seat_moves[SEATS.index(seat)] if self.seat_moves else self.moves

    def opposite(self, move: int) -> int:
        return self.moves[0] + self.moves[-1] - move

    def start(self, start: Start) -> PilePosition:
        assert isinstance(start, int)
        return PilePosition(start)

    def legal(self, position: Position) -> tuple[int, ...]:
        return self.table.legal(position)

    def after(self, position: Position, move: Move) -> PilePosition:
        assert isinstance(move, int)
        return self.table.after(position, move)

    def left(self, position: Position) -> int:
        pile, _context = position
        return pile

    def last(self, position: Position) -> int | None:
        _pile, context = position
        return self.table.lasts[context]

    def positions(self, pile: int) -> list[PilePosition]:
        """This pile in every context, the opening first."""
        return [PilePosition(pile, context) for context in range(len(self.table.allowed))]


@dataclass(frozen=True)
class RuleSet:
    """A game under a name, with the starts it is played from, if any were given."""

    name: str
    rules: Game
    starts: tuple[Start, ...] = ()  # by band, and within a band ascending
    games: int | None = None  # in place of the tournament's number
    limits: Limits | None = None  # in place of the tournament's limits
    level: Level | None = None
    has_drawn_starts: bool = False  # they come from a seed, and are secret

    @property
    def has_matches(self) -> bool:
        return self.games != 0

    @property
    def one_pile(self) -> OnePileGame:
        """The game, for a job that is done only for amounts from one pile."""
        if game := self.rules.subtraction:
            return game
        if self.rules.from_one_pile:
            problem = N_("This works only for rule sets with a list of 'moves', and '{name}' has none.")
        else:
            problem = N_("This works only for games of one pile, and '{name}' has several.")
        raise ArenaError(_(problem, name=self.name))


def has_levels(rule_sets: Iterable[RuleSet]) -> bool:
    """Does any rule set earn points? A duel earns none."""
    return any(rule_set.level and rule_set.level.points for rule_set in rule_sets)
