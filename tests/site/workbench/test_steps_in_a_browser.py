"""Each step, as a pupil takes it, with a server and without."""
# ruff: noqa: F811

import re
from pathlib import Path

import pytest
from playwright.sync_api import expect

from browser import assert_accessible, browser, needs_browser, visit  # noqa: F401
from helpers import command
from workbench_forms import form, open_step  # noqa: F401

pytestmark = needs_browser

DICE = "moves=1..6&start=50&repeat=on&opposite=on"
RACE = "moves=1..3&start=20&count=up"
NINES = "period=9&do1=leave&what1=0,4"
STATES = [
    "",
    "make?moves=x&start=9&times1=4",
    f"play?{DICE}&played=3,5&hint=on",
    f"play?{RACE}&played=2,3,3,3,3,3,3",
    f"solve?{RACE}&repeat=on&family=2..4",
    f"write?{DICE}&{NINES}&show=check",
    f"write?{RACE}&what1=4&edit=suggest",
    "play?game=kayles&start=2&played=1,0",
    "solve?game=nim&start=3%2B4",
    "solve?game=domineering&start=3x3",
    "write?game=nim&start=3%2B4&do1=condition&what1=a%3Db&show=check",
    f"write?{RACE}&period=4&do1=leave&what1=0&show=proof",
    f"race?{DICE}&{NINES}",
    f"keep?{DICE}&{NINES}",
    "solve?moves=x",
]


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).click()


def shows(page, text):
    expect(page.get_by_role("main")).to_contain_text(text)


def test_each_step_leads_to_the_next(open_step):
    page = open_step("")
    page.get_by_role("link", name="Change the rules").last.click()
    for title in ("Play it", "See who wins", "Write a strategy", "Race it", "Take it away"):
        press(page, f"Next: {title}", "link")
        expect(page.get_by_role("heading", level=1)).to_have_text(title)
        expect(page.get_by_role("heading", level=1)).to_be_focused()
    page.go_back()
    expect(page.get_by_role("heading", level=1)).to_have_text("Race it")
    shows(page, "The goal is 20.")


def test_make_a_game(open_step):
    page = open_step("make")
    press(page, "The die game", "link")
    shows(page, "The pile starts at 50.")
    page.locator("#moves").fill("1 2 x")
    expect(page.locator("#moves")).to_have_attribute("aria-invalid", "true")
    expect(page.locator(".pair + #mistake")).to_contain_text("with commas between them")
    page.locator("#moves").fill("1 2 7")
    shows(page, "1, 2 or 7")
    expect(page.locator("#mistake")).to_have_count(0)
    expect(page.locator("#moves")).to_be_focused()
    page.reload()
    expect(page.locator("#moves")).to_have_value("1 2 7")
    page.locator("#start").fill("33")
    press(page, "Next: Play it", "link")  # before the preview has caught up
    shows(page, "Pile: 33")


def test_play_by_keyboard_with_a_hint_and_an_undo(open_step):
    page = open_step(f"play?{RACE}&against=perfect&seat=second&played=1")
    press(page, "Hint", "link")
    expect(page.locator(".face.starred")).to_have_text("3")
    page.get_by_role("button", name="Add 1").press("Enter")
    shows(page, "Total: 4 of 20")
    page.keyboard.press("Tab")
    expect(page.get_by_role("button", name="Add 1")).to_be_focused()
    page.reload()
    shows(page, "Total: 4 of 20")
    press(page, "1 Make a game", "link")
    press(page, "Next: Play it", "link")
    shows(page, "Total: 4 of 20")
    press(page, "Undo", "link")
    shows(page, "Total: 1 of 20")


def test_the_die_shows_what_is_barred_and_a_win_is_told(open_step):
    page = open_step(f"play?{DICE.replace('50', '7')}&against=friend")
    press(page, "Take 2")
    shows(page, "Barred now: 2 and 5.")
    expect(page.locator(".face.barred")).to_have_count(2)
    press(page, "Take 4")
    shows(page, "Player 1 to move")
    press(page, "Take 1")
    expect(page.get_by_role("heading", name="Player 1 wins!")).to_be_focused()


