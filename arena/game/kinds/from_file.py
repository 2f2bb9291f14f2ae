"""A game whose moves come from a Python file: a bundled one, or the teacher's own."""

import ast
import hashlib
import json
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import Any

from arena.errors import ArenaError
from arena.game.bundled import GAMES, BundledGame, octal_in_words
from arena.game.errors import game_error
from arena.game.game_file import GameFile, LoadedFile
from arena.game.guarded_file import GuardedFile
from arena.game.kinds.subtraction_words import who_loses
from arena.game.model import Game, Move, Position, Start
from arena.game.notation import as_piles, without_empty_end
from arena.game.picture import Picture
from arena.game.piles import Piles, PilesTable, table_of_file
from arena.text.language import _, paragraph, translated
from arena.text.wording import one_line

_STORED = ("name", "digest", "about", "by_pile", "params_json")


@dataclass(frozen=True)
class FromFile(Game):
    code: GameFile = field(repr=False)
    misere: bool = False
    solve: bool = True
    starts: tuple[Piles, ...] = field(default=(), hash=False, repr=False)  # there can be too many to hash often

    @property
    def name(self) -> str:
        return self.code.name

    @property
    def family(self) -> str | None:
        """The game's key in `bundled.GAMES`, or None for the teacher's own file."""
        return None if self.code.digest else self.name.partition("-")[0]

    @property
    def bundled(self) -> BundledGame | None:
        return GAMES[self.family] if self.family else None

    @property
    def params(self) -> dict[str, object]:
        return self.code.params

    @cached_property
    def table(self) -> PilesTable:
        code = self.code
        if not code.source:
            raise ArenaError(_("A store does not hold the code of the game '{name}'. Use its config.", name=code.name))
        error = partial(game_error, code.path, line=code.line)
        return table_of_file(LoadedFile(code, error) if self.bundled else GuardedFile(code, error), self.misere)

    def start(self, start: Start) -> Position:
        return as_piles(start)

    def legal(self, position: Position) -> tuple[Piles, ...]:
        return self.table.legal(position)

    def after(self, position: Position, move: Move) -> Position:
        return as_piles(move)

    def longest_game(self, start: Start) -> int:
        return sum(as_piles(start))

    def piles(self, position: Position) -> Piles:
        return position

    def move_meant(self, legal: Sequence[Move], typed: Move) -> Move:
        """Where each pile is a game of its own, the order of the piles means nothing either."""

        def what_counts(move: Move) -> Sequence[int]:
            return sorted(filter(None, as_piles(move))) if self.code.by_pile else without_empty_end(move)

        if typed in legal:
            return typed
        return next((move for move in legal if what_counts(move) == what_counts(typed)), typed)

    def describe(self) -> str:
        return paragraph([*self._moves_in_words(), who_loses(self)])

    def _moves_in_words(self) -> list[str]:
        if self.family == "octal":
            return octal_in_words(str(self.params["code"]))
        if bundled := self.bundled:
            sentence = bundled.on_one_pile if self.from_one_pile and bundled.on_one_pile else bundled.rules
            return [_(sentence, **self.params)]
        sentences = [self.code.about or _("The moves are those of the file {name}.py.", name=self.name)]
        if params := [f"{name} = {value}" for name, value in self.params.items()]:
            sentences.append(_("Here {params:and}.", params=params))
        return sentences

    def how_to_press(self) -> str:
        bundled = self.bundled
        return translated(bundled.how_to_press) if bundled and bundled.how_to_press else super().how_to_press()

    def picture(self, start: Start, position: Position) -> Picture:
        return Picture(self.bundled.look if self.bundled else "piles", self.piles(position))

    def identity(self) -> tuple[object, ...]:
        return ("game", self.name, self.code.digest, self.code.params_json, self.misere, self.solve)

    @property
    def revision(self) -> str:
        return _digest(self.code.source) if self.bundled else ""

    def to_data(self) -> dict[str, object]:
        code = {name: getattr(self.code, name) for name in _STORED}
        return {"game": code, "misere": self.misere, "solve": self.solve}

    @staticmethod
    def from_data(fields: dict[str, Any]) -> "FromFile":
        return FromFile(GameFile(**fields["game"]), fields["misere"], fields["solve"])


def game_of_file(
    name: str, source: str, params: dict[str, object], path: str, bundled: bool = False, octal_digits: int = 0
) -> FromFile:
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
    digest = "" if bundled else _digest(source)
    by_pile, params_json = rules[-1].name == "pile_moves", json.dumps(params, sort_keys=True)
    line = 0 if bundled else rules[-1].lineno
    return FromFile(GameFile(name, digest, about, by_pile, params_json, source, path, line, octal_digits))


def _digest(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()
