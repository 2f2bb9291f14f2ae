"""Step 6: the files that a visitor can take away."""

from pathlib import PurePath

from arena.config.starts import with_starts
from arena.game.model import RuleSet
from arena.game.solving import solved
from arena.proofs.grid import columns_of
from arena.reports.pictures.poster import grid_bytes
from arena.reports.pictures.poster_grid import Grid, family_grid, grid_of
from arena.reports.pictures.poster_picture import MOST_DRAWN_CELLS
from arena.reports.tables.csv_files import csv_of_rows
from arena.reports.tables.text import as_markdown
from arena.site.workbench.card_form import card_yaml, read_strategy
from arena.site.workbench.card_step import proof, tree_svg
from arena.site.workbench.family import FAMILY_STARTS, read_family
from arena.site.workbench.game_form import Setup
from arena.site.workbench.opponents import OPPONENTS
from arena.site.workbench.project import FieldError, Fields, Project
from arena.site.workbench.race_step import Race, race
from arena.site.workbench.solve_step import has_two_piles, two_piles_grid
from arena.site.workbench.winning_step import CardTable, why_no_card, winning_card_of
from arena.text.language import _, language
from arena.text.wording import percent

FILES = (
    *("grid.svg", "grid.xlsx", "grid.csv"),
    *("family.svg", "family.xlsx", "family.csv"),
    *("tree.svg", "proof.md", "race.csv", "rules.yaml", "card.yaml", "winning.csv", "winning.yaml"),
)

_USUAL_PILES = 100  # a grid goes no further than this, unless its period needs more
_FEWEST_PILES = 20


def card_file(setup: Setup, project: Project, choices: Fields) -> str:
    return card_yaml(read_strategy(project, setup).card)


def download(setup: Setup, project: Project, choices: Fields) -> bytes:
    """The choice `file` is one of `FILES`."""
    file = PurePath(choices["file"])
    match file.stem:
        case "grid":
            return grid_bytes(_grid(setup), file.suffix)
        case "family":
            family = read_family(project, choices)
            if not family:
                raise FieldError(_("Choose the games of the family first."), "family")
            return grid_bytes(_family_grid(family, FAMILY_STARTS[-1]), file.suffix)
        case "tree":
            return tree_svg(setup, project, choices)
        case "proof":
            return (as_markdown(proof(setup, project, choices)) + "\n").encode()
        case "race":
            return _races_csv(race(setup, project, choices))
        case "rules":
            return setup.rules_yaml.encode()
        case "winning":
            return _winning_card(setup, file.suffix)
        case _:
            return card_file(setup, project, choices).encode()


def _grid(setup: Setup) -> Grid:
    """The grid holds at least one whole period. If that is too many cells, it shows only the first move."""
    setup.require_solving()
    if setup.rules.has_picture:
        raise FieldError(_("A game that is played on a board has no grid of piles."), "game")
    if has_two_piles(setup):
        grundy = solved(setup.rules).grundy
        whole_period = grundy.period.since + grundy.period.length if grundy and grundy.period else 0
        return two_piles_grid(setup, range(min(max(_FEWEST_PILES, whole_period), _USUAL_PILES), _USUAL_PILES + 1))
    rules = setup.rules.subtraction
    if not rules:
        return grid_of(with_starts(setup.rule_set, f"1..{min(setup.pile, _USUAL_PILES)}"))
    solution = solved(rules)
    last = max(min(setup.pile, _USUAL_PILES), max(solution.settled, 1) + solution.period - 1 if solution.period else 0)
    if last * len(columns_of(rules)) > MOST_DRAWN_CELLS:
        return _family_grid([setup.rule_set], min(setup.pile, _USUAL_PILES))
    return grid_of(setup.rule_set, tuple(range(1, last + 1)), goal=setup.pile if rules.counts_up else None)


def _family_grid(family: list[RuleSet], fewest_starts: int) -> Grid:
    patterns = filter(None, (solved(member.one_pile).pattern for member in family))
    last = max([fewest_starts, *(pattern.since + pattern.length - 1 for pattern in patterns)])
    return family_grid(family, tuple(range(1, last + 1)))


def _races_csv(races: list[Race]) -> bytes:
    """Programs read the English table by its codes. In another language it is for people alone."""
    if language() == "en":
        return csv_of_rows([Race._fields, *races])
    titles = (_("Opponent"), _("Your card goes first"), _("Your card goes second"))
    rows = [(_(OPPONENTS[each.opponent].title), percent(each.as_first), percent(each.as_second)) for each in races]
    return csv_of_rows([titles, *rows])


def _winning_card(setup: Setup, suffix: str) -> bytes:
    card = winning_card_of(setup.rules)
    if card is None:
        raise FieldError(why_no_card(setup.rules), "moves")
    if suffix == ".yaml":
        return card_yaml(card).encode()
    table = CardTable(card, setup.rules)
    return csv_of_rows([table.titles, *table.rows, *([[], [table.division]] if table.division else [])])
