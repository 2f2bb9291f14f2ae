"""Step 6: the files that a visitor can take away."""

import csv
import io
from pathlib import PurePath
from typing import NamedTuple

from arena.reports.pictures.poster import poster_bytes
from arena.site.workbench.card_form import card_yaml, read_typed_card
from arena.site.workbench.card_step import tree_svg
from arena.site.workbench.game_form import Setup, rules_yaml
from arena.site.workbench.project import FieldError, Fields, Project
from arena.site.workbench.race_step import race
from arena.site.workbench.solve_step import FAMILY_STARTS, read_family
from arena.text.language import _

FILES = (
    *("grid.svg", "grid.xlsx", "grid.csv"),
    *("family.svg", "family.xlsx", "family.csv"),
    *("tree.svg", "race.csv", "rules.yaml", "card.yaml"),
)
MEDIA_TYPES = {
    ".svg": "image/svg+xml",
    ".xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    ".csv": "text/csv",
    ".yaml": "application/yaml",
}

_MOST_POSTER_PILES = 100


class Texts(NamedTuple):
    rules: str
    card: str
    card_mistake: str


def texts(game: Setup, project: Project, choices: Fields) -> Texts:
    """A mistake in the card does not keep the rest from being taken away."""
    try:
        card = card_yaml(read_typed_card(project, game)) if project.card_rows else ""
    except FieldError as mistake:
        return Texts(rules_yaml(game.rules), "", str(mistake))
    return Texts(rules_yaml(game.rules), card, "")


def download(game: Setup, project: Project, choices: Fields) -> bytes:
    """The choice `file` is one of `FILES`."""
    file = PurePath(choices["file"])
    match file.stem:
        case "grid":
            starts = tuple(range(1, min(game.start, _MOST_POSTER_PILES) + 1))
            return poster_bytes([game.rule_set], starts, file.suffix)
        case "family":
            family = read_family(project, choices)
            if not family:
                raise FieldError(_("Choose the games of the family first."), "family")
            return poster_bytes(family, FAMILY_STARTS, file.suffix)
        case "tree":
            return tree_svg(game, read_typed_card(project, game)).encode()
        case "race":
            table = io.StringIO()
            csv.writer(table).writerows([("opponent", "as_first", "as_second"), *race(game, project, choices)])
            return table.getvalue().encode()
        case "rules":
            return rules_yaml(game.rules).encode()
        case _:
            return card_yaml(read_typed_card(project, game)).encode()
