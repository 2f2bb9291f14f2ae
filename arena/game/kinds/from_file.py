"""A game whose moves come from a Python file: a bundled one, or the teacher's own."""

import ast
import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache, partial
from random import Random
from typing import Any

from arena.errors import ArenaError
from arena.game.bundled import GAMES, BundledGame, octal_in_words
from arena.game.errors import game_error
from arena.game.game_file import GameFile, LoadedFile
from arena.game.guarded_file import GuardedFile
from arena.game.kinds.subtraction_words import who_loses
from arena.game.model import SEATS, Game, Move, Position, Seat, Start
from arena.game.notation import as_piles
from arena.game.picture import Picture
from arena.game.piles import Piles, PilesTable, table_of_file
from arena.text.language import _, paragraph, translated
from arena.text.wording import one_line

_TRIES_FOR_A_START = 20
_STORED = ("name", "digest", "about", "by_pile", "params_json", "has_seats", "has_picture")


@dataclass(frozen=True)
class FromFile(Game):
    code: GameFile = field(repr=False)
    misere: bool = False
    solve: bool = True
    starts: tuple[Piles, ...] = field(default=(), hash=False, repr=False)  # there can be too many to hash often
    pictures: Mapping[Position, tuple[str, ...]] = field(default_factory=dict, compare=False, repr=False)  # if stored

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
        return table_of_file(_loaded(self.code), self.misere)

    # The seat comes after the piles, as in `piles.SeatRule`. A stored game needs these four, but has no table.

    def start(self, start: Start) -> Position:
        return (*as_piles(start), 0) if self.code.has_seats else as_piles(start)

    def after(self, position: Position, move: Move) -> Position:
        return (*as_piles(move), 1 - position[-1]) if self.code.has_seats else as_piles(move)

    def piles(self, position: Position) -> Piles:
        return position[:-1] if self.code.has_seats else position

    def seat(self, position: Position) -> Seat | None:
        return SEATS[position[-1]] if self.code.has_seats else None

    def longest_game(self, start: Start) -> int:
        return sum(as_piles(start))

    def _what_counts(self, move: Move) -> Sequence[int]:
        """Where each pile is a game of its own, the order of the piles means nothing either."""
        return sorted(filter(None, as_piles(move))) if self.code.by_pile else super()._what_counts(move)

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
        if bundled and bundled.how_to_press:
            return translated(bundled.how_to_press)
        return _("Press the squares that your move changes.") if self.has_picture else super().how_to_press()

    @property
    def has_picture(self) -> bool:
        return self.code.has_picture

    def drawn_rows(self, position: Position) -> tuple[str, ...]:
        if self.has_picture and self.code.source:
            return _loaded(self.code).picture(self.piles(position))
        return self.pictures.get(position, ())

    def with_pictures(self, pictures: Mapping[Position, tuple[str, ...]]) -> Game:
        return replace(self, pictures=pictures) if self.has_picture and not self.code.source else self

    def picture(self, start: Start, position: Position) -> Picture:
        if rows := self.drawn_rows(position):
            return Picture("grid", self.piles(position), rows=rows)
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
    """The file is only read here. It runs when a move, a picture or a drawn start is first asked for."""
    try:
        module = ast.parse(source)
    except SyntaxError as error:
        raise game_error(path, "unloadable", error.lineno or 0, error=f"{type(error).__name__}: {error.msg}") from None
    except (ValueError, RecursionError, MemoryError) as error:
        raise game_error(path, "unloadable", error=repr(error)) from None
    functions = {node.name: node for node in module.body if isinstance(node, ast.FunctionDef)}
    rules = [functions[name] for name in ("pile_moves", "moves") if name in functions]
    if len(rules) != 1:
        raise game_error(path, "two_rules" if rules else "no_rule")
    [rule] = rules
    by_pile = rule.name == "pile_moves"
    has_seats = [argument.arg for argument in rule.args.args[1:2]] == ["seat"] and "seat" not in params
    if by_pile and has_seats:
        raise game_error(path, "seat_by_pile", rule.lineno)
    code = GameFile(
        name,
        digest="" if bundled else _digest(source),
        about=one_line(ast.get_docstring(rule) or ast.get_docstring(module) or ""),
        by_pile=by_pile,
        params_json=json.dumps(params, sort_keys=True),
        has_seats=has_seats,
        has_picture="picture" in functions,
        source=source,
        path=path,
        line=0 if bundled else rule.lineno,
        octal_digits=octal_digits,
    )
    return FromFile(code)


@lru_cache(maxsize=64)
def _loaded(code: GameFile) -> LoadedFile:
    if not code.source:
        raise ArenaError(_("A store does not hold the code of the game '{name}'. Use its config.", name=code.name))
    error = partial(game_error, code.path, line=code.line)
    return GuardedFile(code, error) if code.digest else LoadedFile(code, error)


@lru_cache(maxsize=64)
def drawn_starts(code: GameFile, count: int, seed: int) -> list[Piles]:
    """Distinct starts from the file's `start(rng)`. A larger count keeps the earlier ones."""
    file, starts = _loaded(code), dict[Piles, None]()
    for attempt in range(_TRIES_FOR_A_START * count):
        start, again = (file.start(Random(f"start {seed} {attempt}")) for _twice in range(2))
        if start != again:
            raise file.error("start_by_chance", line=0)
        starts[start] = None
        if len(starts) == count:
            return list(starts)
    raise file.error("few_starts", line=0)


def _digest(source: str) -> str:
    return hashlib.sha256(source.encode()).hexdigest()
