"""Turns the controls of step 1 into rules, and back."""

import re
from functools import cache
from typing import NamedTuple
from urllib.parse import parse_qsl

from arena.config.document import Node
from arena.config.numbers import tidy
from arena.config.rules import BARS, changed_game, each_move_once, written_rules
from arena.config.starts import with_start
from arena.config.workbench_address import game_fields
from arena.errors import ArenaError
from arena.game.bundled import GAMES
from arena.game.model import Game, OnePileGame, RuleSet, Start
from arena.game.notation import as_piles, written
from arena.game.piles import MOST_LEGAL, MOST_PILES, Piles
from arena.game.presets import bundled_game, presets
from arena.game.solving.reach import check_solvable
from arena.site.workbench.project import (
    AFTER_ROW,
    SUPPLY_ROW,
    FieldError,
    Fields,
    Project,
    blaming_controls,
    list_node,
    node,
    rows,
)
from arena.site.workbench.typed_text import items_of, number_node, numbers_node, read_piles, unreadable
from arena.text.language import N_, _


class Preset(NamedTuple):
    title: str
    start: str
    use: str = ""  # the name that configs know it by, if that is another


PRESETS = {
    "dice": Preset(N_("The die game"), "50"),
    "race-3": Preset(N_("The race to 20"), "20"),
    "pentagon": Preset(N_("The pentagon"), "20"),
    "no-repeat-7": Preset(N_("No repeats, 1 to 7"), "40"),
    "thirty-one": Preset(N_("Thirty-one"), "31"),
    "fibonacci-20": Preset(N_("Fibonacci's game"), "20"),
}
# By their keys in `bundled.GAMES`, and then one for games side by side.
PILES_PRESETS = {
    "nim": Preset(N_("Nim"), "3+4+5"),
    "wythoff": Preset(N_("Wythoff's game"), "7+10"),
    "chomp": Preset(N_("Chomp"), "6+6+6+6"),
    "kayles": Preset(N_("Kayles"), "11"),
    "domineering": Preset(N_("Domineering"), "15+15+15+15"),
    "moore": Preset(N_("Moore's Nim"), "2+3+4+5", "moore-2"),
    "euclid": Preset(N_("Euclid's game"), "7+25"),
    "staircase": Preset(N_("Staircase Nim"), "2+3+4+2"),
    "dawson": Preset(N_("Dawson's chess"), "12"),
    "grundy": Preset(N_("Grundy's game"), "12"),
    "lasker": Preset(N_("Lasker's Nim"), "3+4+5"),
    "squares": Preset(N_("Take a square"), "30"),
    "primes": Preset(N_("Take a prime"), "30"),
    "octal": Preset(N_("An octal code"), "12", "octal-0.07"),
    "side-by-side": Preset(N_("The die game, side by side"), "9+13+20", "dice"),
}
ALL_PRESETS = PRESETS | PILES_PRESETS


class Setup(NamedTuple):
    rules: Game
    start: Start
    keys: dict[str, Node]  # as a config gives these rules. Side by side they are the rules of one pile

    @property
    def rules_yaml(self) -> str:
        return "".join(f"{key}: {_as_yaml(value)}\n" for key, value in self.keys.items() if value.value)

    @property
    def rule_set(self) -> RuleSet:
        return RuleSet(_("My game"), self.rules, (self.start,))

    @property
    def one_pile(self) -> OnePileGame:
        return self.rule_set.one_pile

    @property
    def pile(self) -> int:
        """The start of a game of one pile."""
        return as_piles(self.start)[0]

    def named(self, start: Start) -> str:
        """Writes a start for a sentence, as `N = 20`, `3+4+5` or `4x5`."""
        return f"N = {start:,}" if isinstance(start, int) else typed_start(self.rules, start)

    def require_solving(self) -> None:
        if not self.rules.solve:
            raise FieldError(_("This game is only played, so Arena does not know who wins it."), "unsolved")
        self.check_solvable()

    def check_solvable(self) -> None:
        try:
            check_solvable(self.rule_set)
        except ArenaError:
            raise ArenaError(_("Arena cannot work out who wins a game this large. Choose smaller numbers.")) from None


def read_address(address: str) -> Setup:
    """The game of a workbench's address, or of its query alone."""
    query = address.strip().partition("#")[0].rpartition("?")[2]
    return read_game(Project.read(dict(parse_qsl(query))).game)


def read_game(fields: Fields, start_field: str = "start") -> Setup:
    if start_field not in fields:
        raise FieldError(_("Type a number here, such as 20."), start_field)
    piles = _read_start(fields, start_field)
    keys = {"ending": node(fields["ending"], "ending")} if "ending" in fields else {}
    if "unsolved" in fields and ("game" in fields or len(piles) > 1):
        keys["solve"] = node("false", "unsolved")
    if "game" in fields:
        with blaming_controls("game"):
            rules = _bundled_game(fields, keys)
        keys = {"use": node(rules.name or "", "game")} | keys
    elif len(piles) > 1 and any(control in fields for control in ("second", "own_repeat", "opening")):
        message = _(
            "With several piles, both players have the same moves, the first move is chosen freely, and you may "
            "repeat your own last move. Change those rules, or type one number."
        )
        raise FieldError(message, start_field)
    else:
        keys = _one_pile_keys(fields) | keys
        rules = _one_pile_game(keys)
    with blaming_controls(start_field):
        rule_set = with_start(RuleSet("", rules), written(piles))
    rules, start = rule_set.rules, rule_set.starts[0]
    try:
        rules.legal(rules.start(start))
    except ArenaError:
        message = _("This position has over {most:,} moves. Type smaller numbers.", most=MOST_LEGAL)
        raise FieldError(message, start_field) from None
    return Setup(rules, start, keys)


