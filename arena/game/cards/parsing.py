"""Reads formulas and conditions, as people type them."""

import re
from collections import deque
from collections.abc import Callable, Collection
from fractions import Fraction
from functools import partial, reduce

from arena.errors import ArenaError, suggest
from arena.game.cards.formulas import COMPARISONS, FUNCTIONS, PLACES, Condition, Formula, Operation, Tree
from arena.text.language import N_, _

LONGEST_FORMULA = 100
LONGEST_CONDITION = 200
CONDITION_NAMES = ("a", "b", "c", "pile", "piles", "k")

_TOKEN = re.compile(r"[0-9]+(?:\.[0-9]+)?|[^\W\d]+|[<>!]=|\S")
_SPELLINGS = {
    "-": "[\N{MINUS SIGN}\N{EN DASH}]",
    "*": "\N{MULTIPLICATION SIGN}",
    "/": "\N{DIVISION SIGN}",
    "%": r"(?<![a-z])mod(?![a-z])",
    "=": "==",
    "!=": "≠|<>",
    "<=": "[≤≦⩽]",
    ">=": "[≥≧⩾]",
    " xor ": "⊕",
    " and ": "&&|而?且",
    " or ": r"\|\||或",
    " phi ": "φ",
}
_TRUE_OR_FALSE = (*COMPARISONS, "and", "or", "not", "paired")
_NOT_A_FORMULA = N_(
    "'{typed}' is not a whole number, a range or a formula. "
    "A formula has whole numbers, {names:and}, joined by + - * / and brackets."
)
_NOT_A_CONDITION = N_(
    "'{typed}' is not a condition. Compare two numbers, as in 'a = b', 'pile % 4 = 0' or "
    "'xor(piles) = 0', and join such comparisons with and, or and not."
)


def parse_formula(text: str, known_names: Collection[str]) -> Formula:
    parser = _Parser(text, known_names, is_condition=False)
    tree = parser.whole(LONGEST_FORMULA)
    return Formula(text, frozenset(parser.names), tree)


def parse_condition(text: str, known_names: Collection[str] = CONDITION_NAMES) -> Condition:
    parser = _Parser(text, known_names, is_condition=True)
    tree = parser.whole(LONGEST_CONDITION)
    return Condition(text, frozenset(parser.names), tree)


