"""A game's own picture, at the terminal and in a browser."""

# ruff: noqa: F811

from pathlib import Path

from playwright.sync_api import expect

from arena.api.results import rebuild_reports
from arena.game.picture import Change, column_name
from arena.reports.pictures.squares import board_as_text
from arena.site.app import workbench_app

from browser import assert_accessible, browser, needs_browser, served, visit  # noqa: F401
from helpers import command, run, write

# Either mark may go on an empty square, so two moves change the same one.
MARKS = """
    def moves(piles):
        for at, pile in enumerate(piles):
            for mark in (1, 0) if pile == 2 else ():
                yield (*piles[:at], mark, *piles[at + 1 :])

    def picture(piles):
        return ["".join("<O."[pile] for pile in piles)]
"""


def play(game, start, typed):
    return command("play", game, "--start", start, "--against", "greedy", input=typed).stdout


def test_columns_are_named_as_in_a_spreadsheet():
    assert list(map(column_name, (0, 25, 26, 51, 52, 702))) == ["a", "z", "aa", "az", "ba", "aaa"]


def test_wide_characters_keep_their_columns():
    assert board_as_text(["黑.", ".."], [Change(0, 0, "黑")]).splitlines() == ["    a   b", " 1 [黑] .", " 2  .   ."]


def test_a_move_is_typed_and_told_by_its_squares():
    text = play("domineering", "7+7+7", "a1 b1\nb2\nhint\nB2, B1\nquit\n")
    assert "That is not a legal move." in text  # the first seat's dominoes stand upright
    assert "Several moves fit that. Type b1-b2 or b2-b3." in text
    assert "You can force a win by playing b" in text
    assert "greedy plays " in text and "+" not in text.partition("\n")[2]


def test_moves_that_change_the_same_square_are_told_apart_by_their_piles():
    write({"marks.py": MARKS})
    text = play("marks.py", "2+2", "a1\n0+2\n")
    assert "Several moves fit that. Type 0+2 or 1+2." in text
    assert " 1  < [<]" in text


@needs_browser
def test_a_stored_game_is_replayed_on_its_squares_without_its_file(visit):
    write({"marks.py": MARKS})
    results = run(["perfect", "greedy"], rules="marks.py", starts="2+2+2")
    Path("marks.py").write_text("raise SystemExit")
    page = visit((rebuild_reports(results.folder).folder / "report.html").as_uri() + "#bot=greedy&step=1", width=360)
    square = page.locator(".story").inner_text().split()[-1].rstrip(".")
    expect(page.locator(".squares i").nth("abc".index(square[0]))).to_have_class("seat-0 latest")
    expect(page.locator(".squares i")).to_have_count(3)
    assert_accessible(page)


@needs_browser
def test_a_move_is_chosen_by_pressing_its_squares(visit):
    with served(workbench_app()) as address:
        page = visit(f"{address}/workbench/play?game=domineering&start=7%2B7%2B7&against=friend", width=360)

        def press(square):
            page.locator(f".offering [data-square='{square}']").click()
            return page.locator("#board select option:checked").inner_text()

        assert {press("1 1"), press("1 1")} == {"b1-b2", "b2-b3"}  # the same square again gives the other move
        assert (press("2 0"), press("1 0")) == ("a2-a3", "a2-a3")
        page.get_by_role("button", name="Make the move").click()
        expect(page.locator(".story")).to_contain_text("Move 1: Player 1 played a2-a3.")
        expect(page.locator(".squares .latest")).to_have_count(2)
