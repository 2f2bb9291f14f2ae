"""A proved card's proof by induction, as a person would write it.

The positions that the card leaves fall into *kinds*, by the pile's remainder and what the rules remember. From each,
every move of the opponent has a reply that leaves such a kind again. Below some pile that may not be so, and there
every position that can occur is listed on its own, as a small case.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.cards import Strategy
from arena.game.model import Seat
from arena.game.positions import PilePosition, Supply
from arena.proofs.card_proof import Walk, prove_by_ring
from arena.proofs.nodes import Node, roots
from arena.text.language import _

MOST_POSITIONS = 5_000


class Kind(NamedTuple):
    """Positions from which the same move leads to the same position, though they may bar different moves."""

    pile: int  # or for a general kind, its remainder
    seat: str
    supply: Supply
    last: int  # 0 unless the next position remembers it too


class Exchange(NamedTuple):
    move: int | None  # the opponent's, or at the start the roll
    reply: int | None  # None if the card has no move to make
    left: PilePosition | None  # for the opponent to move from; None if the game is over


class Case(NamedTuple):
    positions: list[PilePosition]
    exchanges: set[Exchange]


class WrittenProof:
    def __init__(self, strategy: Strategy, seat: Seat | None, starts: range) -> None:
        """The card must be proved for these starts."""
        self.rules = strategy.one_pile
        self._advice = cache(strategy.advice)
        self._seat, self._starts = seat, starts
        ring = prove_by_ring(strategy, seat, starts).ring
        assert ring
        self.period = ring.cycle
        self._model_pile = ring.block.stop  # from here on, any pile stands for all with its remainder

        models = range(self._model_pile, self._model_pile + self.period)
        self.openings = {start % self.period: self._opening(start) for start in models if start in starts}
        self.kinds = self._cases(self.openings.values(), self._model, self.kind_of)
        self.least = self._least_regular_pile(Walk(strategy))

        self.small_openings = {start: self._opening(start) for start in range(starts.start, self.least, starts.step)}
        near = range(self.least, self.least + 2 * self.rules.moves[-1])
        arrivals = [self._opening(start) for start in near if start in starts]
        arrivals += [self._exchanges(position) for pile in near for position in self._of_some_kind(pile)]
        self.small_cases = self._cases([*self.small_openings.values(), *arrivals], self._if_small, self._exact_kind)

    def kind_of(self, position: PilePosition) -> Kind:
        return self._exact_kind(position)._replace(pile=position.pile % self.period)

    def _exact_kind(self, position: PilePosition) -> Kind:
        rules = self.rules
        last = rules.last(position) if rules.forbid_own_repeat else None
        supply = tuple((rules.table.supply(position) or {}).items())
        return Kind(position.pile, rules.seat(position) or "", supply, last or 0)

    def _model(self, position: PilePosition) -> PilePosition:
        return position._replace(pile=self._model_pile + (position.pile - self._model_pile) % self.period)

    def _if_small(self, position: PilePosition) -> PilePosition | None:
        return position if position.pile < self.least else None

    def _cases(
        self,
        first: Iterable[set[Exchange]],
        listed_as: Callable[[PilePosition], PilePosition | None],
        kind_of: Callable[[PilePosition], Kind],
    ) -> dict[Kind, Case]:
        """The positions that these exchanges leave, those that the card leaves from there, and so on."""
        cases: dict[Kind, Case] = defaultdict(lambda: Case([], set()))
        waiting = {exchange for exchanges in first for exchange in exchanges}
        seen = set()
        while waiting:
            left = waiting.pop().left
            position = left and listed_as(left)
            if position and position not in seen:
                seen.add(position)
                if len(seen) > MOST_POSITIONS:
                    raise ArenaError(
                        _("This proof is too long to write out: it has over {most:,} positions.", most=MOST_POSITIONS)
                    )
                case, exchanges = cases[kind_of(position)], self._exchanges(position)
                waiting |= exchanges - case.exchanges
                case.positions.append(position)
                case.exchanges.update(exchanges)
        return dict(sorted(cases.items()))

    def _exchanges(self, position: PilePosition) -> set[Exchange]:
        return {each for move, after in self.rules.table.successors(position) for each in self._replies(move, after)}

    def _replies(self, move: int | None, position: PilePosition) -> list[Exchange]:
        replies = self.rules.numbers_of(position, self._advice(position).moves)
        exchanges = [Exchange(move, reply, self.rules.after(position, reply)) for reply in replies]
        return exchanges or [Exchange(move, None, None)]

    def _opening(self, start: int) -> set[Exchange]:
        exchanges = set()
        for root in roots(self.rules, start, self._seat):
            roll, position = root.moves[0] if root.moves else None, PilePosition(*root.node.position)
            exchanges.update(self._replies(roll, position) if root.node.own_turn else [Exchange(roll, None, position)])
        return exchanges

    def _of_some_kind(self, pile: int) -> list[PilePosition]:
        cases = [case for kind, case in self.kinds.items() if kind.pile == pile % self.period]
        return [position._replace(pile=pile) for case in cases for position in case.positions]

    def _least_regular_pile(self, walk: Walk) -> int:
        """Go down for as long as the general tables tell exactly what the card does, and the card wins."""
        for pile in range(self._model_pile - 1, 0, -1):
            if pile in self._starts and not _match(self._opening(pile), self.openings[pile % self.period], pile):
                return pile + 1
            for position in self._of_some_kind(pile):
                legal = set(self.rules.legal(position))
                general = {each for each in self.kinds[self.kind_of(position)].exchanges if each.move in legal}
                if not (_match(self._exchanges(position), general, pile) and walk.wins_from([Node(position, False)])):
                    return pile + 1
        return 1


def _match(own: set[Exchange], general: set[Exchange], pile: int) -> bool:
    """The moves are the same, and none of them overshoots the pile."""
    moves = [{(each.move, each.reply, each.left is None) for each in exchanges} for exchanges in (own, general)]
    return moves[0] == moves[1] and all((each.move or 0) + (each.reply or 0) <= pile for each in own)
