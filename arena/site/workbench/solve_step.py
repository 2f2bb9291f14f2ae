"""Step 3: who wins, as a sentence, as a grid and for a family of games."""

import math
from dataclasses import dataclass
from typing import NamedTuple

from arena.config.numbers import parse_integer
from arena.game.rules import LARGEST_START, MOST_MOVES, Rules, RuleSet
from arena.game.solving import solved
from arena.proofs import who_wins
from arena.proofs.grid import cell_of, columns_of
from arena.reports.pictures.poster_grid import grid_of
from arena.reports.tables.text import percent
from arena.reports.words.rules import named_moves
from arena.reports.words.solutions import key_totals_in_words, pattern_in_words
from arena.site.workbench.explaining import Cell, Reason, forgets_moves, positions_of_race, reasons
from arena.site.workbench.game_form import Setup, read_rules
from arena.site.workbench.project import FieldError, Fields, Project, blaming_controls
from arena.site.workbench.typed_text import numbers_node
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
    outcomes: list[list[str]]  # by column, then by pile: won, lost, depends or none


class FamilyRow(NamedTuple):
    moves: str
    period: int | None
    losing: frozenset[int]


@dataclass(frozen=True)
class Solution:
    headline: str
    facts: list[str]
    goal: int | None  # of a race, whose grid shows totals
    blocks: list[Block]
    titles: list[str]  # of all the columns, which the page draws as rows
    period: int | None  # of the whole grid, which may be longer than that of its first move
    period_starts: frozenset[int]
    earlier: int | None  # the first pile of the page before
    later: int | None
    cell: Cell
    reasons: list[Reason]
    family: list[FamilyRow]
    usual_family: str

    @property
    def has_open_cells(self) -> bool:
        return any("depends" in row for block in self.blocks for row in block.outcomes)


def solve(game: Setup, project: Project, choices: Fields) -> Solution:
    rules = game.one_pile
    game.check_solvable()
    answer = who_wins.solve(game.rule_set)
    facts = pattern_in_words(answer).splitlines()
    if rules.counts_up:
        facts.insert(0, key_totals_in_words(rules, game.start))

    columns = list(columns_of(rules))
    shown_columns = 1 if forgets_moves(rules) or len(columns) > _MOST_COLUMNS_SHOWN else len(columns)
    solution = solved(rules)
    period = solution.period
    width = next((width for width in _BLOCK_WIDTHS if period and width % period == 0), _PLAIN_BLOCK_WIDTH)
    wanted = min(game.start, _MOST_PILES_SHOWN, _MOST_CELLS_SHOWN // shown_columns)
    page_length = width * max(2, math.ceil(wanted / width))

    cell = _chosen_cell(game, choices.get("cell", ""), page_length, len(columns))
    # A race is read from its start to its goal, and a pile from small to large.
    all_piles = range(game.start, 0, -1) if rules.counts_up else range(1, LARGEST_START + 1)
    place = abs(max(cell.pile, 1) - all_piles[0]) // page_length * page_length
    piles = all_piles[place : place + page_length]
    ascending = tuple(sorted(piles))
    grid = grid_of(game.rule_set, ascending)
    rows = dict(zip(ascending, grid.cells, strict=True))

    possible = positions_of_race(rules, game.start)

    def outcome(pile: int, column: int) -> str:
        if possible is not None:
            return cell_of({solution.wins(position) for position in possible.get(Cell(pile, column), ())})
        total, last = game.start - pile, columns[column].last
        cannot_happen = rules.counts_up and shown_columns > 1 and (last > total if last else total > 0)
        return "none" if cannot_happen else rows[pile][column]

    blocks = [piles[at : at + width] for at in range(0, len(piles), width)]
    repeating = ascending[grid.marks[0].rows.start :] if grid.marks else ()
    later = next(iter(all_piles[place + page_length :]), None)
    return Solution(
        headline=_headline(game, answer),
        facts=facts,
        goal=game.start if rules.counts_up else None,
        blocks=[
            Block(block, [[outcome(pile, column) for pile in block] for column in range(shown_columns)])
            for block in blocks
        ],
        titles=[""] if forgets_moves(rules) else list(map(str, grid.columns)),
        period=period,
        period_starts=frozenset(
            pile for pile in repeating if period and period > 1 and pile % period == (0 if rules.counts_up else 1)
        ),
        earlier=all_piles[place - page_length] if place else None,
        later=later if later and solution.reaches(later + page_length) else None,
        cell=cell,
        reasons=reasons(rules, game.start, cell, (possible or {}).get(cell)),
        family=[_family_row(rule_set) for rule_set in read_family(project, choices)],
        usual_family=_usual_family(rules),
    )


def _usual_family(rules: Rules) -> str:
    """Sizes that fit the rules: each has the moves that a rule names, and a supply allows few more."""
    limited = [move for move, _times in rules.supply]
    is_all_limited = len(limited) == len(rules.moves) and len({times for _move, times in rules.supply}) == 1
    named = [move for last, following in rules.only_after for move in (last, *following)]
    least = max([2, *named, *([] if is_all_limited else limited)])
    most = max(least, len(rules.moves)) if is_all_limited else least + 8
    return f"{least}..{most}"


def read_family(project: Project, choices: Fields) -> list[RuleSet]:
    """The same rules with the moves 1 to k, for each k that was asked for."""
    if "family" not in choices:
        return []
    with blaming_controls("family"):
        sizes = sorted(numbers_node(choices["family"], "family").numbers(1, MOST_MOVES, MOST_MOVES))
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


def _chosen_cell(game: Setup, typed: str, page_length: int, column_count: int) -> Cell:
    """The start, unless that is far down the grid of piles: the pattern is best learnt from small ones."""
    rules = game.one_pile
    if not typed:
        return Cell(game.start if rules.counts_up else min(game.start, page_length), 0)
    typed_pile, _dash, typed_column = typed.partition("-")
    with blaming_controls("cell"):
        pile = parse_integer(typed_pile, 0, LARGEST_START)
        column = parse_integer(typed_column or "0", 0, column_count - 1)
    return Cell(min(pile, game.start) if rules.counts_up else pile, 0 if forgets_moves(rules) else column)


def _family_row(rule_set: RuleSet) -> FamilyRow:
    answer = who_wins.solve(rule_set, FAMILY_STARTS)
    return FamilyRow(rule_set.name, answer.period, frozenset(answer.losing))
