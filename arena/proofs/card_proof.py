"""Proves a card for every start, by checking finitely many.

A card wins a start exactly if no game from it, with the card following its advice and the opponent trying everything,
reaches a position that the solver calls lost. Above some pile all is regular: the legal moves, the card's advice and
the solver's verdicts depend only on what the rules remember and on the remainder of the pile after division by one
number, the *stride*. Cut the regular piles into blocks of one stride each. The stride is at least the largest move, so
no game can jump a block. Now check the starts in order, and note which positions of the lowest block their games
reach. Adding a stride to every pile of a game gives another game. So what the starts of the first n + 1 blocks reach
in the second block is a copy of what those of the first n reach in the lowest, and it decides all that happens below.
Hence once a whole block of starts has added nothing to the lowest block, no later one will. Any position of any game
is then one that was checked, or a copy of one. That moment must come, since a block holds finitely many positions.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from arena.game.cards import Strategy
from arena.game.rules import Rules, Seat
from arena.game.solver import solved
from arena.proofs.nodes import Node, after, is_lost, roots

MOST_STARTS = 2_000_000
MOST_POSITIONS = 6_000_000

_REMEMBERED_PILES = 50_000


class Proof(NamedTuple):
    checked: int  # the starts from 1 that were looked at
    failed: bool  # at the last of them
    complete: bool  # all later starts repeat them


def prove(strategy: Strategy, seat: Seat | None = None) -> Proof:
    return Walk(strategy).prove(seat)


def lowest_block(strategy: Strategy) -> range | None:
    """The first stride of regular piles. None if the game shows no period."""
    solution = solved(strategy.rules)
    if solution.period is None:
        return None
    largest_move = strategy.rules.moves[-1]
    cycle = math.lcm(strategy.period, solution.period)
    stride = cycle * math.ceil(largest_move / cycle)
    first_regular = max(solution.settled, strategy.largest_named_pile) + largest_move + 1
    return range(first_regular, first_regular + stride)


class Walk:
    """Follows a card against every opponent. What one start has reached is not looked at again for the next."""

    def __init__(self, strategy: Strategy, floor: int = 0) -> None:
        """Games are followed down to the pile `floor`, and `below_floor` collects where they go from there."""
        self._floor = floor
        self.below_floor: list[Node] = []
        self._strategy = strategy
        self._rules = strategy.rules
        self._solution = solved(strategy.rules)
        self._reached: set[int] = set()  # as numbers, since there can be millions
        self._successors = Successors(strategy.rules)
        self._block = lowest_block(strategy)
        self._reached_in_block = 0

    def prove(self, seat: Seat | None) -> Proof:
        block = self._block
        last_start = MOST_STARTS if block else self._solution.most_rows
        known_in_block = -1
        for start in range(1, last_start + 1):
            if not self.wins(start, seat):
                return Proof(start, failed=True, complete=False)
            if block and start >= block[-1] and (start - block[-1]) % len(block) == 0:
                if self._reached_in_block == known_in_block:
                    return Proof(start, failed=False, complete=True)
                known_in_block = self._reached_in_block
            if self.is_full:
                return Proof(start, failed=False, complete=False)
        return Proof(last_start, failed=False, complete=False)

    def wins(self, start: int, seat: Seat | None) -> bool:
        """Does the card win every game from this start? After one that it does not, the walk is of no more use."""
        waiting = self._new(root.node for root in roots(self._rules, start, seat))
        while waiting:
            node = waiting.pop()
            if node.position.pile < self._floor:
                self.below_floor.append(node)
                continue
            if is_lost(self._solution, node):
                return False
            if self._block and node.position.pile in self._block:
                self._reached_in_block += 1
            waiting += self._new(self._successors.of(node, self._strategy))
        return True

    @property
    def is_full(self) -> bool:
        return len(self._reached) > MOST_POSITIONS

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

    def __init__(self, rules: Rules) -> None:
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
        table, position = self._rules.table, node.position
        contexts = table.following[position.context][: len(table.legal(position))]
        made = self._made[position.pile, node.own_turn]
        untried = set(contexts) - made
        made |= untried
        return [move for context in untried if (move := table.lasts[context])]
