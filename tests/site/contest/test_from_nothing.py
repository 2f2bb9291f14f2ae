"""One command and a browser take a teacher from nothing to a filled gradebook."""

from pathlib import Path

from playwright.sync_api import expect

from browser import assert_accessible, browser, needs_browser, visit  # noqa: F401
from contest_site import server_process
from helpers import needs_guards

pytestmark = [needs_browser, needs_guards]

GRADEBOOK = (
    "Student,ID,SIS User ID,Section,Essay (6),Bots (7),Total\n"
    ",,,,,Manual Posting,\n"
    "Points Possible,,,,5.00,20.00,(read only)\n"
    '"Wu, Amy",101,s1,A,4,{},\n'
    '"Ito, Ben",102,s2,A,3,,\n'
)
WINS_AT_ONCE = "def choose(state):\n    return min(state.legal, key=lambda move: len(state.after(move).legal))\n"


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def test_from_nothing_to_a_filled_gradebook(visit):  # noqa: F811
    canvas = {"name": "canvas.csv", "mimeType": "text/csv", "buffer": GRADEBOOK.format("").encode()}
    with server_process("cup") as (server, address):
        teacher = visit(next(line.strip() for line in server.stdout if "key=" in line))
        choose_the_levels(teacher)
        add_to_the_handout(teacher)

        press(teacher, "Class list", "link")
        teacher.get_by_label("Or upload").set_input_files(canvas)
        press(teacher, "Preview the class list")
        press(teacher, "Save the class list")
        press(teacher, "Print the slips", "link")
        hand_in(visit(address), teacher.locator(".slip", has_text="Amy").locator("code").inner_text())

        press(teacher, "The final", "link")
        press(teacher, "Run the final")
        expect(teacher.get_by_role("link", name="Places, by alias")).to_be_visible()
        teacher.get_by_label("A gradebook").set_input_files(canvas)
        press(teacher, "Choose its column")
        teacher.get_by_label("The column to fill").select_option("Bots (7)")
        press(teacher, "Fill the gradebook")
        with teacher.expect_download() as download:
            press(teacher, "final-1-gradebook.csv", "link")
        assert Path(download.value.path()).read_text() == GRADEBOOK.format("20.00")
        expect(teacher.locator("main")).to_contain_text("No entry, so left as before: Ito, Ben")

        for context in teacher.context.browser.contexts:  # or pages that update themselves would find the server gone
            context.close()


def choose_the_levels(teacher):
    teacher.get_by_label("beginners").check()
    press(teacher, "Use this template")
    for title in ("The race to 20", "Other races", "No repeats", "The die game"):
        teacher.get_by_role("checkbox", name=title).uncheck()
    teacher.get_by_label("Points for Win at once").fill("30")
    teacher.get_by_text("Add a level").click()
    teacher.get_by_label("Or the address").fill("/workbench/play?moves=1..4&start=4")
    teacher.get_by_label("Its title").fill("Up to four")
    press(teacher, "Save the levels")
    expect(teacher.locator("#starter tr")).to_contain_text(["of 30", "of 10"])
    assert_accessible(teacher)


def add_to_the_handout(teacher):
    press(teacher, "Edit the handout", "link")
    text = teacher.get_by_label("Its text")
    text.fill(text.input_value() + "\nHand in by Friday.\n")
    press(teacher, "Save the handout")
    expect(teacher.get_by_role("status")).to_have_text("The handout is saved.")
    assert_accessible(teacher)


def hand_in(amy, code):
    amy.get_by_label("The code on your slip").fill(code)
    press(amy, "Sign in")
    amy.locator(".CodeMirror").click()
    amy.keyboard.press("Control+A")
    amy.keyboard.insert_text(WINS_AT_ONCE)
    press(amy, "Submit")
    expect(amy.locator("#result .score strong")).to_have_text("100.0")
    press(amy, "Handout", "link")
    for words in ("Up to four (10 points)", "Hand in by Friday."):
        expect(amy.locator("article")).to_contain_text(words)
