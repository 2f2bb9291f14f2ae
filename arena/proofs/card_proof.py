"""Proves a card for every start, by checking finitely many positions.

A card wins a start exactly if no game from it, with the card following its advice and the opponent trying everything,
reaches a position that the solver calls lost. From some pile on all is regular: the legal moves, the card's advice and
the solver's verdict stay the same when a certain number, the *stride*, is added to the pile. The stride is a multiple
of the card's period and of the game's, and no smaller than the largest move. Call the first stride of regular piles
the *block*. Every larger pile is then a copy of one in the block, and behaves like it. So bend the block into a ring,
like a clock face: a move that drops out at the bottom goes on among the small piles, and also comes in again at the
top, as it would have done one stride higher. Now follow every game from each start up to the top of the block. That
ends, since there are only so many positions. A game from a larger start winds round the ring some times and then drops
out, so each of its positions was met, or is a copy of one that was. If none of those is lost, the card always wins.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from arena.game.cards import Strategy
from arena.game.model import OnePileGame, Seat, Start
from arena.game.positions import PilePosition
from arena.game.solving import solved
from arena.proofs.nodes import Node, after, is_lost, roots

MOST_STARTS = 2_000_000
MOST_POSITIONS = 6_000_000

_REMEMBERED_PILES = 50_000


class Proof(NamedTuple):
    checked: int  # the starts from 1 that were looked at
    failed: bool  # at the last of them
    complete: bool  # all later starts repeat them


def prove(strategy: Strategy, seat: Seat | None = None) -> Proof:
    block = regular_block(strategy)
    if block and block.stop <= MOST_STARTS:
        walk = Walk(strategy, block)
        proof = walk.through_starts(block[-1], seat)
        if proof.failed or walk.is_full:
            return proof
        if walk.round_the_ring(seat):
            return proof._replace(complete=not walk.is_full)
    # Either there is no ring, or some larger start fails, and this finds the least.
    return Walk(strategy).through_starts(MOST_STARTS if block else solved(strategy.rules).most_rows, seat)


def regular_block(strategy: Strategy) -> range | None:
    """The first stride of regular piles. None if the game shows no period."""
    solution = solved(strategy.rules)
    if solution.period is None:
        return None
    largest_move = strategy.rules.moves[-1]
    cycle = math.lcm(strategy.period, solution.period)
    stride = cycle * math.ceil(largest_move / cycle)
    first_regular = max(solution.settled, strategy.largest_named_pile + largest_move + 1)
    return range(first_regular, first_regular + stride)


class Walk:
    """Follows a card against every opponent. What one start has reached is not looked at again for the next.

    After it has found a lost position, a walk is of no more use.
    """

    def __init__(self, strategy: Strategy, block: range = range(0), floor: int = 0) -> None:
        """Games are followed down to the pile `floor`, and `below_floor` collects where they go from there."""
        self._strategy = strategy
        self._rules = strategy.rules
        self._solution = solved(strategy.rules)
        self._successors = Successors(strategy.rules)
        self._block = block
        self._floor = floor
        self._reached: set[int] = set()  # as numbers, since there can be millions
        self._coming_round: list[Node] = []  # to the top of the block
        self.below_floor: list[Node] = []

    @property
    def is_full(self) -> bool:
        return len(self._reached) > MOST_POSITIONS

    def wins(self, start: Start, seat: Seat | None) -> bool:
        """Does the card win every game from this start?"""
        return self._wins_from(root.node for root in roots(self._rules, start, seat))

    def through_starts(self, last: int, seat: Seat | None) -> Proof:
        for start in range(1, last + 1):
            won = self.wins(start, seat)
            if not won or self.is_full:
                return Proof(start, failed=not won, complete=False)
        return Proof(last, failed=False, complete=False)

    def round_the_ring(self, seat: Seat | None) -> bool:
        """After the starts up to the top of the block: does the card win every game that comes from above it?"""
        for start in self._block[: self._rules.moves[-1]]:  # a roll is a move too, and may drop out of the block
            self._come_round(root.node for root in roots(self._rules, start, seat))
        while self._coming_round and not self.is_full:
            nodes, self._coming_round = self._coming_round, []
            if not self._wins_from(nodes):
                return False
        return True

    def _wins_from(self, nodes: Iterable[Node]) -> bool:
        waiting = self._new(nodes)
        while waiting:
            node = waiting.pop()
            if self._rules.left(node.position) < self._floor:
                self.below_floor.append(node)
                continue
            if is_lost(self._solution, node):
                return False
            children = self._successors.of(node, self._strategy)
            waiting += self._new(children)
            if self._rules.left(node.position) in self._block:
                self._come_round(children)
        return True

    def _come_round(self, nodes: Iterable[Node]) -> None:
        for (pile, context), own_turn in nodes:
            if pile < self._block.start:
                self._coming_round.append(Node(PilePosition(pile + len(self._block), context), own_turn))

    def _new(self, nodes: Iterable[Node]) -> list[Node]:
        new = []
        for node in nodes:
            number = 2 * self._rules.table.encode(node.position) + node.own_turn
            if number not in self._reached:
                self._reached.add(number)
                new.append(node)
        return new


class Successors:
    """With 1,000 moves, the 1,000 contexts of a pile lead to the same 1,000 positions. This makes each only once."""

    def __init__(self, rules: OnePileGame) -> None:
        self._rules = rules
        self._made: dict[tuple[int, bool], set[int]] = defaultdict(set)  # the contexts moved to, by pile and turn

    def of(self, node: Node, strategy: Strategy) -> list[Node]:
        """The nodes one move on. Some that were given before are left out."""
        advice = strategy.advice(node.position) if node.own_turn else None
        moves = advice.moves if advice and advice.advised else self._untried_moves(node)
        return [after(self._rules, node, move) for move in moves]

    def _untried_moves(self, node: Node) -> list[int]:
        if len(self._made) > _REMEMBERED_PILES:
            self._made.clear()
        table, position = self._rules.table, PilePosition(*node.position)
        contexts = table.following[position.context][: len(table.legal(position))]
        made = self._made[position.pile, node.own_turn]
        untried = set(contexts) - made
        made |= untried
        return [move for context in untried if (move := table.lasts[context])]
