"""report.html, in a real browser."""

# ruff: noqa: F811

import json
import re
from contextlib import chdir
from pathlib import Path

import pytest
from playwright.sync_api import expect

import arena
from arena.api.results import rebuild_reports
from arena.reports.page import figures, games

from browser import assert_accessible, browser, needs_browser, visit  # noqa: F401
from helpers import GREEDY, config, run, write, zipped

HOSTILE = ["<script>", "</script><img src=x onerror=alert(1)>", "{{ 1 + 1 }} &x=#"]
LONG_NAME = "a_long_name_that_differs_only_at_the_end_"

pytestmark = needs_browser


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    bots = ["perfect", "nines", "random", "noisy", *({"use": "greedy", "name": name} for name in HOSTILE)]
    claims = [
        {"bot": "nines", "rules": "dice", "starts": 9, "seat": "second", "expect": "refuted", "note": "<b>bold</b>"},
        {"bot": "halving", "rules": "pentagon", "starts": 13},
    ]
    keys = config(bots, rules=["dice", "pentagon"], starts="9..40", games=5, claims=claims, name="<i>cup")
    folder = tmp_path_factory.mktemp("report")
    for seed in (1, 2):
        results = arena.run(keys, folder, seed=seed, workers=1)
    return results


@pytest.fixture(scope="module")
def night(tmp_path_factory):
    """Overnight one bot broke, one left, and three faulty entries came."""
    with chdir(tmp_path_factory.mktemp("night")):
        write({f"entries/SECRET_{name}.py": GREEDY for name in ("breaks", "leaves", *"abcde")})
        run(["entries", "random"], aliases=True)
        Path("entries/SECRET_leaves.py").unlink()
        write({"entries/SECRET_breaks.py": "def choose(state):\n    return 99\n"})
        write({"entries/SECRET_empty.zip": zipped({"SECRET_essay.txt": "none"})})
        write({"entries/SECRET_syntax.py": "def SECRET_code(:\n"})
        write({"entries/SECRET_zero.py": GREEDY.replace("max", "1 / 0 + max")})
        return run(["entries", "random"], out=Path("out").resolve(), aliases=True)


@pytest.fixture(scope="module")
def crowd(tmp_path_factory):
    with chdir(tmp_path_factory.mktemp("crowd")):
        write({f"cards/{LONG_NAME}{n}.yaml": card(n) for n in range(24)})
        return run(["cards"], out=Path("out").resolve(), starts=[9, 10**15], limits={"moves": 20})


def card(number):
    return f"period: 9\nadvice: [{{remainder: {number % 9}, take: {number % 6 + 1}}}]"


def address(results, view=""):
    return (results.folder / "report.html").resolve().as_uri() + view


def page_data(results):
    return json.loads(re.findall('id="data".*?>(.*?)</script>', (results.folder / "report.html").read_text("utf-8"))[0])


def names(page):
    return page.locator("#board tbody th").all_inner_texts()


def table_of(page, selector):
    """Each row by its heading, as a dict by the columns' titles."""
    script = "table => [...table.rows].map(row => [...row.cells].map(cell => cell.textContent))"
    titles, *rows = page.locator(selector).evaluate(script)
    heading = titles.index("Bot") if "Bot" in titles else 0
    return {row[heading]: dict(zip(titles, row, strict=True)) for row in rows}


def markdown_tables(path):
    tables = []
    for block in path.read_text("utf-8").split("\n\n"):
        if block.startswith("|"):
            titles, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in block.splitlines())
            tables.append({row[titles.index("Bot")]: dict(zip(titles, row, strict=True)) for row in rows})
    return tables


def open_bot(page, name):
    page.locator("#board").get_by_role("button", name=name, exact=True).click()


def alias(results, bot):
    return results.grades.set_index("bot").loc[bot, "alias"]


