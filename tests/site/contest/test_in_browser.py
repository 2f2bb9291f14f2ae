"""A whole contest in a real browser, from the class list to the grades."""

import csv
import io
import zipfile
from pathlib import Path

from playwright.sync_api import expect

from browser import assert_accessible, browser, needs_browser, visit  # noqa: F401
from contest_site import CRASHING, PERFECT, make_folder, server_process
from helpers import GREEDY, needs_guards, write, zipped

pytestmark = [needs_browser, needs_guards]

CLASS = "id\tname\ttable\n1001\tAmy <b>Wu</b>\t\n1002\t許小明\t\n1003\tCara\tOwls\n1004\tDev\tOwls\n1005\tEve\t\n"


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def signed_in(page, code):
    page.locator("input[name=code]").fill(code)
    page.keyboard.press("Enter")
    page.wait_for_url(lambda url: url.endswith(("/write", "/teacher/")))
    return page


def type_bot(page, source):
    page.locator(".CodeMirror").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(source)


def submit(page, source, score):
    type_bot(page, source)
    press(page, "Submit")
    expect(page.locator("#result .score strong")).to_have_text(score)


def downloaded(page, name):
    with page.expect_download() as download:
        press(page, name, "link")
    return Path(download.value.path()).read_bytes()


def rows_of(content):
    return list(csv.DictReader(io.StringIO(content.decode("utf-8-sig"))))


def test_a_whole_contest(visit):  # noqa: F811
    folder = make_folder(roster=None)
    with server_process(folder) as (_server, address):
        teacher = visit(address)
        assert_accessible(teacher)
        signed_in(teacher, rows_of((folder / "codes.csv").read_bytes())[0]["code"])
        codes = hand_out_slips(teacher)

        watcher = signed_in(visit(address, width=360, locale="zh-TW"), codes["許小明"])
        watcher.goto(f"{address}/handout")
        expect(watcher.locator("main")).to_contain_text("機器人")
        expect(watcher.locator("main")).not_to_contain_text("Write a bot")
        watcher.goto(f"{address}/ladder")
        amy = signed_in(visit(address), codes["Amy <b>Wu</b>"])
        improve_a_bot(amy)
        expect(watcher.locator(".standings tbody tr").first).to_contain_text("100.0")
        assert "Amy" not in watcher.content()
        assert_accessible(watcher)

        hand_in_a_card_and_a_zip(signed_in(visit(address, dark=True), codes["Cara"]))
        close_the_contest(teacher, amy)
        run_the_final(teacher)
        amy.reload()
        press(amy, "The final", "link")
        expect(amy.locator(".standings .own")).to_contain_text("You")
        assert_accessible(amy)
        collect_the_grades(teacher)

        for context in teacher.context.browser.contexts:  # or pages that update themselves would find the server gone
            context.close()


def hand_out_slips(teacher):
    press(teacher, "Add the class list", "link")
    teacher.get_by_label("Paste the class").fill(CLASS)
    press(teacher, "Preview the class list")
    teacher.get_by_label("table").select_option("Team")
    expect(teacher.locator("main")).to_contain_text("Owls: Cara and Dev")
    assert_accessible(teacher)
    press(teacher, "Save the class list")
    expect(teacher.get_by_role("status")).to_have_text("The class has 5 pupils.")
    assert_accessible(teacher)
    press(teacher, "Print the slips", "link")
    teacher.get_by_label("The address").fill("arena.example")
    expect(teacher.locator(".slip", has_text="arena.example")).to_have_count(5)
    assert_accessible(teacher)
    return {
        slip.locator("h2").inner_text(): slip.locator("code").inner_text() for slip in teacher.locator(".slip").all()
    }