def test_several_piles_are_played_by_pressing_the_board(open_step):
    page = open_step("play?game=kayles&start=6&against=friend", width=390)
    pins, move = page.locator(".lane i"), page.get_by_label("What do you leave?")
    pins.nth(0).click()
    press(page, "Make the move")
    shows(page, "Player 2 to move")
    pins.nth(3).click()
    pins.nth(2).click()
    expect(move).to_have_value("1+2")
    expect(pins).to_have_class(["", "there", "taken seat-1", "taken seat-1", "there", "there"])

    page.goto(page.url.replace("kayles", "chomp").replace("start=6", "start=3%2B3"))
    page.locator(".chocolate i").nth(1).click()
    expect(move).to_have_value("1+1")

    page.goto(page.url.replace("chomp", "wythoff"))
    for row, left in enumerate(["2+3", "2+2"]):
        page.locator(".pile").nth(row).locator("i").last.click()
        expect(move).to_have_value(left)


@pytest.mark.parametrize(
    ("game", "standing", "last_move"),
    [("nim&start=1%2B2&played=1%2B1,0%2B1,0%2B0", 0, "0+0"), ("chomp&start=2%2B2&played=2%2B1,2%2B0,1%2B0", 1, "1+0")],
)
def test_a_finished_game_shows_its_final_board_and_the_last_move(open_step, game, standing, last_move):
    page = open_step(f"play?against=friend&game={game}")
    shows(page, f"Move 3: Player 1 left {last_move}.")
    expect(page.locator(".board i.there")).to_have_count(standing)
    expect(page.locator(".board i.taken")).to_have_count(1)


def test_a_game_on_paper_gets_its_blunders_marked(open_step):
    page = open_step(f"play?{RACE.replace('20', '30')}")
    page.get_by_label("The goal").fill("20")
    page.get_by_label("Type the moves").fill("2 3 3、3, 3 3 3")
    press(page, "Find the blunders")
    expect(page.locator(".blunders li")).to_have_text([re.compile(f"Move {number}:") for number in (2, 5, 6)])
    expect(page.locator(".history .blunder")).to_have_count(3)


def test_see_who_wins(open_step):
    page = open_step(f"solve?{DICE}")
    shows(page, "exactly the multiples of 9")
    page.locator("#cell-9-0").click()
    expect(page.locator("#why")).to_contain_text("Pile 9, first move")
    for key in ("ArrowRight", "ArrowDown", "Enter"):  # into the next block
        page.keyboard.press(key)
    expect(page.locator("#why")).to_contain_text("Pile 10, after 1")
    expect(page.locator("#why")).to_contain_text("taking 5")
    expect(page.locator("#cell-10-1")).to_be_focused()
    page.get_by_label("The values of k").fill("5..7")
    press(page, "Compare")
    expect(page.locator(".family .length")).to_have_text(["7", "9", "9"])


def test_write_a_strategy_see_it_lose_and_mend_it(open_step):
    page = open_step(f"write?{RACE.replace('20', '3')}", width=390)
    page.get_by_label("The number to divide by").fill("4")
    page.get_by_label("Row 1: the numbers to play by").fill("remainder")
    press(page, "Add a row")
    expect(page.get_by_label("Row 2: its value")).to_be_focused()
    page.keyboard.type("3")
    page.get_by_label("Row 2: the numbers to play by").fill("1")
    press(page, "Move row 2 up")
    expect(page.get_by_label("Row 1: its value")).to_have_value("3")
    press(page, "Check")
    expect(page.get_by_role("heading", name="Your card can lose")).to_be_focused()
    expect(page.locator(".verdict .board")).to_be_in_viewport()
    expect(page.locator(".at-fault .number")).to_have_text("1")
    shows(page, "That is a blunder: 3 would have won.")
    press(page, "Next")
    shows(page, "Move 2: Opponent added 2.")

    press(page, "Try to beat your card", "link")
    press(page, "Add 2")
    shows(page, "You win!")
    page.go_back()
    page.go_back()
    press(page, "Remove row 1")
    expect(page.locator(".card-rows li")).to_have_count(1)
    page.get_by_label("Row 1: the numbers to play by").press("Enter")
    shows(page, "Proved for every N!")
    press(page, "See its tree")
    page.wait_for_function("() => document.querySelector('.tree img')?.naturalWidth > 0")
    is_wider_than_its_frame = "frame => frame.scrollWidth > frame.clientWidth"
    assert not page.locator(".tree").evaluate(is_wider_than_its_frame)
    press(page, "Larger")
    assert page.locator(".tree").evaluate(is_wider_than_its_frame)


