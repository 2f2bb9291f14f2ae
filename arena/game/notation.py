"""Starts and moves as text: `20` for one pile, and `3+4+5` for several."""

from collections.abc import Iterable, Sequence
from itertools import pairwise
from math import prod
from typing import Any

from arena.game.piles import Piles
from arena.text.language import _
from arena.text.wording import runs, spans

_MOST_NAMED = 6


def written(value: int | Piles) -> str:
    return "+".join(map(str, value)) if isinstance(value, tuple) else str(value)


def written_moves(moves: Iterable[int | Piles]) -> str:
    """A game's moves for an address, as `config.moves.parse_moves` reads them."""
    return ",".join(map(written, moves))


def to_data(value: int | Piles) -> int | str:
    """Write a value for JSON and tables. A tuple is text even with one pile, so that `from_data` gives it back."""
    return written(value) if isinstance(value, tuple) else value


def from_data(data: int | str) -> int | Piles:
    return tuple(map(int, data.split("+"))) if isinstance(data, str) else data


def with_tuples(data: object) -> Any:
    """Undo what JSON does to tuples."""
    return tuple(map(with_tuples, data)) if isinstance(data, list) else data


def as_piles(value: int | Piles) -> Piles:
    return value if isinstance(value, tuple) else (value,)


def without_empty_end(value: int | Piles) -> Piles:
    """Drop the empty piles at the end, which people leave out when they type a move."""
    piles = as_piles(value)
    while piles and not piles[-1]:
        piles = piles[:-1]
    return piles


def spans_of(values: Sequence[int | Piles]) -> list[str]:
    """Distinct starts or moves, as a config would give them: `1..6`, `3+4+5` or `1..7 + 1..7`."""
    positions = list(map(as_piles, values))
    lengths = set(map(len, positions))
    if lengths <= {1}:
        return spans(pile for (pile,) in positions)
    if len(lengths) == 1 and len(values) > 2:
        by_place = [sorted(set(piles)) for piles in zip(*positions, strict=True)]
        texts = [_as_range(piles) for piles in by_place]
        if prod(map(len, by_place)) == len(values) and all(texts):
            return [" + ".join(texts)]
    return list(map(written, values))


def _as_range(piles: list[int]) -> str:
    """Write evenly spaced piles as a range. Other piles give an empty text."""
    if len(piles) == 1:
        return str(piles[0])
    step = piles[1] - piles[0]
    if any(later - earlier != step for earlier, later in pairwise(piles)):
        return ""
    return f"{piles[0]}..{piles[-1]}" + (f" by {step}" if step > 1 else "")


def named_moves(moves: Sequence[int | Piles]) -> list[str]:
    """Name the moves one by one, for a list in a sentence. Many amounts are named as ranges."""
    amounts = [move for move in moves if isinstance(move, int)]
    return amounts_in_words(amounts) if len(amounts) > _MOST_NAMED else list(map(written, moves))


def amounts_in_words(moves: Iterable[int]) -> list[str]:
    texts = []
    for run in runs(moves):
        if len(run) == 1:
            texts.append(str(run[0]))
        elif run.step == 1:
            texts.append(_("{low} to {high}", low=run[0], high=run[-1]))
        else:
            texts.append(_("{low} to {high} in steps of {step}", low=run[0], high=run[-1], step=run.step))
    return texts
