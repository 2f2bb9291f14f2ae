"""The places in a game between a strategy and its opponent."""

from typing import NamedTuple

from arena.game.model import Game, Move, Position, Seat, Start
from arena.game.review import best_play_winner
from arena.game.solving import Solution


class Node(NamedTuple):
    position: Position
    own_turn: bool  # the strategy is to move


class Root(NamedTuple):
    """Where a game begins."""

    seat: Seat  # the strategy's
    moves: tuple[int, ...]  # the roll, if there was one
    node: Node


def roots(rules: Game, start: Start, seat: Seat | None) -> list[Root]:
    """With no seat given, the strategy has the one that can win."""
    found = []
    for opening in rules.openings(start):
        own_seat = seat or best_play_winner(rules, opening.position, opening.mover)
        found.append(Root(own_seat, opening.moves, Node(opening.position, own_seat == opening.mover)))
    return found


def after(rules: Game, node: Node, move: Move) -> Node:
    return Node(rules.after(node.position, move), not node.own_turn)


def is_lost(solution: Solution, node: Node) -> bool:
    """Can the opponent force a win from here?"""
    return solution.wins(node.position) != node.own_turn
