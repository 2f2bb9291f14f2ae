"""A version's page, playing against it, and the final's games."""

import html
import json
import re

import pytest

from arena.game.solving import _solved

from contest_site import CRASHING, PERFECT, make_folder, open_site
from helpers import GREEDY, needs_guards

pytestmark = needs_guards

TYPO = "def choose(state):\n    if state.pile < 6:\n        return stat.legal[0]\n    return max(state.legal)\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("site"))
        with open_site(make_folder()) as opened:
            for source in (PERFECT, CRASHING, TYPO, GREEDY):
                opened.upload("1001", source)
            opened.marked("1001")
            opened.run_final()
            yield opened


def board_in(page):
    return json.loads(html.unescape(re.search("data-(?:replay|live-board)='(.*?)'", page)[1]))


def test_a_pupil_plays_against_their_own_bot(site):
    amy = site.visitor("1001")
    assert "moves=1,2&" in amy.get("/versions/1/play?start=11&move=1").location
    assert "&seat=second&moves=&since=0" in amy.get("/versions/1/play?pile=900").location
    assert "ZeroDivisionError" in amy.text("/versions/2/play?seat=second")
    for query in ("move=9", "moves=x", "start=0", "start=1000000"):
        assert amy.get(f"/versions/1/play?{query}").status_code == 400


def test_the_winning_move_is_told_only_on_request(site):
    amy = site.visitor("1001")
    page = amy.text("/versions/4/play?start=15&moves=1,3")
    assert "force a win" not in page and not board_in(page)["games"][0]["blunders"]
    assert "You can force a win by taking 3." in amy.text("/versions/4/play?start=15&moves=1,3&hint=on")


def test_a_crash_is_told_once_and_in_place_of_advice(site):
    page = site.visitor("1001").text("/versions/3")
    assert page.count("NameError") == 1 and "Mend this first: NameError" in page
    assert "guessing" not in page


def test_the_server_itself_solves_nothing(site):
    _solved.cache_clear()
    amy = site.visitor("1001")
    assert board_in(amy.text("/versions/4"))["games"][0]["blunders"]
    assert board_in(amy.text("/versions/4/play?seat=second&hint=on"))["games"][0]["moves"] == [3]
    assert board_in(site.visitor("teacher").text("/teacher/final/game"))["games"][0]["moves"]
    assert _solved.cache_info().currsize == 0