def test_the_table_sorts(visit, report):
    page = visit(address(report))
    assert names(page) == list(report.leaderboard["bot"])
    for reverse in (True, False):
        page.get_by_role("button", name="Steals").press("Enter")
        steals = [float(row["Steals"][:-1]) for row in table_of(page, "#board").values()]
        assert steals == sorted(steals, reverse=reverse)


def test_every_figure_is_that_of_the_markdown(visit):
    """Of 400 games, an odd number won lies halfway between two tenths of a percent."""
    bots = [{"use": "noisy", "name": f"bot{n}", "params": {"slip": n / 6}} for n in range(6)]
    results = run(bots, rules=["dice", "race-3"], starts="21..40")
    page = visit(address(results))
    _by_rule_set, *boards = markdown_tables(results.folder / "leaderboard.md")
    heads = markdown_tables(results.folder / "winrates.md")
    for scope, board, head in zip(("All rule sets", "dice", "race-3"), boards, heads, strict=True):
        page.locator("#rules").select_option(scope)
        for bot, row in table_of(page, "#board").items():
            assert row == {title: board[bot][title] for title in row}
        for opponent in set(board) - {"bot3"}:
            expect(page.get_by_title(f"bot3 won {head['bot3'][opponent]} against {opponent}.")).to_be_visible()
    assert "Score" in row


def test_controls_and_numbers_agree_after_leaving_and_coming_back(visit, report):
    page = visit(address(report))
    overall = table_of(page, "#board")
    page.locator("#rules").select_option("pentagon")
    page.get_by_label("Find a bot").fill("n")
    chosen = table_of(page, "#board")
    page.goto("about:blank")
    page.go_back()
    expect(page.locator("#rules")).to_have_value("pentagon")
    expect(page.get_by_label("Find a bot")).to_have_value("n")
    assert table_of(page, "#board") == chosen
    page.go_back()
    expect(page.locator("#rules")).to_have_value("All rule sets")
    assert table_of(page, "#board") == overall != chosen


def test_every_view_survives_a_reload_and_back_closes_the_dialog(visit, report):
    page = visit(address(report))
    page.locator("#rules").select_option("pentagon")
    page.get_by_role("button", name="Steals").click()
    open_bot(page, HOSTILE[2])
    page.locator("#game").select_option(index=1)
    page.get_by_role("button", name="Next", exact=True).click()
    page.get_by_text("By opponent").click()
    page.wait_for_url(re.compile("open=opponents"))
    before = names(page), page.locator("dialog").inner_text(), page.locator("#game").input_value()
    page.reload()
    assert (names(page), page.locator("dialog").inner_text(), page.locator("#game").input_value()) == before
    page.go_back()
    expect(page.locator("dialog")).to_be_hidden()
    assert names(page) == before[0]


def test_an_address_that_names_nothing_shows_the_plain_page(visit, report):
    page = visit(address(report, "#rules=gone&sort=constructor&bot=nobody&claim=x&rows=-1&section=%22&open=%"))
    assert names(page) == list(report.leaderboard["bot"])
    expect(page.locator("dialog")).to_be_hidden()
    for gone in ("the bot 'nobody', which is not in this run", "the rule set 'gone'"):
        expect(page.get_by_role("alert")).to_contain_text(gone)
        page.locator("#gone button").click()
    expect(page.locator("#gone")).to_be_hidden()


def test_a_link_to_a_step_gives_the_same_game_on_a_later_night_or_says_that_it_is_gone(visit):
    page = visit(address(run(["greedy", "nines", "random"]), "#bot=random"), width=360)
    page.get_by_role("button", name="Next", exact=True).click()
    link, told = page.url, page.locator(".replay").inner_text()

    run(["perfect", "greedy", "nines", "random"])
    page.reload()
    assert page.locator(".replay").inner_text() == told
    expect(page.locator(".story")).to_be_in_viewport(ratio=1)

    run(["perfect", "random"])
    page.reload()
    assert page.url == link
    expect(page.locator("#replay")).to_have_text("The link is to a game that is no longer on this page.")


