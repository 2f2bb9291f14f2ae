import shutil

import pytest
from playwright.sync_api import expect, sync_playwright

import arena

from helpers import GREEDY, config, run, skip_if, write

BROWSER = next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)
HOSTILE = ["<script>", "</script><img src=x onerror=alert(1)>", "{{ 1 + 1 }}"]

pytestmark = skip_if(not BROWSER, "no Chromium on the PATH, so the page is not tested")


@pytest.fixture(scope="module")
def browser():
    assert BROWSER
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=BROWSER)


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    bots = ["perfect", "nines", "random", *({"use": "greedy", "name": name} for name in HOSTILE)]
    claims = [
        {"bot": "nines", "rules": "dice", "starts": 9, "seat": "second", "expect": "refuted", "note": "<b>bold</b>"},
        {"bot": "halving", "rules": "pentagon", "starts": 13},
    ]
    keys = config(bots, rules=["dice", "pentagon"], starts="9..40", games=5, claims=claims, name="<i>cup")
    folder = tmp_path_factory.mktemp("report")
    for seed in (1, 2):
        results = arena.run(keys, folder, seed=seed)
    return results


@pytest.fixture
def visit(browser):
    """Opens a page, and fails the test for any error, alert or request."""
    context, problems = browser.new_context(), []

    def opened(results, width=1280):
        page, address = context.new_page(), (results.folder / "report.html").as_uri()
        page.set_viewport_size({"width": width, "height": 800})
        for event in ("console", "pageerror", "dialog"):
            page.on(event, lambda problem: problems.append(problem))
        page.on("request", lambda request: request.url == address or problems.append(request.url))
        page.goto(address)
        return page

    yield opened
    context.close()
    assert problems == []


def names(page):
    return page.locator("#board tbody th").all_inner_texts()


def test_the_table_sorts_overall_and_by_rule_set(visit, report):
    page, board = visit(report), report.leaderboard
    assert names(page) == list(board["bot"])
    page.get_by_role("button", name="Steals").click()
    assert names(page) == list(board.sort_values("steals", ascending=False, kind="stable")["bot"])
    page.get_by_role("button", name="Steals").press("Enter")
    assert names(page) == list(board.sort_values("steals", kind="stable")["bot"])
    page.locator("#board-rules").select_option("pentagon")
    pentagon = report.winrates.query("rules == 'pentagon' and bot == 'nines'")
    expect(page.locator("#board tr", has_text="nines").locator("td").nth(1)).to_have_text(
        f"{pentagon['win_rate'].mean():.1%}"
    )


def test_names_are_shown_as_text(visit, report):
    page = visit(report)
    assert set(HOSTILE) < set(names(page))
    for name in HOSTILE:
        page.get_by_role("button", name=name, exact=True).click()
        expect(page.locator("#dialog-title")).to_have_text(name)
        page.keyboard.press("Escape")
    expect(page.locator("h1")).to_have_text("<i>cup")
    expect(page.locator("#claim-list")).to_contain_text("<b>bold</b>")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_a_bots_game_is_replayed_by_keyboard(visit, report):
    page = visit(report)
    page.get_by_role("button", name="nines", exact=True).press("Enter")
    expect(page.locator("dialog")).to_contain_text(f"of {report.leaderboard['games'][0]:,} games. No forfeits.")
    expect(page.locator(".story")).to_contain_text("moves first")
    page.keyboard.press("ArrowRight")
    expect(page.locator(".story")).to_contain_text("Move 1:")
    page.keyboard.press("ArrowLeft")
    page.get_by_role("button", name="To blunder").press("Enter")
    expect(page.locator(".story")).to_contain_text("would have won")


def test_a_counter_example_shows_the_pile_the_barred_moves_and_the_better_move(visit, report):
    page = visit(report)
    page.get_by_role("button", name="Watch it lose").first.click()
    for _ in range(2):
        page.get_by_role("button", name="Next").click()
    expect(page.locator(".story")).to_have_text("Move 2: nines takes 2. Blunder: 6 would have won.")
    expect(page.locator(".count")).to_have_text("Pile: 4")
    expect(page.locator(".counters .there")).to_have_count(4)
    expect(page.locator(".barred")).to_have_text(["2", "5"])
    page.keyboard.press("Escape")
    expect(page.locator("#claim-list")).to_contain_text("Expected: no refutation")
    page.get_by_role("button", name="Watch it lose").last.click()
    page.get_by_role("button", name="Next").click()
    expect(page.locator(".count")).to_have_text("Total: 3 of 13")


def test_the_charts_hold_the_tables_values(visit, report):
    page = visit(report)
    page.locator("#starts-bot").select_option("perfect")
    page.get_by_text("The same as a table").click()
    rows = [row.split() for row in page.locator("#starts-table tbody tr").all_inner_texts()]
    assert [row[0] for row in rows if row[1] == "second"] == ["9", "18", "27", "36"]
    assert {row[2 if row[1] == "first" else 3] for row in rows} == {"100.0%"}
    page.locator("#heads-rules").select_option("dice")
    rate = report.winrates.set_index(["rules", "bot", "opponent"])["win_rate"]["dice", "nines", "random"]
    expect(page.get_by_title("nines against random")).to_have_text(f"{rate:.0%}")
    expect(page.locator("#trend-chart canvas")).to_be_visible()


def test_nothing_spills_over_a_phones_width(visit, report):
    assert visit(report, width=360).evaluate("document.documentElement.scrollWidth") == 360


def test_a_large_field_with_forfeits(visit):
    write({f"cards/card{n}.yaml": f"period: 9\nadvice: [{{remainder: {n % 9}, take: {n % 6 + 1}}}]" for n in range(24)})
    write({"cards/raises.py": GREEDY.replace("max", "1 / 0 + max")})
    page = visit(run(["cards"], starts=[9, 10**15], limits={"moves": 100}))
    page.locator("#heat canvas").press("ArrowRight")
    expect(page.locator(".readout")).to_contain_text(f"against {names(page)[1]}.")
    page.get_by_label("Find a bot").fill("rais")
    assert names(page) == ["raises"]
    page.get_by_role("button", name="raises").click()
    expect(page.locator("dialog")).to_contain_text("Forfeits: 96 crash.")


def test_an_exact_run(visit):
    page = visit(arena.run(config(["random", "nines"]), "out", exact=True))
    expect(page.locator("#board")).to_contain_text("exact")
    page.get_by_role("button", name="nines").click()
    expect(page.locator("dialog")).to_contain_text("There is no game to replay.")
