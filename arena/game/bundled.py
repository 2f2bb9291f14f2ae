"""The bundled games with several piles, by name. Their rules are the files of `arena.games`."""

import re
from importlib import resources
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.piles import MOST_PILES
from arena.game.piles_rules import PilesRules, rules_of_file
from arena.text.language import _

_MOST_OCTAL_DIGITS = 12


class BundledGame(NamedTuple):
    form: str  # how its name is written
    starts: str  # unless others are given
    piles: int | None = None  # how many it has, if not any number
    descending: bool = False  # no pile is larger than the one before
    octal_digits: int = 0


GAMES = {
    "nim": BundledGame("nim", "1..3 + 1..4 + 1..5"),
    "wythoff": BundledGame("wythoff", "1..10 + 1..10", piles=2),
    "moore": BundledGame("moore-K", "1..3 + 1..3 + 1..3 + 1..3"),
    "euclid": BundledGame("euclid", "1..10 + 1..10", piles=2),
    "chomp": BundledGame("chomp", "1..7 + 1..7 + 1..7", descending=True),
    "staircase": BundledGame("staircase", "1..3 + 1..3 + 1..3 + 1..3"),
    "kayles": BundledGame("kayles", "1..20", octal_digits=2),  # 0.77
    "dawson": BundledGame("dawson", "1..20", octal_digits=3),  # 0.137
    "octal": BundledGame("octal-CODE", "1..20"),
    "grundy": BundledGame("grundy", "1..20"),
    "lasker": BundledGame("lasker", "1..6 + 1..6"),
    "squares": BundledGame("squares", "1..100"),
    "primes": BundledGame("primes", "1..100"),
}


def bundled_rules(name: str) -> PilesRules | None:
    """The name must be tidy already."""
    if found := re.fullmatch(r"moore-?(\d{1,20})", name):
        most = int(found[1])
        if not 1 <= most <= MOST_PILES:
            raise ArenaError(_("'{name}': a move takes from 1 to {most} piles.", name=name, most=MOST_PILES))
        return _rules("moore", f"moore-{most}", {"most": most})
    if found := re.fullmatch(r"octal-?([\d.]+)", name):
        code = _octal_code(found[1])
        return _rules("octal", f"octal-{code}", {"code": code}, octal_digits=len(code) - 2)
    if name in GAMES and GAMES[name].form == name:
        return _rules(name, name, {}, GAMES[name].octal_digits)
    return None


def family_of(rules: PilesRules) -> str | None:
    """Its key in `GAMES`, if it is bundled."""
    return rules.game.partition("-")[0] if rules.game and rules.bundled else None


def _rules(family: str, name: str, params: dict[str, object], octal_digits: int = 0) -> PilesRules:
    source = resources.files("arena.games").joinpath(f"{family}.py").read_text("utf-8")
    return rules_of_file(name, source, params, name, bundled=True, octal_digits=octal_digits)


def _octal_code(typed: str) -> str:
    """`0.137`, from that or from `137`."""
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
