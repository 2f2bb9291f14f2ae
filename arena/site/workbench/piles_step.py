"""Step 3 for several piles: who wins, by Grundy values and their binary sum, and as a grid of two piles."""

from dataclasses import dataclass
from typing import NamedTuple

from arena.config.numbers import parse_integer
from arena.config.starts import with_starts
from arena.game.notation import written
from arena.game.piles import Piles, PilesTable
from arena.game.positions import OPENING, Position
from arena.game.rules import AnyRules
from arena.game.solving import solved
from arena.game.solving.grundy import GrundyValues
from arena.proofs import who_wins
from arena.reports.pictures.poster_grid import Grid, grid_of
from arena.reports.tables.text import Block
from arena.reports.words.rules import named_moves
from arena.reports.words.solutions import explanation, value_period_in_words
from arena.site.workbench.explaining import MOST_MOVES_LISTED, verdict
from arena.site.workbench.game_form import Setup, read_game
from arena.site.workbench.project import Fields, Project, blaming_controls
from arena.text.language import _

_GRID_SIZES = range(10, 21)
_LARGEST_SEARCHED_GRID = 12  # where piles may split, and have no values to add
_FEWEST_VALUES = 20
_MOST_VALUES = 120
_ROW_WIDTHS = range(7, 14)
_PLAIN_ROW_WIDTH = 10


class Option(NamedTuple):
    move: str
    wins: bool
    value: int | None  # of the position that it leaves
    cell: str


class Values(NamedTuple):
    """The Grundy values of single piles, from 0 on."""

    values: list[int]
    row_width: int  # whole periods, where it can be, so that equal values stand in columns
    period_starts: range
    facts: list[str]


@dataclass(frozen=True)
class PilesSolution:
    headline: str
    start_sums: list[Block]
    values: Values | None
    grid: Grid
    cell: str
    position: str
    memory: list[str]
    wins: bool
    verdict: str
    cell_sums: list[Block]  # empty at the start, which has them already
    options: list[Option]
    move_count: int


def solve_piles(game: Setup, project: Project, choices: Fields) -> PilesSolution | None:
    """None if the game is only played."""
    rules = game.rules
    if not rules.solve:
        return None
    game.check_solvable()
    answer = who_wins.solve(game.rule_set)
    grundy = answer.solution.grundy
    position = _chosen_position(game, project, choices.get("cell", ""))
    options = _options(rules, grundy, position)
    size = min(max(*game.start, _GRID_SIZES[0]), _GRID_SIZES[-1])
    return PilesSolution(
        headline=_headline(game.start, answer),
        start_sums=_sums(rules, grundy, rules.start(game.start)),
        values=_values(answer, grundy) if grundy else None,
        grid=two_piles_grid(game, size),
        cell=cell_name(rules, position),
        position=written(rules.left(position)),
        memory=list(rules.memory_in_words(position)),
        wins=solved(rules).wins(position),
        verdict=verdict(rules, position),
        cell_sums=_sums(rules, grundy, position) if position != rules.start(game.start) else [],
        options=options[:MOST_MOVES_LISTED],
        move_count=len(options),
    )


def _sums(rules: AnyRules, grundy: GrundyValues | None, position: Piles) -> list[Block]:
    return list(explanation(rules, position)) if grundy and rules.legal(position) else []


def two_piles_grid(game: Setup, size: int) -> Grid:
    if game.rules.misere and _table(game.rules).by_pile:
        size = min(size, _LARGEST_SEARCHED_GRID)
    return grid_of(with_starts(game.rule_set, f"0..{size} + 0..{size}"))


def cell_name(rules: AnyRules, position: Piles) -> str:
    """`3+4+5`. Side by side, a pile that has been moved in also has its context, as in `9+11-2`."""
    one_pile = _table(rules).one_pile
    if not one_pile:
        return written(position)
    parts = map(one_pile.decode, position)
    return "+".join(str(pile) if context == OPENING else f"{pile}-{context}" for pile, context in parts)


def _chosen_position(game: Setup, project: Project, typed: str) -> Piles:
    if not typed:
        return tuple(game.rules.start(game.start))
    one_pile = _table(game.rules).one_pile
    if not one_pile:
        return tuple(read_game(project.game | {"cell": typed}, start_field="cell").start)
    with blaming_controls("cell"):
        parts = [part.partition("-") for part in typed.split("+")]
        piles = [parse_integer(pile, 0, max(*game.start, _MOST_VALUES)) for pile, _dash, _context in parts]
        contexts = [parse_integer(context or "0", 0, len(one_pile.allowed) - 1) for _pile, _dash, context in parts]
    return tuple(one_pile.encode(Position(*part)) for part in zip(piles, contexts, strict=True))


def _table(rules: AnyRules) -> PilesTable:
    assert isinstance(rules.table, PilesTable)
    return rules.table


def _headline(start: Piles, answer: who_wins.Solved) -> str:
    piles, winning = written(start), answer.winning_moves[start]
    if answer.losing:
        return _("At {piles} the second player can force a win.", piles=piles)
    if not winning:
        return _("At {piles} the first player cannot move, and so wins.", piles=piles)
    return _(
        "At {piles} the first player can force a win, by leaving {moves:or 3}.", piles=piles, moves=named_moves(winning)
    )


def _options(rules: AnyRules, grundy: GrundyValues | None, position: Piles) -> list[Option]:
    """Those that win come first, and then those that take least."""
    solution = solved(rules)
    options = [
        Option(written(move), not solution.wins(after), grundy.of(after) if grundy else None, cell_name(rules, after))
        for move, after in reversed(_table(rules).successors(position))
    ]
    return sorted(options, key=lambda option: not option.wins)


def _values(answer: who_wins.Solved, grundy: GrundyValues) -> Values:
    period, since = answer.value_period, answer.value_from or 0
    width = next((width for width in _ROW_WIDTHS if period and width % period == 0), _PLAIN_ROW_WIDTH)
    wanted = min(max(_FEWEST_VALUES, max(answer.rule_set.starts[0]) + 1, since + 2 * (period or 0)), _MOST_VALUES)
    count = wanted + -wanted % width  # which fills the last row
    facts = list(value_period_in_words(grundy)) or [_("No period of the values is proved for this game.")]
    return Values(
        [grundy.of_pile(pile) for pile in range(count)],
        width,
        range(since, count, period) if period and period > 1 else range(0),
        facts,
    )
