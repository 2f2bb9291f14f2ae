"""The files that a config names. They are found in its text, so no game runs and the config may be faulty."""

import os
from collections.abc import Iterator
from functools import lru_cache
from pathlib import Path

import yaml

from arena.config.game_files import is_game_file
from arena.contest.folder import stamp


def config_stamps(config: Path) -> list[object]:
    """A value that changes when the config does, or one of its games."""
    own = stamp(config)
    return [own, *map(stamp, _game_files(config, own))]


@lru_cache(maxsize=8)
def _game_files(config: Path, _stamp: object) -> list[Path]:
    try:
        values = _values(yaml.compose(config.read_bytes(), yaml.SafeLoader))
        return [_path(node.value, config.parent) for node in values if is_game_file(node.value.strip())]
    except (OSError, yaml.YAMLError):
        return []


def _values(document: yaml.Node | None) -> Iterator[yaml.ScalarNode]:
    """Each once, however many aliases repeat it."""
    waiting, seen = [document], set()
    while waiting:
        node = waiting.pop()
        if id(node) in seen:
            continue
        seen.add(id(node))
        if isinstance(node, yaml.MappingNode):
            waiting += [value for _key, value in node.value]
        elif isinstance(node, yaml.SequenceNode):
            waiting += node.value
        elif isinstance(node, yaml.ScalarNode):
            yield node


def _path(text: str, folder: Path) -> Path:
    return folder / os.path.expanduser(text.strip().replace("\\", "/"))  # noqa: PTH111 (Path's own may raise)
