"""Starts and moves as text: `20` for one pile, and `3+4+5` for several."""

from arena.game.piles import Piles


def written(value: int | Piles) -> str:
    return "+".join(map(str, value)) if isinstance(value, tuple) else str(value)


def to_data(value: int | Piles) -> int | str:
    """For JSON and tables. A tuple is text even if it has one pile, so that `from_data` gives it back."""
    return written(value) if isinstance(value, tuple) else value


def from_data(data: int | str) -> int | Piles:
    return tuple(map(int, data.split("+"))) if isinstance(data, str) else data
