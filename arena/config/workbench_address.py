"""A rule set as the fields of a workbench's address. `arena.site.workbench.game_form` reads them back."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TypeVar
from urllib.parse import urlencode

from arena.config.rules import BARS
from arena.game.kinds.from_file import FromFile
from arena.game.model import OnePileGame, RuleSet, Start
from arena.game.notation import written
from arena.text.wording import spans

_USUAL_START = 20

_Said = TypeVar("_Said")


def workbench_query(rule_set: RuleSet, start: Start | None = None) -> str | None:
    """What follows `workbench/play?`. None for a game of the teacher's own file, which the workbench never runs."""
    fields = game_fields(rule_set, start)
    return urlencode(fields, safe=",") if fields else None


def game_fields(rule_set: RuleSet, start: Start | None = None) -> dict[str, str]:
    """The start defaults to the rule set's last one. A game of the teacher's own file has no fields."""
    rules = rule_set.rules
    if start is None:
        start = rule_set.starts[-1] if rule_set.starts else _USUAL_START
    if rules.pile_rules:
        fields = _of_one_pile(rules.pile_rules)
    elif isinstance(rules, FromFile) and rules.family:
        fields = {"game": rules.family} | {name: str(value) for name, value in rules.params.items()}
    else:
        return {}
    if rules.misere:
        fields["ending"] = "misere"
    if not rules.solve and not rules.takes_amounts:
        fields["unsolved"] = "on"
    return fields | {"start": written(start)}


def _typed(moves: Iterable[int]) -> str:
    return ", ".join(spans(moves))


def _of_one_pile(rules: OnePileGame) -> dict[str, str]:
    fields = {
        "moves": _typed(rules.moves_of("first")),
        "second": _typed(rules.moves_of("second")) if rules.seat_moves else "",
        "count": "up" if rules.counts_up else "",
        "ending": "misere" if rules.misere else "",
        "opening": "roll" if rules.roll else "",
        "overshoot": "on" if rules.overshoot else "",
        "growth": str(rules.growth or ""),
        **{bar: "on" for bar in BARS if getattr(rules, f"forbid_{bar}")},
    }
    for number, (following, moves) in enumerate(_grouped(rules.only_after).items(), 1):
        fields[f"after{number}"] = _typed(moves)
        fields[f"only{number}"] = _typed(following) or "none"
    for number, (times, moves) in enumerate(_grouped(rules.supply).items(), 1):
        fields[f"limited{number}"] = "" if len(moves) == len(rules.moves) else _typed(moves)
        fields[f"times{number}"] = str(times)
    return {name: value for name, value in fields.items() if value}


def _grouped(by_move: Iterable[tuple[int, _Said]]) -> dict[_Said, list[int]]:
    """Moves that have the same value share a row of the form."""
    moves = defaultdict(list)
    for move, said in by_move:
        moves[said].append(move)
    return moves
