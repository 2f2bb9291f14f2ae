import json
import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

import pytest

import arena
from arena.config.lookup import bundled

from helpers import GREEDY, command, run, write

FIELD = ["random", "nines", "mine.yaml"]


def night(bots=FIELD, **keys):
    claims = [{"bot": "mine.yaml", "rules": "dice"}]
    text = (run(bots, **{"games": 20, "claims": claims} | keys).folder / "changes.md").read_text()
    return dict(re.findall(r"- \*\*(.+)\*\*: (.+)", text)) or text.splitlines()[-1]


@pytest.fixture(autouse=True)
def _first_night(_in_empty_folder):
    write({"mine.yaml": bundled("bots")["dice_repaired"].read_text()})
    assert night() == "This is the first run, so there is nothing to compare it with."


def test_three_nights():
    assert night().startswith("No changes since run 1 of ")

    write({"mine.yaml": "advice: [{pile: 5, take: 1}]"})
    worse = night()
    assert list(worse) == [
        "Changed bots",
        "Changed verdicts",
        "Score fell",
        "Win rate fell",
        "Claims not as expected",
    ]
    assert (worse["Changed bots"], worse["Changed verdicts"]) == ("mine", "mine at dice (now refuted, was proved)")
    assert re.fullmatch(r"mine \(8\d\.\d% to 3\d\.\d%\)", worse["Win rate fell"])

    added = night([*FIELD, "perfect"])
    assert added["New bots"].startswith("perfect (rank 1, ")
    assert list(added) == ["New bots", "Claims not as expected"]
    assert run(FIELD).history.groupby("run").size().tolist() == [3, 3, 3, 4, 3]


@pytest.mark.parametrize("opponents", [{}, {"opponents": 2}])
def test_win_rates_are_compared_on_the_pairs_that_both_nights_share(opponents):
    def rate_of_mine(results, against):
        pairs = results.winrates[(results.winrates["bot"] == "mine") & results.winrates["opponent"].isin(against)]
        return pairs["wins"].sum() / pairs["games"].sum()

    others = ["random", "nines", "greedy", "noisy", "lookahead"]
    before = run(["mine.yaml", "halving", *others], games=20, **opponents)
    write({"mine.yaml": "advice: [{pile: 5, take: 1}]"})
    now = run(["mine.yaml", "perfect", *others], games=20, **opponents)
    met = [set(each.winrates.query("bot == 'mine'")["opponent"]) for each in (before, now)]
    shared = met[0] & met[1]
    moves = now.changes[now.changes["kind"].str.startswith("win_rate")][["bot", "before", "now"]]
    assert moves.to_numpy().tolist() == [["mine", rate_of_mine(before, shared), rate_of_mine(now, shared)]]


def test_other_luck_is_no_change():
    assert all(night(seed=seed).startswith("No changes") for seed in (1, 2, 3))


def test_forfeits_removals_and_settings():
    write({"flaky.py": GREEDY})
    night([*FIELD, "flaky.py"])
    write({"flaky.py": "def choose(state):\n    return 7 if state.pile == 30 else max(state.legal)"})
    assert (
        night([*FIELD, "flaky.py"])["New forfeits"]
        == "flaky (60, was 0): answered 7, which is not legal here (dice, pile 30)"
    )
    removed = night(games=10)
    assert (removed["Removed bots"], removed["Changed settings"]) == ("flaky", "games")


def mail():
    return command("export", "out", "changes").stdout


def test_a_quiet_night_sends_no_mail():
    night()
    assert mail() == ""
    assert arena.load("out").changes.empty


