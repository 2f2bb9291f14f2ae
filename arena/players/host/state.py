"""What a Python bot is asked with."""

import random
from collections.abc import Callable, Sequence
from operator import index
from typing import Any, Generic, TypeVar

from arena.game.piles import Piles, PilesTable, SideBySide
from arena.game.positions import MoveTable, Seat

Position = tuple[int, ...]
Route = tuple[Position, "Route | None"]  # a position, and the route to the one before it
Value = TypeVar("Value")

_KEPT_BYTES = 32_000_000
_BYTES_OF_A_STATE = 500
_BYTES_OF_A_MOVE = 150  # without its piles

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


class _kept(Generic[Value]):
    """As `functools.cached_property`, which takes a lock and makes every other attribute slower to read."""

    def __init__(self, compute: Callable[[Any], Value]) -> None:
        self._compute = compute
        self._name = compute.__name__
        self.__doc__ = compute.__doc__

    def __get__(self, instance: object, owner: type | None = None) -> Value:
        if instance is None:
            return self  # type: ignore[return-value]
        value = self._compute(instance)
        _set(instance, self._name, value)
        return value


class _Immutable:
    def __setattr__(self, name: str, value: object = None) -> None:
        raise AttributeError(f"the {type(self).__name__.lower()} cannot be changed")

    __delattr__ = __setattr__

    def __deepcopy__(self, memo: object) -> object:
        return self


class Rules(_Immutable):
    """What a bot sees as `state.rules`. Side by side, they are the rules of each pile."""

    game: str | None
    moves: tuple[int, ...]  # empty in a game that has a name
    misere: bool
    table: MoveTable | PilesTable  # for the bundled solver
    _states: "States"

    def __init__(self, states: "States") -> None:
        if not isinstance(states, States):
            raise TypeError("Rules is only the type of state.rules. To get a state, call arena.start('dice', 20)")
        table = states.table
        _set(self, "game", table.game)
        _set(self, "moves", table.one_pile.moves if table.one_pile else ())
        _set(self, "misere", table.misere)
        _set(self, "table", table)
        _set(self, "_states", states)

    def start(self, start: int | Sequence[int]) -> "State":
        """The state before the first move, from one pile or from several."""
        piles = tuple(map(index, start)) if isinstance(start, tuple | list) else (index(start),)  # type: ignore[arg-type]
        if not piles or min(piles) < 0:
            raise ValueError(f"rules.start({start!r}): a start is one or more piles, none of them below 0")
        states = self._states.of_one_pile if len(piles) == 1 else self._states.of_several_piles
        return states.at(states.table.start(piles))

    def legal(self, pile: int, last: int | None = None) -> tuple[int, ...]:
        """The legal moves in any position of one pile, if the rules remember nothing but the last move."""
        table, contexts = self._contexts
        context = contexts[last or None]
        return table.allowed[context] if pile > self.moves[-1] else table.legal((pile, context))

    @_kept
    def _contexts(self) -> tuple[MoveTable, dict[int | None, int]]:
        """The table of one pile, and its contexts by the last move."""
        table = self.table.one_pile
        if not table or not table.remembers_only_last:
            reason = f"{self.game} has no amounts" if self.game else "these rules remember more than the last move"
            raise TypeError(f"{reason}, so rules.legal(pile, last) cannot be right: use state.after(move).legal")
        return table, {last: context for context, last in enumerate(table.lasts)}

    def __repr__(self) -> str:
        shown = f"game={self.game!r}" if self.game else f"moves={self.moves}"
        return f"Rules({shown}, misere={self.misere})"


