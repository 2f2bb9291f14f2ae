"""Small helpers for showing text and numbers."""

import math
import os
import re
import shlex
import subprocess
from collections.abc import Iterable

_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u2028\u2029\u202a-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]")


def printable(text: str) -> str:
    """Spell out the characters that would steer a terminal, reorder a line, or break an XML file."""
    return _CONTROL.sub(lambda found: ascii(found[0])[1:-1], text.replace("\r\n", "\n"))


def one_line(text: str) -> str:
    return " ".join(printable(text).split())


def as_argument(value: object) -> str:
    """A path or a name for a command that a message suggests, in quotes if a shell needs them."""
    text = str(value)
    if re.fullmatch(r"[\w@%+=:,./-]+", text):
        return text
    return subprocess.list2cmdline([text]) if os.name == "nt" else shlex.quote(text)


def percent(rate: float) -> str:
    """Only a perfect record shows as 100%, and only a blank one as 0%."""
    if math.isnan(rate):
        return "-"
    if 1e-9 < rate < 1 - 1e-9:
        rate = min(max(rate, 0.001), 0.999)
    return f"{abs(rate):.1%}"


def points(score: float | None) -> str:
    return "-" if score is None or math.isnan(score) else f"{score:.1f}"


def amount(count: float) -> str:
    return f"{count:,.0f}" if math.isclose(count, round(count)) else f"{count:,.2f}"


def spans(numbers: Iterable[int]) -> list[str]:
    """Ascending numbers as a config would give them: `1..6`, `9..198 by 9`, `200`."""
    texts = []
    for run in runs(numbers):
        if len(run) == 1:
            texts.append(str(run[0]))
        elif run.step == 1:
            texts.append(f"{run[0]}..{run[-1]}")
        else:
            texts.append(f"{run[0]}..{run[-1]} by {run.step}")
    return texts


def runs(numbers: Iterable[int]) -> list[range]:
    """Ascending numbers, cut into evenly spaced runs. Where a run would save no room, its numbers stand alone."""
    values = list(numbers)
    found = []
    begin = 0
    while begin < len(values):
        end = begin + 1
        step = values[end] - values[begin] if end < len(values) else 1
        while end < len(values) and values[end] - values[end - 1] == step:
            end += 1
        shortest_run = 3 if step == 1 else 5
        if end - begin < shortest_run:
            end = begin + 1
        found.append(range(values[begin], values[end - 1] + 1, step or 1))
        begin = end
    return found
