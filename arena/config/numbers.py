"""Numbers and ranges as people type them."""

import re
import unicodedata
from collections.abc import Iterable
from decimal import Decimal

from arena.errors import ArenaError
from arena.game.rules import LARGEST_START, MOST_STARTS
from arena.wording import one_line

_NUMBER = r"10\^\d{1,2}|\d[\d_]{0,40}(?:\.\d{1,20})?(?:e\+?\d{1,2})?"
_SPAN = re.compile(rf"({_NUMBER})(?: ?(?:\.\.\.?|[-~\u2013\u2014]|to) ?({_NUMBER})(?: ?by ?({_NUMBER}))?)?")


def tidy(text: str) -> str:
    """Full-width digits, odd spaces and capitals, as their plain forms."""
    return " ".join(unicodedata.normalize("NFKC", text).lower().split())


def parse_integer(text: str, least: int, most: int) -> int:
    typed = tidy(text)
    digits = typed.removeprefix("-").removeprefix("+")
    value = Decimal(digits.replace("10^", "1e").replace("_", "")) if re.fullmatch(_NUMBER, digits) else None
    if value is None or value != int(value):
        raise ArenaError(f"'{one_line(text)[:60]}' is not a whole number. Write one such as 20, 1_000 or 1e6.")
    number = -int(value) if typed.startswith("-") else int(value)
    if number < least:
        raise ArenaError(f"{typed} is too small. Write {least:,} or more.")
    if number > most:
        raise ArenaError(f"{typed} is past the limit of {most:,}. Write a smaller number.")
    return number


def parse_spans(text: str, least: int, most: int) -> list[range]:
    """`7`, `1..6` or `9..198 by 9`, or several of them with commas between."""
    found = []
    for item in tidy(text).strip("[]").split(","):
        parts = _SPAN.fullmatch(item.strip())
        if not parts:
            raise ArenaError(
                f"'{one_line(item)[:60]}' is not a whole number or a range. Write 20, 50..100 or 9..198 by 9."
            )
        low, high = parse_integer(parts[1], least, most), parse_integer(parts[2] or parts[1], least, most)
        if high < low:
            raise ArenaError(f"The range {item.strip()} runs downwards. Write {high}..{low}.")
        found.append(range(low, high + 1, parse_integer(parts[3] or "1", 1, LARGEST_START)))
    return found


def expand(spans: Iterable[range], most: int) -> tuple[int, ...]:
    """The numbers of some ranges, once each and in order of appearance."""
    ranges = list(spans)
    count = sum(map(len, ranges))
    if count > most:
        raise ArenaError(f"{count:,} numbers are past the limit of {most:,}. Give fewer, or a step: 1..1e6 by 1000.")
    return tuple(dict.fromkeys(number for span in ranges for number in span))


def parse_starts(given: int | str | Iterable[int | str]) -> tuple[int, ...]:
    """Starts from the command line or from Python."""
    if isinstance(given, range) and given and given.step > 0:
        given = f"{given[0]}..{given[-1]} by {given.step}"
    items = [given] if isinstance(given, str) or not isinstance(given, Iterable) else given
    starts = expand((span for item in items for span in parse_spans(str(item), 1, LARGEST_START)), MOST_STARTS)
    if not starts:
        raise ArenaError("No starts were given. Give a number or a range, such as 1..100.")
    return tuple(sorted(starts))
