"""What is to be expected of a game in which each of a player's choices is as likely as the others."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any, TypeVar

Node = TypeVar("Node", bound=Hashable)
Gain = TypeVar("Gain")  # a number, or an array of them


def expectations(
    following: Mapping[Node, Sequence[Node]], gain: Callable[[Node], Gain], height: Callable[[Node], Any]
) -> dict[Node, Gain]:
    """For each node, the mean sum of the gains from there to the end of the game. `height` falls with every move."""
    expected: dict[Node, Any] = {}
    for node in sorted(following, key=height):
        expected[node] = gain(node)
        if children := following[node]:
            expected[node] += sum(map(expected.__getitem__, children)) / len(children)
    return expected