def _read_start(fields: Fields, field: str) -> Piles:
    """A whole board of Domineering can be typed by its size, since its piles are binary numbers."""
    size = re.fullmatch(r"([1-9]\d?) ?(?:[x*\xd7]|by) ?([1-9]\d?)", tidy(fields[field]))
    if size and fields.get("game") == "domineering":
        row_count, column_count = map(int, size.groups())
        return (2**column_count - 1,) * row_count
    return read_piles(fields[field], field, has_piles="game" in fields)


def typed_start(rules: Game, start: Start) -> str:
    """Writes a start as a visitor would type it, so a whole board of Domineering by its size."""
    piles = as_piles(start)
    column_count = piles[0].bit_length()
    if rules.name == "domineering" and column_count and set(piles) == {2**column_count - 1}:
        return f"{len(piles)}x{column_count}"
    return written(start)


def _one_pile_keys(fields: Fields) -> dict[str, Node]:
    if "moves" not in fields:
        raise FieldError(_("Type the moves here, such as 1..3 or 1, 2, 4."), "moves")
    keys = {"moves": numbers_node(fields["moves"], "moves")}
    if "second" in fields:
        keys["moves"] = node({"first": keys["moves"], "second": numbers_node(fields["second"], "second")}, "moves")
    if "growth" in fields and not _says_none(fields["growth"]):
        keys["growth"] = number_node(fields["growth"], "growth")
    keys["forbid"] = node([node(bar, bar) for bar in BARS if bar in fields], BARS[0])
    with blaming_controls("moves"):
        moves = written_rules(keys).moves
        keys["after"] = _by_move(fields, AFTER_ROW, moves)
        keys["supply"] = _by_move(fields, SUPPLY_ROW, moves)
    return keys | {key: node(fields[key], key) for key in ("overshoot", "opening", "count") if key in fields}


def _one_pile_game(keys: dict[str, Node]) -> Game:
    with blaming_controls("moves"):
        rules = written_rules(keys)
    try:
        rules.check_size()
    except ArenaError:
        raise FieldError(_("These rules remember too much. Use fewer moves, or fewer limits."), "moves") from None
    return rules


def _bundled_game(fields: Fields, keys: dict[str, Node]) -> Game:
    """Only a name is typed, and perhaps a number. The code is Arena's own."""
    name = fields["game"]
    if name not in GAMES:
        raise unreadable(name, "game", _("Choose one of the ready-made games."))
    if name == "moore":
        name += f"-{number_node(fields.get('most', ''), 'most').integer(1, MOST_PILES)}"
    elif name == "octal":
        name += "-" + "".join(items_of(fields.get("code", "")))
    try:
        rules = bundled_game(name)
    except ArenaError:
        rules = None
    if rules is None:
        advice = _("Type 0. and then up to 12 digits from 0 to 7, such as 0.137.")
        raise unreadable(fields.get("code", ""), "code", advice)
    return changed_game(rules, keys)


def _by_move(fields: Fields, names: tuple[str, str], moves: tuple[int, ...]) -> Node:
    """Reads the rows of `after` or `supply`. A row that names no move applies to all moves."""
    about, says = names
    found = []
    for number, row in enumerate(rows(fields, names), 1):
        about_field, says_field = f"{about}{number}", f"{says}{number}"
        if says not in row:
            raise FieldError(_("Fill in this box too, or empty the row."), says_field)
        if names == SUPPLY_ROW:
            said = number_node(row[says], says_field)
        else:
            said = node([], says_field) if _says_none(row[says]) else numbers_node(row[says], says_field)
        named = numbers_node(row[about], about_field) if about in row else list_node(map(str, moves), about_field)
        found.append((named, said))
    return node({str(move): said for move, said in each_move_once(found, moves)}, f"{about}1")


def _says_none(typed: str) -> bool:
    return items_of(typed) == ["none"]


@cache
def preset_fields(name: str) -> Fields:
    """The result is cached, so do not change it."""
    preset = ALL_PRESETS[name]
    rule_set = with_start(presets(preset.use or name)[0], preset.start)
    return game_fields(rule_set) | {"start": typed_start(rule_set.rules, rule_set.starts[0])}


def _as_yaml(typed: Node) -> str:
    if isinstance(typed.value, dict):
        return "{" + ", ".join(f"{key}: {_as_yaml(value)}" for key, value in typed.value.items()) + "}"
    if isinstance(typed.value, list):
        return "[" + ", ".join(map(_as_yaml, typed.value)) + "]"
    return tidy(typed.value)
