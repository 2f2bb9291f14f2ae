"""A game of one pile, played on each of several piles. A move is the piles that it leaves."""

from dataclasses import dataclass, field, replace
from functools import cached_property, partial

from arena.errors import ArenaError
from arena.game import piles as tables
from arena.game.errors import game_error
from arena.game.kinds import subtraction_words
from arena.game.kinds.subtraction import Subtraction
from arena.game.model import Game, Move, OnePileGame, Position, Start
from arena.game.notation import as_piles
from arena.game.piles import Piles
from arena.text.language import _, paragraph


@dataclass(frozen=True)
class SideBySide(Game):
    each_pile: Subtraction
    misere: bool
    solve: bool
    starts: tuple[Piles, ...] = field(default=(), hash=False, repr=False)  # there can be too many to hash often

    @property
    def pile_rules(self) -> OnePileGame:
        return self.each_pile

    @cached_property
    def table(self) -> tables.SideBySide:
        return tables.SideBySide(self.each_pile.table, partial(game_error, ""))

    def start(self, start: Start) -> Position:
        return self.table.start(as_piles(start))

    def after(self, position: Position, move: Move) -> Position:
        return self.table.after(position, as_piles(move))

    def longest_game(self, start: Start) -> int:
        return sum(map(self.each_pile.longest_game, as_piles(start)))

    def piles(self, position: Position) -> Piles:
        return self.table.left(position)

    def lasts(self, position: Position) -> tuple[int | None, ...]:
        return tuple(map(self.each_pile.last, self._parts(position)))

    def supplies(self, position: Position) -> tuple[dict[int, int], ...]:
        return tuple(self.each_pile.table.supply(part) or {} for part in self._parts(position))

    def _parts(self, position: Position) -> list[Position]:
        return [self.each_pile.table.decode(code) for code in position]

    def describe(self) -> str:
        counting_down = replace(self.each_pile, counts_up=False)
        opening = _("Move in one pile of your choice. Each pile is a game of its own, with these rules.")
        return paragraph([opening, counting_down.describe()])

    def outline(self) -> list[str]:
        return [] if self.from_one_pile else [_("Several piles lie side by side, and a turn is a move in one of them.")]

    def memory_in_words(self, position: Position) -> tuple[str, ...]:
        return tuple(subtraction_words.memory(self.each_pile, part) for part in self._parts(position))

    def identity(self) -> tuple[object, ...]:
        return ("side by side", self.each_pile.identity())

    def to_data(self) -> dict[str, object]:
        return {"side_by_side": self.each_pile.to_data()}


def side_by_side(rules: Subtraction) -> SideBySide:
    if keys := keys_of_the_whole_game(rules):
        raise ArenaError(_("'{key}' cannot be played on several piles. Remove it, or give one pile.", key=keys[0]))
    return SideBySide(rules, rules.misere, rules.solve)


def keys_of_the_whole_game(rules: OnePileGame) -> list[str]:
    """The keys in use that cannot apply to each pile on its own."""
    keys = {
        "moves: {first: ..., second: ...}": rules.seat_moves,
        "forbid: own_repeat": rules.forbid_own_repeat,
        "opening: roll": rules.roll,
    }
    return [key for key, is_used in keys.items() if is_used]
