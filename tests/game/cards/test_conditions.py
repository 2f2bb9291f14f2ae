"""Conditions, as people type them."""

from decimal import Decimal, getcontext

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from arena.config.cards import card_text, read_card
from arena.config.document import parse_document
from arena.errors import ArenaError
from arena.game.cards.parsing import parse_condition
from arena.game.cards.repetition import repetition


def card(text):
    return read_card(parse_document(text.encode(), "card.yaml"))


def meets(row, *piles):
    conditions = card(f"advice:\n  - {row}").rows[0].conditions
    return any(condition.holds({"piles": piles, "pile": piles[0], "k": 3}) for condition in conditions)


@pytest.mark.parametrize(
    ("row", "yes", "no"),
    [
        ("leave: a == b", (2, 2), (2, 3)),
        ("leave: A≠B", (2, 3), (2, 2)),
        ("leave: a ≤ b < c", (1, 1, 2), (1, 1, 1)),
        ("leave: a≧2且b=0", (2, 0), (2, 1)),
        ("leave: \uff58\uff4f\uff52\uff08\uff41\uff0c\uff42\uff09\uff1d\uff10。", (5, 5), (5, 4)),
        ("leave: a xor b + 1 = 0", (3, 2), (2, 2)),
        ("leave: not a = 1 or b = 1 and c = 1", (2, 0, 0), (1, 1, 0)),
        ("leave: not (a = 1 or b = 1)", (2, 2), (2, 1)),
        ("leave: count(piles) = 2", (4, 0, 1), (4, 1, 1)),
        ("leave: paired(piles)", (3, 0, 1, 3, 1), (3, 3, 3)),
        ("leave: pile mod (k + 1) = 0", (8,), (9,)),
        ("leave: a / 2 = b", (4, 2), (5, 2)),
        ("leave: floor(a / 2) = b", (5, 2), (6, 2)),
        ("leave: b = 2a", (2, 4), (4, 2)),
        ("leave: b = 0", (7,), (7, 1)),
        ("{leave: max(a, b) = 3}", (1, 3), (4, 3)),
        ("{leave: max(a, b, c) = min(a, b, c)}", (2, 2, 2), (2, 2, 3)),
        ("{leave: [max(a, b) = 3, a = b]}", (7, 7), (4, 3)),
    ],
)
def test_what_a_condition_means(row, yes, no):
    assert (meets(row, *yes), meets(row, *no)) == (True, False)


@given(st.integers(-(10**15), 10**15), st.integers(1, 9))
def test_phi_is_exact(number, divisor):
    getcontext().prec = 60
    expected = ((1 + Decimal(5).sqrt()) / 2 * number / divisor).__floor__()
    assert meets("leave: floor(phi * a / c) = b", number, expected, divisor)


@pytest.mark.parametrize(
    ("condition", "words"),
    [
        ("xor(piles)", "is not a condition"),
        ("a = b and 3", "is not a condition"),
        ("a + (b = 1) = 2", "is not a condition"),
        ("a ^ b = 0", "is not a condition"),
        ("max(a, b = 3", "is not a condition"),
        ("(" * 190 + "a = b", "is not a condition"),
        ("a = b" + " or a = b" * 30, "limit of 200"),
        ("piles = 0", "inside a function"),
        ("a = phi * b", "floor(phi * a)"),
        ("a = floor(phi * b + b)", "floor(phi * a)"),
        ("a = 1.6 * b", "floor(1.6 * a)"),
        ("pared(piles)", "Did you mean 'paired'"),
        ("total % 4 = 0", "needs a goal"),
        ("exit(1) = 0", "cannot use 'exit'"),
    ],
)
def test_a_mistake_is_named_with_its_line(condition, words):
    with pytest.raises(ArenaError, match=r"card\.yaml, line 2") as refusal:
        card(f"advice:\n  - leave: {condition}")
    assert words in str(refusal.value)


def test_conditions_are_written_as_they_are_read():
    first = card("goal: 9\nadvice:\n  - leave: [max(a, b) = 3, total % 4 = 0]\n  - leave: min(a, b) > 1")
    assert card(card_text(first, "A heading")) == first


NUMBERS = st.recursive(
    st.sampled_from(["pile", "total", "k", "2", "3", "7", "30"]),
    lambda inner: st.builds(
        str.format,
        st.sampled_from(
            ["({} + {})", "({} - {})", "({} * {})", "({} % {})", "({} / {})", "xor({}, {})", "max({}, {})"]
        ),
        inner,
        inner,
    ),
    max_leaves=5,
)


@given(NUMBERS, st.sampled_from(["=", "<"]), NUMBERS)
def test_a_condition_repeats_as_it_is_said_to(left, sign, right):
    condition = parse_condition(f"{left} {sign} {right}", ["pile", "total", "k"])
    period = repetition(condition, k=5, goal=20)
    assume(period)
    piles = [*range(period.since, period.since + 60), *range(10**9, 10**9 + 10)]
    truths = [
        [condition.holds({"pile": pile, "total": 20 - pile, "k": 5}) for pile in (each, period.first_like(each))]
        for each in piles
    ]
    assert all(one == other for one, other in truths)
