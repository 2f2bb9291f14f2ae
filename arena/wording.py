"""Small helpers for showing text and numbers."""

import re
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal or reorder a line."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def counted(number: float, noun: str, plural: str = "") -> str:
    return f"{number:,.0f} {noun if number == 1 else plural or noun + 's'}"


def spans(numbers: Iterable[int]) -> list[str]:
    """Ascending numbers as a config would give them: `1..6`, `9..198 by 9`, `200`."""
    values, texts, at = list(numbers), [], 0
    while at < len(values):
        end = at + 1
        step = values[end] - values[at] if end < len(values) else 0
        while end < len(values) and values[end] - values[end - 1] == step:
            end += 1
        if end - at < (3 if step == 1 else 5):
            end = at + 1
            texts.append(str(values[at]))
        else:
            texts.append(f"{values[at]}..{values[end - 1]}" + (f" by {step}" if step > 1 else ""))
        at = end
    return texts
