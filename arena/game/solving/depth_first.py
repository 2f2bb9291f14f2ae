"""Works out a number for each position from the numbers of those that follow it."""

from collections.abc import Callable, Collection, Iterable, Iterator
from itertools import filterfalse
from typing import Generic, NamedTuple, TypeVar

Node = TypeVar("Node")

MOST_NODES = 150_000
_MOST_WAITING = 1_000_000  # nodes that are held for later, which a very long game would fill the memory with


class Expansion(NamedTuple, Generic[Node]):
    needs: Collection[Node]  # ascending, so that the ends of games come first and little has to wait
    number: Callable[[], int]  # called once those are known
    work: int


def settle(
    roots: Iterable[Node],
    known: dict[Node, int],
    expand: Callable[[Node], Expansion[Node]],
    error: Callable[..., Exception],
    limit: tuple[int, str],
) -> None:
    """Enter in `known` all that can be reached from the roots. Games can be long, so this does not recurse."""
    most_work, code_of_refusal = limit
    path: dict[Node, Expansion[Node]] = {}
    unknown: list[Iterator[Node]] = [filterfalse(known.__contains__, roots)]  # of the roots, then along the path
    nodes = work = waiting = 0
    while True:
        node = next(unknown[-1], None)
        if node is None and not path:
            return
        if node is None:
            unknown.pop()
            finished, expansion = path.popitem()
            known[finished] = expansion.number()
            waiting -= len(expansion.needs)
        elif node in path:
            way = list(path)
            raise error("circle", positions=[*way[way.index(node) :], node])
        else:
            expansion = path[node] = expand(node)
            unknown.append(filterfalse(known.__contains__, expansion.needs))
            nodes, work, waiting = nodes + 1, work + expansion.work, waiting + len(expansion.needs)
            if nodes > MOST_NODES or work > most_work or waiting > _MOST_WAITING:
                raise error(code_of_refusal)
