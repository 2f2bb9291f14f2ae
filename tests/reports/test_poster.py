import csv
import io
import zipfile
from itertools import islice
from xml.etree import ElementTree

import pytest
from hypothesis import given

from arena.config.lookup import find_rule_set, find_rule_sets, find_rule_sets_from
from arena.errors import ArenaError
from arena.game.model import RuleSet
from arena.proofs.grid import cells_of, columns_of
from arena.proofs.who_wins import key_totals
from arena.reports.pictures.poster import poster_bytes
from arena.reports.pictures.poster_grid import PeriodFrame, grid_of

import plain_game
from plain_game import State

SVG = "{http://www.w3.org/2000/svg}"


def rows_of(rule_sets, starts):
    return list(csv.reader(io.StringIO(poster_bytes(rule_sets, starts, ".csv").decode("utf-8-sig"))))


def test_the_die_papers_grid():
    header, *rows = rows_of(find_rule_sets("dice"), (20,))
    assert header == ["pile", "first move", *(f"after {move}" for move in range(1, 7)), "remainder (period 9)"]
    assert [row[0] for row in rows] == [str(pile) for pile in range(1, 21)]
    assert rows[0] == ["1", "won", "lost", "won", "won", "won", "won", "lost", ""]
    assert rows[12] == ["13", "won", "won", "won", "lost", "lost", "won", "won", "4"]
    assert rows[17] == ["18", *["lost"] * 7, "0"]


@given(plain_game.mixtures(largest=4))
def test_each_position_of_a_game_is_in_a_cell_that_is_true_of_it(rules):
    rule_set, wins = find_rule_set(rules), plain_game.solver(rules)
    columns = list(columns_of(rule_set.rules))
    cells = cells_of(rule_set, tuple(range(13)))
    states = {State(12)}
    while states:
        state = states.pop()
        states |= {plain_game.after(rules, state, move) for move in plain_game.legal(rules, state)}
        seat = state.seat if isinstance(rules["moves"], dict) else None
        own_last = state.own_last if "own_repeat" in rules.get("forbid", []) else None
        cell = cells[state.pile][columns.index((seat, state.last, own_last))]
        assert cell == ("won" if wins(state) else "lost") or (cell == "depends" and "supply" in rules)


def test_the_period_is_marked_only_where_it_is_shown_whole():
    dice = find_rule_set("dice")
    assert grid_of(dice).marks == [PeriodFrame(range(1, 10), range(7))]
    assert grid_of(dice, (1, 2, 3, 50, 51)).marks == []


def test_a_family_has_a_row_for_each_member():
    assert rows_of(find_rule_sets("race-2..3"), (3, 4)) == [
        ["rules", "3", "4", "period", "from"],
        ["race-2", "lost", "won", "3", "1"],
        ["race-3", "won", "lost", "4", "1"],
    ]


def test_names_stay_text_in_every_format():
    family = [RuleSet(name, find_rule_set("dice").rules) for name in ("=1+1", "<b>骰子")]
    assert [row[0] for row in rows_of(family, (9,))[1:]] == ["'=1+1", "<b>骰子"]
    picture = ElementTree.fromstring(poster_bytes(family, (9,), ".svg"))
    assert "<b>骰子" in [text.text for text in picture.iter(f"{SVG}text")]
    assert [len(picture.findall(f".//{SVG}rect[@class='{kind}']")) for kind in ("won", "lost", "period")] == [16, 2, 2]
    workbook = zipfile.ZipFile(io.BytesIO(poster_bytes(family, (9,), ".xlsx")))
    assert b"=1+1" in workbook.read("xl/sharedStrings.xml")
    assert b"<f>" not in workbook.read("xl/worksheets/sheet1.xml")


@pytest.mark.parametrize(
    ("rules", "last", "suffix"),
    [("race-100", 10_000, ".csv"), ("dice", 20_000, ".svg"), ("race-1..2", 17_000, ".xlsx")],
)
def test_too_large_a_grid_is_refused(rules, last, suffix):
    with pytest.raises(ArenaError, match="limit"):
        poster_bytes(find_rule_sets(rules), tuple(range(1, last + 1)), suffix)


@pytest.mark.parametrize(
    ("rules", "goal", "totals"),
    [
        ("race-3", 20, [4, 8, 12, 16, 20]),
        ("no-repeat-19", 65, [5, 25, 45, 65]),
        ("pentagon", 20, [7, 13, 20]),
        ({"use": "race-3", "ending": "misere", "overshoot": True}, 21, [4, 8, 12, 16, 20]),
        ("race-3", 10**15, [4, 8, 12, 16, 20, 24]),
        ("dice-4", 10**15, [10**15 - 7, 10**15]),
    ],
)
def test_key_totals(rules, goal, totals):
    assert list(islice(key_totals(find_rule_set(rules).rules, goal), 6)) == totals


def test_a_game_from_a_file_has_a_grid_of_one_pile():
    sheet = poster_bytes(find_rule_sets_from("squares", 12), None, ".csv")
    rows = [line.split(",") for line in sheet.decode().splitlines()]
    assert rows[0] == ["pile", "to move"]
    assert [int(pile) for pile, cell in rows[1:] if cell == "lost"] == [0, 2, 5, 7, 10, 12]
