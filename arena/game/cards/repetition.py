"""Proves that a condition on one pile repeats, so that finitely many piles stand for all."""

from fractions import Fraction
from math import lcm
from typing import NamedTuple

from arena.game.cards.formulas import COMPARISONS, Condition, Operation, Tree, evaluate
from arena.game.solving import Period


class _Trend(NamedTuple):
    """From the pile `since` on, a value is `slope` times the pile, plus a part that repeats and is within `bound`."""

    slope: int
    bound: int
    length: int = 1
    since: int = 0


def repetition(condition: Condition, k: int, goal: int = 0) -> Period | None:
    """Return None if no period can be read off the condition, as for `pile * pile < 50`."""
    trend = _trend(condition.tree, k, goal)
    return trend and Period(trend.length, trend.since)


def _trend(tree: Tree, k: int, goal: int) -> _Trend | None:
    if isinstance(tree, Fraction):
        return None
    if (value := _constant(tree, k)) is not None:
        return _Trend(0, abs(value))
    if not isinstance(tree, Operation):
        return _Trend(-1, goal) if tree == "total" else _Trend(1, 0)
    parts = [trend for operand in tree.operands if (trend := _trend(operand, k, goal))]
    if len(parts) < len(tree.operands) or tree.sign in ("ratio", "floor phi"):
        return None
    first, last = parts[0], parts[-1]
    bound = sum(part.bound for part in parts)
    joint = _Trend(0, bound, lcm(*(part.length for part in parts)), max(part.since for part in parts))
    left, right = _constant(tree.operands[0], k), _constant(tree.operands[-1], k)
    if tree.sign in ("+", "-"):
        return joint._replace(slope=first.slope + last.slope if tree.sign == "+" else first.slope - last.slope)
    if tree.sign == "*" and (left or right):
        return joint._replace(slope=(left or 0) * last.slope + (right or 0) * first.slope, bound=bound * bound)
    if tree.sign == "%" and right:
        return joint._replace(length=lcm(joint.length, abs(right)))
    if tree.sign in COMPARISONS:  # unless the slopes are equal, one side outgrows the other for good
        return joint._replace(since=max(joint.since, bound + 1 if first.slope != last.slope else 0))
    if tree.sign in ("xor", "min", "max", "sum") and len(parts) == 1:
        return first
    return None if any(part.slope for part in parts) else joint._replace(bound=bound * bound + len(parts))


def _constant(tree: Tree, k: int) -> int | None:
    """The value of a part that names no pile."""
    try:
        value = evaluate(tree, {"k": k})
    except KeyError:
        return None
    return value if isinstance(value, int) else None
