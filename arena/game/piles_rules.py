"""The rules of games with several piles."""

import ast
import hashlib
import json
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any

from arena.errors import ArenaError
from arena.game.errors import game_error
from arena.game.piles import GameFile, Piles, PilesTable, SideBySide, run_game_file
from arena.game.positions import Seat, other_seat
from arena.game.rules import Opening, Rules
from arena.text.language import _
from arena.text.wording import one_line


@dataclass(frozen=True)
class GameCode:
    """A game's file."""

    name: str
    digest: str  # of the text. A bundled game has none, so that its seeds outlast a change to its file
    about: str
    by_pile: bool  # it has `pile_moves`, and not `moves`
    params_json: str = "{}"
    # A store keeps none of the rest.
    source: str = field(default="", repr=False)
    path: str = ""  # for messages
    octal_digits: int = 0


@dataclass(frozen=True)
class PilesRules:
    """Either `one_pile` side by side, or the game of a file. `AnyRules` explains the methods."""

    one_pile: Rules | None = None
    code: GameCode | None = None
    misere: bool = False
    solve: bool = True
    # It is solved from all of these at once. They are no part of its identity, and can be too many to hash often.
    starts: tuple[Piles, ...] = field(default=(), hash=False, repr=False)

    roll = False
    counts_up = False

    @property
    def game(self) -> str | None:
        return self.code.name if self.code else None

    @property
    def bundled(self) -> bool:
        return self.code is not None and not self.code.digest

    @property
    def about(self) -> str:
        return self.code.about if self.code else ""

    @property
    def params(self) -> dict[str, Any]:
        return dict(json.loads(self.code.params_json)) if self.code else {}

    @cached_property
    def table(self) -> PilesTable:
        code = self.code
        if code is None:
            return self._side_by_side
        if not code.source:
            raise ArenaError(_("A store does not hold the code of the game '{name}'. Use its config.", name=code.name))
        file = GameFile(code.name, code.source, code.by_pile, self.params, code.octal_digits)
        return run_game_file(file, self.misere, partial(game_error, code.path))

    @cached_property
    def _side_by_side(self) -> SideBySide:
        assert self.one_pile
        return SideBySide(self.one_pile.table, partial(game_error, ""))

    def __getstate__(self) -> dict[str, object]:
        """A table is made anew wherever it is needed."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def legal(self, position: Piles) -> tuple[Piles, ...]:
        return self.table.legal(position)

    def likeness(self, position: Piles) -> Piles:
        return position

    def number_of(self, position: Piles, move: Piles) -> int:
        return self.legal(position).index(move) + 1

    # The rest never run a game's file, so they also work on rules from a store.

    def start(self, start: Piles) -> Piles:
        return self._side_by_side.start(start) if self.one_pile else start

    def after(self, position: Piles, move: Piles) -> Piles:
        return self._side_by_side.after(position, move) if self.one_pile else move

    def left(self, position: Piles) -> Piles:
        return self._side_by_side.left(position) if self.one_pile else position

    def last(self, position: Piles) -> tuple[int | None, ...] | None:
        return self._side_by_side.last(position) if self.one_pile else None

    def longest_game(self, start: Piles) -> int:
        return sum(map(self.one_pile.longest_game, start) if self.one_pile else start)

    def openings(self, start: Piles) -> list[Opening]:
        return [Opening((), self.start(start))]

    def winner_when_stuck(self, stuck: Seat) -> Seat:
        return stuck if self.misere else other_seat(stuck)


def side_by_side(rules: Rules) -> PilesRules:
    if keys := keys_of_the_whole_game(rules):
        raise ArenaError(_("'{key}' cannot be played on several piles. Remove it, or give one pile.", key=keys[0]))
    return PilesRules(rules, misere=rules.misere, solve=rules.solve)


def keys_of_the_whole_game(rules: Rules) -> list[str]:
    """Those in use that cannot apply to each pile on its own."""
    keys = {
        "moves: {first: ..., second: ...}": rules.seat_moves,
        "forbid: own_repeat": rules.forbid_own_repeat,
        "opening: roll": rules.roll,
    }
    return [key for key, is_used in keys.items() if is_used]


def rules_of_file(
    name: str, source: str, params: dict[str, object], path: str, bundled: bool = False, octal_digits: int = 0
) -> PilesRules:
    """The file is only read here. It runs when a move is first asked for, so merely reading a config runs nothing."""
    try:
        module = ast.parse(source)
    except SyntaxError as error:
        raise game_error(path, "unloadable", error.lineno or 0, error=f"{type(error).__name__}: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise game_error(path, "unloadable", error=repr(error)) from None
    rules = [node for node in module.body if isinstance(node, ast.FunctionDef) and node.name in ("pile_moves", "moves")]
    if len({rule.name for rule in rules}) != 1:
        raise game_error(path, "two_rules" if rules else "no_rule")
    about = one_line(ast.get_docstring(rules[-1]) or ast.get_docstring(module) or "")
    digest = "" if bundled else hashlib.sha256(source.encode()).hexdigest()
    by_pile, params_json = rules[-1].name == "pile_moves", json.dumps(params, sort_keys=True)
    return PilesRules(code=GameCode(name, digest, about, by_pile, params_json, source, path, octal_digits))
