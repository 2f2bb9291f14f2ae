"""From the controls of step 1 to rules, and back."""

from collections.abc import Iterable
from typing import NamedTuple

from arena.config.document import Node
from arena.config.rules import changed_rules
from arena.game.presets import presets
from arena.game.rules import LARGEST_MOVE, MOST_MOVES, Rules, RuleSet
from arena.site.workbench.project import (
    AFTER_ROW,
    BARS,
    SUPPLY_ROW,
    FieldError,
    Fields,
    blaming_controls,
    node,
    rows,
)
from arena.site.workbench.typed_text import read_start, with_commas
from arena.text.language import N_, _
from arena.text.wording import spans

_SINGLE_VALUES = ("growth", "overshoot", "ending", "opening", "count")


class Preset(NamedTuple):
    title: str
    start: int


PRESETS = {
    "dice": Preset(N_("The die game"), 50),
    "race-3": Preset(N_("The race to 20"), 20),
    "pentagon": Preset(N_("The pentagon"), 20),
    "no-repeat-7": Preset(N_("No repeats, 1 to 7"), 40),
    "thirty-one": Preset(N_("Thirty-one"), 31),
    "fibonacci-20": Preset(N_("Fibonacci's game"), 20),
}


class Setup(NamedTuple):
    rules: Rules
    start: int

    @property
    def rule_set(self) -> RuleSet:
        return RuleSet(_("My game"), self.rules)


def read_game(fields: Fields) -> Setup:
    rules = read_rules(fields)
    if "start" not in fields:
        raise FieldError(_("Type a number here, such as 20."), "start")
    with blaming_controls("start"):
        return Setup(rules, read_start(fields["start"]))


def read_rules(fields: Fields) -> Rules:
    if "moves" not in fields:
        raise FieldError(_("Type the moves here, such as 1..3 or 1, 2, 4."), "moves")
    keys = {key: node(value, key) for key, value in fields.items() if key in _SINGLE_VALUES}
    keys["moves"] = node(with_commas(fields["moves"]), "moves")
    if "second" in fields:
        keys["moves"] = node({"first": keys["moves"], "second": node(with_commas(fields["second"]), "second")}, "moves")
    keys["forbid"] = node([node(bar, bar) for bar in BARS if bar in fields], BARS[0])
    with blaming_controls("moves"):
        moves = changed_rules(Rules(()), keys).moves
        keys["after"] = _by_move(fields, AFTER_ROW, moves)
        keys["supply"] = _by_move(fields, SUPPLY_ROW, moves)
        rules = changed_rules(Rules(()), keys)
        rules.check_size()
    return rules


def _by_move(fields: Fields, names: tuple[str, str], moves: tuple[int, ...]) -> Node:
    """Rows that each say something about some moves. A row that names no move speaks of them all."""
    about, says = names
    found: dict[str, Node] = {}
    for number, row in enumerate(rows(fields, names), 1):
        about_field, says_field = f"{about}{number}", f"{says}{number}"
        if says not in row:
            raise FieldError(_("Fill in this box too, or empty the row."), says_field)
        named = moves
        if about in row:
            named = node(with_commas(row[about]), about_field).numbers(1, LARGEST_MOVE, MOST_MOVES)
        for move in named:
            if move not in moves:
                message = _("{move} is not a move of this rule set. Use {moves:or}.", move=move, moves=spans(moves))
                raise FieldError(message, about_field)
            if str(move) in found:
                raise FieldError(_("The move {move} is given twice. Keep one.", move=move), about_field)
            found[str(move)] = node(with_commas(row[says]), says_field)
    return node(found, f"{about}1")


def preset_fields(name: str) -> Fields:
    rules = presets(name)[0].one_pile
    fields = {"moves": _typed(rules.moves), "start": str(PRESETS[name].start)}
    fields |= dict.fromkeys(_bars(rules), "on")
    if rules.counts_up:
        fields["count"] = "up"
    if rules.growth:
        fields["growth"] = str(rules.growth)
    if rules.supply:  # a preset's supply is the same for every move
        fields["times1"] = str(rules.supply[0][1])
    return fields


def rules_yaml(rules: Rules) -> str:
    """As `arena solve FILE` reads it."""
    keys: dict[str, object] = {"moves": f"[{_typed(rules.moves)}]"}
    if rules.seat_moves:
        first, second = map(_typed, rules.seat_moves)
        keys["moves"] = f"{{first: [{first}], second: [{second}]}}"
    if _bars(rules):
        keys["forbid"] = f"[{', '.join(_bars(rules))}]"
    if rules.only_after:
        keys["after"] = _mapping(f"{last}: [{_typed(following)}]" for last, following in rules.only_after)
    if rules.supply:
        keys["supply"] = _mapping(f"{move}: {times}" for move, times in rules.supply)
    if rules.growth:
        keys["growth"] = rules.growth
    if rules.overshoot:
        keys["overshoot"] = "true"
    if rules.misere:
        keys["ending"] = "misere"
    if rules.roll:
        keys["opening"] = "roll"
    if rules.counts_up:
        keys["count"] = "up"
    return "".join(f"{key}: {value}\n" for key, value in keys.items())


def _bars(rules: Rules) -> list[str]:
    in_force = (rules.forbid_repeat, rules.forbid_opposite, rules.forbid_own_repeat, rules.forbid_whole_pile)
    return [bar for bar, is_in_force in zip(BARS, in_force, strict=True) if is_in_force]


def _typed(moves: Iterable[int]) -> str:
    return ", ".join(spans(moves))


def _mapping(entries: Iterable[str]) -> str:
    return "{" + ", ".join(entries) + "}"