def test_what_is_still_wrong_is_told_every_night():
    write({"mine.yaml": "advice: [{pile: 5, take: 1}]", "Tom & Jo.py": "def choose(state):\n    return 1 / 0"})
    bots = [*FIELD, "Tom & Jo.py"]
    assert "New forfeits" in night(bots)
    wrong = night(bots)
    assert list(wrong) == ["Forfeiting", "Claims not as expected"]
    assert wrong["Forfeiting"].startswith("Tom & Jo (")
    assert "No changes" not in Path("out/changes.md").read_text()
    assert "  mine at dice (refuted)" in mail().splitlines()

    results = arena.load("out")
    assert results.changes[["kind", "bot"]].to_numpy().tolist() == [
        ["forfeits", "Tom & Jo"],
        ["unexpected_verdict", "mine"],
    ]
    assert results.claims[["bot", "rules", "verdict", "as_expected"]].to_numpy().tolist() == [
        ["mine", "dice", "refuted", False]
    ]


def test_more_opponents_are_no_new_forfeits():
    write({"flaky.py": "def choose(state):\n    return 7 if state.last == 6 else max(state.legal)"})
    night([*FIELD, "flaky.py"])
    grown = night([*FIELD, "flaky.py", "greedy"])
    assert "New forfeits" not in grown
    assert grown["Forfeiting"].startswith("flaky")


def test_a_run_that_never_started_is_told():
    write({"broken.yaml": "bots: [random"})
    command("run", "broken.yaml", "--out", "out", status=2)
    assert "has failed" in mail()
    assert "broken.yaml" in mail()
    night()
    assert mail() == ""


def test_a_failed_night_does_not_repeat_the_changes_of_the_night_before():
    night([*FIELD, "greedy"])
    assert "New bots" in mail()
    with pytest.raises(arena.ArenaError):
        night([*FIELD, "gone.py"])
    assert "gone.py" in mail()
    assert "New bots" not in mail()


def test_a_forfeit_is_told_with_its_cause_line_and_rule_set():
    write({"bob.py": "def choose(state):\n    pile = state.pile\n    return pile / 0\n"})
    night([*FIELD, "bob.py"])
    cause = "ZeroDivisionError: division by zero (line 3; dice, pile"
    assert cause in mail()
    assert cause in Path("out/report.html").read_text("utf-8")
    night([*FIELD, "bob.py"], aliases=True)
    assert cause in mail()
    page = Path("out/report.html").read_text("utf-8")
    assert "It crashed in play (line 3; dice)" in page
    assert "ZeroDivisionError" not in page


def test_deleting_a_claimed_bot_stops_nothing():
    write({"bots/bob.py": "def choose(state):\n    return 9", "bots/ann.py": "def choose(state):\n    return 1"})
    claims = [
        {"bot": "bots/bob.py", "rules": "dice", "starts": 9, "expect": "refuted"},
        {"bot": "bob", "score_at_least": 0},
        {"bot": "bots/b*", "score_at_least": 0},
    ]
    assert run(["bots", "random"], claims=claims).claims["as_expected"].all()
    Path("bots/bob.py").unlink()
    results = run(["bots", "random"], claims=claims)
    assert results.claims[["verdict", "as_expected"]].to_numpy().tolist() == [["bot_missing", False]] * 3
    assert "bob at dice, starts 9 (not checked: the bot is missing)" in mail()


def test_the_trend_shows_only_the_bots_that_moved():
    def movers():
        page = Path("out/report.html").read_text("utf-8")
        return json.loads(re.search(r'"movers": ?(\[.*?\])', page)[1])

    night(rank_by="score")
    assert movers() == []
    write({"mine.yaml": "advice: [{pile: 5, take: 1}]"})
    night(rank_by="score")
    assert len(movers()) == 1


def test_a_night_without_any_run_is_told(monkeypatch):
    class Yesterday(datetime):
        @staticmethod
        def now(zone):
            return datetime.now(UTC) - timedelta(hours=24)

    monkeypatch.setattr("arena.store.writer.datetime", Yesterday)
    night()
    assert "No run has finished in the last 24 hours." in mail()


def test_a_stop_while_reports_are_written_loses_no_changes(monkeypatch):
    def stop(*_):
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("arena.reports.folder.replace_file", stop)
        write({"mine.yaml": "advice: [{pile: 5, take: 1}]"})
        night([*FIELD, "perfect"])
    told = night([*FIELD, "perfect"])
    assert told["New bots"].startswith("perfect")
    assert told["Win rate fell"].startswith("mine")
