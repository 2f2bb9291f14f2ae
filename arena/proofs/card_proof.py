"""Proves a card for every start, by checking finitely many positions.

A card wins a start exactly if no game from it, with the card following its advice and the opponent trying everything,
ends with its loss. From some pile on all is regular: the legal moves and the card's advice stay the same when a certain
number, the *stride*, is added to the pile. The stride is a multiple of the card's period, and no smaller than the
largest move. Call the first stride of regular piles the *block*. Every larger pile is then a copy of one in the block,
and behaves like it. So bend the block into a ring, like a clock face: a move that drops out at the bottom goes on among
the small piles, and also comes in again at the top, as it would have done one stride higher. Now follow every game from
each start up to the top of the block. That ends, since there are only so many positions. A game from a larger start,
played in the same seat as its copy, winds round the ring some times and then drops out, so each of its positions was
met, or is a copy of one that was. If the card loses none of those games, it always wins.

The solver only picks the seats and cuts a lost game short, so the game needs no known period. If the winning seat does
not repeat with the card's own period, the ring is tried again with the game's period too.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from arena.game.cards import Card, Strategy
from arena.game.model import LARGEST_START, OnePileGame, Seat, Start
from arena.game.positions import PilePosition
from arena.game.solving import Period, solved
from arena.proofs.nodes import Node, after, is_lost, roots

MOST_STARTS = 2_000_000
MOST_POSITIONS = 6_000_000
EVERY_START = range(1, LARGEST_START + 1)

_MOST_STARTS_WITH_NO_RING = 10_000
_REMEMBERED_PILES = 50_000


class Ring(NamedTuple):
    block: range
    cycle: int  # it divides the stride, and the advice and the seats repeat with it


class Proof(NamedTuple):
    checked: int  # the last start that was looked at
    failed: bool  # at that start
    ring: Ring | None = None  # by which all later starts repeat these. With it, the proof is complete


def prove(strategy: Strategy, seat: Seat | None = None, starts: range = EVERY_START) -> Proof:
    proof = prove_by_ring(strategy, seat, starts)
    if proof.failed or proof.ring:
        return proof
    # Either there is no ring, or some larger start fails, and this finds the least.
    solution = solved(strategy.one_pile)
    last = MOST_STARTS if solution.period else solution.most_rows
    return Walk(strategy).through_starts(last if strategy.repetition else _MOST_STARTS_WITH_NO_RING, seat, starts)


def is_proved(card: Card, rules: OnePileGame, seat: Seat | None = None) -> bool:
    return prove_by_ring(card.under(rules), seat).ring is not None


def prove_by_ring(strategy: Strategy, seat: Seat | None = None, starts: range = EVERY_START) -> Proof:
    rules, solution = strategy.one_pile, solved(strategy.one_pile)
    of_the_table = Period(solution.period, solution.settled) if solution.period else None
    for period in dict.fromkeys(filter(None, [Period(1, 0), solution.pattern, of_the_table])):
        ring = ring_of(strategy, period, starts)
        if not ring or ring.block.stop > MOST_STARTS or not solution.reaches(ring.block.stop + len(ring.block)):
            continue
        walk = Walk(strategy, ring.block)
        proof = walk.through_starts(ring.block[-1], seat, starts)
        if proof.failed:
            return proof
        if walk.round_the_ring(seat, starts) and not walk.is_full:
            seats = [[root.seat for root in roots(rules, start, seat)] for start in ring.block if start in starts]
            shift = ring.cycle // starts.step
            return proof._replace(ring=ring if seats[shift:] == seats[:-shift] else Ring(ring.block, len(ring.block)))
    return Proof(0, failed=False)


def ring_of(strategy: Strategy, period: Period, starts: range = EVERY_START) -> Ring | None:
    """The first stride of piles that are regular, and have this period too. None if the card is not known to repeat."""
    own, largest_move = strategy.repetition, strategy.one_pile.moves[-1]
    if own is None:
        return None
    cycle = math.lcm(own.length, period.length, starts.step)
    stride = cycle * math.ceil(largest_move / cycle)
    first_regular = max(period.since, own.since + largest_move, starts.start)
    return Ring(range(first_regular, first_regular + stride), cycle)


class Walk:
    """Follows a card against every opponent. What one start has reached is not looked at again for the next.

    After it has found a lost position, a walk is of no more use.
    """

    def __init__(self, strategy: Strategy, block: range = range(0), floor: int = 0) -> None:
        """Games are followed down to the pile `floor`, and `below_floor` collects where they go from there."""
        self._strategy = strategy
        self._rules = strategy.one_pile
        self._solution = solved(self._rules)
        self._block = block
        self._floor = floor
        self._reached: set[int] = set()  # as numbers, since there can be millions
        self._moved_to: dict[tuple[int, bool], set[int]] = defaultdict(set)  # contexts, by the pile and turn before
        self._coming_round: list[Node] = []  # to the top of the block
        self.below_floor: list[Node] = []

    @property
    def is_full(self) -> bool:
        return len(self._reached) > MOST_POSITIONS

    def wins(self, start: Start, seat: Seat | None) -> bool:
        """Does the card win every game from this start?"""
        return self.wins_from(root.node for root in roots(self._rules, start, seat))

    def through_starts(self, last: int, seat: Seat | None, starts: range = EVERY_START) -> Proof:
        start = 0
        for start in range(starts.start, last + 1, starts.step):
            won = self.wins(start, seat)
            if not won or self.is_full:
                return Proof(start, failed=not won)
        return Proof(start, failed=False)

    def round_the_ring(self, seat: Seat | None, starts: range = EVERY_START) -> bool:
        """After the starts up to the top of the block: does the card win every game that comes from above it?"""
        for start in self._block[: self._rules.moves[-1]]:  # a roll is a move too, and may drop out of the block
            if start in starts:
                self._come_round(root.node for root in roots(self._rules, start, seat))
        while self._coming_round and not self.is_full:
            nodes, self._coming_round = self._coming_round, []
            if not self.wins_from(nodes):
                return False
        return True

    def wins_from(self, nodes: Iterable[Node]) -> bool:
        waiting = self._new(nodes)
        while waiting:
            node = waiting.pop()
            if is_lost(self._solution, node):
                return False
            pile = self._rules.left(node.position)
            if pile < self._floor:
                self.below_floor.append(node)
                continue
            advice = self._strategy.advice(node.position) if node.own_turn else None
            moves = advice.moves if advice and advice.advised else self._untried_moves(node)
            children = [after(self._rules, node, move) for move in moves]
            waiting += self._new(children)
            if pile in self._block:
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

    def _untried_moves(self, node: Node) -> list[int]:
        """With 1,000 moves, a pile's 1,000 contexts lead to the same positions, and each is made only once."""
        if len(self._moved_to) > _REMEMBERED_PILES:
            self._moved_to.clear()
        table, position = self._rules.table, PilePosition(*node.position)
        contexts = table.following[position.context][: len(table.legal(position))]
        made = self._moved_to[position.pile, node.own_turn]
        untried = set(contexts) - made
        made |= untried
        return [move for context in untried if (move := table.lasts[context])]
