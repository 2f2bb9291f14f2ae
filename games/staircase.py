from collections.abc import Iterator


def moves(steps: tuple[int, ...]) -> Iterator[tuple[int, ...]]:
    """Move any number of counters one step down. The first pile is the lowest step, from which they leave the game."""
    for step, counters in enumerate(steps):
        for moved in range(1, counters + 1):
            after = list(steps)
            after[step] -= moved
            if step > 0:
                after[step - 1] += moved
            yield tuple(after)
