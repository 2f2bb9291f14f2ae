"""Reads rule sets."""

from dataclasses import replace

from arena.config.document import Node
from arena.errors import suggest
from arena.game.generate import generate
from arena.game.presets import MOST_RULE_SETS, PRESET_FORMS, presets
from arena.game.rules import LARGEST_MOVE, LARGEST_START, MOST_MOVES, MOST_STARTS, Rules, RuleSet
from arena.language import _
from arena.wording import one_line, spans

LARGEST_SEED = 10**38
RULE_SET_KEYS = ("use", "moves", "forbid", "after", "ending", "opening", "count", "starts")
_GENERATE_KEYS = ("generate", "largest_move", "seed", "opening", "count", "starts")
_MOST_GENERATED = 100
_LARGEST_GENERATED_MOVE = 100


def read_rule_sets(node: Node, unnamed: str = "custom") -> list[RuleSet]:
    """A config's `rules`: one rule set, a list of them, or a mapping from names to them."""
    if isinstance(node.value, dict) and not is_rule_set(node):
        items = [(item, one_line(name)) for name, item in node.value.items()]
    else:
        items = [(item, "") for item in node.items()]
    found: dict[str, RuleSet] = {}
    for item, name in items:
        for rule_set in _read(item, name, unnamed):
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
    return any(key.lower() in ("use", "moves", "generate") for key in node.entries())


def read_starts(node: Node) -> tuple[int, ...]:
    starts = node.numbers(1, LARGEST_START, MOST_STARTS)
    return tuple(sorted(starts)) or node.fail(_("No start is given. Write a number or a range, such as 50..100."))


def _read(node: Node, name: str, unnamed: str) -> list[RuleSet]:
    fields: dict[str, Node] = {}
    if isinstance(node.value, dict):
        generated = any(key.lower() == "generate" for key in node.value)
        fields = node.fields(_GENERATE_KEYS if generated else RULE_SET_KEYS)
    if "generate" in fields:
        bases = _generated(fields, name or "generated")
    elif fields and "use" not in fields:
        node.fields(RULE_SET_KEYS, required=["moves"])
        bases = [RuleSet(name or unnamed, Rules(()))]
    else:
        bases = _presets(fields.get("use", node), name)
    starts = read_starts(fields["starts"]) if "starts" in fields else ()
    return [RuleSet(base.name, _changed(base.rules, fields), starts) for base in bases]


def _presets(node: Node, name: str) -> list[RuleSet]:
    text = node.text()
    with node.blamed():
        found = presets(text)
    if not found:
        node.fail(_("'{name}' is not a preset. {suggestion}", name=text, suggestion=suggest(text, PRESET_FORMS)))
    if not name:
        return found
    if len(found) == 1:
        return [replace(found[0], name=name)]
    return [replace(member, name=f"{name}-{len(member.rules.moves)}") for member in found]


def _generated(fields: dict[str, Node], name: str) -> list[RuleSet]:
    count = fields["generate"].integer(1, _MOST_GENERATED)
    largest = fields["largest_move"].integer(3, _LARGEST_GENERATED_MOVE) if "largest_move" in fields else 12
    seed = fields["seed"].integer(-LARGEST_SEED, LARGEST_SEED) if "seed" in fields else 0
    with fields["generate"].blamed():
        return [RuleSet(f"{name}-{number}", rules) for number, rules in enumerate(generate(count, largest, seed), 1)]


def _changed(rules: Rules, fields: dict[str, Node]) -> Rules:
    if "moves" in fields:
        moves = _moves(fields["moves"]) or fields["moves"].fail(_("No move is given. Write 1..6 or [1, 4, 9]."))
        rules = replace(rules, moves=moves)
    if "forbid" in fields:
        barred = {word for item in fields["forbid"].items() for word in _words(item, ("repeat", "opposite", "none"))}
        rules = replace(rules, forbid_repeat="repeat" in barred, forbid_opposite="opposite" in barred)
    if "after" in fields:
        rules = replace(rules, only_after=_after(fields["after"], rules.moves))
    if "ending" in fields:
        rules = replace(rules, misere=fields["ending"].word(("normal", "misere")) == "misere")
    if "opening" in fields:
        rules = replace(rules, roll=fields["opening"].word(("free", "roll")) == "roll")
    if "count" in fields:
        rules = replace(rules, counts_up=fields["count"].word(("down", "up")) == "up")
    return rules


def _words(node: Node, known: tuple[str, ...]) -> list[str]:
    return [replace(node, value=word).word(known) for word in node.text().split(",")]


def _moves(node: Node) -> tuple[int, ...]:
    return tuple(sorted(node.numbers(1, LARGEST_MOVE, MOST_MOVES)))


def _after(node: Node, moves: tuple[int, ...]) -> tuple[tuple[int, tuple[int, ...]], ...]:
    after: dict[int, tuple[int, ...]] = {}
    for key, item in node.entries().items():
        lasts = _moves(replace(item, value=key))
        following = _moves(item)
        if strangers := sorted({*lasts, *following} - {*moves}):
            item.fail(
                _("{move} is not a move of this rule set. Use {moves:or}.", move=strangers[0], moves=spans(moves))
            )
        if twice := after.keys() & lasts:
            item.fail(_("The moves after {last} are given twice. Keep one.", last=min(twice)))
        after |= dict.fromkeys(lasts, following)
    return tuple(sorted(after.items()))
