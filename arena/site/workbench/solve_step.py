"""Step 3: who wins, as a sentence, as a grid and for a family of games."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from arena.config.numbers import parse_integer
from arena.game.pattern import solved_up_to
from arena.game.rules import LARGEST_START, MOST_MOVES, RuleSet
from arena.game.solver import solved
from arena.proofs import who_wins
from arena.proofs.grid import columns_of
from arena.reports.pictures.poster_grid import grid_of
from arena.reports.tables.text import percent
from arena.reports.words.rules import named_moves
from arena.reports.words.solutions import key_totals_in_words, pattern_in_words
from arena.site.workbench.explaining import Cell, Reason, reasons
from arena.site.workbench.game_form import Setup, read_rules
from arena.site.workbench.project import FieldError, Fields, Project, blaming_controls, node
from arena.site.workbench.typed_text import with_commas
from arena.text.language import _

FAMILY_STARTS = tuple(range(1, 41))

_MOST_IN_FAMILY = 40
_BLOCK_WIDTHS = range(7, 14)
_PLAIN_BLOCK_WIDTH = 10
_MOST_PILES_SHOWN = 60
_MOST_CELLS_SHOWN = 1_000
_MOST_COLUMNS_SHOWN = 64


class Block(NamedTuple):
    """Some piles of the grid. Where it can be, a block is whole periods wide, so that the blocks look alike."""

    piles: range
    outcomes: list[list[str]]  # by column, then by pile: won, lost or depends


class FamilyRow(NamedTuple):
    moves: str
    period: int | None
    losing: frozenset[int]


@dataclass(frozen=True)
class Solution:
    headline: str
    facts: list[str]
    blocks: list[Block]
    titles: list[str]  # of all the columns, which the page draws as rows
    period: int | None  # of the whole grid, which may be longer than that of its first move
    period_starts: frozenset[int]
    earlier: int | None  # the first pile of the page before
    later: int | None
    cell: Cell
    reasons: list[Reason]
    family: list[FamilyRow]

    @property
    def has_open_cells(self) -> bool:
        return any("depends" in row for block in self.blocks for row in block.outcomes)


def solve(game: Setup, project: Project, choices: Fields) -> Solution:
    rules = game.rules
    answer = who_wins.solve(game.rule_set, (game.start,))
    facts = pattern_in_words(rules, answer).splitlines()
    if rules.counts_up:
        facts.insert(0, key_totals_in_words(rules, game.start))

    column_count = len(columns_of(rules))
    shown_columns = column_count if column_count <= _MOST_COLUMNS_SHOWN else 1
    period = solved(rules).period
    width = next((width for width in _BLOCK_WIDTHS if period and width % period == 0), _PLAIN_BLOCK_WIDTH)
    wanted = min(game.start, _MOST_PILES_SHOWN, _MOST_CELLS_SHOWN // shown_columns)
    page_length = width * max(2, math.ceil(wanted / width))

    cell = _chosen_cell(choices.get("cell", ""), game.start, page_length, column_count)
    first = 1 + max(0, cell.pile - 1) // page_length * page_length
    piles = range(first, first + page_length)
    solution = solved_up_to(game.rule_set, piles[-1])
    grid = grid_of(game.rule_set, tuple(piles))
    blocks = [
        Block(
            piles[at : at + width],
            [[row[column] for row in grid.cells[at : at + width]] for column in range(shown_columns)],
        )
        for at in range(0, page_length, width)
    ]
    repeating = piles[grid.marks[0].rows.start :] if grid.marks else ()
    return Solution(
        headline=_headline(game, answer),
        facts=facts,
        blocks=blocks,
        titles=list(map(str, grid.columns)),
        period=period,
        period_starts=frozenset(pile for pile in repeating if period and pile % period == 1),
        earlier=first - page_length if first > 1 else None,
        later=piles.stop if solution.reaches(piles.stop + page_length) and piles.stop <= LARGEST_START else None,
        cell=cell,
        reasons=reasons(rules, game.start, cell),
        family=[_family_row(rule_set) for rule_set in read_family(project, choices)],
    )


def read_family(project: Project, choices: Fields) -> list[RuleSet]:
    """The same rules with the moves 1 to k, for each k that was asked for."""
    if "family" not in choices:
        return []
    with blaming_controls("family"):
        sizes = sorted(node(with_commas(choices["family"]), "family").numbers(1, MOST_MOVES, MOST_MOVES))
    if len(sizes) > _MOST_IN_FAMILY:
        raise FieldError(_("Up to {most} games fit side by side. Choose fewer.", most=_MOST_IN_FAMILY), "family")
    rule_sets = []
    for size in sizes:
        try:
            rule_sets.append(RuleSet(f"1..{size}", read_rules(project.game | {"moves": f"1..{size}"})))
        except FieldError as mistake:
            message = _("Your rules do not fit the moves 1 to {size}. {reason}", size=size, reason=str(mistake))
            raise FieldError(message, "family") from None
    return rule_sets


def _headline(game: Setup, answer: who_wins.Solved) -> str:
    start, winning = game.start, answer.winning_moves[game.start]
    if answer.chances and 0 < answer.chances[start] < 1:
        return _(
            "At N = {start:,} the roll decides: the first player can force a win after {moves:or}. That is {chance}.",
            start=start,
            moves=named_moves(winning),
            chance=percent(answer.chances[start]),
        )
    if answer.losing:
        return _("At N = {start:,} the second player can force a win.", start=start)
    if not winning:
        return _("At N = {start:,} the first player cannot move, and so wins.", start=start)
    return _(
        "At N = {start:,} the first player can force a win, with {moves:or}.", start=start, moves=named_moves(winning)
    )


def _chosen_cell(typed: str, start: int, page_length: int, column_count: int) -> Cell:
    """The start, unless that is far down the grid: the pattern is best learnt from small piles."""
    if not typed:
        return Cell(min(start, page_length), 0)
    pile, _dash, column = typed.partition("-")
    with blaming_controls("cell"):
        return Cell(parse_integer(pile, 0, LARGEST_START), parse_integer(column or "0", 0, column_count - 1))


def _family_row(rule_set: RuleSet) -> FamilyRow:
    answer = who_wins.solve(rule_set, FAMILY_STARTS)
    return FamilyRow(rule_set.name, answer.period, frozenset(answer.losing))
