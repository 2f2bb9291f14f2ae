"""A slip of the keyboard is named, with its own line."""

import pytest

import arena
from arena.config.cards import read_card
from arena.config.document import parse_document
from arena.config.lookup import find_config

from helpers import write

COLON, COMMA, PAUSE, SPACE, DASH, OPEN, CLOSE = "\uff1a\uff0c\u3001\u3000\uff0d\uff5b\uff5d"


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        (f"moves{COLON}1..3", 1, "'moves' is followed by a full-width colon"),
        (f"\ufeffmoves{COLON}1..3\ncount: up", 1, "'moves' is followed by a full-width colon"),
        (f"\uff4d\uff4f\uff56\uff45\uff53{COLON}\uff13", 1, "full-width colon"),
        (f"moves: 1..3\nforbid{COLON}repeat\n\ncount: up", 2, "'forbid' is followed by a full-width colon"),
        ("moves:1..3", 1, "colon after 'moves' needs a space"),
        ("moves:1..3\nending:misere", 1, "colon after 'moves' needs a space"),
        ("moves: 1..3\nending:misere\n", 2, "colon after 'ending' needs a space"),
        ("moves:1..3\nending: misere", 1, "colon after 'moves' needs a space"),
        ("{moves:1..3}", 1, "colon after 'moves' needs a space"),
        ("moves: 1..3\nsupply: {1:4}", 2, "colon after '1' needs a space"),
        ("moves: {first:1, second:2}", 1, "colon after 'first' needs a space"),
        (f"moves:{SPACE}[1, 2]", 1, "full-width space"),
        (f"moves: 1..3\nsupply: {{1: 4{COMMA}2: 3}}", 2, f"'{COMMA}' is a full-width sign. Type a plain ','"),
        (f"moves: 1..3\nsupply: {OPEN}1{COLON}4{CLOSE}", 2, "Type a plain '{'"),
    ],
)
def test_in_a_rule_set(text, line, words):
    write({"mine.yaml": text})
    with pytest.raises(arena.ArenaError, match=rf"^mine\.yaml, line {line}: .*{words}"):
        arena.solve("mine.yaml")


@pytest.mark.parametrize(
    ("row", "words"),
    [
        (f"  - {{pile: 1{COMMA}take: 1}}", "Type a plain ','"),
        (f"  - {{pile: 1{PAUSE} take: 1}}", "Type a plain ','"),
        (f"  - {{pile{COLON}1{COMMA}take{COLON}1}}", "'pile' is followed by a full-width colon"),
        (f"  - {OPEN}pile: 1, take: 1{CLOSE}", "Type a plain '{'"),
        (f"  - {OPEN}take: 1{CLOSE}", "Type a plain '{'"),
        (f"  - {{pile: 1, take: 1{CLOSE}", "Type a plain '}'"),
        (f"  {DASH} {{pile: 1, take: 1}}", "Type a plain '-'"),
        (f"{SPACE}- {{pile: 1, take: 1}}", "full-width space"),
        (f"  -{SPACE}{{pile: 1, take: 1}}", "full-width space"),
        (f"  - {{pile:{SPACE}1, take: 1}}", "full-width space"),
    ],
)
@pytest.mark.parametrize("other_rows", ["", "  - {pile: 2, take: 2}\n"])
def test_in_a_card(row, words, other_rows):
    text = f"# note{COLON}a comment is never the cause\nadvice:\n{row}\n{other_rows}"
    with pytest.raises(arena.ArenaError, match=rf"^card\.yaml, line 3: .*{words}"):
        read_card(parse_document(text.encode(), "card.yaml"))


def test_a_name_may_hold_any_of_the_signs():
    name = f"{OPEN}a{COLON}1{COMMA}b{COLON}2{CLOSE}"
    write({"mine.yaml": f"name: {name}\nrules: dice\nstarts: 9\nbots: [random, greedy]"})
    assert find_config("mine.yaml").name == name
