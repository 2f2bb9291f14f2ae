"""What a Python bot is asked with."""

import random
from bisect import bisect_left
from collections.abc import Sequence
from functools import cached_property
from operator import index
from typing import Any, NamedTuple

from arena.game.piles import Piles, PilesTable, SideBySide
from arena.game.positions import MoveTable, Position, Seat

_KEPT_STATES = 100_000
_KEPT_BYTES = 32_000_000  # of states with several piles, whose sizes differ widely


class Rules:
    """What a bot sees as `state.rules`. Side by side, they are the rules of each pile."""

    __slots__ = ("_contexts", "_one_pile", "_states", "game", "misere", "moves", "table")
    game: str | None
    moves: tuple[int, ...]  # empty in a game that has a name
    misere: bool
    table: MoveTable | PilesTable  # for the bundled solver
    _one_pile: MoveTable  # None in a game that has a name
    _contexts: dict[int | None, int]  # by the last move, if the rules remember nothing else
    _states: "States"

    def __init__(self, table: MoveTable | PilesTable) -> None:
        if not isinstance(table, MoveTable | PilesTable):
            raise TypeError("Rules is only the type of state.rules. To get a state, call arena.start('dice', 20)")
        game, one_pile = (table.game, table.one_pile) if isinstance(table, PilesTable) else (None, table)
        lasts = one_pile.lasts if one_pile and one_pile.remembers_only_last else ()
        object.__setattr__(self, "game", game)
        object.__setattr__(self, "moves", one_pile.moves if one_pile else ())
        object.__setattr__(self, "misere", table.misere)
        object.__setattr__(self, "table", table)
        object.__setattr__(self, "_one_pile", one_pile)
        object.__setattr__(self, "_contexts", {last: context for context, last in enumerate(lasts)})

    def start(self, start: int | Sequence[int]) -> "State":
        """The state before the first move, from one pile or from several."""
        piles = tuple(map(index, start)) if isinstance(start, tuple | list) else (index(start),)  # type: ignore[arg-type]
        if not piles or min(piles) < 0:
            raise ValueError(f"rules.start({start!r}): a start is one or more piles, none of them below 0")
        states = self._states
        if len(piles) == 1 and self._one_pile:
            return _state_at(Position(piles[0]), states.rng, self)
        return states.among_piles(states.piles_table.start(piles))

    def legal(self, pile: int, last: int | None = None) -> tuple[int, ...]:
        if not self._contexts:
            reason = f"{self.game} has no amounts" if self.game else "these rules remember more than the last move"
            raise TypeError(f"{reason}, so rules.legal(pile, last) cannot be right: use state.after(move).legal")
        context = self._contexts[last or None]
        if pile > self.moves[-1]:
            return self._one_pile.allowed[context]  # bots fill large tables with this, so it makes no Position
        return self._one_pile.legal(Position(pile, context))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("the rules cannot be changed")

    def __deepcopy__(self, memo: object) -> "Rules":
        return self

    def __repr__(self) -> str:
        shown = f"game={self.game!r}" if self.game else f"moves={self.moves}"
        return f"Rules({shown}, misere={self.misere})"


class _Fields(NamedTuple):
    # With several piles the first two are None, and a move is a tuple. Bots for one pile need not test for that.
    pile: int
    last: int | None
    legal: tuple[Any, ...]
    rng: random.Random
    rules: Rules


class State(_Fields):
    """A position, as the player to move sees it. Bots unpack the five fields, so all else is an attribute."""

    _context: int

    @property
    def key(self) -> Any:
        """Equal for equal positions. For one pile it is the pile, and a number for all that the rules remember."""
        by_last = self.rules._contexts
        return Position(self.pile, by_last[self.last or None] if by_last else self._context)

    @property
    def position(self) -> Any:
        """For the bundled solver."""
        return self.key

    @property
    def piles(self) -> Piles:
        return (self.pile,)

    @property
    def parts(self) -> "tuple[State, ...] | None":
        """A state for each pile alone. None if the game's rule is for the whole position."""
        return (self,)

    def after(self, move: Any) -> "State":
        """The opponent's state after this move. Its `legal` is empty if the game is then over."""
        if move not in self.legal:
            raise ValueError(f"state.after({move!r}): the legal moves are {self.legal}")
        return _state_at(self.rules._one_pile.after(self.key, move), self.rng, self.rules)

    @property
    def own_last(self) -> int | None:
        return self.rules._one_pile.own_last(self.key)

    @property
    def seat(self) -> Seat | None:
        return self.rules._one_pile.seat(self.key)

    @property
    def supply(self) -> dict[int, int] | None:
        return self.rules._one_pile.supply(self.key)

    def __eq__(self, other: object) -> bool:
        same_context = not isinstance(other, State) or vars(self) == vars(other)
        return same_context and tuple.__eq__(self, other) is True

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return tuple.__hash__(self) + getattr(self, "_context", 0)

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("the state cannot be changed")

    def __repr__(self) -> str:
        return f"State(pile={self.pile}, last={self.last}, legal={self.legal})"


