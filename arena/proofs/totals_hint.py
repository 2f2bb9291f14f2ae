"""Notices a card for a race whose numbers are running totals, where the card takes them for piles or for moves."""

from collections.abc import Iterable, Sequence

from arena.game.cards import Card, ReadAsTotals
from arena.game.model import Game, OnePileGame, Seat
from arena.proofs.card_proof import Walk

_LARGEST_GOAL = 10_000
_USUAL_GOAL = 20
_MOST_GUESSES = 30


def goal_that_fits(card: Card, rules: OnePileGame, failing_starts: Sequence[int], seat: Seat | None) -> int | None:
    """A goal that the card fails at as it stands, but wins if its numbers are read as totals."""
    if card.goal or not rules.counts_up:
        return None
    for goal in _likely_goals(card, failing_starts):
        if Walk(ReadAsTotals(card, rules, goal)).wins(goal, seat):
            return goal
    return None


def rows_that_add_totals(card: Card, rules: Game) -> list[int]:
    """The indexes of rows such as `take: [4, 8, 12]`, where `reach` was meant. One number too large is only a slip."""
    largest = rules.largest_amount
    if not (rules.counts_up and largest):
        return []
    too_large = {}
    for index, row in enumerate(card.rows):
        numbers = [term for term in row.take if isinstance(term, int)]
        if numbers and tuple(sorted(numbers)) == row.take and numbers[-1] > largest:
            too_large[index] = {number for number in numbers if number > largest}
    return list(too_large) if len(set().union(*too_large.values())) > 1 else []


def _likely_goals(card: Card, failing_starts: Sequence[int]) -> Iterable[int]:
    """A race that ends short of the card's own numbers is not the one that its author had in mind."""
    named = max((pile for row in card.rows for pile in row.pile), default=0)
    if len(failing_starts) == 1:
        goals = list(failing_starts)
    else:
        least = min(named or _USUAL_GOAL, failing_starts[-1])
        goals = [start for start in failing_starts if start >= least]
        goals.sort(key=lambda goal: goal == named)  # the goal itself needs no row
    return [goal for goal in goals[:_MOST_GUESSES] if goal <= _LARGEST_GOAL]
