"""The games of the two papers, by name."""

import re
import unicodedata
from collections.abc import Callable

from arena.errors import ArenaError
from arena.game.rules import MOST_MOVES, Rules, RuleSet
from arena.language import _

PRESET_FORMS = ("dice", "dice-N", "race-K", "no-repeat-K", "pentagon")
MOST_RULE_SETS = 300

_KINDS: dict[str, Callable[[tuple[int, ...]], Rules]] = {
    "dice": lambda moves: Rules(moves, forbid_repeat=True, forbid_opposite=True),
    "race": lambda moves: Rules(moves, counts_up=True),
    "no-repeat": lambda moves: Rules(moves, forbid_repeat=True, counts_up=True),
}
_SHORT_NAMES = {"dice": "dice-6", "pentagon": "no-repeat-5"}
_NAME = re.compile(r"(dice|race|no-repeat)-?(\d{1,20})(?:(?:-?\.\.+-?|-)(\d{1,20}))?")


def presets(name: str) -> list[RuleSet]:
    """The rule sets of a preset or a family such as `no-repeat-1..40`; none if the name is neither."""
    name = re.sub(r"[\s_]+", "-", unicodedata.normalize("NFKC", name).strip().lower())
    parts = _NAME.fullmatch(_SHORT_NAMES.get(name, name))
    if not parts:
        return []
    kind, first_size, last_size = parts.groups()
    sizes = range(int(first_size), int(last_size or first_size) + 1)
    if not sizes or sizes[0] < 1 or sizes[-1] > MOST_MOVES:
        raise ArenaError(
            _(
                "'{name}': the number of moves must run upwards, from 1 to the limit of {most:,}.",
                name=name,
                most=MOST_MOVES,
            )
        )
    if len(sizes) > MOST_RULE_SETS:
        raise ArenaError(
            _("'{name}' is past the limit of {most} rule sets. Split the family.", name=name, most=MOST_RULE_SETS)
        )
    return [
        RuleSet(name if name in _SHORT_NAMES else f"{kind}-{size}", _KINDS[kind](tuple(range(1, size + 1))))
        for size in sizes
    ]
