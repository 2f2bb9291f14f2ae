"""What the static workbench does that the served one does not. The steps' own tests run against both."""

import re
from contextlib import closing

import pytest
from playwright.sync_api import expect

from arena.site.serverless import respond

from browser import PATIENCE_MILLISECONDS, browser, needs_browser, watch  # noqa: F401
from helpers import wait_for
from workbench_forms import hosted, needs_npm, static_files, wait_until_drawn

pytestmark = [needs_browser, needs_npm]

RACE = "moves=1..3&start=20&count=up"
LONG_WORK = "solve/?moves=1..40&start=40&own_repeat=on&family=1..40"
# Integers have 32 bits there unless more are asked for, so some of these pass that.
COMPARED = [
    "solve/?moves=1..6&start=50&repeat=on&opposite=on&family=5..7",
    "solve/?moves=1,7,33..40&start=999999999999&repeat=on",
    "play/?moves=1..3&start=999999999999&against=friend&played=1,2&hint=on",
    f"write/?{RACE}&period=5&do1=leave&what1=0&show=check",
    f"race/?{RACE}&period=5&do1=leave&what1=0&over=all",
    f"write/?{RACE}&do1=leave&what1=0&starts=1..99999999999&show=check",
    "solve/?game=kayles&start=11",
    "solve/?game=domineering&start=3x3",
    "write/?game=nim&start=3%2B4&what1=xor(piles)%3D0&show=check",
    f"write/?{RACE}&period=4&do1=leave&what1=0&show=proof",
    "play/?game=nim&start=5000000000%2B4&against=friend",
    f"files/grid.csv/?{RACE}",
    f"files/tree.svg/?{RACE}&period=4&do1=leave&what1=0",
]
CACHES = "async () => (await caches.keys()).map((name) => name.split(' ').at(-1))"
# An iPad's page can tell it from a Mac by its touch screen. Its workers cannot.
BE_A_MAC_OR_AN_IPAD = """Object.defineProperties(navigator, {
    platform: { value: "MacIntel" },
    maxTouchPoints: { value: TOUCH_POINTS },
})"""
NOTE_RUNNING_MODULES = """{
    self.exported = [];
    const { Instance, instantiate } = WebAssembly;
    const noted = (made) => (exported.push(...Object.keys((made.instance ?? made).exports)), made);
    WebAssembly.Instance = new Proxy(Instance, { construct: (target, values) => noted(new target(...values)) });
    WebAssembly.instantiate = async (...values) => noted(await instantiate(...values));
}"""


def test_it_is_small_and_carries_its_licences(tmp_path_factory):
    folder = static_files(tmp_path_factory)
    assert sum(path.stat().st_size for path in folder.rglob("*") if path.is_file()) < 30_000_000
    licences = (folder / "licences.txt").read_text("utf-8").lower()
    for name in ("mozilla public license", "python software foundation", "flask-", "numpy-", "pyyaml-", "xlsxwriter-"):
        assert name in licences


def test_a_shared_address_then_long_work_then_a_new_release_then_no_network(browser, tmp_path_factory):  # noqa: F811
    problems = []
    with closing(browser.new_context(locale="zh-TW", viewport={"width": 360, "height": 700})) as context:
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        page = context.new_page()
        with hosted(tmp_path_factory) as (home, folder):
            watch(page, home, problems)
            open_a_shared_address(page, home)
            compare_with_the_ordinary_python(page, home, folder)
            pass_the_time_limit(page, home)
            page.wait_for_function("() => navigator.serviceWorker.controller")
            release = publish_a_new_release(folder)
            page.reload()
            expect(page).to_have_title("A new release")
            wait_for(lambda: page.evaluate(CACHES) == [release])
        page.goto(f"{home}keep?{RACE}")  # the host is gone
        expect(page.get_by_role("heading", level=1)).to_have_text("Take it away")
        with page.expect_download() as download:
            page.get_by_role("link", name="Spreadsheet (Excel)").click()
        assert download.value.suggested_filename == "grid.xlsx"
        assert download.value.path().read_bytes().startswith(b"PK")
    assert not problems, problems


@pytest.mark.parametrize(("touch_points", "uses_gc"), [(0, True), (5, False)], ids=["mac", "ipad"])
def test_an_ipad_runs_python_without_webassembly_gc(browser, tmp_path_factory, touch_points, uses_gc):  # noqa: F811
    with closing(browser.new_context()) as context, hosted(tmp_path_factory) as (home, folder):
        [script] = folder.glob("*/worker.js")
        script.write_text(NOTE_RUNNING_MODULES + script.read_text("utf-8"), "utf-8")
        context.set_default_timeout(PATIENCE_MILLISECONDS)
        context.add_init_script(BE_A_MAC_OR_AN_IPAD.replace("TOUCH_POINTS", str(touch_points)))
        page = context.new_page()
        page.goto(f"{home}solve/?{RACE}")
        expect(page.get_by_role("main")).to_contain_text("the second player can force a win")
        exported = page.workers[0].evaluate("exported")
    assert ("trampoline_call" in exported, "JsvError_Check" in exported) == (uses_gc, uses_gc)


def open_a_shared_address(page, home):
    page.clock.install()
    page.goto(f"{home}solve/?{RACE}")
    expect(page.get_by_role("progressbar")).to_have_accessible_name("正在載入工作台")
    wait_until_drawn(page)
    expect(page.locator("html")).to_have_attribute("lang", "zh-TW")
    page.get_by_role("link", name="English").click()
    expect(page.get_by_role("main")).to_contain_text("The goal is 20.")


def compare_with_the_ordinary_python(page, home, folder):
    [script] = folder.glob("*/requests.js")
    ask = "async ([script, address]) => (await (await import(script)).request(address)).response.text()"
    read = """html => {
        const main = new DOMParser().parseFromString(html, "text/html").querySelector("main");
        return main ? main.innerHTML : html;
    }"""
    for address in COMPARED:
        expected = respond(home, address, [], lambda: None)
        assert expected["status"] < 500, address
        found = page.evaluate(ask, [f"{home}{script.parent.name}/requests.js", home + address])
        assert page.evaluate(read, found) == page.evaluate(read, expected["body"].decode("utf-8-sig")), address


def pass_the_time_limit(page, home):
    go = "address => { history.pushState(null, '', address); dispatchEvent(new Event('popstate')) }"
    page.evaluate(go, home + LONG_WORK)
    expect(page.get_by_role("main")).to_have_attribute("aria-busy", "true")  # so the page is not frozen
    page.clock.run_for(31_000)
    expect(page.get_by_role("main")).to_contain_text("takes over 30 seconds")


def publish_a_new_release(folder):
    """As a build would after a change to Arena: that archive is in another folder, which the other files name."""
    [archive] = folder.glob("*/arena.zip")
    old, new = archive.parent.name, "0123456789ab"
    archive.parent.rename(folder / new)
    for path in (*folder.rglob("index.html"), folder / "offline.js"):
        text = path.read_text("utf-8").replace(old, new).replace("<title>Arena", "<title>A new release")
        path.write_text(re.sub(r'RELEASE = "\w+"', f'RELEASE = "{new}"', text), "utf-8")
    return new
