"""Formulas such as `k + 1 - last` and conditions such as `a = b`, as trees. Nothing that is typed is executed."""

import operator
from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from fractions import Fraction
from functools import reduce
from math import floor, isqrt
from string import ascii_lowercase
from typing import Any, NamedTuple

PLACES = {letter: place for place, letter in enumerate(ascii_lowercase) if letter != "k"}  # of the piles

Values = Mapping[str, int | tuple[int, ...] | None]


class Operation(NamedTuple):
    sign: str
    operands: tuple["Tree", ...]


Tree = int | Fraction | str | Operation


@dataclass(frozen=True)
class Formula:
    text: str
    names: frozenset[str] = field(compare=False, repr=False)
    tree: Tree = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.text


class Condition(Formula):
    def holds(self, values: Values) -> bool:
        return bool(evaluate(self.tree, values))


Term = int | Formula


def value_of(term: Term, values: Values) -> int | None:
    """The value is None if a name has no value, or a division is not exact."""
    value: int | None = term if isinstance(term, int) else evaluate(term.tree, values)
    return value


def _floor_of_phi_times(factor: int | Fraction) -> int:
    """Phi is (1 + √5) / 2. Floats would be wrong for large piles."""
    if factor < 0:
        return -_floor_of_phi_times(-factor) - 1
    return (factor.numerator + isqrt(5 * factor.numerator**2)) // (2 * factor.denominator)


COMPARISONS = {
    "=": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# Each takes any number of piles.
FUNCTIONS: dict[str, Callable[..., int]] = {
    "xor": lambda *piles: reduce(operator.xor, piles),
    "min": lambda *piles: min(piles),
    "max": lambda *piles: max(piles),
    "sum": lambda *piles: sum(piles),
    "count": lambda *piles: len(piles) - piles.count(0),
    "paired": lambda *piles: all(times % 2 == 0 for times in Counter(filter(None, piles)).values()),
}
_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda left, right: left // right if right and left % right == 0 else None,
    "%": lambda left, right: left % right if right else None,
    "ratio": lambda left, right: Fraction(left, right) if right else None,  # a division inside `floor`
    "floor": floor,
    "floor phi": _floor_of_phi_times,
    "and": operator.and_,
    "or": operator.or_,
    "not": operator.not_,
    **COMPARISONS,
    **FUNCTIONS,
}


def evaluate(tree: Tree, values: Mapping[str, Any]) -> Any:
    """A pile past the last one is empty. A comparison with something that has no value is false."""
    if isinstance(tree, str):
        if tree not in PLACES:
            return values[tree]
        return values["piles"][PLACES[tree]] if PLACES[tree] < len(values["piles"]) else 0
    if not isinstance(tree, Operation):
        return tree
    operands: list[Any] = []
    for operand in tree.operands:
        operands += values["piles"] if operand == "piles" else [evaluate(operand, values)]
    if None in operands:
        return False if tree.sign in COMPARISONS or tree.sign == "paired" else None
    return _OPERATIONS[tree.sign](*operands)