def improve_a_bot(amy):
    expect(amy.locator(".CodeMirror")).to_contain_text("def choose")
    type_bot(amy, "# half a thought")
    amy.reload()
    expect(amy.locator(".CodeMirror")).to_contain_text("# half a thought")
    type_bot(amy, "# another thought")
    expect(amy.locator("#draft-state")).to_have_text("Draft saved")
    assert "# another thought" in amy.request.get(amy.url).text()

    submit(amy, CRASHING, "0.0")
    expect(amy.locator("#result")).to_contain_text("ZeroDivisionError")
    expect(amy.locator("#result")).to_contain_text("thinking hard")
    expect(amy.locator(".CodeMirror-code > div:has(.faulty-line)")).to_contain_text("1 // 0")
    assert_accessible(amy)

    submit(amy, PERFECT, "100.0")
    type_bot(amy, GREEDY)
    amy.keyboard.press("Control+Enter")
    press(amy, "Step through a lost game", "link")
    press(amy, "Next blunder")
    expect(amy.locator(".story")).to_contain_text("blunder")
    assert_accessible(amy)

    press(amy, "Play against it", "link")
    for move in (3, 1):  # from 10, with the bot taking 3 each time
        press(amy, f"Take {move}")
    expect(amy.locator(".player.winner")).to_have_text("Version 3")
    assert_accessible(amy)

    press(amy, "Versions", "link")
    amy.get_by_role("row", name="Version 2").get_by_role("button").click()
    expect(amy.get_by_role("row", name="Version 2")).to_contain_text("This one plays")
    assert_accessible(amy)
    press(amy, "Handout", "link")
    assert_accessible(amy)
    press(amy, "Write", "link")


def hand_in_a_card_and_a_zip(cara):
    press(cara, "Workbench", "link")
    press(cara, "Play it", "link")
    cara.get_by_role("link", name="Write a strategy").first.click()
    press(cara, "Ask for a winning card")
    press(cara, "Submit this card")
    expect(cara.locator("#result .score")).to_be_visible()
    write({"team.zip": zipped({"bot.py": GREEDY})})
    cara.get_by_label("Or upload").set_input_files("team.zip")
    press(cara, "Upload")
    expect(cara.locator("#result h2")).to_have_text("Version 2")
    expect(cara.locator("#result .score")).to_be_visible()
    assert_accessible(cara)


def close_the_contest(teacher, amy):
    press(teacher, "Overview", "link")
    expect(teacher.locator(".figures")).to_contain_text("2 / 4")
    assert_accessible(teacher)
    teacher.get_by_label("Deadline").fill("2020-01-01T08:00")
    press(teacher, "Set the deadline")
    expect(teacher.get_by_role("status")).to_have_text("The deadline is set.")
    expect(teacher.get_by_label("Deadline")).to_have_value("2020-01-01T08:00")
    amy.locator(".CodeMirror").click()
    amy.keyboard.press("Control+Enter")
    expect(amy.get_by_role("alert")).to_contain_text("The deadline has passed")
    press(teacher, "Owls", "link")
    assert_accessible(teacher)


def run_the_final(teacher):
    press(teacher, "The final", "link")
    press(teacher, "Run the final")
    press(teacher, "Places, by name", "link")
    places = teacher.locator(".places li:visible")
    expect(places).to_have_count(0)
    while not teacher.get_by_text("Amy <b>Wu</b>").is_visible():
        press(teacher, "Reveal the next place")
    expect(places.first).to_contain_text("Amy")
    assert_accessible(teacher)
    press(teacher, "Watch a game", "link")
    expect(teacher.locator(".board")).to_contain_text("Amy <b>Wu</b>")
    press(teacher, "Rewind")
    expect(teacher.locator(".history button:visible")).to_have_count(0)
    press(teacher, "Next")
    expect(teacher.locator(".history button:visible")).to_have_count(1)
    assert_accessible(teacher)
    press(teacher, "The final", "link")
    press(teacher, "Reveal it to the pupils")
    expect(teacher.get_by_role("button", name="Hide it again")).to_be_visible()
    assert_accessible(teacher)


def collect_the_grades(teacher):
    scores = {row["id"]: row["score"] for row in rows_of(downloaded(teacher, "grades.csv"))}
    assert float(scores["1001"]) == 100
    assert float(scores["1003"]) == float(scores["1004"]) < 100
    assert scores["1002"] == scores["1005"] == ""
    assert len(zipfile.ZipFile(io.BytesIO(downloaded(teacher, "feedback.zip"))).namelist()) >= 2

    write({"canvas.csv": "Student,ID,SIS User ID,Cup\nAmy,1001,,\nEve,1005,,\nStranger,9,,3\n"})
    teacher.get_by_label("A gradebook").set_input_files("canvas.csv")
    press(teacher, "Choose its column")
    teacher.get_by_label("Points for a perfect score").fill("20")
    press(teacher, "Fill the gradebook")
    expect(teacher.locator("main")).to_contain_text("Stranger")
    filled = [row["Cup"] for row in rows_of(downloaded(teacher, "final-1-gradebook.csv"))]
    assert (float(filled[0]), *filled[1:]) == (20, "", "3")
