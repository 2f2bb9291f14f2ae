"""Whole-number arithmetic in cards, such as `k + 1 - last`. It is parsed into a tree, and never executed."""

import re
from collections import deque
from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from arena.errors import ArenaError, suggest
from arena.text.language import _

LONGEST_FORMULA = 100

_TOKEN = re.compile(r"[0-9]+|[^\W\d]+|\S")
_AS_PRINTED = str.maketrans(
    {"\N{MINUS SIGN}": "-", "\N{EN DASH}": "-", "\N{MULTIPLICATION SIGN}": "*", "\N{DIVISION SIGN}": "/"}
)
_SUM_SIGNS = ("+", "-")
_PRODUCT_SIGNS = ("*", "/", "%", "mod")

Values = Mapping[str, int | None]


class _Operation(NamedTuple):
    sign: str
    left: "_Tree"
    right: "_Tree"


_Tree = int | str | _Operation


@dataclass(frozen=True)
class Formula:
    text: str
    names: frozenset[str] = field(compare=False)
    tree: _Tree = field(compare=False, repr=False)

    def __str__(self) -> str:
        return self.text


Term = int | Formula


def value_of(term: Term, values: Values) -> int | None:
    """None if a name has no value, or a division is not exact."""
    return term if isinstance(term, int) else _evaluate(term.tree, values)


def parse_formula(text: str, known_names: Collection[str]) -> Formula:
    if len(text) > LONGEST_FORMULA:
        raise ArenaError(_("This formula is past the limit of {most} characters. Shorten it.", most=LONGEST_FORMULA))
    parser = _Parser(text, known_names)
    tree = parser.whole()
    return Formula(text, frozenset(parser.names), tree)


def _evaluate(tree: _Tree, values: Values) -> int | None:
    if isinstance(tree, int):
        return tree
    if isinstance(tree, str):
        return values[tree]
    left = _evaluate(tree.left, values)
    right = _evaluate(tree.right, values)
    if left is None or right is None:
        return None
    match tree.sign:
        case "+":
            return left + right
        case "-":
            return left - right
        case "*":
            return left * right
        case "/":
            return left // right if right and left % right == 0 else None
    return left % right if right else None


class _Parser:
    """A sum is made of products, and a product of factors."""

    def __init__(self, text: str, known_names: Collection[str]) -> None:
        self._text = text
        self._known_names = known_names
        self._tokens: deque[str] = deque(_TOKEN.findall(text.translate(_AS_PRINTED)))
        self.names: set[str] = set()

    def whole(self) -> _Tree:
        tree = self._sum()
        if self._tokens:
            raise self._unreadable()
        return tree

    def _sum(self) -> _Tree:
        tree = self._product()
        while self._peek() in _SUM_SIGNS:
            sign = self._take()
            tree = _Operation(sign, tree, self._product())
        return tree

    def _product(self) -> _Tree:
        tree = self._factor()
        if isinstance(tree, int) and (self._peek() == "(" or self._peek() in self._known_names):  # as in 2k
            tree = _Operation("*", tree, self._factor())
        while self._peek() in _PRODUCT_SIGNS:
            sign = self._take()
            tree = _Operation(sign, tree, self._factor())
        return tree

    def _factor(self) -> _Tree:
        token = self._take()
        if token.isdecimal():
            return int(token)
        if token == "-":
            return _Operation("-", 0, self._factor())
        if token == "(":
            tree = self._sum()
            if self._take() != ")":
                raise self._unreadable()
            return tree
        if not token.isidentifier():
            raise self._unreadable()
        if token not in self._known_names:
            suggestion = suggest(token, self._known_names)
            raise ArenaError(_("A formula here cannot use '{name}'. {suggestion}", name=token, suggestion=suggestion))
        self.names.add(token)
        return token

    def _peek(self) -> str:
        return self._tokens[0] if self._tokens else ""

    def _take(self) -> str:
        if not self._tokens:
            raise self._unreadable()
        return self._tokens.popleft()

    def _unreadable(self) -> ArenaError:
        return ArenaError(
            _(
                "'{typed}' is not a whole number, a range or a formula. "
                "A formula has whole numbers, {names:and}, joined by + - * / and brackets.",
                typed=self._text,
                names=list(self._known_names),
            )
        )
