"""Finds what CONFIG and RULES name."""

import os
import reprlib
import warnings
from functools import cache
from importlib import resources
from pathlib import Path
from typing import Any

from arena.config.document import node_of, read_document
from arena.config.game_files import is_game_file, read_game_file
from arena.config.numbers import tidy
from arena.config.rule_sets import RULE_SET_KEYS, by_name, is_rule_set, read_rule_sets
from arena.config.starts import played_from, with_some_starts, with_starts
from arena.config.tournament import Config, read_config
from arena.errors import ArenaError, suggest, suggest_file
from arena.game.model import RuleSet
from arena.game.presets import PRESET_FORMS, presets
from arena.text.language import _

Source = str | os.PathLike[str] | dict[str, Any]


@cache
def bundled(kind: str) -> dict[str, Path]:
    """The bundled `bots` or `configs`, by name."""
    files = sorted(Path(str(resources.files(f"arena.{kind}"))).iterdir())
    return {file.stem: file for file in files if file.suffix in (".py", ".yaml") and file.stem != "__init__"}


def name_or_path(source: object) -> str:
    """Check an argument from Python, which may be of any type."""
    text = os.fspath(source) if isinstance(source, os.PathLike) else source
    if not isinstance(text, str) or "\0" in text:
        raise ArenaError(_("Expected a name or a path, and got {value}.", value=reprlib.repr(source)))
    return text


def find_config(source: Source | Config) -> Config:
    if isinstance(source, Config):
        return source
    if isinstance(source, dict):
        return read_config(node_of(source, "config"), Path(), "tournament")
    path = Path(name_or_path(source))
    configs = bundled("configs")
    if is_game_file(path.name):
        raise ArenaError(
            _("'{name}' is not a config. List a bot under 'bots:' in a YAML file, and run that.", name=path)
        )
    if not path.is_file():
        if str(source).lower() not in configs:
            beside = [str(file) for file in path.parent.glob("*.yaml")]
            raise ArenaError(
                _(
                    "'{name}' is neither a file nor a bundled config. {suggestion}",
                    name=source,
                    suggestion=suggest(str(source), [*configs, *sorted(beside)]),
                )
            )
        path = configs[str(source).lower()]
    return read_config(read_document(path), path.parent, path.stem)


def find_rule_sets(source: Source) -> list[RuleSet]:
    """A preset or family, a game's file, a file that holds one rule set, or CONFIG:NAME."""
    if isinstance(source, dict):
        return read_rule_sets(node_of(source, "rules"), Path())
    text = name_or_path(source)
    if found := presets(text):
        return [played_from(rule_set, ()) for rule_set in found]
    if is_game_file(text):
        rules = read_game_file(Path(text), {})
        return [RuleSet(rules.name, rules)]
    if Path(text).is_file():
        return _read_rules_file(text)
    config, colon, name = text.rpartition(":")
    if tidy(text).partition(":")[0] in RULE_SET_KEYS and not Path(config).is_file():
        raise ArenaError(
            _("Rules cannot be typed here. Put them in a file, each key with a plain colon and a space: 'moves: 1..3'.")
        )
    if not colon or len(config) < 2:  # a single letter is a drive
        raise ArenaError(
            _(
                "'{name}' is not a preset, a file or CONFIG:NAME. {suggestion}",
                name=text,
                suggestion=suggest_file(text, Path(), PRESET_FORMS),
            )
        )
    return _rule_sets_of_config(config, name)


def find_rule_sets_from(source: Source, starts: object) -> list[RuleSet]:
    """Find rule sets and give them these starts, unless those are None. Only a game of amounts may have no starts."""
    rule_sets = [with_some_starts(with_starts(rule_set, starts)) for rule_set in find_rule_sets(source)]
    is_like_piles = isinstance(starts, tuple) and len(starts) > 1 and all(type(start) is int for start in starts)
    if is_like_piles and not rule_sets[0].rules.takes_amounts:
        message = _('A tuple in starts is read as several starts. Write one position as text, such as "3+4+5".')
        warnings.warn(str(message), stacklevel=3)
    return rule_sets


def _read_rules_file(file: str) -> list[RuleSet]:
    node = read_document(Path(file))
    if isinstance(node.value, dict) and not is_rule_set(node):
        if "rules" in node.value:
            node.fail(_("This is a config. Name one of its rule sets, as in {file}:NAME.", file=file))
        node.fields(RULE_SET_KEYS, required=["moves"])
    return read_rule_sets(node, Path(file).parent, Path(file).stem)


def _rule_sets_of_config(config: str, name: str) -> list[RuleSet]:
    """Find the rule set with this name, or else the family whose members are called NAME-1, NAME-2 and so on."""
    rule_sets = by_name(find_config(config).rule_sets)
    if name in rule_sets:
        return [rule_sets[name]]
    found = [rule_set for member, rule_set in rule_sets.items() if member.rpartition("-")[0] == name]
    if not found:
        suggestion = suggest(name, rule_sets)
        raise ArenaError(
            _("{config} has no rule set '{name}'. {suggestion}", config=config, name=name, suggestion=suggestion)
        )
    return found


def find_rule_set(source: Source) -> RuleSet:
    found = find_rule_sets(source)
    if len(found) > 1:
        raise ArenaError(
            _(
                "'{name}' is a family of {count} rule sets. Name one, such as {first}.",
                name=source,
                count=len(found),
                first=found[0].name,
            )
        )
    return found[0]
