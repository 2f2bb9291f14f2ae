"""Explains Grundy values: those of single piles, their period, and the binary sums that tell who wins."""

from collections.abc import Iterator
from contextlib import suppress

from arena.errors import ArenaError
from arena.game.bands import largest_pile
from arena.game.model import Game, Position
from arena.game.notation import as_piles, written
from arena.game.piles import Piles
from arena.game.solving import solved
from arena.game.solving.grundy import GrundyValues
from arena.proofs.who_wins import Solved
from arena.reports.tables.text import Block, Table
from arena.text.language import _, plural

_MOST_VALUES = 36


def first_values(answer: Solved, grundy: GrundyValues) -> Iterator[str]:
    largest = min(_MOST_VALUES, max(map(largest_pile, answer.winning_moves)))
    values = []
    with suppress(ArenaError):  # a game's own rule may fail at a pile that no start leads to
        for pile in range(1, largest + 1):
            values.append(str(grundy.of_pile(pile)))
    if values:
        yield _("Grundy values of the piles 1 to {last}: {values}.", last=len(values), values=", ".join(values))


def value_period_in_words(grundy: GrundyValues) -> Iterator[str]:
    if period := grundy.period:
        yield plural(
            "From the pile {since:,} on, all values are the same. This is proved for all piles.",
            "From the pile {since:,} on, the values repeat every {count:,} piles. This is proved for all piles.",
            count=period.length,
            since=period.since,
        )
    elif grundy.sought_to:
        yield _("No period of the values was proved from the first {count:,} piles.", count=grundy.sought_to)


def explanation(rules: Game, position: Position) -> Iterator[Block]:
    """The binary sums that tell who wins, and how. There are none without Grundy values, or with only one pile."""
    solution, start = solved(rules), rules.piles(position)
    grundy = solution.grundy
    if not grundy or rules.takes_amounts:
        return
    if len(start) > 1:
        yield _(
            "Who wins {start}? Write each pile's value in binary, and add each column without carrying.",
            start=written(start),
        )
        yield _binary_sum(start, position, grundy)
        if not solution.wins(position):
            yield _("The sum is 0, and every move makes it something else. So the player to move loses.")
    if not solution.wins(position):
        return

    # A move that raises a value may win too, but the method that is taught here lowers one.
    total = grundy.of(position)
    for move in map(as_piles, solution.winning_moves(position)):
        after = rules.after(position, move)
        place = next(place for place, part in enumerate(position) if part != after[place])
        if grundy.of_part(position[place]) ^ total < grundy.of_part(position[place]):
            break
    changed = slice(place, place + 1 + len(after) - len(position))
    change = {"move": written(move), "pile": start[place], "old": grundy.of_part(position[place])}
    if len(start) > 1:
        digits = max(map(grundy.of_part, position)).bit_length()
        yield _(
            "The sum is not 0, so the player to move wins, by making it 0. Find the leftmost 1 of the sum, and a pile "
            "with a 1 in that column: the pile {pile:,}. Flip its digits wherever the sum has a 1, so that "
            "{old_digits} becomes {new_digits}, which is the value {new}. "
            "So turn that pile into {parts}, and leave {move}.",
            old_digits=f"{grundy.of_part(position[place]):0{digits}b}",
            new_digits=f"{grundy.of(after[changed]):0{digits}b}",
            parts=written(move[changed]),
            new=grundy.of(after[changed]),
            **change,
        )
    else:
        yield _("The pile {pile:,} has the value {old}. Leaving {move}, of value 0, wins.", **change)
    if len(move) > 1:
        yield _binary_sum(move, after, grundy)
    if grundy.remember:
        yield _("The value of a pile can depend on the moves that were made in it.")


def _binary_sum(piles: Piles, position: Position, grundy: GrundyValues) -> Table:
    values, total = list(map(grundy.of_part, position)), grundy.of(position)
    digits = max(1, max(values).bit_length())
    rows = [(f"{pile:,}", value, f"{value:0{digits}b}") for pile, value in zip(piles, values, strict=True)]
    return Table([_("Pile"), _("Value"), _("Binary")], [*rows, (_("sum"), total, f"{total:0{digits}b}")], "rrr")
