"""Reads rule sets: presets, games' files, generated ones and those written out, each under a name."""

from collections.abc import Sequence
from pathlib import Path

from arena.config.document import Node, read_params, tidy_key
from arena.config.game_files import is_game_file, read_game_file
from arena.config.levels import LEVEL_KEYS, with_level
from arena.config.rules import RULE_KEYS, changed_game, written_rules
from arena.config.starts import TypedStart, ask_about_piles, played_from, read_seed, read_starts
from arena.errors import suggest
from arena.game.generate import generate
from arena.game.kinds.subtraction import Subtraction
from arena.game.limits import Limits
from arena.game.model import RuleSet
from arena.game.presets import MOST_RULE_SETS, PRESET_FORMS, presets
from arena.text.language import _
from arena.text.wording import one_line

RULE_SET_KEYS = ("use", "params", *RULE_KEYS, "solve", "starts", *LEVEL_KEYS)

_DRAWING_KEYS = ("generate", "largest_move", "seed", "variants", "awkward_period")
_GENERATE_KEYS = (*_DRAWING_KEYS, "opening", "count", "starts", *LEVEL_KEYS)
_MOST_GENERATED = 100
_LARGEST_GENERATED_MOVE = 100
_UNNAMED = "custom"


def read_rule_sets(
    node: Node, folder: Path, file_stem: str = "", starts: Sequence[TypedStart] = (), limits: Limits | None = None
) -> list[RuleSet]:
    """A config's `rules`: one rule set, a list of them, or a mapping from names to them.

    `starts` and `limits` are the config's. The node must be the teacher's, as it can name a file to run.
    """
    if isinstance(node.value, dict) and not is_rule_set(node):
        items = [(item, one_line(name)) for name, item in node.value.items()]
    else:
        items = [(item, "") for item in node.words()]
    found: dict[str, RuleSet] = {}
    for item, name in items:
        for rule_set in _read(item, folder, name, file_stem, starts, limits or Limits()):
            if rule_set.name in found:
                item.fail(
                    _(
                        "Two rule sets are called '{name}'. Name each: 'rules: {{short: ..., long: ...}}'.",
                        name=rule_set.name,
                    )
                )
            found[rule_set.name] = rule_set
        if len(found) > MOST_RULE_SETS:
            item.fail(_("This is past the limit of {most} rule sets. Split the config.", most=MOST_RULE_SETS))
    return list(found.values()) or node.fail(_("No rule set is given. Write 'rules: dice', for example."))


def is_rule_set(node: Node) -> bool:
    return any(tidy_key(key) in ("use", "moves", "generate") for key in node.entries())


def by_name(rule_sets: Sequence[RuleSet]) -> dict[str, RuleSet]:
    """A changed preset also answers to the preset's name, unless another rule set has that."""
    by_presets_name = {rule_set.name.removeprefix(f"{_UNNAMED}-"): rule_set for rule_set in rule_sets}
    return by_presets_name | {rule_set.name: rule_set for rule_set in rule_sets}


def _read(
    node: Node, folder: Path, name: str, file_stem: str, starts: Sequence[TypedStart], limits: Limits
) -> list[RuleSet]:
    fields: dict[str, Node] = {}
    if isinstance(node.value, dict):
        is_generated = "generate" in map(tidy_key, node.value)
        fields = node.fields(_GENERATE_KEYS if is_generated else RULE_SET_KEYS)
    if "params" in fields and not ("use" in fields and is_game_file(fields["use"].text())):
        fields["params"].fail(_("Only a game's own file takes params, as in 'use: mine.py'."))
    if "starts" in fields:
        starts = read_starts(fields["starts"])
    if "generate" in fields:
        rule_sets = _generated(fields, name or "generated", starts)
    elif fields and "use" not in fields:
        node.fields(RULE_SET_KEYS, required=["moves"])
        rule_sets = [RuleSet(name or file_stem or _UNNAMED, written_rules(fields))]
    elif is_game_file((use := fields.get("use", node)).text()):
        rule_sets = [_from_file(use, folder, fields, name or file_stem)]
    else:
        rule_sets = _from_presets(use, fields, name, file_stem)
    for rule_set in rule_sets:
        ask_about_piles(rule_set.rules, starts)
        if isinstance(rule_set.rules, Subtraction):
            with node.blamed():
                rule_set.rules.check_size()
    return with_level([played_from(rule_set, starts) for rule_set in rule_sets], name, fields, limits)


def _from_file(node: Node, folder: Path, fields: dict[str, Node], name: str) -> RuleSet:
    params = read_params(fields)
    with node.blamed():
        rules = read_game_file(folder / node.text().replace("\\", "/"), params)
    return RuleSet(name or rules.name, changed_game(rules, fields))


def _from_presets(node: Node, fields: dict[str, Node], name: str, file_stem: str) -> list[RuleSet]:
    text = node.text()
    with node.blamed():
        family = presets(text)
    if not family:
        node.check_typing()
        node.fail(_("'{name}' is not a preset. {suggestion}", name=text, suggestion=suggest(text, PRESET_FORMS)))

    def adapted(preset: RuleSet) -> RuleSet:
        rules = changed_game(preset.rules, fields)
        if not name and rules.changed(solve=True) == preset.rules:
            return RuleSet(preset.name, rules)
        stem = name or file_stem
        if not stem:
            return RuleSet(f"{_UNNAMED}-{preset.name}", rules)
        return RuleSet(stem if len(family) == 1 else f"{stem}-{len(preset.one_pile.moves)}", rules)

    return [adapted(preset) for preset in family]


def _generated(fields: dict[str, Node], name: str, starts: Sequence[TypedStart]) -> list[RuleSet]:
    count = fields["generate"].integer(1, _MOST_GENERATED)
    largest = fields["largest_move"].integer(3, _LARGEST_GENERATED_MOVE) if "largest_move" in fields else 12
    seed = read_seed(fields)
    variants = fields["variants"].flag() if "variants" in fields else False
    awkward_period = fields["awkward_period"].flag() if "awkward_period" in fields else False
    several_piles = any(len(start.piles) > 1 for start in starts)
    with fields["generate"].blamed():
        drawn = generate(count, largest, seed, variants, awkward_period, several_piles)
    return [RuleSet(f"{name}-{number}", changed_game(rules, fields)) for number, rules in enumerate(drawn, 1)]
