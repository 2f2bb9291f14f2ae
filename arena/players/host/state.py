"""What a Python bot is asked with."""

import random
from collections.abc import Container, Iterator, Sequence
from functools import cached_property
from operator import index
from typing import Any, NoReturn

from arena.game.piles import Piles, PilesTable, SideBySide
from arena.game.positions import MoveTable, Seat

Position = tuple[int, ...]
Route = tuple[Position, "Route | None"]  # a position, and the route to the one before it

_KEPT_BYTES = 32_000_000
_BYTES_OF_A_STATE = 500
_BYTES_OF_A_MOVE = 150  # without its piles

_NO_MOVE = object()
_NOTHING: Iterator[object] = iter(())

_set = object.__setattr__


class GameFailed(ValueError):
    """A game's file failed while it listed the moves at the end of this route."""

    def __init__(self, message: str, route: Route | None) -> None:
        super().__init__(message)
        positions = []
        while route:
            position, route = route
            positions.append(position)
        self.route = tuple(reversed(positions))


def without_arrays(value: Any) -> Any:
    """A NumPy array becomes a list, and one of NumPy's numbers becomes Python's."""
    return value.tolist() if hasattr(value, "tolist") else value


class _Immutable:
    __slots__ = ()

    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError("the state and its rules cannot be changed")

    __delattr__ = __setattr__

    def __deepcopy__(self, memo: object = None) -> object:
        return self

    __copy__ = __deepcopy__

    def __reduce__(self) -> NoReturn:
        raise TypeError("a state and its rules cannot be pickled: keep state.key instead")


class Rules(_Immutable):
    """What a bot sees as `state.rules`. Side by side, they are the rules of each pile."""

    __slots__ = ("_contexts", "_states", "game", "misere", "moves", "table")
    game: str | None
    moves: tuple[int, ...]  # empty in a game that has a name
    misere: bool
    table: MoveTable | PilesTable  # for the bundled solver
    _states: "States"
    _contexts: dict[int | None, int]  # by the last move, if the rules remember nothing else

    def __init__(self, states: "States") -> None:
        if not isinstance(states, States):
            raise TypeError("Rules is only the type of state.rules. To get a state, call arena.start('dice', 20)")
        table = states.table
        _set(self, "game", table.game)
        _set(self, "moves", table.one_pile.moves if table.one_pile else ())
        _set(self, "misere", table.misere)
        _set(self, "table", table)
        _set(self, "_states", states)
        lasts = table.one_pile.lasts if table.one_pile and table.one_pile.remembers_only_last else ()
        _set(self, "_contexts", {last: context for context, last in enumerate(lasts)})

    def start(self, start: int | Sequence[int]) -> "State":
        """The state before the first move, from one pile or from several."""
        piles = tuple(map(index, start)) if isinstance(start, tuple | list) else (index(start),)  # type: ignore[arg-type]
        if not piles or min(piles) < 0:
            raise ValueError(f"rules.start({start!r}): a start is one or more piles, none of them below 0")
        states = self._states.of_one_pile if len(piles) == 1 else self._states.of_several_piles
        return states.at(states.table.start(piles))

    def legal(self, pile: int, last: int | None = None) -> tuple[int, ...]:
        """The legal moves in any position of one pile, if the rules remember nothing but the last move."""
        table = self._states.one_pile
        if not table or not self._contexts:
            reason = f"{self.game} has no amounts" if self.game else "these rules remember more than the last move"
            raise TypeError(f"{reason}, so rules.legal(pile, last) cannot be right: use state.after(move).legal")
        context = self._contexts[last or None]
        return table.allowed[context] if pile > self.moves[-1] else table.legal((pile, context))

    def __repr__(self) -> str:
        shown = f"game={self.game!r}" if self.game else f"moves={self.moves}"
        return f"Rules({shown}, misere={self.misere})"


