"""A game of one pile, whose moves are amounts."""

import re
from collections.abc import Hashable, Iterable
from functools import cached_property
from typing import Any, Literal

from arena.game.kinds import subtraction_words
from arena.game.kinds.contexts import compile_table
from arena.game.model import Game, Move, OnePileGame, Opening, Position, Seat, Start, Verb
from arena.game.notation import named_moves, with_tuples
from arena.game.picture import Faces, Picture
from arena.game.piles import Piles
from arena.game.positions import MoveTable
from arena.text.language import _, paragraph

_MOST_FACES = 50
_RING_SIZES = range(3, 9)
_ALWAYS_STORED = ("moves", "forbid_repeat", "forbid_opposite", "after", "misere", "roll", "counts_up")


class Subtraction(OnePileGame):
    @property
    def subtraction(self) -> OnePileGame:
        return self

    @property
    def pile_rules(self) -> OnePileGame:
        return self

    @property
    def from_one_pile(self) -> bool:
        return True

    @property
    def is_die_game(self) -> bool:
        return self.forbid_opposite and self.moves == (1, 2, 3, 4, 5, 6)

    def without_cap(self, largest_pile: int) -> Game | None:
        if self.growth and self.table.remembers_only_last and len(self.moves) == self.moves[-1] < largest_pile:
            return self.changed(moves=tuple(range(1, largest_pile + 1)))
        return None

    @cached_property
    def table(self) -> MoveTable:
        return compile_table(self)

    def check_size(self) -> None:
        """Raises `ArenaError` if these rules have too many contexts. With only the last move to remember, none do."""
        if self.forbid_own_repeat or self.supply or self.seat_moves:
            compile_table(self)

    def openings(self, start: Start) -> list[Opening]:
        position = self.start(start)
        rolls = self.legal(position) if self.roll else ()
        if not rolls:
            return [Opening((), position)]
        return [Opening((roll,), self.after(position, roll)) for roll in rolls]

    def longest_game(self, start: Start) -> int:
        return self.table.longest_game(self.start(start).pile)

    def numbered_moves(self, position: Position, numbers: Iterable[int]) -> tuple[Move, ...]:
        return tuple(numbers)

    def piles(self, position: Position) -> Piles:
        return (self.left(position),)

    def lasts(self, position: Position) -> tuple[int | None, ...]:
        return (self.last(position),)

    def own_last(self, position: Position) -> int | None:
        return self.table.own_last(position)

    def supplies(self, position: Position) -> tuple[dict[int, int], ...]:
        return (self.table.supply(position) or {},)

    def seat(self, position: Position) -> Seat | None:
        return self.table.seat(position)

    def barred(self, position: Position) -> tuple[int, ...]:
        seat = self.seat(position)
        return self._not_allowed(position, self.moves_of(seat) if seat else self.moves)

    def _not_allowed(self, position: Position, moves: tuple[int, ...]) -> tuple[int, ...]:
        _pile, context = position
        allowed = set(self.table.allowed[context])
        return tuple(move for move in moves if move not in allowed)

    def future_key(self, position: Position) -> Hashable:
        pile, context = position
        return pile, self.table.following[context]

    @property
    def verb(self) -> Verb:
        return "adds" if self.counts_up else "takes"

    def describe(self) -> str:
        return paragraph(subtraction_words.sentences_on_rules(self))

    def memory_in_words(self, position: Position) -> tuple[str, ...]:
        return (subtraction_words.memory(self, position),)

    def how_to_type(self) -> str:
        return _("Type a number, 'hint' or 'quit'.")

    def how_to_type_a_game(self) -> str:
        return _("Type the moves as whole numbers with spaces between them, such as 2 3 1.")

    def spaced_moves(self, noted: str) -> str:
        noted = re.sub(r" - |(?<=\d)[-.](?=\d)|[+]", " ", noted)
        digits_run_together = self.moves[-1] < 10 and re.fullmatch(r"[1-9]{2,}", noted)
        return " ".join(noted) if digits_run_together else noted

    def picture(self, start: Start, position: Position) -> Picture:
        goal = self.start(start).pile if self.counts_up else None
        legal = self.legal(position)
        if len(self.moves) > _MOST_FACES:
            note = _("Allowed now: {moves:and}.", moves=named_moves(legal)) if legal else ""
            return Picture("piles", self.piles(position), (note,), goal)
        barred = self._not_allowed(position, self.moves)
        supply = self.table.supply(position) or {}
        faces = Faces(self._shape_of_faces(), self.moves, legal, barred, tuple(supply.items()))
        note = _("Barred now: {moves:and}.", moves=named_moves(barred)) if barred else ""
        return Picture("piles", self.piles(position), (note,), goal, faces)

    def _shape_of_faces(self) -> Literal["die", "ring", "plain"]:
        if self.is_die_game:
            return "die"
        if self.forbid_repeat and len(self.moves) in _RING_SIZES:
            return "ring"
        return "plain"

    def identity(self) -> tuple[object, ...]:
        """Counting up changes only how the game is shown, so it stands as False."""
        rules = self.to_data() | {"counts_up": False}
        first = [rules.pop(name) for name in _ALWAYS_STORED]
        return (*first, *rules.items())

    def settings_identity(self) -> str:
        rules = ", ".join(f"{name}={value!a}" for name, value in self.to_data().items())
        return f"Rules({rules})"

    def to_data(self) -> dict[str, object]:
        """The fields, in their order. A later rule is left out unless it is in use, so adding one changes no seed."""
        rules = {"after" if name == "only_after" else name: getattr(self, name) for name in self.__dataclass_fields__}
        rules["unsolved"] = not rules.pop("solve")
        return {name: value for name, value in rules.items() if value or name in _ALWAYS_STORED}

    @staticmethod
    def from_data(data: dict[str, Any]) -> "Subtraction":
        rules = {name: with_tuples(value) for name, value in data.items()}
        only_after, is_unsolved = rules.pop("after"), rules.pop("unsolved", False)
        return Subtraction(**rules, only_after=only_after, solve=not is_unsolved)
