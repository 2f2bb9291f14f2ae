"""The grid of won and lost, with its titles and its period, ready to be written in any format."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

from arena.config.starts import with_starts
from arena.errors import ArenaError
from arena.game.model import RuleSet, Start
from arena.game.notation import as_piles
from arena.game.solving import Period, solved
from arena.game.solving.periods import earliest
from arena.proofs.grid import Cell, Column, cell_of, cells_of, columns_of
from arena.proofs.patterns import proved_pattern
from arena.proofs.who_wins import DEFAULT_STARTS, solve
from arena.reports.words.games import seat_name
from arena.reports.words.solutions import key_totals_in_words, pattern_in_words
from arena.text.language import N_, _, plural

MOST_CELLS = 1_000_000
_LONGEST_WAY_DOWN = 1_000
_LONGEST_SEARCHED_WAY_DOWN = 100

FILLS: dict[Cell, str] = {"won": "#ffffff", "lost": "#f4b183", "depends": "#d9d9d9", "none": "#eeeeee"}
# By whether a column tells the seat, and the player's own last move.
_COLUMN_TITLES = {
    (False, False): N_("after {last}"),
    (False, True): N_("after {own_last}, {last}"),
    (True, False): N_("{seat} after {last}"),
    (True, True): N_("{seat} after {own_last}, {last}"),
}


class PeriodFrame(NamedTuple):
    """The first whole period that the grid shows: a block of its cells."""

    rows: range
    columns: range


class Grid(NamedTuple):
    heading: list[str]  # sentences: what it shows, and how to read it
    row_title: str
    labels: Sequence[int | str]  # by row: piles, or a family's members
    columns: Sequence[int | str]  # last moves in words, or a family's starts
    cells: list[list[Cell]]
    notes: Mapping[str, Sequence[int | str]] = {}  # further columns by their titles, which tell the period
    marks: Sequence[PeriodFrame] = ()

    def table(self, words: Mapping[Cell, str]) -> list[list[int | str]]:
        """The cells in the middle, with headers above, and labels and notes on either side."""
        rows: list[list[int | str]] = [[self.row_title, *self.columns, *self.notes]]
        for label, cells, *notes in zip(self.labels, self.cells, *self.notes.values(), strict=True):
            rows.append([label, *(words[cell] for cell in cells), *notes])
        return rows


def cell_words() -> dict[Cell, str]:
    return {"won": _("won"), "lost": _("lost"), "depends": _("depends"), "none": ""}


def grid_of(rule_set: RuleSet, starts: Sequence[Start] | None = None, goal: int | None = None) -> Grid:
    """Piles run down, and last moves across. With the `goal` of a race, each pile has its total beside it."""
    rules = rule_set.rules.subtraction
    if not rules:
        return _grid_of_starts(rule_set)
    piles = _shown_starts(starts or rule_set.starts)
    columns = columns_of(rules)
    check_size(len(piles) * len(columns))
    cells = cells_of(rule_set, piles)
    solution = solved(rules)

    if goal:
        legend = _("Each cell says whether the player to move has won or lost, given the total and the last move.")
    else:
        legend = _("Each cell says whether the player to move has won or lost, given the pile and the last move.")
    heading = [_("{name}: {rules}", name=rule_set.name, rules=rules.describe()), legend]
    if any("depends" in row for row in cells):
        heading.append(_("Where it says 'depends', earlier moves decide."))
    heading += pattern_in_words(solve(rule_set, piles[:1])).splitlines()
    notes: dict[str, list[int | str]] = {}
    if goal:
        heading.append(key_totals_in_words(rules, goal))
        notes[_("total (race to {goal:,})", goal=goal)] = [goal - pile if pile <= goal else "" for pile in piles]
    elif rules.counts_up:
        heading += [_("The pile is how far there is still to go."), key_totals_in_words(rules, piles[-1])]

    marks = []
    if solution.period:
        period, since = earliest(solution.row, Period(solution.period, max(solution.settled, 1)), lowest=1)
        heading.append(_repetition(period, since, is_race=bool(goal)))
        notes[_("remainder (period {period})", period=period)] = [
            pile % period if pile >= since else "" for pile in piles
        ]
        marks = [PeriodFrame(rows, range(len(columns))) for rows in _first_period(piles, since, period)]
    row_title = _("distance to the goal") if goal else _("pile")
    return Grid(heading, row_title, piles, list(map(_column_title, columns)), cells, notes, marks)


def _grid_of_starts(rule_set: RuleSet) -> Grid:
    """The first pile runs down. A second pile runs across, and without one there is a single column."""
    lengths = {len(as_piles(start)) for start in rule_set.starts}
    if lengths not in ({1}, {2}):
        raise ArenaError(_("The grid shows one pile or two. Give starts of two, as in --starts '0..20 + 0..20'."))
    if len(rule_set.starts) == 1:  # it stands for all the smaller starts too
        ways_down = [f"{max(0, pile - _LONGEST_SEARCHED_WAY_DOWN)}..{pile}" for pile in as_piles(rule_set.starts[0])]
        rule_set = with_starts(rule_set, " + ".join(ways_down))
    rules, starts = rule_set.rules, set(map(as_piles, rule_set.starts))
    rows, columns = sorted({start[0] for start in starts}), sorted({start[1:] for start in starts})
    check_size(len(rows) * len(columns))
    solution = solved(rules)
    wins = {start: {solution.wins(rules.start(start))} for start in starts}
    if lengths == {1}:
        legend = _("Each cell says whether the player to move has won or lost, given the pile.")
    else:
        legend = _(
            "Each cell says whether the first player has won or lost. The first pile runs down, the second across."
        )
    return Grid(
        heading=[_("{name}: {rules}", name=rule_set.name, rules=rules.describe()), legend],
        row_title=_("pile"),
        labels=rows,
        columns=[column[0] if column else _("to move") for column in columns],
        cells=[[cell_of(wins.get((row, *column), set())) for column in columns] for row in rows],
    )


def family_grid(rule_sets: Sequence[RuleSet], starts: Sequence[Start] | None = None) -> Grid:
    """The members of a family run down, and their starts across."""
    piles = _shown_starts(starts or rule_sets[0].starts)
    check_size(len(rule_sets) * len(piles))
    patterns = [proved_pattern(rule_set.one_pile) for rule_set in rule_sets]
    marks = []
    for number, pattern in enumerate(patterns):
        if pattern:
            row = range(number, number + 1)
            marks += [PeriodFrame(row, columns) for columns in _first_period(piles, pattern.since, pattern.length)]
    return Grid(
        heading=[
            _("{first} to {last}", first=rule_sets[0].name, last=rule_sets[-1].name),
            _("Each cell says whether the first player has won or lost, given the rule set and the start."),
        ],
        row_title=_("rules"),
        labels=[rule_set.name for rule_set in rule_sets],
        columns=piles,
        cells=[[row[0] for row in cells_of(rule_set, piles)] for rule_set in rule_sets],
        notes={
            _("period"): [pattern.length if pattern else "" for pattern in patterns],
            _("from"): [pattern.since if pattern else "" for pattern in patterns],
        },
        marks=marks,
    )


def _repetition(period: int, since: int, is_race: bool) -> str:
    if is_race:
        return plural(
            "From the distance {since:,} on, all rows of the grid are the same.",
            "From the distance {since:,} on, the whole grid repeats every {count:,} rows.",
            count=period,
            since=since,
        )
    return plural(
        "From pile {since:,} on, all rows of the grid are the same.",
        "From pile {since:,} on, the whole grid repeats every {count:,} rows.",
        count=period,
        since=since,
    )


def _shown_starts(starts: Sequence[Start]) -> tuple[int, ...]:
    """One start stands for the whole way down from it, which is what a game from there needs."""
    piles = tuple(as_piles(start)[0] for start in starts)
    if len(piles) == 1:
        return tuple(range(max(1, piles[0] - _LONGEST_WAY_DOWN + 1), piles[0] + 1))
    return piles or DEFAULT_STARTS


def check_size(cells: int) -> None:
    if cells > MOST_CELLS:
        raise ArenaError(
            _(
                "A grid of {cells:,} cells is past the limit of {most:,}. Give fewer starts.",
                cells=cells,
                most=MOST_CELLS,
            )
        )


def _first_period(numbers: Sequence[int], since: int, period: int) -> list[range]:
    """The places of the first `period` numbers in a row from `since` on: one range, or none if they are not shown."""
    for begin in range(len(numbers) - period + 1):
        if numbers[begin] >= since and numbers[begin + period - 1] == numbers[begin] + period - 1:
            return [range(begin, begin + period)]
    return []


def _column_title(column: Column) -> str:
    if column.last is None:
        return _("first move")
    seat = seat_name(column.seat) if column.seat else ""
    template = _COLUMN_TITLES[bool(column.seat), bool(column.own_last)]
    return _(template, seat=seat, last=column.last, own_last=column.own_last)
