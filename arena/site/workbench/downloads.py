"""Step 6: the files that a visitor can take away."""

import csv
import io
from pathlib import PurePath
from typing import NamedTuple

from arena.language import _
from arena.reports.poster import poster_bytes
from arena.site.workbench.card_form import card_yaml, read_typed_card
from arena.site.workbench.checking import tree_svg
from arena.site.workbench.game_form import Game, rules_yaml
from arena.site.workbench.project import Fields, Mistake, Project
from arena.site.workbench.racing import race
from arena.site.workbench.solving import FAMILY_STARTS, read_family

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


def texts(game: Game, project: Project, choices: Fields) -> Texts:
    """A mistake in the card does not keep the rest from being taken away."""
    try:
        card = card_yaml(read_typed_card(project, game)) if project.card_rows else ""
    except Mistake as mistake:
        return Texts(rules_yaml(game.rules), "", str(mistake))
    return Texts(rules_yaml(game.rules), card, "")


def download(game: Game, project: Project, choices: Fields) -> bytes:
    """The choice `file` is one of `FILES`."""
    file = PurePath(choices["file"])
    match file.stem:
        case "grid":
            starts = tuple(range(1, min(game.start, _MOST_POSTER_PILES) + 1))
            return poster_bytes([game.rule_set], starts, file.suffix)
        case "family":
            family = read_family(project, choices)
            if not family:
                raise Mistake(_("Choose the games of the family first."), "family")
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
