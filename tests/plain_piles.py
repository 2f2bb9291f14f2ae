"""Games with several piles, written again from their rules, and searched by the definition of a win.

Nothing here comes from Arena, and nothing uses Grundy values.
"""

from functools import cache
from itertools import product


def below(piles):
    """All other positions with no pile larger."""
    return [other for other in product(*(range(pile + 1) for pile in piles)) if other != piles]


def taken(piles, other):
    return [before - after for before, after in zip(piles, other, strict=True) if before != after]


def whole(is_move):
    return lambda piles: {other for other in below(piles) if is_move(piles, taken(piles, other))}


def in_one_pile(leavings):
    def moves(piles):
        return {
            piles[:place] + (tuple(filter(None, parts)) or (0,)) + piles[place + 1 :]
            for place, pile in enumerate(piles)
            for parts in leavings(pile)
        }

    return moves


def octal(code):
    def leavings(pile):
        for left, right in product(range(pile + 1), repeat=2):
            amount = pile - left - right
            digits = code.replace(".", "")
            if 0 <= amount < len(digits) and int(digits[amount]) >> (bool(left) + bool(right)) & 1:
                yield left, right

    return in_one_pile(leavings)


def chomp(rows):
    squares = {(row, column) for row, length in enumerate(rows) for column in range(length)}
    bars = [{(r, c) for r, c in squares if r < row or c < column} for row, column in squares - {(0, 0)}]
    return {tuple(sum(r == row for r, _ in bar) for row in range(len(rows))) for bar in bars}


def staircase(steps):
    ground = (0, *steps)
    return {
        tuple(count - moved * (place == step) + moved * (place == step - 1) for place, count in enumerate(ground))[1:]
        for step in range(1, len(ground))
        for moved in range(1, ground[step] + 1)
    }


def euclid(piles):
    if 0 in piles:
        return set()
    return {
        other
        for other in below(piles)
        for place in (0, 1)
        if other[1 - place] == piles[1 - place] and (piles[place] - other[place]) % piles[1 - place] == 0
    }


def is_prime(number):
    return number > 1 and all(number % factor for factor in range(2, number))


MOVES = {
    "nim": whole(lambda piles, amounts: len(amounts) == 1),
    "wythoff": whole(lambda piles, amounts: len(set(amounts)) == 1),
    "moore-2": whole(lambda piles, amounts: len(amounts) <= 2),
    "squares": whole(lambda piles, amounts: len(amounts) == 1 and (amounts[0] ** 0.5).is_integer()),
    "primes": whole(lambda piles, amounts: len(amounts) == 1 and is_prime(amounts[0])),
    "euclid": euclid,
    "chomp": chomp,
    "staircase": staircase,
    "kayles": octal("0.77"),
    "dawson": octal("0.137"),
    "octal-0.156": octal("0.156"),
    "octal-4.02": octal("4.02"),
    "grundy": in_one_pile(lambda pile: [(part, pile - part) for part in range(1, pile) if part < pile - part]),
    "lasker": in_one_pile(lambda pile: [(a, b) for a in range(pile) for b in range(a, pile) if not a or a + b == pile]),
}


def searcher(following, misere):
    @cache
    def wins(position):
        options = following(position)
        return any(not wins(option) for option in options) if options else misere

    return wins