class _Fields:
    """What a state holds. `States` fills these in, and then makes the object a `State`, which cannot be changed."""

    __slots__ = ("_distinct", "_route", "_states", "_untried", "key", "last", "legal", "pile", "piles", "rng", "rules")
    pile: int  # None with several piles, but bots for one pile need not test for that
    piles: Piles
    last: int | None
    legal: tuple[Any, ...]  # ascending
    key: tuple[Any, ...]  # the position as plain tuples and integers, to keep in a set, a dict or a file
    rng: random.Random
    rules: Rules
    _states: "States"
    _route: Route
    _untried: Iterator[object]  # the legal moves that `after` expects next
    _distinct: Container[object]  # the legal moves again, once `after` has met one that it did not expect


class State(_Immutable, _Fields):
    """A position, as the player to move sees it. With several piles, a move is the piles that it leaves."""

    __slots__ = ()

    def after(self, move: Any) -> "State":
        """The opponent's state after this move. Its `legal` is empty if the game is then over."""
        # A search mostly tries the moves in their order, and such a move is known to be legal without hashing it.
        if move is not next(self._untried, _NO_MOVE):
            move = self._checked(move)
        states = self._states
        position = move if states.moves_are_positions else states.table.after(self._route[0], move)
        return states.by_position.get(position) or states.add(position, self._route)

    def _checked(self, move: Any) -> Any:
        """Return the move as `legal` has it, or raise if it is not there."""
        if not self._distinct:
            _set(self, "_distinct", set(self.legal))
        try:
            is_legal = move in self._distinct
        except TypeError:  # a list or an array
            move = without_arrays(move)
            move = tuple(move) if isinstance(move, list) else move
            is_legal = move in self.legal
        if is_legal:
            return move
        if self._states.amounts:
            raise ValueError(f"state.after({move!r}): the legal moves are {self.legal}")
        raise ValueError(f"state.after({move!r}): a move is one of the positions in state.legal")

    @property
    def seconds(self) -> float:
        """The time that the bot may spend on this answer."""
        return self.rules._states.seconds

    @property
    def position(self) -> Position:
        """The position as the bundled solver knows it."""
        return self._route[0]

    @property
    def own_last(self) -> int | None:
        """Your own last move, if the rules remember it."""
        table = self._states.amounts
        return table.own_last(self.position) if table else None

    @property
    def seat(self) -> Seat | None:
        """Whose turn it is, if each seat has its own moves."""
        return self._states.table.seat(self.position)

    @property
    def supply(self) -> dict[int, int] | None:
        """How often each limited move can still be played."""
        table = self._states.amounts
        return table.supply(self.position) if table else None

    @property
    def parts(self) -> "tuple[State, ...] | None":
        """A state for each pile alone. None if the game's rule is for the whole position."""
        return self._states.parts_of(self._route)

    def __eq__(self, other: object) -> bool:
        if isinstance(other, int | tuple | list):  # an answer of False would hide the mistake
            raise TypeError(f"a State cannot be compared with {other!r}: compare state.pile or state.piles instead")
        return isinstance(other, State) and self._states is other._states and self.position == other.position

    def __hash__(self) -> int:
        return hash(self.position) + 1  # so that a state and its key can be in one dict

    def __repr__(self) -> str:
        shown = f"pile={self.pile}, last={self.last}" if self._states.amounts else f"piles={self.piles}"
        return f"State({shown}, legal={self.legal})"


class _Unlisted(State):
    """A state whose `legal` has not been read. The first reading lists the moves, and makes it a plain `State`.

    Bots read `legal` at every move, and a property would take several times as long as a plain attribute does.
    """

    __slots__ = ()

    @property
    def legal(self) -> tuple[Any, ...]:  # type: ignore[override]
        moves = self._states.list_moves(self._route)
        fields: Any = self
        _set(fields, "__class__", _Fields)
        fields.legal, fields._untried = moves, iter(moves)
        fields.__class__ = State
        return moves


