"""Well-known games, by name."""

import re
import unicodedata
from collections.abc import Callable
from importlib import resources

from arena.errors import ArenaError
from arena.game.bundled import GAMES
from arena.game.kinds.from_file import FromFile, game_of_file
from arena.game.kinds.subtraction import Subtraction
from arena.game.model import MOST_MOVES, OnePileGame, RuleSet
from arena.game.piles import MOST_PILES
from arena.text.language import _

_ONE_PILE_FORMS = ("dice", "dice-N", "race-K", "no-repeat-K", "pentagon", "thirty-one", "fibonacci-K")
PRESET_FORMS = (*_ONE_PILE_FORMS, *(name + game.parameter for name, game in GAMES.items()))
MOST_RULE_SETS = 300
_MOST_OCTAL_DIGITS = 12

_FAMILIES: dict[str, Callable[[tuple[int, ...]], Subtraction]] = {
    "dice": lambda moves: Subtraction(moves, forbid_repeat=True, forbid_opposite=True),
    "race": lambda moves: Subtraction(moves, counts_up=True),
    "no-repeat": lambda moves: Subtraction(moves, forbid_repeat=True, counts_up=True),
    "fibonacci": lambda moves: Subtraction(moves, growth=2, forbid_whole_pile=True),
}
_FACES = (1, 2, 3, 4, 5, 6)
_SINGLE_GAMES = {
    "dice": _FAMILIES["dice"](_FACES),
    "pentagon": _FAMILIES["no-repeat"]((1, 2, 3, 4, 5)),
    "thirty-one": Subtraction(_FACES, supply=tuple((move, 4) for move in _FACES), counts_up=True),
}
_STEP = r"(?:-?by-?([1-9]\d{0,20}))?"
_FAMILY_NAME = re.compile(rf"({'|'.join(_FAMILIES)})-?(\d{{1,20}})(?:(?:-?\.\.+-?|-)(\d{{1,20}}){_STEP})?")


def presets(name: str) -> list[RuleSet]:
    """The rule sets of a preset or a family such as `no-repeat-5..45 by 4`; none if the name is neither."""
    name = re.sub(r"[\s_]+", "-", unicodedata.normalize("NFKC", name).strip().lower())
    if name in _SINGLE_GAMES:
        return [RuleSet(name, _SINGLE_GAMES[name])]
    if game := bundled_game(name):
        return [RuleSet(game.name, game)]
    parts = _FAMILY_NAME.fullmatch(name)
    if not parts:
        return []
    family, first_size, last_size, step = parts.groups()
    sizes = range(int(first_size), int(last_size or first_size) + 1, int(step or 1))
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


def take_one(misere: bool) -> OnePileGame:
    """The simplest game of one pile."""
    return Subtraction((1,), misere=misere)


def bundled_game(name: str) -> FromFile | None:
    """Find a bundled game that has a file. The name must have passed through `tidy`."""
    if found := re.fullmatch(r"moore-?(\d{1,20})", name):
        most = int(found[1])
        if not 1 <= most <= MOST_PILES:
            raise ArenaError(_("'{name}': a move takes from 1 to {most} piles.", name=name, most=MOST_PILES))
        return _from_file("moore", f"moore-{most}", {"most": most})
    if found := re.fullmatch(r"octal-?([\d.]+)", name):
        code = _octal_code(found[1])
        return _from_file("octal", f"octal-{code}", {"code": code}, octal_digits=len(code) - 2)
    if name in GAMES and not GAMES[name].parameter:
        return _from_file(name, name, {}, GAMES[name].octal_digits)
    return None


def _from_file(family: str, name: str, params: dict[str, object], octal_digits: int = 0) -> FromFile:
    source = resources.files("arena.games").joinpath(f"{family}.py").read_text("utf-8")
    return game_of_file(name, source, params, name, bundled=True, octal_digits=octal_digits)


def _octal_code(typed: str) -> str:
    """Write an octal code as `0.137`, whether it was typed so or as `137`."""
    found = re.fullmatch(rf"(?:([04]?)\.)?([0-7]{{1,{_MOST_OCTAL_DIGITS}}})", typed)
    if not found:
        raise ArenaError(
            _(
                "'{code}' is not an octal code. Write 0. or 4. and up to {most} digits from 0 to 7, as in octal-0.137.",
                code=typed[:60],
                most=_MOST_OCTAL_DIGITS,
            )
        )
    return f"{found[1] or 0}.{found[2].rstrip('0') or 0}"