def test_each_rule_set_keeps_the_losses_to_its_own_strongest(monkeypatch):
    monkeypatch.setattr(games, "_MOST_GAMES", 6 * 5)
    bots = ["random", "greedy", "nines", "halving", "key_numbers", "noisy"]
    results = run(bots, rules=["dice", "pentagon", "race-3"])
    data = page_data(results)
    for scope in data["scopes"]:
        order = sorted(range(len(bots)), key=scope["board"]["rank"].__getitem__)
        met = results.winrates[results.winrates["rules"].eq(scope["name"]) | (not scope["name"])]
        for bot, own in zip(data["names"], data["games"], strict=True):
            beaten_by = set(met[(met["bot"] == bot) & (met["wins"] < met["games"])]["opponent"])
            strongest = [place for place in order if data["names"][place] in beaten_by]
            kept = {game["opponent"] for game in own if game["lost"] and scope["name"] in game["scopes"]}
            assert kept == set(strongest[: max(len(kept), 1)])


def test_a_class_page_in_chinese(visit):
    names = ["José Müller", "Hana Rossi", "Rossi Hanako", *(f"Pupil {letter}" for letter in "ABCDEF")]
    write(
        {"class.csv": "id,name\n" + "".join(f"s{n},{name}\n" for n, name in enumerate([*names, "Al Away", "Bo Gone"]))}
    )
    keys = {"roster": "class.csv", "language": "zh-TW", "starts": 20, "opponents": 4}
    run(["random", "greedy"], **keys)
    write({f"entries/{name}.yaml": card(number) for number, name in enumerate(names)})
    results = run(["random", "entries"], rules="pentagon", claims=[{"bot": "greedy", "rules": "dice"}], **keys)
    page = visit(address(results), width=360, locale="zh-TW")

    expect(page.locator("header")).to_contain_text("2 位學生沒有交作品")
    assert "refuted" not in page.locator("main").inner_text()
    expect(page.locator("#trend-table th").nth(1)).to_contain_text("已修改")
    assert "Rossi Hanako" not in page.locator("#changes").inner_text()
    page.get_by_text("還有 3 個").click()
    assert "Rossi Hanako" in page.locator("#changes").inner_text()
    elo = page.locator("#board").get_by_role("button", name="Elo").bounding_box()
    assert elo["x"] + elo["width"] < 360
    for typed, found in {"jose muller": "José Müller", "Rossi, Hana": "Hana Rossi"}.items():
        page.locator("#find").fill(typed)
        expect(page.locator("#found")).to_contain_text(found)


def test_the_chosen_rule_set_applies_throughout(visit, report):
    page = visit(address(report, "#rules=pentagon"))
    board = table_of(page, "#board")
    labels = [re.sub(r"[a-z]\. ", ". ", label, count=1) for label in page.locator(".heat tbody th").all_inner_texts()]
    assert labels == [f"{row['Rank']}. {bot}" for bot, row in board.items()]
    expect(page.locator("#starts h2")).to_contain_text("pentagon")
    expect(page.locator("#claim-list")).not_to_contain_text("nines")
    open_bot(page, "nines")
    expect(page.locator("dialog .scope")).to_have_text("pentagon")
    expect(page.locator(".figures")).to_contain_text(board["nines"]["Win rate"])
    assert {"at pentagon" in game for game in page.locator("#game option").all_inner_texts()} == {True}


def test_names_are_shown_as_text(visit, report):
    page = visit(address(report))
    for name in HOSTILE:
        open_bot(page, name)
        expect(page.locator("#dialog-title")).to_have_text(name)
        page.keyboard.press("Escape")
        page.wait_for_url(lambda url: "bot=" not in url)
    expect(page.locator("h1")).to_have_text("<i>cup")
    expect(page.locator("#claim-list")).to_contain_text("<b>bold</b>")
    assert (page.locator("img").count(), page.locator("script").count()) == (0, 2)


