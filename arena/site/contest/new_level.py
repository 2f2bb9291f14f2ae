"""A level from the set-up page's fields: a preset, or a workbench address. No typed text is ever run."""

import math
import re
import textwrap
from collections.abc import Collection
from typing import NamedTuple

import yaml

from arena.config.numbers import split_items
from arena.config.starts import several_piles_question
from arena.errors import ArenaError
from arena.game.notation import written
from arena.site.workbench.game_form import ALL_PRESETS, read_address
from arena.text.language import N_, _

_OWN_NAME, _OWN_TITLE = "own-game", N_("My game")


class NewLevel(NamedTuple):
    preset: str
    address: str
    title: str
    hint: str
    starts: str
    points: float | None
    has_matches: bool


def level_lines(level: NewLevel, taken: Collection[str]) -> dict[str, str]:
    """The level's lines under `rules:`, by its name. A job for a child, as reading a large game takes a while."""
    if level.preset and level.address:
        raise ArenaError(_("Choose a ready-made game or paste an address, but not both."))
    if level.preset in ALL_PRESETS:
        preset = ALL_PRESETS[level.preset]
        stem, title, start = level.preset, preset.title, preset.start
        rules, is_duel = f"use: {preset.use or level.preset}\n", False
    else:
        try:
            setup = read_address(level.address)
        except ArenaError:
            raise ArenaError(
                _("That address holds no game. Make one in the workbench, press Play, and copy the page's address.")
            ) from None
        stem, title, start = _OWN_NAME, _OWN_TITLE, written(setup.start)
        rules, is_duel = setup.rules_yaml, not setup.rules.solve

    numbers = split_items(level.starts)
    if "+" in start and len(numbers) > 1 and all(map(str.isdigit, numbers)):
        raise several_piles_question("+".join(numbers), numbers[0])

    heading: dict[str, object] = {"title": level.title or title}
    starts = level.starts or start
    rest: dict[str, object] = {"starts": int(starts) if re.fullmatch("[0-9]{1,20}", starts) else starts}
    if is_duel:
        rest["games"] = 1
    elif level.points is None:
        raise ArenaError(_("Give '{name}' its points.", name=level.title or _(title)))
    else:
        heading["points"] = int(level.points) if level.points.is_integer() else level.points
        rest["games"] = int(level.has_matches)
    if level.hint:
        rest["hint"] = level.hint
    name = _unused(stem, taken)
    return {name: f"{name}:\n" + textwrap.indent(_as_yaml(heading) + rules + _as_yaml(rest), "  ")}


def _unused(stem: str, taken: Collection[str]) -> str:
    name, number = stem, 1
    while name in taken:
        number += 1
        name = f"{stem}-{number}"
    return name


def _as_yaml(keys: dict[str, object]) -> str:
    return yaml.safe_dump(keys, allow_unicode=True, sort_keys=False, width=math.inf)
