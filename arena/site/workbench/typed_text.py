"""From what a pupil types to what the readers of config files take.

The words of every language count on every page, because an address may be opened in another language.
"""

import re
from itertools import pairwise

from arena.config.numbers import parse_integer, parse_start, tidy
from arena.errors import ArenaError
from arena.game.rules import LARGEST_MOVE, LARGEST_START, Rules
from arena.text.language import _

MOST_PLAYED = 2_000

_ANYTHING = ("any", "anything", "都可以", "任何")
_SPELLINGS = {
    ",": r"\bor\b|\band\b|或是?|和|;",
    "..": r"到|至",
    "remainder": r"the remainder|餘數",
    "last": r"(?:the )?last move|上一手",
    "largest": r"最大",
    "smallest": r"最小",
    "none": r"沒有",
}
_BETWEEN_MOVES = r"->|(?<= )-(?= )|(?<=\d)[-.](?=\d)|[ ,;>/+\[\]\u2192\u3002]"


def means_anything(typed: str) -> bool:
    """An empty box shows such a word, so people type it too."""
    return tidy(typed) in _ANYTHING


def with_commas(typed: str) -> str:
    """A list such as `1 2 4`, `1, 2 or 4,` or `1到3`, in its plain form."""
    text = tidy(typed)
    for plain, spellings in _SPELLINGS.items():
        text = re.sub(spellings, plain, text)
    text = re.sub(r"(?<=\d) +(?=\d)", ",", text)
    return ", ".join(item.strip() for item in text.split(",") if item.strip())


def as_remainders(typed: str, period: str) -> str:
    """The die paper writes the remainders 0 and 4 as `9p` and `9p + 4`."""
    multiple = rf"\b{re.escape(tidy(period))} ?[pn](?![a-z])(?: ?\+ ?(?P<remainder>\d+))?"
    return re.sub(multiple, lambda found: found["remainder"] or "0", with_commas(typed))


def read_start(typed: str) -> int:
    """The pages write a thousand as `1,000`, so that is taken too."""
    if re.fullmatch(r"\d{1,3}(,\d{3})+", tidy(typed)):
        typed = tidy(typed).replace(",", "")
    return parse_start(typed)


def read_moves(typed: str, largest: int = LARGEST_MOVE) -> list[int]:
    words = [word for word in re.split(_BETWEEN_MOVES, tidy(typed)) if word]
    if len(words) > MOST_PLAYED:
        raise ArenaError(_("The workbench follows a game for up to {most:,} moves.", most=MOST_PLAYED))
    return [parse_integer(word, 1, largest) for word in words]


def read_paper_game(typed: str, rules: Rules) -> list[int]:
    """People also run the digits together, or in a race note the totals. Neither could be a list of legal moves."""
    largest_move = rules.moves[-1]
    if largest_move < 10 and re.fullmatch(r"[1-9]{2,}", tidy(typed)):
        return read_moves(" ".join(tidy(typed)))
    numbers = read_moves(typed, LARGEST_START)
    steps = [total - before for before, total in pairwise([0, *numbers])]
    are_totals = rules.counts_up and all(step > 0 for step in steps) and max(numbers, default=0) > largest_move
    return steps if are_totals else numbers