def _state_at(position: Position, rng: random.Random, rules: Rules) -> State:
    table = rules._one_pile
    state = tuple.__new__(State, (position.pile, table.lasts[position.context], table.legal(position), rng, rules))
    if not table.remembers_only_last:
        vars(state)["_context"] = position.context
    return state


class PilesState(State):
    """A position with several piles. A move is the piles that it leaves."""

    position: Piles = ()
    own_last = seat = supply = None

    @cached_property
    def key(self) -> Any:
        """Side by side it is the keys of the parts, which a bot may well keep in the same dict."""
        one_pile = self.rules._one_pile
        return tuple(map(one_pile.decode, self.position)) if one_pile else self.position

    @cached_property
    def piles(self) -> Piles:
        return self.rules._states.piles_table.left(self.position)

    @cached_property
    def parts(self) -> tuple[State, ...] | None:
        states = self.rules._states
        if self.rules._one_pile:
            return tuple(_state_at(position, self.rng, self.rules) for position in self.key)
        return tuple(states.among_piles((pile,)) for pile in self.piles) if states.piles_table.by_pile else None

    def after(self, move: Any) -> State:
        place = self._place_of(tuple(move) if isinstance(move, list) else move)
        if not place:
            raise ValueError(f"state.after({move!r}): a move is one of the positions in state.legal")
        states = self.rules._states
        return states.among_piles(states.piles_table.after(self.position, self.legal[place - 1]))

    def _place_of(self, move: object) -> int:
        """In `legal`, counted from 1; or else 0."""
        try:
            before = bisect_left(self.legal, move)  # type: ignore[call-overload]
        except TypeError:
            return 0
        return before + 1 if self.legal[before : before + 1] == (move,) else 0

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PilesState) and (self.position, self.rules) == (other.position, other.rules)

    def __hash__(self) -> int:
        return hash(self.position)

    def __repr__(self) -> str:
        return f"State(piles={self.piles}, legal={self.legal})"


Question = tuple[PilesState, tuple[Piles, ...], dict[Piles, int]]  # a state, its `legal`, and each move's place from 1


class States:
    """States cannot be changed, so one object serves every game that reaches a position."""

    def __init__(self, rules: Rules, rng: random.Random) -> None:
        object.__setattr__(rules, "_states", self)
        self.rules = rules
        self.rng = rng
        self.by_code: dict[int, State] = {}  # a plain dict is looked up faster than a subclass with `__missing__`

        # The rest is for several piles, whose codes are small, and mean only what the worker says.
        self.questions: list[Question | None] = []  # by code
        self._positions: dict[int, Piles] = {}  # by code
        self._by_position: dict[Piles, PilesState] = {}
        self._moves: dict[Piles, Piles] = {}  # one object for equal moves, so that more fit the processor's caches
        self._bytes = 0

    def use(self, rng: random.Random) -> None:
        if rng is not self.rng:
            self.rng = rng
            self._forget()

    def add(self, code: int) -> State:
        """Of one pile."""
        if len(self.by_code) > _KEPT_STATES:
            self._forget()
        state = self.by_code[code] = _state_at(self.rules._one_pile.decode(code), self.rng, self.rules)
        return state

    def learn(self, forget_others: bool, positions: dict[int, Piles]) -> None:
        """What the worker's codes stand for."""
        if forget_others:
            self._positions.clear()
        self._positions.update(positions)
        self.questions += [None] * (max(positions) + 1 - len(self.questions))

    def add_question(self, code: int) -> Question:
        state = self.among_piles(self._positions[code])
        places = {move: place for place, move in enumerate(state.legal, 1)}
        question = self.questions[code] = (state, state.legal, places)
        return question

    def among_piles(self, position: Piles) -> PilesState:
        state = self._by_position.get(position)
        if state is None:
            if self._bytes > _KEPT_BYTES:
                self._forget()
            moves = self.piles_table.legal(position)
            legal = tuple(map(self._moves.setdefault, moves, moves))
            state = self._by_position[position] = tuple.__new__(PilesState, (None, None, legal, self.rng, self.rules))
            vars(state)["position"] = position
            self._bytes += (3 + len(legal)) * (150 + 8 * len(position))  # at most
        return state

    @cached_property
    def piles_table(self) -> PilesTable:
        """In a game of one pile, a bot may still ask for a start with several."""
        table = self.rules.table
        if isinstance(table, PilesTable):
            return table
        if table.seats or table.own_lasts:
            raise ValueError("rules that tell the players apart cannot be played on several piles")
        return SideBySide(table)

    def _forget(self) -> None:
        self.by_code.clear()
        self.questions[:] = [None] * len(self.questions)
        self._by_position.clear()
        self._moves.clear()
        self._bytes = 0
