"""What a Python bot is asked with."""

import random
from typing import NamedTuple

from arena.game.positions import MoveTable, Position, Seat

_KEPT_STATES = 100_000


class Rules:
    """What a bot sees as `state.rules`."""

    __slots__ = ("_contexts", "misere", "moves", "table")
    moves: tuple[int, ...]
    misere: bool
    table: MoveTable  # for the bundled solver
    _contexts: dict[int | None, int]  # by the last move, if the rules remember nothing else

    def __init__(self, table: MoveTable) -> None:
        lasts = table.lasts if table.remembers_only_last else ()
        object.__setattr__(self, "moves", table.moves)
        object.__setattr__(self, "misere", table.misere)
        object.__setattr__(self, "table", table)
        object.__setattr__(self, "_contexts", {last: context for context, last in enumerate(lasts)})

    def legal(self, pile: int, last: int | None = None) -> tuple[int, ...]:
        if not self._contexts:
            raise TypeError(
                "these rules remember more than the last move, so rules.legal(pile, last) cannot be right: "
                "use state.after(move).legal"
            )
        context = self._contexts[last or None]
        if pile > self.moves[-1]:
            return self.table.allowed[context]  # bots fill large tables with this, so it makes no Position
        return self.table.legal(Position(pile, context))

    def __setattr__(self, name: str, value: object) -> None:
        raise AttributeError("the rules cannot be changed")

    def __deepcopy__(self, memo: object) -> "Rules":
        return self

    def __repr__(self) -> str:
        return f"Rules(moves={self.moves}, misere={self.misere})"


class _Fields(NamedTuple):
    pile: int
    last: int | None
    legal: tuple[int, ...]
    rng: random.Random
    rules: Rules


class State(_Fields):
    """A position, as the player to move sees it. Bots unpack the five fields, so all else is an attribute."""

    _context: int

    @property
    def key(self) -> Position:
        """Equal for equal positions: the pile, and a number for all that the rules remember."""
        by_last = self.rules._contexts
        return Position(self.pile, by_last[self.last or None] if by_last else self._context)

    def after(self, move: int) -> "State":
        """The opponent's state after this move. Its `legal` is empty if the game is then over."""
        if move not in self.legal:
            raise ValueError(f"state.after({move!r}): the legal moves are {self.legal}")
        return _state_at(self.rules.table.after(self.key, move), self.rng, self.rules)

    @property
    def own_last(self) -> int | None:
        return self.rules.table.own_last(self.key)

    @property
    def seat(self) -> Seat | None:
        return self.rules.table.seat(self.key)

    @property
    def supply(self) -> dict[int, int] | None:
        return self.rules.table.supply(self.key)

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
    table = rules.table
    state = tuple.__new__(State, (position.pile, table.lasts[position.context], table.legal(position), rng, rules))
    if not table.remembers_only_last:
        vars(state)["_context"] = position.context
    return state


class States:
    """States cannot be changed, so one object serves every game that reaches a position."""

    def __init__(self, rules: Rules, rng: random.Random) -> None:
        self.rules = rules
        self.rng = rng
        self.by_code: dict[int, State] = {}  # a plain dict is looked up faster than a subclass with `__missing__`

    def add(self, code: int) -> State:
        if len(self.by_code) > _KEPT_STATES:
            self.by_code.clear()
        state = self.by_code[code] = _state_at(self.rules.table.decode(code), self.rng, self.rules)
        return state
