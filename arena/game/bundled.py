"""The bundled games that have a file in `arena.games`: their starts, their words and their look."""

from collections import defaultdict
from typing import NamedTuple

from arena.game.notation import amounts_in_words
from arena.game.picture import Look
from arena.text.language import N_, _


class BundledGame(NamedTuple):
    starts: str  # unless others are given
    rules: str = ""  # a template, which is filled in with the game's params
    on_one_pile: str = ""  # in place of `rules`, if every start is a single pile
    parameter: str = ""  # what follows the name, as in `moore-K`
    piles: int | None = None  # how many it has, if not any number
    needs_piles: bool = False  # from a single pile it is over at once, so a list of numbers is probably one start
    descending: bool = False  # no pile is larger than the one before
    octal_digits: int = 0
    look: Look = "piles"
    how_to_press: str = ""


_PRESS_SEVERAL_PILES = N_("Press a counter. To take from another pile too, press there next.")

GAMES = {
    "nim": BundledGame(
        "1..3 + 1..4 + 1..5",
        N_("Take any number of counters from one pile."),
        on_one_pile=N_("Take any number of counters."),
        needs_piles=True,
        how_to_press=N_("Press a counter to take it, with all those after it."),
    ),
    "wythoff": BundledGame(
        "1..10 + 1..10",
        N_("Take any number of counters from one of the two piles, or the same number from both."),
        piles=2,
        how_to_press=_PRESS_SEVERAL_PILES,
    ),
    "moore": BundledGame(
        "1..3 + 1..3 + 1..3 + 1..3",
        N_("Take any number of counters from each of the piles that you choose: at least 1, and at most {most}."),
        parameter="-K",
        needs_piles=True,
        how_to_press=_PRESS_SEVERAL_PILES,
    ),
    "euclid": BundledGame(
        "1..10 + 1..10",
        N_("Take a multiple of the smaller pile from the larger. Nobody can move once a pile is empty."),
        piles=2,
    ),
    "chomp": BundledGame(
        "1..7 + 1..7 + 1..7",
        N_(
            "The numbers are the rows of a chocolate bar, the longest at the top. Eat a square, and all that lie below "
            "it and to its right. The top left square is poisoned, and cannot be eaten."
        ),
        needs_piles=True,
        descending=True,
        look="chocolate",
        how_to_press=N_("Press the square where you bite."),
    ),
    "staircase": BundledGame(
        "1..3 + 1..3 + 1..3 + 1..3",
        N_(
            "The piles lie on a staircase, the first on the lowest step. Move any number of counters from one step "
            "to the step below. From the lowest, they leave the game."
        ),
        needs_piles=True,
    ),
    "domineering": BundledGame(
        "15+15+15+15",
        N_(
            "Lay a domino on two free squares: in a column if you are the first player, or in a row if the second. "
            "A pile is a row, whose binary digits mark its free squares, with the lowest digit on the left."
        ),
        how_to_press=N_("Press the squares where you lay your domino."),
    ),
    "kayles": BundledGame(
        "1..20",
        N_("Knock down one pin of a row, or two that stand next to each other. That may split the row."),
        octal_digits=2,  # 0.77
        look="pins",
        how_to_press=N_("Press a pin. To knock down two, press its neighbour next."),
    ),
    "dawson": BundledGame(
        "1..20",
        N_("Take a counter from a row, together with those next to it. That may split the row."),
        octal_digits=3,  # 0.137
        look="row",
        how_to_press=N_("Press a counter to take it, with its neighbours."),
    ),
    "octal": BundledGame("1..20", parameter="-CODE"),
    "grundy": BundledGame("1..20", N_("Split a pile into two unequal ones.")),
    "lasker": BundledGame("1..6 + 1..6", N_("Take any number of counters from one pile, or split a pile into two.")),
    "squares": BundledGame(
        "1..100",
        N_("Take a square number of counters from one pile: 1, 4, 9 and so on."),
        on_one_pile=N_("Take a square number of counters: 1, 4, 9 and so on."),
    ),
    "primes": BundledGame(
        "1..100",
        N_("Take a prime number of counters from one pile: 2, 3, 5, 7 and so on."),
        on_one_pile=N_("Take a prime number of counters: 2, 3, 5, 7 and so on."),
    ),
}

# By a digit of an octal code.
_OCTAL = {
    "1": N_("You may take {moves:or} if that is a whole pile."),
    "2": N_("You may take {moves:or} from a pile, if some are left."),
    "3": N_("You may take {moves:or} from a pile."),
    "4": N_("You may take {moves:or} from a pile, if you split the rest into two piles."),
    "5": N_("You may take {moves:or} if that is a whole pile, or if you split the rest into two piles."),
    "6": N_("You may take {moves:or} from a pile, if some are left, and may split the rest into two piles."),
    "7": N_("You may take {moves:or} from a pile, and may split the rest into two piles."),
}


def octal_in_words(code: str) -> list[str]:
    sentences: list[str] = [_("You may split a pile into two.")] if code.startswith("4") else []
    amounts_by_digit = defaultdict(list)
    for amount, digit in enumerate(code.partition(".")[2], 1):
        amounts_by_digit[digit].append(amount)
    for digit, amounts in amounts_by_digit.items():
        if digit != "0":
            sentences.append(_(_OCTAL[digit], moves=amounts_in_words(amounts)))
    return sentences
