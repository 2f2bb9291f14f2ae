"""Edits the levels of a config as text, so that all else in the file stays as its author wrote it."""

import re
import textwrap
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import cast

import yaml

from arena.config.document import parse_document, tidy_key
from arena.errors import ArenaError
from arena.text.language import _

_NOT_NAMES = ("use", "moves", "generate", "<<")  # the keys of a single rule set, and YAML's merge


@dataclass(frozen=True)
class ConfigText:
    file: str
    before: str
    levels: dict[str, str]  # each one's lines under `rules:`, with the comment above them
    after: str
    indent: str

    def __str__(self) -> str:
        return self.before + "".join(self.levels.values()) + self.after

    def without(self, name: str) -> "ConfigText":
        return replace(self, levels={other: lines for other, lines in self.levels.items() if other != name})

    def with_level(self, name: str, lines: str, next_ones: list[str]) -> "ConfigText":
        """Add a level before the first of `next_ones` that is there, or else last."""
        lines = textwrap.indent(textwrap.dedent(lines), self.indent)
        levels = list(self.without(name).levels.items())
        place = next((at for at, (other, _lines) in enumerate(levels) if other in next_ones), len(levels))
        return replace(self, levels=dict([*levels[:place], (name, lines), *levels[place:]]))

    def with_points(self, name: str, points: float) -> "ConfigText":
        if name not in self.levels:
            return self
        [(_name, level)] = _composed(self.levels[name], self.file).value
        return replace(self, levels=self.levels | {name: _with_points(self.levels[name], level, f"{points:g}")})


def split_config(text: str, file: str) -> ConfigText:
    lines = (text.rstrip("\n") + "\n").splitlines(keepends=True)
    keys = _level_keys(text, file)
    starts = [_with_comment_above(key.start_mark.line, lines) for key in keys]
    end = keys[-1].start_mark.line + 1
    for number in range(end, len(lines)):
        if lines[number].startswith(" "):
            end = number + 1
        elif lines[number].strip() and not lines[number].startswith("#"):
            break
    indent = " " * keys[0].start_mark.column
    levels = {
        key.value.strip(): "".join(lines[start:stop])
        for key, start, stop in zip(keys, starts, [*starts[1:], end], strict=True)
    }
    return ConfigText(file, "".join(lines[: starts[0]]), levels, "".join(lines[end:]), indent)


def with_language(text: str, tag: str) -> str:
    line = f"language: {tag}"
    changed, count = re.subn(r"^language *: *[^\s#]*", line, text, flags=re.MULTILINE | re.IGNORECASE)
    return changed if count else text.rstrip("\n") + f"\n{line}\n"


def secret_seeds(text: str, file: str) -> set[str]:
    return {seed.value for seed in _secret_seeds(_composed(text, file))}


def with_new_seeds(text: str, file: str, draw: Callable[[], int]) -> str:
    places = {(seed.start_mark.index, seed.end_mark.index) for seed in _secret_seeds(_composed(text, file))}
    for start, end in sorted(places, reverse=True):
        text = f"{text[:start]}{draw()}{text[end:]}"
    return text


def _secret_seeds(node: yaml.Node | None) -> list[yaml.Node]:
    """The seeds from which rule sets are generated, or starts are drawn."""
    if isinstance(node, yaml.SequenceNode):
        return [seed for item in node.value for seed in _secret_seeds(item)]
    if not isinstance(node, yaml.MappingNode):
        return []
    is_secret = any(isinstance(_value_of(node, key), yaml.ScalarNode) for key in ("generate", "draw"))
    if is_secret and (seed := _value_of(node, "seed")):
        return [seed]
    return [seed for _key, item in node.value for seed in _secret_seeds(item)]


def _level_keys(text: str, file: str) -> list[yaml.ScalarNode]:
    parse_document(text.encode(), file).entries()  # this names what is wrong with a file that is no config
    rules = _value_of(_composed(text, file), "rules")
    if not isinstance(rules, yaml.MappingNode) or rules.flow_style:
        raise _not_editable(file)
    keys = [key for key, _value in rules.value]
    if any(tidy_key(key.value) in _NOT_NAMES for key in keys):
        raise _not_editable(file)
    return keys


def _composed(text: str, file: str) -> yaml.MappingNode:
    """Unlike Arena's own nodes, these know at which characters they begin and end."""
    try:
        documents = yaml.compose_all(text.replace("\N{NO-BREAK SPACE}", " "), yaml.SafeLoader)
        return cast(yaml.MappingNode, next(documents, None))
    except yaml.YAMLError:  # such as a level that holds an alias of something outside it
        raise _not_editable(file) from None


def _with_comment_above(line: int, lines: list[str]) -> int:
    while lines[line - 1].startswith(" ") and lines[line - 1].lstrip().startswith("#"):
        line -= 1
    return line


def _with_points(lines: str, level: yaml.ScalarNode | yaml.MappingNode, points: str) -> str:
    if isinstance(level, yaml.ScalarNode):
        start, end = level.start_mark.index, level.end_mark.index
        return f"{lines[:start]}{{use: {lines[start:end]}, points: {points}}}{lines[end:]}"
    if old := _value_of(level, "points"):
        return lines[: old.start_mark.index] + points + lines[old.end_mark.index :]
    first = level.value[0][0].start_mark
    separator = ", " if level.flow_style else "\n" + " " * first.column
    return f"{lines[: first.index]}points: {points}{separator}{lines[first.index :]}"


def _value_of(mapping: yaml.Node, name: str) -> yaml.Node | None:
    return next((value for key, value in mapping.value if tidy_key(key.value) == name), None)


def _not_editable(file: str) -> ArenaError:
    return ArenaError(
        _("This page cannot change the levels of {file}, since they are not named one under the other.", file=file)
    )
