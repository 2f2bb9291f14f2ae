"""Step 3: who wins, with each finding that the game's solution has, and the reason at one position."""

from functools import partial

from arena.config.moves import parse_moves
from arena.config.starts import with_starts
from arena.game.model import Move, Position, Start
from arena.game.notation import as_piles, named_moves, written, written_moves
from arena.game.review import Review, review
from arena.game.solving import solved
from arena.game.solving.grundy import GrundyValues
from arena.proofs import who_wins
from arena.reports.pictures.poster_grid import Grid, grid_of
from arena.reports.replays import Replay, replay_data
from arena.reports.words.grundy import explanation, value_period_in_words
from arena.reports.words.solutions import key_totals_in_words, pattern_in_words
from arena.site.workbench.explaining import Reason
from arena.site.workbench.family import FAMILY_STARTS, read_family, usual_sizes
from arena.site.workbench.game_form import Setup, read_game
from arena.site.workbench.pile_grid import PileGrid, width_for
from arena.site.workbench.project import Fields, Project, blaming_controls
from arena.site.workbench.typed_text import read_piles
from arena.text.language import _
from arena.text.wording import percent

_TWO_PILES_SIZES = range(10, 21)
_LARGEST_MISERE_GRID = 12  # piles may split, and then have no values to add
_FEWEST_VALUES = 20
_MOST_VALUES = 120


class Values:
    """The Grundy values of single piles, from 0 on."""

    def __init__(self, setup: Setup, grundy: GrundyValues) -> None:
        period, since = grundy.period or (0, 0)
        self.width = width_for(period)
        wanted = min(max(_FEWEST_VALUES, max(as_piles(setup.start)) + 1, since + 2 * period), _MOST_VALUES)
        count = wanted + -wanted % self.width  # which fills the last row
        self.values = list(map(grundy.of_pile, range(count)))
        self.period_starts = range(since, count, period) if period > 1 else range(0)
        self.facts = list(value_period_in_words(grundy)) or [_("No period of the values is proved for this game.")]


class Findings:
    """A finding is None where the game has no such thing."""

    def __init__(self, setup: Setup, project: Project, choices: Fields) -> None:
        setup.check_solvable()
        rules, answer = setup.rules, who_wins.solve(setup.rule_set)
        self.headline = _headline(setup, answer)
        self.facts = _facts(setup, answer)

        # The page explains the choice `cell`, or where the moves in `line` lead from there.
        grid = PileGrid(setup) if answer.solution.grid else None
        name = choices.get("cell", "")
        with blaming_controls("cell"):
            cell = grid.cell_named(name) if grid else None
            start = cell.pile if cell else _start_named(setup, project, name)
            line = review(rules, start, parse_moves(rules, choices.get("line", "")))
        positions = grid.examples(cell) if grid and cell and not line.turns else [line.end]
        self.reasons = [Reason(setup, each, partial(_choices_after, grid, line, each)) for each in positions]
        self.sums = list(explanation(rules, line.end)) if rules.legal(line.end) else []

        self.grid = self.values = self.board = None
        if grid:
            cell = grid.cell_at(positions[0])
            self.grid = grid.page(cell)
            self.cell, self.heading = cell.name, self.grid.heading
            self.usual_sizes = usual_sizes(setup.one_pile)
            self.family = [who_wins.solve(member, FAMILY_STARTS) for member in read_family(project, choices)]
        else:
            self.cell = written(rules.left(line.end))
            self.heading = _("Your turn") if rules.has_picture else _("Your turn at {piles}", piles=self.cell)
            self.values = Values(setup, answer.solution.grundy) if answer.solution.grundy else None
        if rules.has_picture:
            players = _("Player 1"), _("Player 2")
            self.board = replay_data([Replay(line, players, len(line.turns), end="", marks_blunders=False)])
        self.two_piles = two_piles_grid(setup, _TWO_PILES_SIZES) if has_two_piles(setup) else None


def solve(setup: Setup, project: Project, choices: Fields) -> Findings | None:
    """None if the game is only played."""
    return Findings(setup, project, choices) if setup.rules.solve else None


def _choices_after(grid: PileGrid | None, line: Review, position: Position, move: Move) -> Fields:
    if grid and not line.turns:
        return {"cell": grid.cell_at(line.rules.after(position, move)).name}
    return {"cell": written(line.start), "line": written_moves([*line.moves, move])}


def has_two_piles(setup: Setup) -> bool:
    """Does a grid of two piles tell more about this game than its findings for one pile do?"""
    rules, solution = setup.rules, solved(setup.rules)
    stays_one_pile = all(len(as_piles(each)) == 1 for each in (setup.start, *rules.legal(rules.start(setup.start))))
    return not rules.has_picture and not (stays_one_pile and (solution.grid or solution.grundy))


def two_piles_grid(setup: Setup, sizes: range) -> Grid:
    """The grid is as large as the start, within these sizes."""
    size = min(max(*as_piles(setup.start), sizes[0]), sizes[-1])
    if setup.rules.misere and getattr(setup.rules.table, "by_pile", False):
        size = min(size, _LARGEST_MISERE_GRID)
    return grid_of(with_starts(setup.rule_set, f"0..{size} + 0..{size}"))


def _start_named(setup: Setup, project: Project, name: str) -> Start:
    if name and "game" in project.game:  # such a game may limit its starts
        return read_game(project.game | {"cell": name}, start_field="cell").start
    return read_piles(name, "cell", has_piles=True) if name else setup.start


def _headline(setup: Setup, answer: who_wins.Solved) -> str:
    rules, start, winning = setup.rules, setup.named(setup.start), answer.winning_moves[setup.start]
    if answer.chances and 0 < (chance := answer.chances[setup.pile]) < 1:
        return _(
            "At {start} the roll decides: the first player can force a win after {moves:or}. That is {chance}.",
            start=start,
            moves=named_moves(winning),
            chance=percent(chance),
        )
    if answer.losing:
        return _("At {start} the second player can force a win.", start=start)
    if not winning:
        return _("At {start} the first player cannot move, and so wins.", start=start)
    moves = rules.playing(rules.start(setup.start), winning if rules.takes_amounts else winning[:3])
    return _("At {start} the first player can force a win, by {playing}.", start=start, playing=moves)


def _facts(setup: Setup, answer: who_wins.Solved) -> list[str]:
    if answer.solution.grid:
        key_totals = [key_totals_in_words(setup.one_pile, setup.pile)] if setup.rules.counts_up else []
        return key_totals + pattern_in_words(answer).splitlines()
    if answer.solution.grundy:
        return [_("Each pile has a value, which you can look up under 'Grundy values' below.")]
    return [
        _("Arena tried every game from here. A position is won if some move leaves a lost one, and lost if none does.")
    ]
