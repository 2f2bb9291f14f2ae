import pytest

from arena.config.cards import card_text, read_card
from arena.config.document import parse_document
from arena.config.lookup import find_rule_set
from arena.errors import ArenaError
from arena.game.positions import PilePosition


def card(text):
    return read_card(parse_document(text.encode(), "card.yaml"))


def advice(row, *moves):
    """Under 1 to 9, with 26 left after the moves: a remainder of 6."""
    rules = find_rule_set("race-9").rules
    position = PilePosition(26 + sum(moves))
    for move in moves:
        position = rules.after(position, move)
    found = card(f"period: k + 1\nadvice:\n  - {row}").under(rules).advice(position)
    return list(found.moves) if found.advised else None


@pytest.mark.parametrize(
    ("take", "last", "moves"),
    [
        ("4 - last", 1, [3]),
        ("4-last", 4, None),
        ("4 - last", None, None),
        ("last / 2", 6, [3]),
        ("last / 2", 5, None),
        ("last / 2 * 2", 5, None),
        ("k / (last - 1)", 1, None),
        ("k + 1 - last", 2, [8]),
        ("k - last - 1", 2, [6]),
        ("1 + 2 * last", 3, [7]),
        ("2(last + 1)", 3, [8]),
        ("-last + 5", 3, [2]),
        ("remainder mod 4", 1, [2]),
        ("remainder", None, [6]),
        ("Largest", None, [9]),
        ("smallest", None, [1]),
        ("2 + 1", None, [3]),
        ("4 - 6", None, [4]),
        ("4 to 6", None, [4]),
        ("[last / 2, remainder, 1]", 3, [6]),
        ("last / 2, 5", 3, [5]),
        ("\uff14\uff0d\uff4c\uff41\uff53\uff54", 1, [3]),
        ("8 \u2212 last \xd7 4 \xf7 2", 1, [6]),
        ("[last / 2\u3001 2]", 3, [2]),
    ],
)
def test_formulas(take, last, moves):
    assert advice(f"take: {take}", *[last] * bool(last)) == moves


def test_conditions_on_the_last_move():
    row = "{last: [None, k], take: 2}"
    assert [advice(row), advice(row, 9), advice(row, 8)] == [[2], [2], None]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("advice: [{take: 6 - 4}]", "runs downwards"),
        ("advice: [{take: 4 - lats}]", "Did you mean 'last'"),
        ("advice: [{take: pile}]", "cannot use 'pile'"),
        ("advice: [{take: 4 - }]", "not a whole number, a range or a formula"),
        ("advice: [{take: last ** 2}]", "not a whole number, a range or a formula"),
        ("advice: [{take: (last}]", "not a whole number, a range or a formula"),
        ("advice: [{take: last * 0.5}]", "not a whole number, a range or a formula"),
        ("advice: [{take: print(1)}]", "cannot use 'print'"),
        (f"advice: [{{take: {'(' * 500}last}}]", "limit of 100 characters"),
        ("advice: [{take: remainder}]", "needs a period"),
        ("advice: [{leave: 0}]", "needs a period"),
        ("period: 9\nadvice: [{leave: 13}]", "Write 4"),
        ("period: last\nadvice: []", "cannot use 'last'"),
        ("advice: [{reach: 4}]", "needs a goal"),
        ("advice: [{total: 4, take: 1}]", "needs a goal"),
        ("goal: 20\nadvice: [{reach: 24}]", "past the goal"),
        ("goal: 20\nadvice: [{pile: 1, total: 2, take: 1}]", "not both"),
        ("period: 4\nadvice: [{leave: 0, take: 1}]", "not both"),
        ("advice: [{pile: 3}]", "'take' is missing"),
        ("advice: [{seat: both, take: 1}]", "not known"),
        ("advice: [{last: [], take: 1}]", "missing"),
    ],
)
def test_a_mistake_is_named_with_its_line(text, words):
    with pytest.raises(ArenaError, match=r"card\.yaml, line \d") as refusal:
        card(text)
    assert words in str(refusal.value)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("advice: [{take: 1}, {own_last: 1, take: 2}]", "Row 2 of the card asks about 'own_last'"),
        ("advice: [{seat: first, take: 2}]", "asks about 'seat'"),
        ("period: k / 4\nadvice: []", "With k = 6"),
        ("period: k - 6\nadvice: []", "With k = 6"),
    ],
)
def test_a_card_that_does_not_fit_the_rules_is_refused(text, words):
    with pytest.raises(ArenaError, match=words):
        card(text).under(find_rule_set("dice").rules)


def test_a_card_is_written_as_it_is_read():
    first = card(
        "period: k + 1\ngoal: 20\nadvice:\n"
        "  - {total: 1..3, last: [none, 2], own_last: k, seat: second, take: [(k + 1) / 2, 1]}\n"
        "  - {remainder: [0, k], leave: 0}\n"
        "  - {pile: 7, reach: [16, 20]}"
    )
    assert card(card_text(first, "A heading")) == first
