"""A visitor's rules and card as they typed them, and the game that they are playing. All live in the address alone."""

import re
import zlib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from string import digits
from urllib.parse import urlencode

from arena.config.document import Node
from arena.config.numbers import tidy
from arena.config.rules import BARS
from arena.errors import ArenaError
from arena.text.language import Text, _

Fields = dict[str, str]

# The controls of a row have its number after these names, as in `after2` and `only2`.
AFTER_ROW = ("after", "only")
SUPPLY_ROW = ("limited", "times")
CARD_ROW = ("when", "is", "last", "own", "seat", "do", "what")
MOST_ROWS = 200

_ONE_PILE = ("moves", "second", "count", "opening", "overshoot", "growth", *BARS)
_GAME = ("game", "most", "code", *_ONE_PILE, "start", "ending", "unsolved")
_CARD = ("period", "starts")
_PLAYERS = ("against", "seat")
_PROGRESS = ("from", "played", "review", "before")  # these mean nothing under other rules
_CHOSEN_FROM_A_LIST = ("when", "do")  # these always have a value, even in a row that is empty
_NUMBERED = re.compile(r"(?P<name>[a-z]+)(?P<number>[1-9][0-9]{0,5})")


class FieldError(ArenaError):
    """Something is wrong with what was typed into one control."""

    def __init__(self, message: str, field: str) -> None:
        super().__init__(message, field)
        self.field = field

    def __str__(self) -> str:
        return str(self.args[0])


@dataclass(frozen=True)
class Project:
    game: Fields
    card: Fields
    match: Fields  # who plays in step 2, and how far they are

    @staticmethod
    def read(query: Mapping[str, str]) -> "Project":
        """Leaves out empty rows and controls, and all that belongs to a single page."""
        typed = {name: value.strip() for name, value in query.items() if value.strip()}
        game = {name: typed[name] for name in _GAME if name in typed}
        game |= numbered(rows(typed, AFTER_ROW)) | numbered(rows(typed, SUPPLY_ROW))
        card = {name: typed[name] for name in _CARD if name in typed}
        card |= numbered(rows(typed, CARD_ROW))
        has_same_rules = typed.get("stamp", _stamp(game)) == _stamp(game)
        kept = (*_PLAYERS, *_PROGRESS) if has_same_rules else _PLAYERS
        return Project(game, card, {}).playing({name: typed[name] for name in kept if name in typed})

    def with_game(self, game: Fields) -> "Project":
        """Another game keeps the card and the players."""
        return Project(game, self.card, {name: self.match[name] for name in _PLAYERS if name in self.match})

    def playing(self, match: Fields) -> "Project":
        """A game in progress gets a stamp of its rules, so that it is dropped when they are changed."""
        match = {name: match[name] for name in (*_PLAYERS, *_PROGRESS) if match.get(name)}
        if any(name in match for name in _PROGRESS):
            match["stamp"] = _stamp(self.game)
        return Project(self.game, self.card, match)

    @property
    def fields(self) -> Fields:
        return self.game | self.card | self.match

    @property
    def has_piles(self) -> bool:
        """Is it a game with several piles? This tells without reading the rules."""
        return "game" in self.game or bool(re.search(r"[\d_] ?\+", tidy(self.game.get("start", ""))))

    @property
    def card_rows(self) -> list[Fields]:
        return rows(self.card, CARD_ROW)

    @property
    def card_speaks_of_one_pile(self) -> bool:
        return "period" in self.card or any(
            row.keys() & {"is", "last"} or row.get("do", "take") not in ("take", "condition") for row in self.card_rows
        )

    def query(self, **others: object) -> str:
        fields = {name: value for name, value in (self.fields | others).items() if value not in ("", None)}
        return urlencode(fields, safe=",")


def _stamp(game: Fields) -> str:
    return f"{zlib.crc32(urlencode(sorted(game.items())).encode()):x}"


def edited(query: Mapping[str, str], edit: str) -> Fields:
    """The fields after a press on a button of one of the card's rows, such as `up-3`. Empty rows count too."""
    fields = dict(query)
    pressed = re.fullmatch(r"(remove|up)-([1-9][0-9]{0,5})", edit)
    if not pressed:
        return fields
    number = int(pressed[2])
    for name in CARD_ROW:
        value = fields.pop(f"{name}{number}", "")
        if pressed[1] == "up":
            above = f"{name}{max(number - 1, 1)}"
            fields[f"{name}{number}"] = fields.get(above, "")
            fields[above] = value
    return fields


def is_game_control(field: str) -> bool:
    return field.rstrip(digits) in (*_GAME, *AFTER_ROW, *SUPPLY_ROW)


def is_card_control(field: str) -> bool:
    return field.rstrip(digits) in (*_CARD, *CARD_ROW)


def rows(fields: Fields, names: Sequence[str]) -> list[Fields]:
    by_number: dict[int, Fields] = {}
    for field, value in fields.items():
        control = _NUMBERED.fullmatch(field)
        if control and control["name"] in names:
            by_number.setdefault(int(control["number"]), {})[control["name"]] = value
    found = [row for _number, row in sorted(by_number.items()) if set(row).difference(_CHOSEN_FROM_A_LIST)]
    if len(found) > MOST_ROWS:
        raise ArenaError(_("The workbench takes up to {most} rows. The command line takes more.", most=MOST_ROWS))
    return found


def numbered(all_rows: Iterable[Fields]) -> Fields:
    return {f"{name}{number}": value for number, row in enumerate(all_rows, 1) for name, value in row.items()}


def node(value: "str | list[Node] | dict[str, Node]", field: str) -> Node:
    """A control's text, for the readers of config files. Their errors give the control's name as their place."""
    return Node(value, field, line=0)


def list_node(items: Iterable[str], field: str) -> Node:
    return node([node(item, field) for item in items], field)


@contextmanager
def blaming_controls(otherwise: str) -> Iterator[None]:
    """Turn an error into a `FieldError` in the control that its node names."""
    try:
        yield
    except FieldError:
        raise
    except ArenaError as error:
        # `Node.fail` words an error from its `place`, which is a control's name here, and the `problem` there.
        arguments = error.text.arguments if isinstance(error.text, Text) else {}
        if "place" in arguments:
            raise FieldError(arguments.get("problem", error.text), arguments["place"]) from None
        raise FieldError(error.text, otherwise) from None