_Unlisted.__name__ = "State"  # for Python's own messages


class States:
    """Makes the states of one table. A state cannot be changed, so one serves every game that reaches its position."""

    seconds = 1.0  # outside a run, the default limit for a move

    def __init__(self, table: MoveTable | PilesTable, rng: random.Random, rules: Rules | None = None) -> None:
        self.table = table
        self.rng = rng
        self.rules = rules or Rules(self)
        self.one_pile = table.one_pile  # the game on each pile, unless the moves come from a file
        self.amounts = table.one_pile if table.one_pile is table else None  # the table, if its moves are amounts
        self._is_by_pile = getattr(table, "by_pile", False)
        self.moves_are_positions = type(table).after is PilesTable.after
        self.by_code: dict[int, State] = {}  # those that the host has been asked about
        self.by_position: dict[Position, State] = {}
        self._moves: dict[object, object] = {}  # one object for equal moves, so that more fit the processor's caches
        self._worth_keeping: set[Position] = set()  # positions that were asked about, or listed before
        self._bytes = 0

    def at(self, position: Position, route_before: Route | None = None) -> State:
        state = self.by_position.get(position) or self.add(position, route_before)
        self._worth_keeping.add(position)
        return state

    def add(self, position: Position, route_before: Route | None = None) -> State:
        if self._bytes > _KEPT_BYTES:
            for kept in (self.by_code, self.by_position, self._moves, self._worth_keeping):
                kept.clear()
            self._bytes = 0
        self._bytes += _BYTES_OF_A_STATE + 8 * len(position)
        # A bot or a game's file may have given NumPy's integers, which show in the type of the sum.
        position = tuple(position if type(sum(position)) is int else map(int, position))
        state: Any = _Fields()
        state.rng, state.rules, state._states = self.rng, self.rules, self
        state.key, state.piles, state.pile, state.last = position, self.table.left(position), None, None
        state._route = (position, None if self.one_pile else route_before)  # only a game's file can fail
        state._untried, state._distinct = _NOTHING, ()
        if self.amounts:
            state.pile, state.last = position[0], self.amounts.lasts[position[1]]
        elif self.one_pile:
            state.key = tuple(tuple(self.one_pile.decode(code)) for code in position)
        state.__class__ = _Unlisted
        self.by_position[position] = state
        return state  # type: ignore[no-any-return]

    def list_moves(self, route: Route) -> tuple[Any, ...]:
        """The legal moves at the end of the route."""
        position = route[0]
        try:
            moves: tuple[Any, ...] = self.table.quick_legal(position)
        except ValueError as error:
            raise GameFailed(str(error), route) from error
        if position not in self._worth_keeping:
            # A search lists most positions only once, and keeping their moves would cost more than listing them.
            self._worth_keeping.add(position)
            self.by_position.pop(position, None)
            return moves
        self._bytes += len(moves) * (_BYTES_OF_A_MOVE + 8 * len(position))
        return tuple(map(self._moves.setdefault, moves, moves)) if self._is_by_pile else moves

    def parts_of(self, route: Route) -> tuple[State, ...] | None:
        position = route[0]
        if self.amounts:
            return (self.at(position),)
        if self.one_pile:
            return tuple(self.of_one_pile.at(self.one_pile.decode(code)) for code in position)
        return tuple(self.at((pile,), route) for pile in position) if self._is_by_pile else None

    @cached_property
    def of_one_pile(self) -> "States":
        return States(self.one_pile, self.rng, self.rules) if self.one_pile and not self.amounts else self

    @cached_property
    def of_several_piles(self) -> "States":
        """In a game of one pile, a bot may still ask for a start with several."""
        if not self.amounts:
            return self
        if self.amounts.seats or self.amounts.own_lasts:
            raise ValueError("rules that tell the players apart cannot be played on several piles")
        return States(SideBySide(self.amounts), self.rng, self.rules)
