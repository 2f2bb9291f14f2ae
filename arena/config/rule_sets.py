"""Reads rule sets: presets, generated ones and those written out, each under a name."""

from collections.abc import Sequence
from dataclasses import replace

from arena.config.document import Node, tidy_key
from arena.config.rules import RULE_KEYS, changed_rules
from arena.errors import out_of_scope, suggest
from arena.game.generate import generate
from arena.game.presets import MOST_RULE_SETS, PRESET_FORMS, presets
from arena.game.rules import LARGEST_START, MOST_STARTS, Rules, RuleSet
from arena.text.language import _
from arena.text.wording import one_line

LARGEST_SEED = 10**38
MOST_GAMES = 10_000_000
RULE_SET_KEYS = ("use", *RULE_KEYS, "starts", "games")

_GENERATE_KEYS = ("generate", "largest_move", "seed", "variants", "opening", "count", "starts", "games")
_MOST_GENERATED = 100
_LARGEST_GENERATED_MOVE = 100
_UNNAMED = "custom"


def read_rule_sets(node: Node, file_stem: str = "") -> list[RuleSet]:
    """A config's `rules`: one rule set, a list of them, or a mapping from names to them."""
    if isinstance(node.value, dict) and not is_rule_set(node):
        items = [(item, one_line(name)) for name, item in node.value.items()]
    else:
        items = [(item, "") for item in node.words()]
    found: dict[str, RuleSet] = {}
    for item, name in items:
        for rule_set in _read(item, name, file_stem):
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


def read_starts(node: Node) -> tuple[int, ...]:
    if any(isinstance(item.value, list) for item in node.items()):
        node.fail(out_of_scope())
    starts = node.numbers(1, LARGEST_START, MOST_STARTS)
    return tuple(sorted(starts)) or node.fail(_("No start is given. Write a number or a range, such as 50..100."))


def _read(node: Node, name: str, file_stem: str) -> list[RuleSet]:
    fields: dict[str, Node] = {}
    if isinstance(node.value, dict):
        is_generated = "generate" in map(tidy_key, node.value)
        fields = node.fields(_GENERATE_KEYS if is_generated else RULE_SET_KEYS)
    if "generate" in fields:
        rule_sets = _generated(fields, name or "generated")
    elif fields and "use" not in fields:
        node.fields(RULE_SET_KEYS, required=["moves"])
        rule_sets = [RuleSet(name or file_stem or _UNNAMED, changed_rules(Rules(()), fields))]
    else:
        rule_sets = _from_presets(fields.get("use", node), fields, name, file_stem)
    for rule_set in rule_sets:
        with node.blamed():
            rule_set.rules.check_size()
    starts = read_starts(fields["starts"]) if "starts" in fields else ()
    games = fields["games"].integer(1, MOST_GAMES) if "games" in fields else None
    return [replace(rule_set, starts=starts, games=games) for rule_set in rule_sets]


def _from_presets(node: Node, fields: dict[str, Node], name: str, file_stem: str) -> list[RuleSet]:
    text = node.text()
    with node.blamed():
        family = presets(text)
    if not family:
        node.check_typing()
        node.fail(_("'{name}' is not a preset. {suggestion}", name=text, suggestion=suggest(text, PRESET_FORMS)))

    def adapted(preset: RuleSet) -> RuleSet:
        rules = changed_rules(preset.rules, fields)
        if not name and rules == preset.rules:
            return preset
        stem = name or file_stem
        if not stem:
            return RuleSet(f"{_UNNAMED}-{preset.name}", rules)
        return RuleSet(stem if len(family) == 1 else f"{stem}-{len(preset.rules.moves)}", rules)

    return [adapted(preset) for preset in family]


def _generated(fields: dict[str, Node], name: str) -> list[RuleSet]:
    count = fields["generate"].integer(1, _MOST_GENERATED)
    largest = fields["largest_move"].integer(3, _LARGEST_GENERATED_MOVE) if "largest_move" in fields else 12
    seed = fields["seed"].integer(-LARGEST_SEED, LARGEST_SEED) if "seed" in fields else 0
    variants = fields["variants"].flag() if "variants" in fields else False
    with fields["generate"].blamed():
        drawn = generate(count, largest, seed, variants)
    return [RuleSet(f"{name}-{number}", changed_rules(rules, fields)) for number, rules in enumerate(drawn, 1)]
