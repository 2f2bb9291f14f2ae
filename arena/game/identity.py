"""Rule sets as they are stored and hashed. Seeds and keys depend on these bytes, so they never change.

A rule that is added later is left out wherever it has its default.
"""

from typing import Any

from arena.game.rules import Rules, RuleSet


def play_identity(rules: Rules) -> tuple[object, ...]:
    """All that decides how a game is played, for `ascii`. How it is shown does not, so `counts_up` stands as False."""
    return (rules.moves, rules.forbid_repeat, rules.forbid_opposite, rules.only_after, rules.misere, rules.roll, False)


def settings_identity(rules: Rules) -> str:
    """The text from which a run's digest of its rule sets is made."""
    written = ", ".join(f"{name}={value!a}" for name, value in _fields(rules).items())
    return f"Rules({written})"


def rule_set_to_data(rule_set: RuleSet) -> dict[str, Any]:
    """For JSON."""
    return {"name": rule_set.name, "rules": _fields(rule_set.rules), "starts": rule_set.starts}


def _fields(rules: Rules) -> dict[str, object]:
    return {
        "moves": rules.moves,
        "forbid_repeat": rules.forbid_repeat,
        "forbid_opposite": rules.forbid_opposite,
        "after": rules.only_after,
        "misere": rules.misere,
        "roll": rules.roll,
        "counts_up": rules.counts_up,
    }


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
    )
    return RuleSet(data["name"], rules, tuple(data["starts"]))
