"""What people read of games with several piles, beside one pile and a game that is not solved."""

# ruff: noqa: F811

import json
import os
from contextlib import chdir
from pathlib import Path

import pytest
from playwright.sync_api import expect

import arena
from arena.api.results import rebuild_reports
from arena.game.notation import spans_of
from arena.store.scores import Miss
from arena.store.serialising import from_data, to_data

from browser import assert_accessible, browser, needs_browser, visit  # noqa: F401
from helpers import answer, command, feedback, run, write, write_config

UNSOLVED = {"use": "chomp", "starts": "6+6+6", "solve": False}
OWN_NIM = "import os\nos.environ['OWN_NIM'] = 'was run'\ndef pile_moves(pile):\n    return range(pile)\n"


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("piles")
    rules = {
        "own": {"use": "own.py", "starts": ["1+2+3", "3+4+5"]},
        "dice": {"moves": "1..6", "forbid": ["repeat", "opposite"], "starts": "9+13"},
        "unsolved": UNSOLVED,
        "one": {"moves": "1..3", "starts": 10},
    }
    with chdir(folder):
        write({"own.py": OWN_NIM})
        return arena.run(write_config(["greedy", "random"], rules=rules, games=5), folder / "out", workers=1)


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ([1, 2, 3, 9], ["1..3", "9"]),
        ([(one, other) for one in range(1, 4) for other in range(5, 9)], ["1..3 + 5..8"]),
        ([(1, 1), (2, 2), (3, 3)], ["1+1", "2+2", "3+3"]),
        ([(1,), (1, 1), (2,)], ["1", "1+1", "2"]),
    ],
)
def test_starts_are_written_as_ranges_only_if_every_combination_is_there(values, words):
    assert spans_of(values) == words


def test_stored_moves_come_back_as_tuples():
    miss = Miss((1, 2), (None, 1), answer=((0, 2),), winning=((1, 1),))
    assert from_data(json.loads(json.dumps(to_data(miss))), Miss) == miss


def test_exports_write_a_position_as_text(results):
    lines = command("export", results.folder, "games").stdout.splitlines()
    games = {game["rules"]: game for game in map(json.loads, lines)}
    assert (games["own"]["start"], games["own"]["moves"][-1], games["one"]["start"]) == ("3+4+5", "0+0+0", 10)
    assert list(games["own"]) == ["rules", "start", "first", "second", "moves", "winner", "ending"]
    assert "\ndice,9+13,greedy,random,5," in command("export", results.folder, "results").stdout
    assert list(results.results["start"].unique()) == ["1+2+3", "3+4+5", "9+13", "6+6+6", 10]


def test_reports_mark_blunders_without_running_the_games_file(results):
    assert os.environ.pop("OWN_NIM") == "was run"
    rebuild_reports(results.folder)
    note = feedback(results, "greedy")
    assert "A game it should have won: own from" in note and "blunder: " in note
    assert "Each pile's last move" in note
    assert "OWN_NIM" not in os.environ


def test_a_game_that_is_not_solved_has_only_rates_and_ratings():
    unsolved = run(["greedy", "random"], rules={"big": UNSOLVED}, games=2)
    note = feedback(unsolved, "greedy")
    assert "played but not solved" in note
    for text in (repr(unsolved), Path("out/leaderboard.md").read_text(), note):
        assert "Win rate" in text
        assert not any(word in text for word in ("Score", "Conversion", "Steals", "Accuracy", "blunder"))
    checked = command("check", "greedy", "--config", write_config([], rules={"big": UNSOLVED}, games=2)).stdout
    assert checked.startswith("There is no score") and "Accuracy" not in checked


def test_check_and_compare_name_positions():
    write_config(["perfect"], "practice.yaml", rules="nim", starts="3+4+5", games=1, limits={"match_seconds": 30})
    text = command("check", "greedy", "--workers", 1).stdout
    assert "The position is 3+4+5. At move 1 your bot plays 3+4+0. Playing 1+4+5 would have won." in text
    assert "ready to hand in" in text
    mended = answer("compare", "greedy", "perfect")["mended"]
    assert {"rules": "nim", "pile": "3+4+5", "last": None, "winning": ["1+4+5"]} in mended


def test_a_person_plays_at_the_terminal():
    text = command("play", "nim", "--start", "1+2", input="hint\n2+2\n1,1,1\n1 1\n0 + 0\n").stdout
    assert "   1  o\n   2  o o\n" in text
    assert "You can force a win by leaving 1+1." in text and text.count("not a legal move") == 2
    assert "so you win" in text and "Nobody blundered" in text
    text = command("play", "dice", "--start", "9+13", "--against", "greedy", input="9+12\n").stdout
    assert "Pile 2. Last move: 1. Barred now: 1 and 6." in text


@needs_browser
def test_the_page_shows_starts_piles_and_their_memory(visit, results):
    address = (results.folder / "report.html").as_uri()
    page = visit(f"{address}#rules=own&open=starts", width=390)
    expect(page.locator("#starts-table tbody tr")).to_contain_text(["1+2+3second", "3+4+5first"])
    page.goto(f"{address}#rules=unsolved&open=starts")
    expect(page.locator("#starts-table thead th")).to_have_text(["Start", "Moving first", "Moving second"])
    expect(page.locator("#starts-key")).to_be_hidden()
    page.goto(f"{address}#rules=dice&bot=greedy&step=1")
    expect(page.locator(".pile")).to_have_count(2)
    left = [int(text) for text in page.locator(".pile b").all_inner_texts()]
    expect(page.locator(".pile .there")).to_have_count(sum(left))
    expect(page.locator(".pile .taken")).to_have_count(22 - sum(left))
    expect(page.locator(".changed .memory")).to_contain_text(f"Last move: {22 - sum(left)}.")
    expect(page.locator(".story")).to_contain_text(f"left {left[0]}+{left[1]}.")
    assert_accessible(page)
