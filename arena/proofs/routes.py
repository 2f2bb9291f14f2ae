"""The shortest ways through the part of a game that a search has explored."""

from collections.abc import Iterable
from graphlib import CycleError, TopologicalSorter
from typing import NamedTuple

from arena.game.errors import game_error
from arena.game.model import Game, Move
from arena.game.solving import solved
from arena.proofs.nodes import Node, after

# The moves that are followed from each node.
Graph = dict[Node, tuple[Move, ...]]


class Route(NamedTuple):
    length: int
    first_move: Move  # 0 if the route is empty
    goal: Node
    before_goal: Node | None


class Routes:
    """The shortest route to one of the goals, from each node that has one."""

    def __init__(self, rules: Game, graph: Graph, goals: Iterable[Node]) -> None:
        self._rules = rules
        self._routes = {goal: Route(0, 0, goal, None) for goal in goals}
        self._written: dict[Node, tuple[list[Move], int]] = {}  # a list of moves, and where the node's route begins
        if self._routes or not rules.solve:
            for node in _children_first(rules, graph):
                if node not in self._routes:
                    self._extend_to(node, graph.get(node, ()))

    def __contains__(self, node: Node) -> bool:
        return node in self._routes

    def __getitem__(self, node: Node) -> Route:
        return self._routes[node]

    def moves(self, node: Node) -> list[Move]:
        """Routes merge, so the tail of one that is already written out is copied and not walked again."""
        moves: list[Move] = []
        while node not in self._written and self[node].length:
            self._written[node] = (moves, len(moves))
            moves.append(self[node].first_move)
            node = after(self._rules, node, moves[-1])
        tail, begin = self._written.get(node, ([], 0))
        moves += tail[begin:]
        return moves

    def _extend_to(self, node: Node, moves: tuple[Move, ...]) -> None:
        best = None
        for move in moves:
            rest = self._routes.get(after(self._rules, node, move))
            if rest and (best is None or rest.length + 1 < best.length):
                best = Route(rest.length + 1, move, rest.goal, rest.before_goal or node)
        if best:
            self._routes[node] = best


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