def test_a_loss_to_each_opponent_replays_or_the_reason_is_given(visit, report):
    page = visit(address(report, "#bot=random&open=opponents"))
    runner_up = report.leaderboard["bot"][1]
    assert page.get_by_role("button", name="Watch", exact=True).count() == 6
    page.locator("dialog tr", has_text=runner_up).get_by_role("button").click()
    page.keyboard.press("ArrowRight")
    page.locator("#game").press("ArrowRight")
    expect(page.locator(".players")).to_contain_text(runner_up)
    expect(page.locator(".story")).to_contain_text("Move 2")
    page.get_by_role("button", name="Rewind").click()
    page.get_by_role("button", name="Autoplay").click()
    expect(page.locator(".story")).to_contain_text(re.compile("Move [0-9]"))


def test_a_counter_example_is_replayed_by_keyboard(visit, report):
    page = visit(address(report))
    page.locator("#claim-list summary").press("Enter")
    page.get_by_role("button", name="Watch it lose").first.press("Enter")
    for _ in range(2):
        page.keyboard.press("ArrowRight")
    expect(page.locator(".story")).to_contain_text("Move 2: nines took 2. That is a blunder: 6 would have won.")
    expect(page.locator(".count")).to_have_text("Pile: 4")
    expect(page.locator(".moves")).to_contain_text("Barred now: 2 and 5.")
    page.keyboard.press("Escape")
    expect(page.get_by_role("button", name="Watch it lose").first).to_be_focused()
    expect(page.locator("#claim-list")).to_contain_text("Expected: no refutation")


def test_rules_that_remember_are_replayed(visit):
    results = run(["perfect", "greedy"], rules={"own": {"moves": "1..4", "forbid": "own_repeat"}}, starts=[23])
    page = visit(address(results, "#bot=greedy&step=3"))
    second_move = page.locator(".history button").nth(1).inner_text()
    expect(page.locator(".moves")).to_contain_text(f"Barred now: {second_move}.")


def test_the_chart_of_starts_has_a_table_for_the_found_bot(visit, report):
    page = visit(address(report, "#find=perfect"))
    rows = table_of(page, "#starts-table table")
    assert [start for start, row in rows.items() if row["Can force a win"] == "second"] == ["9", "18", "27", "36"]
    assert {row[f"Moving {row['Can force a win']}"] for row in rows.values()} == {"100.0%"}


def test_what_changed_is_at_the_top_under_aliases_and_the_trend_shows_who_moved(visit, night):
    page = visit(address(night))
    broken = alias(night, "SECRET_breaks")
    changes = page.locator("main section").first
    expect(changes.locator("li", has_text="New forfeits")).to_contain_text(broken)
    expect(changes.locator("li", has_text="Removed")).to_contain_text(re.compile(r"[A-Z]\w+ [A-Z]\w+ \d\d"))
    now = table_of(page, "#board")[broken]["Win rate"]
    assert list(table_of(page, "#trend-table table")[broken].values())[1] == now
    assert "SECRET" not in (night.folder / "report.html").read_text("utf-8")


def test_each_forfeit_is_listed_with_its_true_kind(visit, night):
    page = visit(address(night))
    kinds = {"empty": "holds no bot", "syntax": "syntax error", "zero": "crashed in play", "breaks": "illegal answer"}
    expect(page.locator("#forfeit-list li")).to_have_count(len(kinds))
    for bot, kind in kinds.items():
        expect(page.locator("#forfeit-list li", has_text=alias(night, f"SECRET_{bot}"))).to_contain_text(kind)
    open_bot(page, alias(night, "SECRET_zero"))
    expect(page.locator("dialog")).to_contain_text("every game that this bot lost was a forfeit")


