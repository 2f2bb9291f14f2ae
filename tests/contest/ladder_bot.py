"""A pupil's bot as it grows through the template `full`. With LEVELS = 3 it can play the first three."""

from functools import reduce
from itertools import count
from operator import xor

LEVELS = 6
MODULUS = 0  # if given, it takes a huge pile for its remainder, and finds no period
SMALL = 100
DIE_GAME = {1: [1, 5], 2: [2, 3, 1], 3: [3], 4: [4], 5: [5], 6: [3, 6], 7: [2, 3], 8: [4]}

pure = True
rows = []  # by pile: for each last move, the Grundy value, or under misere play 0 if lost and 1 if won
period = 0


def prepare(rules):
    global period
    if rules.game or LEVELS < 3:
        return
    largest, seen = rules.moves[-1], {}
    for pile in count():
        rows.append({last: next_value(rules, pile, last) for last in (None, *rules.moves)})
        if LEVELS == 3:
            if pile >= SMALL + MODULUS:
                return
        elif pile > largest:
            window = tuple(tuple(row.values()) for row in rows[-largest:])
            if period := pile - seen.setdefault(window, pile):
                return


def next_value(rules, pile, last):
    reached = {rows[pile - move][move] for move in rules.legal(pile, last)}
    if rules.misere:
        return int(not reached or 0 in reached)
    value = next(value for value in count() if value not in reached)
    return value if LEVELS == 6 else min(value, 1)


def value(pile, last):
    if pile >= len(rows):
        pile = len(rows) - 1 - (len(rows) - 1 - pile) % (period or MODULUS)
    return rows[pile][last]


def choose(state):
    if state.rules.game == "nim" and LEVELS >= 5:
        return [piles for piles in state.legal if reduce(xor, piles) == 0]
    if state.pile is None:
        return side_by_side(state) if LEVELS == 6 and not state.rules.game else []
    if rows and (state.pile < SMALL or period or MODULUS):
        return [move for move in state.legal if value(state.pile - move, move) == 0]
    if state.rules.moves == (1, 2, 3):
        return [move for move in state.legal if (state.pile - move) % 4 == 0]
    if state.rules.moves == (1, 2, 3, 4, 5, 6) and LEVELS >= 2:
        return [move for move in DIE_GAME.get(state.pile % 9, []) if move in state.legal][:1]
    return []


def side_by_side(state):
    total = reduce(xor, (value(part.pile, part.last) for part in state.parts))
    return [
        (*state.piles[:place], part.pile - move, *state.piles[place + 1 :])
        for place, part in enumerate(state.parts)
        for move in part.legal
        if value(part.pile - move, move) == total ^ value(part.pile, part.last)
    ]
