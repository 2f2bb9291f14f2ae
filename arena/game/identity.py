"""Rule sets as they are stored and hashed. Seeds and keys depend on these bytes, so they never change.

A rule that is added later is left out wherever it has its default.
"""

from dataclasses import asdict
from typing import Any

from arena.game.levels import Level
from arena.game.limits import Limits
from arena.game.notation import from_data, to_data
from arena.game.piles_rules import GameCode, PilesRules, side_by_side
from arena.game.rules import AnyRules, Rules, RuleSet

_STORED_OF_CODE = ("name", "digest", "about", "by_pile", "params_json")


def play_identity(rules: AnyRules) -> tuple[object, ...]:
    """All that decides how a game is played, for `ascii`. How it is shown does not, so `counts_up` stands as False."""
    if isinstance(rules, PilesRules) and rules.one_pile:
        return ("side by side", play_identity(rules.one_pile))
    if isinstance(rules, PilesRules) and (code := rules.code):
        return ("game", code.name, code.digest, code.params_json, rules.misere, rules.solve)
    assert isinstance(rules, Rules)
    first = (rules.moves, rules.forbid_repeat, rules.forbid_opposite, rules.only_after, rules.misere, rules.roll, False)
    return (*first, *_later_fields(rules).items())


def settings_identity(rules: AnyRules) -> str:
    """The text from which a run's digest of its rule sets is made."""
    if not isinstance(rules, Rules):
        return ascii(play_identity(rules))
    written = ", ".join(f"{name}={value!a}" for name, value in _fields(rules).items())
    return f"Rules({written})"


def rule_set_to_data(rule_set: RuleSet) -> dict[str, Any]:
    """For JSON."""
    starts = tuple(map(to_data, rule_set.starts))
    data: dict[str, Any] = {"name": rule_set.name, "rules": _rules_to_data(rule_set.rules), "starts": starts}
    if rule_set.games is not None:
        data["games"] = rule_set.games
    if rule_set.limits:
        data["limits"] = asdict(rule_set.limits)
    if rule_set.level:
        data["level"] = asdict(rule_set.level)
    return data


def _rules_to_data(rules: AnyRules) -> dict[str, object]:
    """A game's file is left out, so that whoever reads this cannot run it."""
    if isinstance(rules, PilesRules) and rules.one_pile:
        return {"side_by_side": _fields(rules.one_pile)}
    if isinstance(rules, PilesRules):
        game = {name: getattr(rules.code, name) for name in _STORED_OF_CODE}
        return {"game": game, "misere": rules.misere, "solve": rules.solve}
    assert isinstance(rules, Rules)
    return _fields(rules)


def _fields(rules: Rules) -> dict[str, object]:
    return {
        "moves": rules.moves,
        "forbid_repeat": rules.forbid_repeat,
        "forbid_opposite": rules.forbid_opposite,
        "after": rules.only_after,
        "misere": rules.misere,
        "roll": rules.roll,
        "counts_up": rules.counts_up,
        **_later_fields(rules),
    }


def _later_fields(rules: Rules) -> dict[str, object]:
    fields = {
        "forbid_own_repeat": rules.forbid_own_repeat,
        "forbid_whole_pile": rules.forbid_whole_pile,
        "supply": rules.supply,
        "growth": rules.growth,
        "seat_moves": rules.seat_moves,
        "overshoot": rules.overshoot,
        "unsolved": not rules.solve,
    }
    return {name: value for name, value in fields.items() if value}


def rule_set_from_data(data: dict[str, Any]) -> RuleSet:
    fields = data["rules"]
    rules: AnyRules
    if "side_by_side" in fields:
        rules = side_by_side(_one_pile_from_data(fields["side_by_side"]))
    elif "game" in fields:
        code = GameCode(**{name: fields["game"][name] for name in _STORED_OF_CODE})
        rules = PilesRules(code=code, misere=fields["misere"], solve=fields["solve"])
    else:
        rules = _one_pile_from_data(fields)
    limits = Limits(**data["limits"]) if "limits" in data else None
    level = _level_from_data(data["level"]) if "level" in data else None
    return RuleSet(data["name"], rules, tuple(map(from_data, data["starts"])), data.get("games"), limits, level)


def _level_from_data(data: dict[str, Any]) -> Level:
    titles, hints = (tuple((tag, text) for tag, text in data[key]) for key in ("titles", "hints"))
    return Level(data["name"], data["points"], titles, hints, data["is_secret"])


def _one_pile_from_data(fields: dict[str, Any]) -> Rules:
    return Rules(
        moves=tuple(fields["moves"]),
        forbid_repeat=fields["forbid_repeat"],
        forbid_opposite=fields["forbid_opposite"],
        only_after=tuple((last, tuple(moves)) for last, moves in fields["after"]),
        misere=fields["misere"],
        roll=fields["roll"],
        counts_up=fields["counts_up"],
        forbid_own_repeat=fields.get("forbid_own_repeat", False),
        forbid_whole_pile=fields.get("forbid_whole_pile", False),
        supply=tuple((move, times) for move, times in fields.get("supply", ())),
        growth=fields.get("growth"),
        seat_moves=tuple(tuple(moves) for moves in fields.get("seat_moves", ())),
        overshoot=fields.get("overshoot", False),
        solve=not fields.get("unsolved", False),
    )