def test_on_a_phone_names_are_whole_and_enter_opens_the_hit(visit, crowd):
    page = visit(address(crowd), width=360)
    assert page.locator("#board tbody th").evaluate_all("all => all.every(it => it.scrollWidth <= it.clientWidth)")
    page.get_by_label("Find a bot").fill("nobody")
    expect(page.get_by_role("status")).to_have_text("No bot's name holds 'nobody'.")
    page.get_by_label("Find a bot").fill(" END_\N{FULLWIDTH DIGIT ONE}7")
    expect(page.locator(".found-row")).to_have_text(f"{LONG_NAME}17")
    page.keyboard.press("Enter")
    expect(page.locator("#dialog-title")).to_have_text(f"{LONG_NAME}17")
    page.keyboard.press("Escape")
    page.locator("#heat canvas").press("ArrowRight")
    expect(page.locator(".readout")).to_contain_text(f"{LONG_NAME}17")


def test_the_axes_labels_keep_their_size_on_a_dense_screen(browser, report):
    with browser.new_context(device_scale_factor=2) as context:
        page = context.new_page()
        page.goto(address(report))
        font = page.locator("#seat-0 canvas").evaluate("canvas => canvas.getContext('2d').font")
    assert float(font.partition("px")[0]) >= 2 * 12


def test_what_a_large_contest_leaves_out_is_said(visit, crowd, monkeypatch):
    monkeypatch.setattr(figures, "_MOST_CELLS", 90)
    monkeypatch.setattr(games, "_MOST_GAMES", 30)
    write({"out/arena.db": (crowd.folder / "arena.db").read_bytes()})
    rebuild_reports(Path("out"))
    page = visit(address(arena.load("out")))
    expect(page.locator("#heat")).to_contain_text("These are the first 4 of 24 bots.")
    expect(page.locator("#starts-note")).to_contain_text("starts.csv")
    open_bot(page, names(page)[-1])
    expect(page.locator("dialog")).to_contain_text("games of the first 10 bots only")
    assert list(table_of(page, "dialog table")) == names(page)[:3]


def test_sampled_pairs_are_announced(visit):
    write({f"cards/card{n}.yaml": card(n) for n in range(8)})
    page = visit(address(run(["cards"], opponents=2)))
    expect(page.locator("#leaderboard")).to_contain_text("Pairs were sampled")
    assert page.locator(".heat td[title]").count() == 8 * 2


def test_an_exact_run_says_why_it_has_no_replay(visit):
    page = visit(address(arena.run(config(["random", "nines"]), "out", exact=True, workers=1), "#bot=nines"))
    expect(page.locator("#board")).to_contain_text("exact")
    expect(page.locator("dialog")).to_contain_text("worked out exact chances")


def test_the_page_is_accessible(visit, report, night):
    assert_accessible(visit(address(report, "#find=n&open=starts")))
    assert_accessible(visit(address(report, "#bot=nines&open=rules.opponents"), width=360, dark=True))
    assert_accessible(visit(address(night), width=360, dark=True))


def test_under_aliases_the_page_gives_no_name_of_a_globs_bots_away():
    write({f"bots/SECRET{number}.yaml": card(number) for number in range(6)})
    results = run(["random", "bots"], aliases=True, claims=[{"bot": "SECRET*", "score_at_least": 50, "note": "SECRET"}])
    page = (results.folder / "report.html").read_text("utf-8")
    titles = [claim["title"] for claim in page_data(results)["claims"]]
    assert (len(titles), titles, "SECRET" in page) == (6, sorted(titles), False)


def test_the_page_replays_a_counter_example_with_several_piles():
    results = run(["random", "greedy"], rules="nim", starts="2+3", claims=[{"bot": "gr*", "rules": "nim"}])
    [claim] = page_data(results)["claims"]
    assert page_data(results)["replays"]["games"][claim["game"]["replay"]]["piles"][0] == [2, 3]
