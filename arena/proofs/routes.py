"""The shortest ways through the part of a game that a search has explored."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from graphlib import CycleError, TopologicalSorter

from arena.game.errors import game_error
from arena.game.model import Game, Move
from arena.game.solving import solved
from arena.proofs.nodes import Node, after

# The moves that are followed from each node.
Graph = dict[Node, tuple[Move, ...]]


@dataclass(slots=True, eq=False, repr=False)
class Route:
    """The moves from a node to a goal. Routes merge, so each holds only its first move, and shares the rest."""

    goal: Node
    before_goal: Node | None = None
    length: int = 0
    first_move: Move = 0
    rest: "Route | None" = None  # None at the goal

    def __iter__(self) -> Iterator[Move]:
        route = self
        while route.rest:
            yield route.first_move
            route = route.rest


def shortest_routes(rules: Game, graph: Graph, goals: Iterable[Node]) -> dict[Node, Route]:
    """The shortest route to one of the goals, from each node that has one."""
    routes = {goal: Route(goal) for goal in goals}
    if rules.solve and not routes:  # an unsolved game must still be checked for circles
        return routes
    for node in _children_first(rules, graph):
        for move in graph.get(node, ()):
            rest = routes.get(after(rules, node, move))
            if rest and (node not in routes or rest.length + 1 < routes[node].length):
                routes[node] = Route(rest.goal, rest.before_goal or node, rest.length + 1, move, rest)
    return routes


def _children_first(rules: Game, graph: Graph) -> list[Node]:
    """A solver has already refused a game that can go round in a circle. For an unsolved game, that is done here."""
    if rules.solve:
        longest_game = solved(rules).longest_game  # every move lowers it
        return sorted(graph, key=lambda node: longest_game(node.position))
    children = {node: [after(rules, node, move) for move in moves] for node, moves in graph.items()}
    try:
        return list(TopologicalSorter(children).static_order())
    except CycleError as circle:
        positions = [rules.piles(node.position) for node in reversed(circle.args[1])]
        raise game_error(rules.name or "", "circle", positions=positions) from None
