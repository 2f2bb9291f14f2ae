"""A pupil with a phone and no programming: a card for the Nim level, and then a duel by pressing squares."""

from playwright.sync_api import expect

from browser import assert_accessible, browser, needs_browser, visit  # noqa: F401
from contest_site import codes_in, make_folder, server_process
from helpers import needs_guards

pytestmark = [needs_browser, needs_guards]

LEVELS = {
    "nim": {"use": "nim", "points": 100, "starts": "11..13 + 21..23 + 34..36"},
    "duel": {"use": "domineering", "solve": False, "starts": {"draw": 2, "seed": 1}, "games": 1},
}


def test_a_card_is_entered_at_nim_and_then_met_at_domineering(visit):  # noqa: F811
    folder = make_folder(rules=LEVELS, games=0)
    with server_process(folder) as (_server, address):
        page = visit(address, width=360, is_phone=True)
        page.locator("input[name=code]").fill(codes_in(folder)["1001"])
        page.keyboard.press("Enter")
        page.wait_for_url("**/write")

        page.goto(f"{address}/workbench/write?game=nim&start=3%2B4%2B5")
        page.get_by_label("Row 1: the numbers to play by").fill("xor(piles) = 0")
        page.get_by_role("button", name="Check").click()
        page.get_by_role("button", name="Submit this card").click()
        expect(page.locator("#result .score strong")).to_have_text("100.0")

        page.goto(f"{address}/versions/1/play?rules=duel")
        page.get_by_label("The board").select_option(label="Board 2")
        page.get_by_role("button", name="New game").click()
        expect(page.locator(".squares i")).to_have_count(121)
        expect(page.locator(".squares i.solid")).to_have_count(12)
        page.locator(".squares i:not(.solid)").nth(50).tap()
        expect(page.locator(".squares .shown")).to_have_count(2)
        page.get_by_role("button", name="Make the move").click()
        expect(page.locator(".story")).to_contain_text("Move 2: Version 1 played")
        expect(page.locator(".squares i.solid")).to_have_count(16)
        assert_accessible(page)
