"""Judges a card for every start at once, by working upwards until everything repeats."""

import math
from typing import NamedTuple

from arena.game.cards import Card
from arena.game.rules import Rules, Seat
from arena.game.solver import MOST_ROWS, solved

MOST_PROOF_ROWS = 2_000_000


class Proof(NamedTuple):
    checked: int  # the starts from 1 that were looked at
    failed: bool  # at the last of them
    complete: bool  # all later starts repeat them


class _Row(NamedTuple):
    """What one pile passes on: the moves that lead to it, as (size, bit), by what they lead to."""

    safe: list[tuple[int, int]]  # the opponent is to move here, and the card beats everyone
    risky: list[tuple[int, int]]  # the card is to move here, and someone beats it
    wins_first: bool
    wins_second: bool


def prove(card: Card, rules: Rules, seat: Seat | None = None) -> Proof:
    solution, largest = solved(rules), rules.moves[-1]
    regular_from = max(largest, solution.settled, *card.exact_piles) + 1
    cycle = math.lcm(card.period, solution.period or 1)
    stride = cycle * math.ceil(largest / cycle)
    # For the piles ahead: the moves that are safe for the card, and those by which an opponent can endanger it.
    safe: dict[int, int] = {}
    risky: dict[int, int] = {}
    rows: dict[tuple[int, int, int], _Row] = {}
    seen = set()
    last_pile = MOST_PROOF_ROWS if solution.period else MOST_ROWS
    for pile in range(last_pile + 1):
        if solution.period and pile >= regular_from and pile % stride == 0:
            state = tuple((safe.get(ahead, 0), risky.get(ahead, 0)) for ahead in range(pile, pile + largest))
            if state in seen:
                return Proof(pile - 1, failed=False, complete=True)
            seen.add(state)
        moves = safe.pop(pile, 0), risky.pop(pile, 0)
        if pile < largest or pile in card.exact_piles:
            row = _row(card, rules, pile, *moves)
        else:
            key = (pile % card.period, *moves)
            row = rows.get(key) or rows.setdefault(key, _row(card, rules, pile, *moves))
        for table, leading_here in ((safe, row.safe), (risky, row.risky)):
            for move, bit in leading_here:
                table[pile + move] = table.get(pile + move, 0) | bit

        if rules.roll and (rolls := solution.mask(rules.legal(pile))):
            as_first = {None: solution.winning[solution.row(pile)], "first": rolls, "second": 0}[seat]
            holds = not (as_first & ~moves[0] or ~as_first & moves[1])
        else:
            holds = row.wins_first if (seat == "first" if seat else solution.wins(pile)) else row.wins_second
        if pile and not holds:
            return Proof(pile, failed=True, complete=False)
    return Proof(last_pile, failed=False, complete=False)


def _row(card: Card, rules: Rules, pile: int, safe_moves: int, risky_moves: int) -> _Row:
    solution = solved(rules)
    fitting = solution.mask(rules.legal(pile))
    safe, risky = [], []
    for last, allowed in solution.allowed.items():
        legal = allowed & fitting
        move = card.advice(pile, last, rules.legal(pile, last))
        if not legal & risky_moves if legal else not rules.misere:
            safe.append(last)
        if (solution.bit[move] if move else legal) & ~safe_moves if legal else not rules.misere:
            risky.append(last)
    safe_here, risky_here = ([(last, solution.bit[last]) for last in lasts if last] for lasts in (safe, risky))
    return _Row(safe_here, risky_here, wins_first=None not in risky, wins_second=None in safe)
