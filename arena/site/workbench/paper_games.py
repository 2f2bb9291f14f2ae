"""The moves of a game, as people note them on paper."""

import re
from itertools import pairwise
from typing import NamedTuple

from arena.config.numbers import parse_integer, tidy
from arena.errors import ArenaError
from arena.game.notation import written
from arena.game.rules import LARGEST_START, AnyRules, Move, Rules
from arena.site.workbench.game_form import Setup
from arena.site.workbench.project import Fields, Project, blaming_controls
from arena.site.workbench.typed_text import is_number, read_piles, unreadable
from arena.text.language import _

MOST_PLAYED = 2_000

_BETWEEN_AMOUNTS = r"->|(?<= )-(?= )|(?<=\d)[-.](?=\d)|[ ,;>/+\[\]\u2192\u3002]"
_BETWEEN_POSITIONS = r"->|[ ,;>/\[\]\u2192\u3002]"


class Reading(NamedTuple):
    moves: list[Move]
    sentence: str  # says how they were read
    other_way: str | None  # `moves` or `totals`, if they could be read so too


def read_moves(typed: str, rules: AnyRules) -> list[Move]:
    if not isinstance(rules, Rules):
        text = re.sub(r" ?\+ ?", "+", tidy(typed))
        if "+" not in text and re.search(_BETWEEN_POSITIONS, text.replace(" ", "")):  # as in `1 4 5, 1 4 2`
            text = re.sub(r"(?<=\d) +(?=\d)", "+", text)
        return [read_piles(word, "paper", has_piles=True) for word in _words(text, _BETWEEN_POSITIONS)]
    words = _words(tidy(typed), _BETWEEN_AMOUNTS)
    if not all(map(is_number, words)):
        raise unreadable(typed, "paper", _("Type the moves as whole numbers with spaces between them, such as 2 3 1."))
    return [parse_integer(word, 1, LARGEST_START) for word in words]


def read_paper_game(game: Setup, project: Project, choices: Fields) -> Reading:
    with blaming_controls("paper"):
        return _read(choices.get("paper", ""), game.rules, choices.get("read", ""))


def _read(typed: str, rules: AnyRules, way: str) -> Reading:
    """In a race people also note the totals. Unless a `way` is given, they are told by a number that is no move."""
    if isinstance(rules, Rules) and rules.moves[-1] < 10 and re.fullmatch(r"[1-9]{2,}", tidy(typed)):
        typed = " ".join(tidy(typed))  # the digits were run together
    numbers = read_moves(typed, rules)
    if not numbers:
        raise ArenaError(_("Type the moves of your game in this box first."))
    as_moves = _("Read as moves: {moves:and 40}.", moves=[written(move) for move in numbers])
    if not (isinstance(rules, Rules) and rules.counts_up):
        return Reading(numbers, as_moves, None)
    steps = [total - before for before, total in pairwise([0, *numbers])]
    if len(steps) == 1 or min(steps) <= 0:
        return Reading(numbers, as_moves, None)
    if way == "totals" or (way != "moves" and max(numbers) > rules.moves[-1]):
        return Reading(steps, _("Read as running totals, so the moves were {moves:and 40}.", moves=steps), "moves")
    return Reading(numbers, as_moves, "totals")


def _words(text: str, between: str) -> list[str]:
    words = [word for word in re.split(between, text) if word]
    if len(words) > MOST_PLAYED:
        raise ArenaError(_("The workbench follows a game for up to {most:,} moves.", most=MOST_PLAYED))
    return words
