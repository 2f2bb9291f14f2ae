"""Nothing that a pupil types is lost or misread, and a result stands only beside its own code."""

import pytest
from playwright.sync_api import expect

from arena.contest import drafts

from browser import assert_accessible, browser, needs_browser, served, visit  # noqa: F401
from contest_site import CRASHING, PERFECT, ROSTER, codes_in, make_folder, open_site
from helpers import GREEDY, needs_guards

pytestmark = needs_guards

PHONE = 390
CARD = "advice:\n  - take: 1\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("editor"))
        with open_site(make_folder(ROSTER + "1005,Eve,\n1006,Fay,\n1007,Gus,\n")) as opened:
            yield opened


@pytest.fixture(scope="module")
def address(site):
    with served(site.app) as address:
        yield address


@pytest.fixture
def editor_of(site, address, visit):  # noqa: F811
    def opened(person, **options):
        return sign_in(visit(address, **options), codes_in(site.folder)[person])

    return opened


def sign_in(page, code):
    page.locator("input[name=code]").fill(code)
    page.keyboard.press("Enter")
    page.wait_for_url("**/write")
    return page


def press(page, name, role="button"):
    page.get_by_role(role, name=name, exact=True).first.click()


def replace_text(page, source):
    page.locator(".CodeMirror").click()
    page.keyboard.press("Control+A")
    page.keyboard.insert_text(source)


def come_back_to(page):
    """As when its tab is shown again, which refreshes it at once."""
    page.evaluate("refresh()")


def test_each_sitting_keeps_its_own_draft_up_to_a_limit(site, monkeypatch):
    monkeypatch.setattr(drafts, "MOST_DRAFTS", 3)
    fay = site.visitor("1006")
    for sitting, source in ["a1", "b2", "a3", "c4", "c5", "d6"]:
        fay.post("/draft", file_name="starter.py", source=source, sitting=sitting)
    fay.post("/draft", file_name="starter_c.c", source="in C")
    pupil = site.contest.codes.owner(codes_in(site.folder)["1006"])
    assert [draft.source for draft in site.contest.drafts.of(pupil, "starter.py")] == ["6", "5", "3"]
    assert "in C</textarea>" in fay.text("/write")
    assert "in C" not in site.visitor("1001").text("/drafts?file=starter_c.c")


def test_a_card_from_the_workbench_opens_beside_its_result_and_a_double_click_is_one_version(site):
    gus = site.visitor("1007")
    gus.post("/draft", file_name="starter.py", source=GREEDY)
    for _click in range(2):
        assert gus.post("/submit", file_name="card.yaml", source=CARD).status_code == 302
    assert len(site.api("1007", "entries").json) == 1
    assert f"{CARD}</textarea>" in gus.text("/write")


@needs_browser
def test_nothing_typed_is_lost(site, editor_of):
    code = codes_in(site.folder)["1001"]
    first = editor_of("1001")
    stale = first.context.new_page()
    stale.goto(first.url)
    replace_text(first, "# before the fresh start")
    press(first, "Back to the starter")
    expect(first.locator(".CodeMirror")).to_contain_text("def choose")
    replace_text(first, "# in the first tab")
    press(first, "Earlier drafts", "link")
    replace_text(stale, "# just before signing out")
    stale.keyboard.press("Escape")
    expect(stale.get_by_role("status")).to_contain_text("another tab")
    replace_text(stale, "# just before signing out!")
    press(stale, "Sign out")

    sign_in(stale, code)
    expect(stale.locator(".CodeMirror")).to_contain_text("# just before signing out!")
    press(stale, "Earlier drafts", "link")
    expect(stale.locator("main")).to_contain_text("# in the first tab")
    assert_accessible(stale)
    stale.locator("section", has_text="# before the fresh start").get_by_role("button").click()
    expect(stale.locator(".CodeMirror")).to_contain_text("# before the fresh start")

    stale.context.clear_cookies()  # the session ends under their hands
    replace_text(stale, "# while signed out")
    come_back_to(stale)
    sign_in(stale, code)
    expect(stale.locator(".CodeMirror")).to_contain_text("# while signed out")


@needs_browser
def test_on_a_phone_the_whole_text_is_sent_and_all_is_in_view(site, editor_of):
    ben = editor_of("1002", width=PHONE, is_phone=True)
    ben.set_viewport_size({"width": PHONE, "height": 450})  # the keyboard takes the rest
    assert ben.evaluate("getComputedStyle(editor.getInputField()).fontSize") == "16px"
    replace_text(ben, "def choose(state):\n    return max(state.)")
    ben.keyboard.press("ArrowLeft")
    composing = {"text": "legal", "selectionStart": 5, "selectionEnd": 5}
    ben.context.new_cdp_session(ben).send("Input.imeSetComposition", composing)
    submit = ben.get_by_role("button", name="Submit")
    submit.evaluate("button => button.scrollIntoView()")  # the word is now out of sight
    box = submit.bounding_box()
    ben.touchscreen.tap(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(ben.locator("#result .score")).to_be_in_viewport(ratio=1)
    assert site.visitor("1002").get("/versions/1/file").text == GREEDY.rstrip()
    ben.set_viewport_size({"width": PHONE, "height": 800})

    replace_text(ben, "def choose(state)\uff1a  # \u597d\uff0c\n\xa0   return '\uff0c'\n")
    marked = "spans => spans.filter(span => getComputedStyle(span).outlineStyle != 'none').map(span => span.innerText)"
    assert ben.locator(".cm-stray").evaluate_all(marked) == ["\uff1a", "\xa0"]
    ben.get_by_role("button", name="Submit").dblclick()
    expect(ben.locator("#result")).to_contain_text("full-width colon")
    assert len(site.marked("1002")) == 2

    press(ben, "Versions", "link")
    button = ben.get_by_role("button", name="Make this my entry")
    expect(button).to_be_in_viewport(ratio=1)
    shown = button.element_handle()
    ben.wait_for_timeout(1000)  # until the forms' tokens differ
    come_back_to(ben)
    assert shown.evaluate("button => button.isConnected")


@needs_browser
def test_a_result_stands_beside_its_own_code(site, editor_of):
    cara = editor_of("1003")
    replace_text(cara, CRASHING)
    press(cara, "Submit")
    expect(cara.locator(".CodeMirror .faulty-line")).to_be_visible()
    expect(cara.locator("#result .listing")).to_be_hidden()

    site.upload("1004", PERFECT)
    site.marked("1004")
    come_back_to(cara)
    expect(cara.locator("#editor")).to_contain_text("Dev Rao sent version 2. It scored 100.0.")
    expect(cara.locator("#result")).to_contain_text("Sent by Cara Diaz")
    expect(cara.locator("#result .score strong")).to_have_text("0.0")

    replace_text(cara, GREEDY)
    expect(cara.locator(".CodeMirror .faulty-line")).to_have_count(0)
    expect(cara.locator("#result .listing .faulty-line")).to_contain_text("1 // 0")
    assert_accessible(cara)
    press(cara, "Submit")
    expect(cara.locator("#result")).to_contain_text("This replaced version 2, which scored more.")


@needs_browser
def test_submit_follows_the_deadline(site, editor_of):
    eve = editor_of("1005")
    site.contest.database.set(deadline=1)
    come_back_to(eve)
    expect(eve.get_by_role("button", name="Submit")).to_be_disabled()
    site.contest.database.set(deadline=None)
    come_back_to(eve)
    expect(eve.get_by_role("button", name="Submit")).to_be_enabled()
    expect(eve.locator("main")).not_to_contain_text("deadline")
