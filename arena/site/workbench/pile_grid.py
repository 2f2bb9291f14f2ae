"""One page of the grid of who wins, by pile and last move."""

import math
from collections import defaultdict
from functools import cached_property
from typing import NamedTuple

from arena.config.numbers import parse_integer
from arena.game.model import LARGEST_START, Position
from arena.game.solving import solved
from arena.proofs.grid import cell_of, columns_of
from arena.reports.pictures.poster_grid import grid_of
from arena.site.workbench.game_form import Setup
from arena.text.language import _

_WIDTHS = range(7, 14)
_PLAIN_WIDTH = 10
_MOST_PILES_SHOWN = 60
_MOST_CELLS_SHOWN = 1_000
_MOST_COLUMNS_SHOWN = 64


class Cell(NamedTuple):
    pile: int
    column: int  # its place in `columns_of`, where 0 is the opening

    @property
    def name(self) -> str:
        return f"{self.pile}-{self.column}"


class GridPage(NamedTuple):
    goal: int | None  # of a race, whose grid shows totals
    blocks: list[range]  # the piles, cut into tables
    rows: dict[str, dict[int, str]]  # by the title of a column: won, lost or depends, for each pile that can happen
    has_all_columns: bool
    has_depends: bool
    period: int | None  # of the whole grid, which may be longer than that of its first move
    period_starts: set[int]
    earlier: int | None  # the first pile of the page before
    later: int | None
    heading: str  # of the chosen cell


def width_for(period: int | None) -> int:
    """A table is a whole number of periods wide where that fits, so that its rows look alike."""
    return next((width for width in _WIDTHS if period and width % period == 0), _PLAIN_WIDTH)


class PileGrid:
    def __init__(self, setup: Setup) -> None:
        self._setup = setup
        self._rules = rules = setup.one_pile
        self._solution = solved(rules)
        self._columns = columns_of(rules)
        # If earlier moves never matter, all columns are alike, and the first stands for them.
        remembers = not rules.table.remembers_only_last or rules.forbid_whole_pile or rules.last_move_matters
        self._is_one_column = not remembers
        self._shown_columns = len(self._columns) if remembers and len(self._columns) <= _MOST_COLUMNS_SHOWN else 1
        self._width = width_for(self._solution.period)
        wanted = min(setup.pile, _MOST_PILES_SHOWN, _MOST_CELLS_SHOWN // self._shown_columns)
        self._page_length = self._width * max(2, math.ceil(wanted / self._width))
        self._column_of = {context: at for at, contexts in enumerate(self._columns.values()) for context in contexts}

    def cell_named(self, name: str) -> Cell:
        """The default is the start, or a smaller pile if that is far down: small piles show the pattern best."""
        start, is_race = self._setup.pile, self._rules.counts_up
        if not name:
            return Cell(start if is_race else min(start, self._page_length), 0)
        pile, _dash, column = name.partition("-")
        cell = Cell(parse_integer(pile, 0, LARGEST_START), parse_integer(column or "0", 0, len(self._columns) - 1))
        return Cell(min(cell.pile, start) if is_race else cell.pile, 0 if self._is_one_column else cell.column)

    def cell_at(self, position: Position) -> Cell:
        pile, context = position
        return Cell(pile, 0 if self._is_one_column else self._column_of[context])

    def examples(self, cell: Cell) -> list[Position]:
        """A cell may stand for many positions. This gives a won one and a lost one, as far as it has them."""
        contexts = list(self._columns.values())[cell.column]
        positions = self._positions_of_race.get(cell) or [(cell.pile, context) for context in contexts]
        examples: dict[bool, Position] = {}
        for position in sorted(positions, key=self._distance_from_a_real_game):
            examples.setdefault(self._solution.wins(position), position)
        return list(examples.values())

    def page(self, cell: Cell) -> GridPage:
        """A race is read from its start to its goal, and a pile from small to large."""
        goal = self._setup.pile if self._rules.counts_up else None
        length, period = self._page_length, self._solution.period
        all_piles = range(goal, 0, -1) if goal else range(1, LARGEST_START + 1)
        place = abs(max(cell.pile, 1) - all_piles[0]) // length * length
        piles = all_piles[place : place + length]
        grid = grid_of(self._setup.rule_set, sorted(piles))
        titles = [""] if self._is_one_column else list(map(str, grid.columns))
        cells = dict(zip(sorted(piles), grid.cells, strict=True))
        rows: dict[str, dict[int, str]] = {}
        for column, title in enumerate(titles[: self._shown_columns]):
            outcomes = {pile: self._outcome(Cell(pile, column), cells[pile][column]) for pile in piles}
            rows[title] = {pile: outcome for pile, outcome in outcomes.items() if outcome != "none"}
        repeating = sorted(piles)[grid.marks[0].rows.start :] if grid.marks else ()
        later = next(iter(all_piles[place + length :]), None)
        count = _("Total {total:,}", total=goal - cell.pile) if goal else _("Pile {pile:,}", pile=cell.pile)
        return GridPage(
            goal=goal,
            blocks=[piles[at : at + self._width] for at in range(0, len(piles), self._width)],
            rows=rows,
            has_all_columns=len(rows) == len(titles),
            has_depends=any("depends" in row.values() for row in rows.values()),
            period=period,
            period_starts={pile for pile in repeating if period and period > 1 and pile % period == (0 if goal else 1)},
            earlier=all_piles[place - length] if place else None,
            later=later if later and self._solution.reaches(later + length) else None,
            heading=_(", ").join(filter(None, [count, titles[cell.column]])),
        )

    def _outcome(self, cell: Cell, from_any_start: str) -> str:
        """A race has one start, so its grid leaves out what cannot happen from there."""
        if self._positions_of_race:
            return cell_of(set(map(self._solution.wins, self._positions_of_race.get(cell, ()))))
        if not self._rules.counts_up or self._shown_columns == 1:
            return from_any_start
        total, last = self._setup.pile - cell.pile, list(self._columns)[cell.column].last
        cannot_happen = last > total if last else total > 0
        return "none" if cannot_happen else from_any_start

    @cached_property
    def _positions_of_race(self) -> dict[Cell, list[Position]]:
        """The positions that can be reached in a race whose moves all run out. Other games have none listed."""
        rules = self._rules
        if not rules.counts_up or len(rules.supply) < len(rules.moves):
            return {}
        by_cell: dict[Cell, list[Position]] = defaultdict(list)
        reached = [rules.start(self._setup.start)]
        seen = set(reached)
        for position in reached:  # which grows meanwhile
            by_cell[self.cell_at(position)].append(position)
            new = [following for _move, following in rules.table.successors(position) if following not in seen]
            reached += new
            seen.update(new)
        return dict(by_cell)

    def _distance_from_a_real_game(self, position: Position) -> int:
        """In a game from the start, the limited moves that are spent add up to about the counters that have gone."""
        left = self._rules.table.supply(position) or {}
        spent = sum(move * (times - left[move]) for move, times in self._rules.supply)
        return abs(self._rules.total(self._setup.start, position) - spent)
