"""Well-known games, by name."""

import re
import unicodedata
from collections.abc import Callable

from arena.errors import ArenaError
from arena.game.bundled import GAMES, bundled_rules
from arena.game.rules import MOST_MOVES, Rules, RuleSet
from arena.text.language import _

_ONE_PILE_FORMS = ("dice", "dice-N", "race-K", "no-repeat-K", "pentagon", "thirty-one", "fibonacci-K")
PRESET_FORMS = (*_ONE_PILE_FORMS, *(game.form for game in GAMES.values()))
MOST_RULE_SETS = 300

_FAMILIES: dict[str, Callable[[tuple[int, ...]], Rules]] = {
    "dice": lambda moves: Rules(moves, forbid_repeat=True, forbid_opposite=True),
    "race": lambda moves: Rules(moves, counts_up=True),
    "no-repeat": lambda moves: Rules(moves, forbid_repeat=True, counts_up=True),
    "fibonacci": lambda moves: Rules(moves, growth=2, forbid_whole_pile=True),
}
_FACES = (1, 2, 3, 4, 5, 6)
_SINGLE_GAMES = {
    "dice": _FAMILIES["dice"](_FACES),
    "pentagon": _FAMILIES["no-repeat"]((1, 2, 3, 4, 5)),
    "thirty-one": Rules(_FACES, supply=tuple((move, 4) for move in _FACES), counts_up=True),
}
_FAMILY_NAME = re.compile(rf"({'|'.join(_FAMILIES)})-?(\d{{1,20}})(?:(?:-?\.\.+-?|-)(\d{{1,20}}))?")


def presets(name: str) -> list[RuleSet]:
    """The rule sets of a preset or a family such as `no-repeat-1..40`; none if the name is neither."""
    name = re.sub(r"[\s_]+", "-", unicodedata.normalize("NFKC", name).strip().lower())
    if name in _SINGLE_GAMES:
        return [RuleSet(name, _SINGLE_GAMES[name])]
    if (rules := bundled_rules(name)) and rules.game:
        return [RuleSet(rules.game, rules)]
    parts = _FAMILY_NAME.fullmatch(name)
    if not parts:
        return []
    family, first_size, last_size = parts.groups()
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
    return [RuleSet(f"{family}-{size}", _FAMILIES[family](tuple(range(1, size + 1)))) for size in sizes]
