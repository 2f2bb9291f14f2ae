"""A family of games: the visitor's rules with the moves 1 to k, for several k."""

from arena.game.model import MOST_MOVES, OnePileGame, RuleSet
from arena.site.workbench.game_form import read_game
from arena.site.workbench.project import FieldError, Fields, Project, blaming_controls
from arena.site.workbench.typed_text import numbers_node
from arena.text.language import _

FAMILY_STARTS = tuple(range(1, 41))

_MOST_IN_FAMILY = 40


def usual_sizes(rules: OnePileGame) -> str:
    """Suggests values of k that include every move that a rule names. With a supply, k stays small."""
    limited = [move for move, _times in rules.supply]
    is_all_limited = len(limited) == len(rules.moves) and len({times for _move, times in rules.supply}) == 1
    named = [move for last, following in rules.only_after for move in (last, *following)]
    least = max([2, *named, *([] if is_all_limited else limited)])
    most = max(least, len(rules.moves)) if is_all_limited else least + 8
    return f"{least}..{most}"


def read_family(project: Project, choices: Fields) -> list[RuleSet]:
    if "family" not in choices:
        return []
    with blaming_controls("family"):
        sizes = sorted(numbers_node(choices["family"], "family").numbers(1, MOST_MOVES, MOST_MOVES))
    if len(sizes) > _MOST_IN_FAMILY:
        raise FieldError(_("Up to {most} games fit side by side. Choose fewer.", most=_MOST_IN_FAMILY), "family")
    rule_sets = []
    for size in sizes:
        try:
            setup = read_game(project.game | {"moves": f"1..{size}", "start": "1"})
        except FieldError as mistake:
            message = _("Your rules do not fit the moves 1 to {size}. {reason}", size=size, reason=str(mistake))
            raise FieldError(message, "family") from None
        rule_sets.append(RuleSet(f"1..{size}", setup.rules))
    return rule_sets