def test_no_slip_of_the_hand_loses_work(open_step):
    page = open_step(f"write?{RACE}")
    page.get_by_label("Row 1: the numbers to play by").fill("largest")
    page.get_by_role("button", name="Need an idea?").click()
    expect(page.locator("#period")).to_have_value("k + 1")
    press(page, "Change it back", "link")
    expect(page.locator("#what1")).to_have_value("largest")

    page.goto(page.url + "&what2=2&what3=3")
    remove = page.get_by_role("button", name="Remove row 1")
    remove.click()
    expect(page.locator(".card-rows li")).to_have_count(2)
    remove.dispatch_event("click", {"detail": 2})  # the second half of a slow double click
    press(page, "Check")
    expect(page.locator(".verdict")).to_be_visible()
    expect(page.locator(".card-rows li")).to_have_count(2)

    page = open_step(f"play?{RACE}&against=greedy&played=1,3")
    page.get_by_label("Opponent").select_option("perfect")
    shows(page, "Never gives away a win.")
    shows(page, "Total: 4 of 20")


def test_a_mistake_is_never_out_of_sight(open_step):
    page = open_step(f"make?{RACE}&growth=x", width=360)
    page.get_by_text("More rules").click()
    page.locator("#start").fill("21")
    expect(page.locator("#more-rules #mistake")).to_be_visible()
    page.goto(page.url.replace("make", "write").replace("growth=x", "do1=reach"))
    long_list = ", ".join(map(str, range(1, 22))) + " x"
    page.locator("#what1").fill(long_list)
    expect(page.locator(".whole-text")).to_have_text(long_list)
    page.locator("#what1").fill("1, 5, 9, 13, 17, 21")
    assert page.locator("#what1").evaluate("box => box.scrollWidth <= box.clientWidth")
    assert_accessible(page)


def test_ask_for_a_winning_card_and_race_it(open_step):
    page = open_step(f"write?{DICE}")
    press(page, "Ask for a winning card")
    shows(page, "Proved for every N!")
    press(page, "Next: Race it", "link")
    expect(page.get_by_role("row", name=re.compile("^Perfect")).locator("td")).to_have_text(["100.0%", "0.0%"])
    page.get_by_label("On average").check()
    expect(page.get_by_role("row", name=re.compile("^Perfect")).locator("td")).to_have_text(["90.0%", "10.0%"])


def test_take_it_away(open_step):
    page = open_step(f"keep?{RACE}&period=k%2B1&do1=leave&what1=0")
    for name in ("rules.yaml", "card.yaml"):
        with page.expect_download() as download:
            press(page, name, "link")
        download.value.save_as(Path(name).resolve())
    for line in page.locator("#commands").inner_text().splitlines():
        printed = command(*line.split()[1:]).stdout
    assert "proved" in printed
    press(page, "Copy")
    shows(page, "Copied!")
    friends_page = open_step(page.get_by_label("The address of your work").input_value())
    expect(friends_page.get_by_label("The number to divide by")).to_have_value("k+1")


def test_the_language_follows_the_browser_and_the_switch_keeps_the_work(open_step):
    page = open_step(f"make?{RACE}", locale="zh-TW")
    expect(page.locator("html")).to_have_attribute("lang", "zh-TW")
    page.locator("#start").fill("33")
    expect(page.locator("#read-back")).to_contain_text("33")
    press(page, "English", "link")
    shows(page, "The goal is 33.")


@pytest.mark.parametrize("look", [{}, {"width": 360, "dark": True, "locale": "zh-TW"}], ids=["desk", "phone"])
def test_every_state_is_accessible(open_step, look):
    page = open_step("", **look)
    home = page.url
    for state in STATES:
        page.goto(home + state)
        assert_accessible(page)
