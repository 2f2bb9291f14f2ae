"""Who wins a game with several piles, and why, for people."""

from collections.abc import Iterator
from contextlib import suppress

from arena.errors import ArenaError
from arena.game.notation import written
from arena.game.piles import Piles, first_alike
from arena.game.piles_rules import PilesRules
from arena.game.piles_solver import GrundySolution
from arena.game.rules import AnyRules
from arena.proofs.who_wins import Solved, grundy_solution
from arena.reports.tables.text import Block, Table, as_plain, table
from arena.reports.words.games import seat_names
from arena.reports.words.rules import describe
from arena.text.language import _, listed, plural

_MOST_VALUES = 36
_MOST_MOVES = 6  # in a row of the table


def piles_solution_in_words(answer: Solved) -> str:
    rules = answer.rule_set.rules
    paragraphs = [_("{name}: {rules}", name=answer.rules, rules=describe(rules)), _starts_table(answer)]
    if len(answer.winning_moves) > 1:
        losing = [written(start) for start in answer.losing]
        paragraphs.append(_("Losing starts: {losing:and 30}.", losing=losing) if losing else _("No start is lost."))
    if solution := grundy_solution(rules):
        won = [start for start, moves in answer.winning_moves.items() if moves]
        explained = max(reversed(won or answer.losing), key=lambda start: len(set(start) - {0}))  # the most to add up
        paragraphs += [
            "\n".join(_values(answer, solution)),
            as_plain(explanation(rules, solution, rules.start(explained))),
        ]
    return "\n\n".join(paragraphs)


def _starts_table(answer: Solved) -> str:
    losing = set(answer.losing)
    first, second = seat_names()
    columns = {
        _("Start"): map(written, answer.winning_moves),
        **({_("Value"): answer.values.values()} if answer.values else {}),
        _("Winner"): (second if start in losing else first for start in answer.winning_moves),
        _("Winning first moves"): (
            listed(map(written, moves), "or", _MOST_MOVES) or "-" for moves in answer.winning_moves.values()
        ),
    }
    return table(list(columns), zip(*columns.values(), strict=True), "rrll" if answer.values else "rll")


def _values(answer: Solved, solution: GrundySolution) -> Iterator[str]:
    largest = min(_MOST_VALUES, max(map(max, answer.winning_moves)))
    values = []
    with suppress(ArenaError):  # a game's own rule may fail at a pile that no start leads to
        for pile in range(1, largest + 1):
            values.append(solution.value(answer.rule_set.rules.start((pile,))))
    if values:
        yield _("Grundy values of the piles 1 to {last}: {values}.", last=len(values), values=_commas(values))
    yield from value_period_in_words(answer, solution)


def value_period_in_words(answer: Solved, solution: GrundySolution) -> Iterator[str]:
    if answer.value_period:
        yield plural(
            "From the pile {since:,} on, all values are the same. This is proved for all piles.",
            "From the pile {since:,} on, the values repeat every {count:,} piles. This is proved for all piles.",
            count=answer.value_period,
            since=answer.value_from,
        )
    elif sought := solution.values.sought_to:
        yield _("No period of the values was proved from the first {count:,} piles.", count=sought)


def explanation(rules: AnyRules, solution: GrundySolution, position: Piles) -> Iterator[Block]:
    """The binary sum that tells who wins, and how."""
    start = rules.left(position)
    values = [solution.value((pile,)) for pile in position]
    total = solution.value(position)
    yield _(
        "Who wins {start}? Write each pile's value in binary, and add each column without carrying.",
        start=written(start),
    )
    yield _binary_sum(start, values, total)
    if not total:
        yield _("The sum is 0, and every move makes it something else. So the player to move loses.")
        return

    place, parts = next(solution.winning_changes(position))
    move = rules.left(position[:place] + parts + position[place + 1 :])
    yield _(
        "The sum is not 0, so the player to move wins, by making it 0. The move to {move} does that: "
        "it turns the pile {pile:,}, of value {old}, into {parts}, of value {new}.",
        move=written(move),
        pile=start[place],
        old=values[place],
        parts=written(rules.left(parts)),
        new=solution.value(parts),
    )
    yield _binary_sum(move, [*values[:place], *(solution.value((part,)) for part in parts), *values[place + 1 :]], 0)
    if isinstance(rules, PilesRules) and rules.one_pile and len(set(first_alike(rules.one_pile.table))) > 1:
        yield _("The value of a pile can depend on the moves that were made in it.")


def _binary_sum(piles: Piles, values: list[int], total: int) -> Table:
    digits = max(1, max(values).bit_length())
    rows = [(f"{pile:,}", value, f"{value:0{digits}b}") for pile, value in zip(piles, values, strict=True)]
    return Table([_("Pile"), _("Value"), _("Binary")], [*rows, (_("sum"), total, f"{total:0{digits}b}")], "rrr")


def _commas(numbers: list[int]) -> str:
    return ", ".join(map(str, numbers))