class _Parser:
    """From the loosest to the tightest, the signs are: or, and, not, a comparison, xor, a sum's and a product's."""

    def __init__(self, text: str, known_names: Collection[str], is_condition: bool) -> None:
        self._text = text
        self._known_names = known_names
        self._is_condition = is_condition
        self._allowed_names = {*known_names, *(PLACES if is_condition else ())}
        self._in_floor = False  # where a number need not be whole
        for plain, spellings in _SPELLINGS.items():
            text = re.sub(spellings, plain, text)
        self._tokens: deque[str] = deque(_TOKEN.findall(text))
        self.names: set[str] = set()

    def whole(self, longest: int) -> Tree:
        if len(self._text) > longest:
            raise ArenaError(_("This formula is past the limit of {most} characters. Shorten it.", most=longest))
        try:
            tree = self._expression()
        except RecursionError:
            raise self._unreadable() from None
        if self._tokens or _is_true_or_false(tree) != self._is_condition:
            raise self._unreadable()
        return tree

    def _expression(self) -> Tree:
        return self._joined(["or"], lambda: self._joined(["and"], self._comparison))

    def _comparison(self) -> Tree:
        """`a = b = c` means `a = b and b = c`."""
        if self._peek() == "not":
            return self._operation(self._take(), self._comparison())
        left, comparisons = self._number(), []
        while self._peek() in COMPARISONS:
            sign, right = self._take(), self._number()
            comparisons.append(self._operation(sign, left, right))
            left = right
        return reduce(partial(self._operation, "and"), comparisons) if comparisons else left

    def _number(self) -> Tree:
        return self._joined(["xor"], lambda: self._joined(["+", "-"], self._product))

    def _product(self) -> Tree:
        return self._joined(["*", "/", "%"], self._multiple)

    def _multiple(self) -> Tree:
        tree = self._factor()
        if isinstance(tree, int | Fraction) and self._peek() in {"(", *self._allowed_names}:  # as in 2k
            return self._operation("*", tree, self._factor())
        return tree

    def _factor(self) -> Tree:
        token = self._take()
        if token.isdecimal():
            return int(token)
        if re.fullmatch(r"[0-9]+\.[0-9]+|phi", token):
            if not self._in_floor:
                raise self._not_whole(token) if self._is_condition else self._unreadable()
            return token if token == "phi" else Fraction(token)
        if token == "-":
            return self._operation("-", 0, self._factor())
        if token == "(":
            tree = self._expression()
            self._expect(")")
            return tree
        if token in FUNCTIONS or token == "floor":
            return self._call(token)
        if not token.isidentifier():
            raise self._unreadable()
        if token not in self._allowed_names:
            advice = suggest(token, [*self._known_names, *((*FUNCTIONS, "floor") if self._is_condition else ())])
            if token == "total" and self._is_condition:
                advice = _("A total needs a goal. Add a line such as 'goal: 20' at the top.")
            raise ArenaError(_("A formula here cannot use '{name}'. {suggestion}", name=token, suggestion=advice))
        self.names.add(token)
        return token

    def _call(self, function: str) -> Tree:
        outside, self._in_floor = self._in_floor, function == "floor"
        self._expect("(")
        operands = [self._number()]
        while self._peek() == "," and function != "floor":
            self._take()
            operands.append(self._number())
        self._expect(")")
        if function == "floor" and _holds_phi(operands[0]):
            function, operands = "floor phi", [_without_phi(operands[0])]
            if _holds_phi(operands[0]):
                raise self._not_whole("phi")
        tree = self._operation(function, *operands)
        self._in_floor = outside
        return tree

    def _joined(self, signs: Collection[str], operand: Callable[[], Tree]) -> Tree:
        tree = operand()
        while self._peek() in signs:
            tree = self._operation(self._take(), tree, operand())
        return tree

    def _operation(self, sign: str, *operands: Tree) -> Tree:
        mixes_types = any(_is_true_or_false(operand) != (sign in ("and", "or", "not")) for operand in operands)
        if mixes_types or (sign == "xor" and self._in_floor):
            raise self._unreadable()
        if "piles" in operands and sign not in FUNCTIONS:
            raise ArenaError(_("'piles' goes inside a function, as in sum(piles) or xor(piles)."))
        return Operation("ratio" if sign == "/" and self._in_floor else sign, operands)

    def _peek(self) -> str:
        return self._tokens[0] if self._tokens else ""

    def _take(self) -> str:
        if not self._tokens:
            raise self._unreadable()
        return self._tokens.popleft()

    def _expect(self, token: str) -> None:
        if self._take() != token:
            raise self._unreadable()

    def _not_whole(self, token: str) -> ArenaError:
        return ArenaError(_("{number} is not whole. Use it once, as in floor({number} * a).", number=token))

    def _unreadable(self) -> ArenaError:
        if self._is_condition:
            return ArenaError(_(_NOT_A_CONDITION, typed=self._text))
        return ArenaError(_(_NOT_A_FORMULA, typed=self._text, names=list(self._known_names)))


def _is_true_or_false(tree: Tree) -> bool:
    return isinstance(tree, Operation) and tree.sign in _TRUE_OR_FALSE


def _without_phi(tree: Tree) -> Tree:
    """A product, with 1 in place of its first factor phi."""
    if not isinstance(tree, Operation) or tree.sign not in ("*", "ratio"):
        return 1 if tree == "phi" else tree
    left, right = tree.operands
    if _holds_phi(left) or tree.sign == "ratio":
        return Operation(tree.sign, (_without_phi(left), right))
    return Operation("*", (left, _without_phi(right)))


def _holds_phi(tree: Tree) -> bool:
    return any(map(_holds_phi, tree.operands)) if isinstance(tree, Operation) else tree == "phi"
