"""Starts and moves as text: `20` for one pile, and `3+4+5` for several."""

from collections.abc import Sequence
from itertools import pairwise
from math import prod
from typing import Any

from arena.game.piles import Piles
from arena.text.wording import spans


def written(value: int | Piles) -> str:
    return "+".join(map(str, value)) if isinstance(value, tuple) else str(value)


def to_data(value: int | Piles) -> int | str:
    """For JSON and tables. A tuple is text even if it has one pile, so that `from_data` gives it back."""
    return written(value) if isinstance(value, tuple) else value


def from_data(data: int | str) -> int | Piles:
    return tuple(map(int, data.split("+"))) if isinstance(data, str) else data


def spans_of(values: Sequence[Any]) -> list[str]:
    """Distinct starts or moves, as a config would give them: `1..6`, `3+4+5` or `1..7 + 1..7`."""
    if not values or not isinstance(values[0], tuple):
        return spans(values)
    lengths = set(map(len, values))
    if lengths == {1}:
        return spans(pile for (pile,) in values)
    if len(lengths) == 1 and len(values) > 2:
        by_place = [sorted(set(piles)) for piles in zip(*values, strict=True)]
        texts = [_as_range(piles) for piles in by_place]
        if prod(map(len, by_place)) == len(values) and all(texts):
            return [" + ".join(texts)]
    return list(map(written, values))


def _as_range(piles: list[int]) -> str:
    """Empty unless they are evenly spaced."""
    if len(piles) == 1:
        return str(piles[0])
    step = piles[1] - piles[0]
    if any(later - earlier != step for earlier, later in pairwise(piles)):
        return ""
    return f"{piles[0]}..{piles[-1]}" + (f" by {step}" if step > 1 else "")