class State(_Immutable):
    """A position, as the player to move sees it. With several piles, a move is the piles that it leaves."""

    rng: random.Random
    key: tuple[Any, ...]  # the position as plain tuples and integers, to keep in a set, a dict or a file
    _states: "States"
    _route: Route
    _distinct: set[object]  # the legal moves, once they have been listed

    @_kept
    def legal(self) -> tuple[Any, ...]:
        """The legal moves, ascending."""
        states, position = self._states, self._route[0]
        try:
            moves = states.table.quick_legal(position)
        except ValueError as error:
            raise GameFailed(str(error), self._route) from error
        states.size += len(moves) * (_BYTES_OF_A_MOVE + 8 * len(position))
        distinct = set(moves)
        _set(self, "_distinct", distinct)
        return moves if len(distinct) == len(moves) else tuple(sorted(distinct))

    def after(self, move: Any) -> "State":
        """The opponent's state after this move. Its `legal` is empty if the game is then over."""
        if type(move) is list:
            move = tuple(move)
        states, route = self._states, self._route
        if not (self.legal and move in self._distinct):
            if states.amounts:
                raise ValueError(f"state.after({move!r}): the legal moves are {self.legal}")
            raise ValueError(f"state.after({move!r}): a move is one of the positions in state.legal")
        position = states.table.after(route[0], move)
        return states.by_position.get(position) or states.add(position, route)

    @property
    def position(self) -> Position:
        """The position as the bundled solver knows it."""
        return self._route[0]

    @_kept
    def rules(self) -> Rules:
        return self._states.rules

    @_kept
    def pile(self) -> int:
        """The counters left. It is None with several piles, but bots for one pile need not test for that."""
        return self.position[0] if self._states.amounts else None  # type: ignore[return-value]

    @_kept
    def piles(self) -> Piles:
        """The counters in each pile."""
        return self._states.table.left(self.position)

    @_kept
    def last(self) -> int | None:
        """The last move, in a game of one pile."""
        table = self._states.amounts
        return table.lasts[self.position[1]] if table else None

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
        return self._states.parts_of(self.position)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, State) and self._states is other._states and self.position == other.position

    def __hash__(self) -> int:
        return hash(self.position)

    def __repr__(self) -> str:
        shown = f"pile={self.pile}, last={self.last}" if self._states.amounts else f"piles={self.piles}"
        return f"State({shown}, legal={self.legal})"


class States:
    """Makes the states of one table. A state cannot be changed, so one serves every game that reaches its position."""

    def __init__(self, table: MoveTable | PilesTable, rng: random.Random, rules: Rules | None = None) -> None:
        self.table = table
        self.rng = rng
        self.rules = rules or Rules(self)
        self.amounts = table.one_pile if table.one_pile is table else None  # the table, if its moves are amounts
        self.is_side_by_side = bool(table.one_pile and not self.amounts)
        self.by_code: dict[int, State] = {}  # those that the host has been asked about
        self.by_position: dict[Position, State] = {}
        self.size = 0  # of all those states, in bytes

    def at(self, position: Position) -> State:
        return self.by_position.get(position) or self.add(position)

    def add(self, position: Position, route_before: Route | None = None) -> State:
        if self.size > _KEPT_BYTES:
            self.by_code.clear()
            self.by_position.clear()
            self.size = 0
        self.size += _BYTES_OF_A_STATE + 8 * len(position)
        position = tuple(map(int, position))  # a bot or a game's file may have given NumPy's integers
        key = tuple(part.key for part in self.parts_of(position) or ()) if self.is_side_by_side else position
        state = self.by_position[position] = State()
        _set(state, "rng", self.rng)
        _set(state, "key", key)
        _set(state, "_states", self)
        _set(state, "_route", (position, route_before if self.table.game else None))  # only a file can fail
        return state

    def parts_of(self, position: Position) -> tuple[State, ...] | None:
        table = self.table
        if self.amounts:
            return (self.at(position),)
        if table.one_pile:
            return tuple(self.of_one_pile.at(table.one_pile.decode(code)) for code in position)
        return tuple(self.at((pile,)) for pile in position) if getattr(table, "by_pile", False) else None

    @_kept
    def of_one_pile(self) -> "States":
        one_pile = self.table.one_pile
        return States(one_pile, self.rng, self.rules) if one_pile and self.is_side_by_side else self

    @_kept
    def of_several_piles(self) -> "States":
        """In a game of one pile, a bot may still ask for a start with several."""
        if not self.amounts:
            return self
        if self.amounts.seats or self.amounts.own_lasts:
            raise ValueError("rules that tell the players apart cannot be played on several piles")
        return States(SideBySide(self.amounts), self.rng, self.rules)
