"""Finds the rows of a card that no position could ever use."""

from collections.abc import Sequence
from itertools import islice
from typing import NamedTuple

from arena.game.cards import Strategy
from arena.game.model import OnePileGame
from arena.game.positions import PilePosition
from arena.proofs.grid import contexts_by_memory

# Past these limits a row is given the benefit of the doubt.
_MOST_ROWS = 500
_MOST_TRIES = 3_000


class ImpossibleRow(NamedTuple):
    number: int  # counted from 1
    not_moves: tuple[int, ...]  # the numbers at fault. With none, it is the parts of the row that never go together


def impossible_rows(strategy: Strategy) -> list[ImpossibleRow]:
    """Only a game of amounts from one pile has few enough kinds of position to tell."""
    if not strategy.rules.subtraction:
        return []
    moves, contexts = set(strategy.one_pile.moves), _unlike_contexts(strategy.one_pile)
    found = []
    for index, row in enumerate(strategy.card.rows[:_MOST_ROWS]):
        for terms in (row.last, row.own_last, row.take):
            not_moves = tuple(term for term in terms if isinstance(term, int) and term not in moves)
            if terms and not_moves == terms:
                found.append(ImpossibleRow(index + 1, not_moves))
                break
        else:
            if not (row.conditions or _may_be_used(strategy, index, contexts)):
                found.append(ImpossibleRow(index + 1, ()))
    return found


def _may_be_used(strategy: Strategy, index: int, contexts: list[int]) -> bool:
    piles: Sequence[int] = strategy.named_piles(index)
    if not piles:
        # Every larger pile looks to the card like one of these.
        piles = range(strategy.largest_named_pile + strategy.one_pile.moves[-1] + strategy.period, 0, -1)
    if len(piles) > _MOST_TRIES:
        return True
    positions = (
        PilePosition(pile, context) for pile in piles if index in strategy.rows_at(pile) for context in contexts
    )
    if any(strategy.moves_of_row(index, position) for position in islice(positions, _MOST_TRIES)):
        return True
    return next(positions, None) is not None  # some were not tried


def _unlike_contexts(rules: OnePileGame) -> list[int]:
    """List one context for each group of contexts that a card cannot tell apart."""
    contexts: list[int] = []
    for group in contexts_by_memory(rules).values():
        contexts += {rules.table.allowed[context]: context for context in group}.values()
    return contexts
