"""Small, large and huge starts are kept apart, so that a bot that fails on huge ones keeps what it earns on small."""

from bisect import bisect_left

LARGEST_STARTS = (1_000, 1_000_000)  # of the small band, and of the large


def band_of(start: int | tuple[int, ...]) -> int:
    """0 for a small start, 1 for a large one, and 2 for a huge one. Of several piles, the largest decides."""
    return bisect_left(LARGEST_STARTS, largest_pile(start))


def largest_pile(start: int | tuple[int, ...]) -> int:
    return max(start) if isinstance(start, tuple) else start


def in_order(start: int | tuple[int, ...]) -> tuple[int, int | tuple[int, ...]]:
    """The key by which starts are sorted."""
    return band_of(start), start
