"""The grid of won and lost for two piles: one runs down, and the other across."""

from arena.config.starts import with_starts
from arena.errors import ArenaError
from arena.game.rules import RuleSet
from arena.game.solving import solved
from arena.proofs.grid import Cell
from arena.reports.pictures.poster_grid import Grid, check_size
from arena.reports.words.rules import describe
from arena.text.language import _

_LONGEST_WAY_DOWN = 100


def piles_grid(rule_set: RuleSet) -> Grid:
    if any(len(start) != 2 for start in rule_set.starts):
        raise ArenaError(_("The grid shows two piles. Give starts of two, as in --starts '0..20 + 0..20'."))
    if len(rule_set.starts) == 1:
        rule_set = with_starts(rule_set, _way_down(rule_set))
    rules, starts = rule_set.rules, set(rule_set.starts)
    rows, columns = (sorted(set(piles)) for piles in zip(*starts, strict=True))
    check_size(len(rows) * len(columns))
    solution = solved(rules)

    def cell(start: tuple[int, int]) -> Cell:
        if start not in starts:
            return "none"
        return "won" if solution.wins(rules.start(start)) else "lost"

    return Grid(
        heading=[
            _("{name}: {rules}", name=rule_set.name, rules=describe(rules)),
            _("Each cell says whether the first player has won or lost. The first pile runs down, the second across."),
        ],
        row_title=_("pile"),
        labels=rows,
        columns=columns,
        cells=[[cell((row, column)) for column in columns] for row in rows],
        note_titles=[],
        notes=[[] for _row in rows],
        marks=[],
    )


def _way_down(rule_set: RuleSet) -> str:
    """One start stands for all the smaller ones too."""
    return " + ".join(f"{max(0, pile - _LONGEST_WAY_DOWN)}..{pile}" for pile in rule_set.starts[0])
