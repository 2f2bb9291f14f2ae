"""Rule sets as they are stored and hashed. Seeds and keys depend on these bytes, so they never change.

A rule that is added later is left out wherever it has its default.
"""

from typing import Any

from arena.game.rules import Rules, RuleSet


def play_identity(rules: Rules) -> tuple[object, ...]:
    """All that decides how a game is played, for `ascii`. How it is shown does not, so `counts_up` stands as False."""
    first = (rules.moves, rules.forbid_repeat, rules.forbid_opposite, rules.only_after, rules.misere, rules.roll, False)
    return (*first, *_later_fields(rules).items())


def settings_identity(rules: Rules) -> str:
    """The text from which a run's digest of its rule sets is made."""
    written = ", ".join(f"{name}={value!a}" for name, value in _fields(rules).items())
    return f"Rules({written})"


def rule_set_to_data(rule_set: RuleSet) -> dict[str, Any]:
    """For JSON."""
    data: dict[str, Any] = {"name": rule_set.name, "rules": _fields(rule_set.rules), "starts": rule_set.starts}
    if rule_set.games:
        data["games"] = rule_set.games
    return data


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
    }
    return {name: value for name, value in fields.items() if value}


def rule_set_from_data(data: dict[str, Any]) -> RuleSet:
    fields = data["rules"]
    rules = Rules(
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
    )
    return RuleSet(data["name"], rules, tuple(data["starts"]), data.get("games"))
