"""The live contest under a config with levels, several piles, no matches but a duel's."""

import html
import re
from urllib.parse import parse_qs, urlsplit

import pytest
import yaml

from contest_site import CRASHING, make_folder, open_site
from helpers import wait_for, write

RULES = {
    "race": {"use": "race-3", "points": 60, "title": {"en": "A <b>race", "zh-TW": "搶數"}, "hint": "Think in fours."},
    "nim": {"use": "nim", "points": 40, "starts": "3+4+5", "title": "Nim", "hint": "Think in binary."},
    "duel": {"use": "chomp", "solve": False, "starts": "4+3+3", "games": 3},
}
RACE = "def choose(state):\n    return state.pile % 4 or state.legal[0]\n"
RACE_AND_GUESSES = (
    "def choose(state):\n    return state.pile % 4 or state.legal[0] if state.pile else min(state.legal)\n"
)
SLIPS = "def choose(state):\n    return state.pile % 3 or state.legal[0]\n"


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("levels"))
        folder = make_folder()
        keys = {"rules": RULES, "games": 0, "starts": "10..20", "bots": ["greedy", "entries"], "aliases": True}
        write(dict.fromkeys(["cup/practice.yaml", "cup/final.yaml"], yaml.safe_dump(keys, sort_keys=False)))
    with open_site(folder) as site:
        for person, source in [("1001", RACE_AND_GUESSES), ("1002", SLIPS), ("1003", CRASHING), ("1003", RACE)]:
            site.upload(person, source)
        for person in ("1001", "1002", "1003"):
            site.marked(person)
        yield site


def test_a_pupil_sees_the_next_level_and_is_not_stuck_for_failing_beyond_it(site):
    amy, ben = site.visitor("1001").text("/versions/1"), site.visitor("1002").text("/write")
    assert "Next level: Nim" in amy and "Think in binary." in amy and "Look at Nim, position" in amy
    assert "60.0 of 60" in amy and "A game that it should have won" in amy
    assert "Next level: A &lt;b&gt;race" in ben and "Think in fours." in ben and "Mend this" not in ben
    assert "Think in binary." in ben and "seems written for one pile" in ben, "each level opens to its own"
    assert site.marked("1002")[0]["problem"] is None
    assert "one pile" in site.marked("1003")[1]["problem"]
    overview = site.visitor("teacher").text("/teacher/")
    assert "Where the class is" in overview and "Nim: seems written for one pile" in overview
    assert len(re.findall('badge bad">Stuck', overview)) == 1


def test_a_wrong_position_of_a_race_is_told_by_its_total_and_can_be_played(site):
    ben = site.visitor("1002")
    page = html.unescape(ben.text("/versions/1"))
    total, goal = map(int, re.search(r"Look at A <b>race, with a total of (\d+) of (\d+): it adds 1,", page).groups())
    address = ben.get(re.search(r'href="([^"]+)">Play from there', page)[1]).location
    game = parse_qs(urlsplit(ben.get(address).location).query)
    *earlier, bots_move = map(int, game["moves"][0].split(","))
    assert (game["start"], sum(earlier), bots_move) == ([str(goal)], total, 1)


def test_the_duel_parts_equal_scores_on_the_ladder_and_in_the_final(site):
    wait_for(lambda: all(row.elo for row in site.services.ladder.table().rows) and not site.services.ladder.is_playing)
    site.run_final()
    for table in (site.services.ladder.table(), site.services.finals.shown.table):
        first, second = table.rows[:2]
        assert (first.rank, second.rank, first.title) == (1, 2, "Amy Wu")
        assert first.score == second.score == 60 and first.elo > second.elo
    assert [site.grades()["1001"][f"level {name}"] for name in ("race", "nim")] == ["100.0", "0.0"]
    teacher = site.visitor("teacher")
    assert "Elo" in teacher.text("/ladder") and "Elo" in teacher.text("/teacher/final/projector")
    assert "chocolate" in teacher.text("/teacher/final/game")


def test_a_pupil_plays_several_piles_against_their_bot(site):
    amy = site.visitor("1001")
    assert 'name="start" value="3+4+5"' in amy.text("/versions/1/play")
    assert "force a win by leaving 1+4+5" in amy.text("/versions/1/play?rules=nim&hint=on")
    assert "moves=1%2B4%2B5,0%2B4%2B5" in amy.get("/versions/1/play?rules=nim&move=1%2B4%2B5").location
    assert 'name="start" value="4+3+3"' in amy.text("/versions/1/play?rules=duel&start=10&old_start=10&old_rules=race")
    for query in (
        "start=9%2B9",
        "start=1%2B1%2B1%2B1",
        "start=x",
        "move=3%2B4%2B6",
        "move=7,",
        "rules=duel&start=1%2B3",
    ):
        assert amy.get(f"/versions/1/play?{query}").status_code == 400, query
