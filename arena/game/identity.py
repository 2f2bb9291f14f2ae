"""Rule sets as they are stored."""

from dataclasses import asdict, replace
from typing import Any

from arena.game.kinds.from_file import FromFile
from arena.game.kinds.side_by_side import side_by_side
from arena.game.kinds.subtraction import Subtraction
from arena.game.levels import Level
from arena.game.limits import Limits
from arena.game.model import Game, RuleSet
from arena.game.notation import as_piles, from_data, to_data, with_tuples


def rule_set_to_data(rule_set: RuleSet) -> dict[str, Any]:
    starts = tuple(map(to_data, rule_set.starts))
    data: dict[str, Any] = {"name": rule_set.name, "rules": rule_set.rules.to_data(), "starts": starts}
    if rule_set.games is not None:
        data["games"] = rule_set.games
    if rule_set.limits:
        data["limits"] = asdict(rule_set.limits)
    if rule_set.level:
        data["level"] = asdict(rule_set.level)
    if rule_set.has_drawn_starts:
        data["has_drawn_starts"] = True
    return data


def rule_set_from_data(data: dict[str, Any]) -> RuleSet:
    fields, starts = data["rules"], tuple(map(from_data, data["starts"]))
    rules: Game
    if "side_by_side" in fields:
        rules = side_by_side(Subtraction.from_data(fields["side_by_side"]))
    elif "game" in fields:
        rules = replace(FromFile.from_data(fields), starts=tuple(map(as_piles, starts)))
    else:
        rules = Subtraction.from_data(fields)
    limits = Limits(**data["limits"]) if "limits" in data else None
    level = Level(**{key: with_tuples(value) for key, value in data["level"].items()}) if "level" in data else None
    return RuleSet(data["name"], rules, starts, data.get("games"), limits, level, data.get("has_drawn_starts", False))
