"""Visits all that can be reached in a game, a wave at a time, so that a bot is asked about many positions at once."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from typing import TypeVar

from arena.errors import ArenaError

Node = TypeVar("Node", bound=Hashable)


def waves(
    roots: Iterable[Node], following: Callable[[Node], Iterable[Node]], most_nodes: int, refusal: str
) -> Iterator[list[Node]]:
    """The roots, then the new nodes that follow them, and so on. Each node comes once, in the order it was found.

    `following` is called on a wave's nodes only after the caller has dealt with that wave, so it may rely on answers
    that the caller has collected. Past `most_nodes`, `refusal` is raised as an `ArenaError`.
    """
    seen: set[Node] = set()
    wave = list(dict.fromkeys(roots))
    while wave:
        yield wave
        seen.update(wave)
        if len(seen) > most_nodes:
            raise ArenaError(refusal)
        reached = (child for node in wave for child in following(node))
        wave = list(dict.fromkeys(child for child in reached if child not in seen))
