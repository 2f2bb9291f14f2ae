"""Numbers and ranges as people type them."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from decimal import Decimal
from itertools import islice

from arena.errors import ArenaError, advice_on_piles
from arena.game.model import LARGEST_START, MOST_STARTS
from arena.game.piles import MOST_PILES, Piles
from arena.text.language import _
from arena.text.wording import one_line

_NUMBER = r"10\^\d{1,2}|\d[\d_]{0,40}(?:\.\d{1,20})?(?:e\+?\d{1,2})?"
_DASH = r"\.\.\.?|[-~\u2013\u2014]|to"
_SPAN = re.compile(rf"(?P<low>{_NUMBER})(?: ?(?:{_DASH}) ?(?P<high>{_NUMBER})(?: ?by ?(?P<step>{_NUMBER}))?)?")


def tidy(text: str) -> str:
    """Full-width digits, Chinese commas, odd spaces and capitals, as their plain forms."""
    plain = unicodedata.normalize("NFKC", text).replace("\N{IDEOGRAPHIC COMMA}", ",")
    return " ".join(plain.lower().split())


def parse_integer(text: str, least: int, most: int) -> int:
    typed = tidy(text)
    digits = typed.removeprefix("-").removeprefix("+")
    value = Decimal(digits.replace("10^", "1e").replace("_", "")) if re.fullmatch(_NUMBER, digits) else None
    if value is None or value != int(value):
        raise ArenaError(
            _("'{typed}' is not a whole number. Write one such as 20, 1_000 or 1e6.", typed=one_line(text)[:60])
        )
    number = -int(value) if typed.startswith("-") else int(value)
    if number < least:
        raise ArenaError(_("{typed} is too small. Write {least:,} or more.", typed=typed, least=least))
    if number > most:
        raise ArenaError(_("{typed} is past the limit of {most:,}. Write a smaller number.", typed=typed, most=most))
    return number


def parse_start(text: str) -> int:
    """The start of a single game of one pile."""
    _refuse_listed_piles(text)
    return parse_integer(text, 1, LARGEST_START)


def parse_piles(text: str) -> Piles:
    """Read one position, such as `3+4+5`."""
    _refuse_listed_piles(text)
    return tuple(parse_integer(pile, 0, LARGEST_START) for pile in split_piles(text))


def _refuse_listed_piles(text: str) -> None:
    if re.fullmatch(r"[\[(]?\d+(?:[, ]+\d{1,2})+[\])]?", tidy(text)):  # such as 3,4,5, but not 1,000
        raise ArenaError(advice_on_piles())


def split_items(text: str) -> list[str]:
    return [item.strip() for item in tidy(text).strip("[]\u3010\u3011").split(",")]


def split_piles(text: str) -> list[str]:
    """Split the text at each plus sign between two numbers, and so not at the one in `1e+3`."""
    piles = re.split(r"(?<=[\d_]) ?\+ ?(?=\d)", tidy(text), maxsplit=MOST_PILES)
    if len(piles) > MOST_PILES:
        raise ArenaError(_("This is past the limit of {most} piles.", most=MOST_PILES))
    return piles


def is_span(text: str) -> bool:
    """Is this written as a number or a range?"""
    return bool(_SPAN.fullmatch(tidy(text)))


def parse_span(typed: str, least: int, most: int) -> range:
    """Read `7`, `1..6` or `9..198 by 9`."""
    parts = _SPAN.fullmatch(typed)
    if not parts:
        raise ArenaError(
            _(
                "'{typed}' is not a whole number or a range. Write 20, 50..100 or 9..198 by 9.",
                typed=one_line(typed)[:60],
            )
        )
    low = parse_integer(parts["low"], least, most)
    high = parse_integer(parts["high"] or parts["low"], least, most)
    if high < low:
        raise ArenaError(_("The range {typed} runs downwards. Write {high}..{low}.", typed=typed, high=high, low=low))
    return range(low, high + 1, parse_integer(parts["step"] or "1", 1, LARGEST_START))


def size_of(span: range) -> int:
    """`len` stops at 2**31 in a browser's Python."""
    return span.index(span[-1]) + 1 if span else 0


def expand(ranges: Sequence[range], most: int) -> tuple[int, ...]:
    """The numbers of some ranges, once each and in order of appearance."""
    count = sum(map(size_of, ranges))
    if count > most:
        raise ArenaError(
            _(
                "{count:,} numbers are past the limit of {most:,}. Give fewer, or a step: 1..1e6 by 1000.",
                count=count,
                most=most,
            )
        )
    return tuple(dict.fromkeys(number for span in ranges for number in span))


def as_python(value: object) -> object:
    """Arrays, series and numbers of NumPy or pandas, as Python's own."""
    return value.tolist() if hasattr(value, "tolist") else value


def as_texts(given: object) -> list[str]:
    """Starts from the command line or from Python."""
    if isinstance(given, range) and given and given.step > 0:
        given = f"{given[0]}..{given[-1]} by {given.step}"
    given = as_python(given)
    items = [given] if isinstance(given, str | bytes) or not isinstance(given, Iterable) else given
    return [str(item) for item in islice(items, MOST_STARTS + 1)]
