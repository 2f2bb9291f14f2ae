"""What the ladder, the projector and a version's page tell of the duel."""

import html
import re

import pytest
import yaml

from contest_site import make_folder, open_site
from helpers import needs_guards, wait_for, write

pytestmark = needs_guards

CONFIG = {
    "rules": {
        "three": {"title": "Up to three", "points": 10, "moves": "1..3", "starts": "10..20"},
        "duel": {"title": "The big duel", "use": "nim", "solve": False, "starts": ["5+6+9", "4+7+8"], "games": 4},
    },
    "games": 0,
    "bots": ["random", {"use": "staff.py", "ranked": False}, "entries"],
}
AT_THE_LEVEL = "def choose(state):\n    if state.pile:\n        return state.pile % 4 or 1\n"
WEAK = AT_THE_LEVEL + "    return state.rng.choice(state.legal)\n"
STRONG = AT_THE_LEVEL + "    return [(a, b, c) for a, b, c in state.legal if a ^ b ^ c == 0] or state.legal[-1]\n"
CRASHES_LATE = AT_THE_LEVEL + "    return state.legal[0] if sum(state.piles) > 12 else 1 // 0\n"


@pytest.fixture
def site():
    folder = make_folder()
    final = CONFIG | {"playoff": 2}
    write({"cup/practice.yaml": yaml.safe_dump(CONFIG), "cup/final.yaml": yaml.safe_dump(final), "cup/staff.py": WEAK})
    with open_site(folder) as opened:
        yield opened


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]*>", " ", page)).split())


def hand_in_and_play(site, sources):
    for person, source in sources.items():
        site.upload(person, source)
    wait_for(lambda: not any(row.awaits_games for row in site.services.ladder.table().rows), seconds=120)


def alias_of(site, person):
    return site.contest.entrants.get(site.contest.class_list.pupils[person].entrant).alias


def test_a_pupil_sees_their_results_losses_and_forfeits_on_the_ladder(site):
    amy = site.visitor("1001")
    hand_in_and_play(site, {"1001": CRASHES_LATE, "1003": STRONG})
    page = amy.text("/versions/1")
    assert re.search(r"forfeited \d+ games on the ladder.*ZeroDivisionError.*The big duel.*line 4", words(page))
    assert "faulty-line" in page

    rival = alias_of(site, "1003")
    page = amy.text(f"/games?against={rival}")
    assert f"Loss 1 of 16 against {rival}" in words(page) and "data-replay" in page
    assert f"{rival} 0 Watch 16" in words(page) and "staff" in page
    assert "Owls" not in page and "Cara" not in page
    ladder = words(amy.text("/ladder"))
    assert re.search("staff Not ranked.*Elo is a rating.*played at: The big duel", ladder)
    assert site.api("1001", "ladder").json[-1]["rank"] is None

    site.visitor("teacher").post("/teacher/ladder", visibility="frozen")
    assert amy.get("/games").status_code == 404


def test_a_new_version_awaits_its_own_rating(site, monkeypatch):
    hand_in_and_play(site, {"1001": STRONG})
    monkeypatch.setattr(site.services.ladder, "advance", lambda final_is_running: None)
    site.upload("1001", WEAK)
    site.marked("1001")
    [row] = [row for row in site.services.ladder.table().rows if row.entrant]
    assert (row.score, row.elo, row.win_rate) == (100, None, None)
    amy = site.visitor("1001")
    assert "Awaits its games" in amy.text("/ladder") and "earlier version" in amy.text("/games")

    site.visitor("teacher").post("/teacher/ladder", visibility="frozen")
    assert "Awaits its games" in amy.text("/ladder")
    site.upload("1001", STRONG)  # so the frozen row's version will never play
    assert "Awaits its games" not in amy.text("/ladder")


def test_two_versions_with_equal_scores_are_told_apart(site):
    amy = site.visitor("1001")
    for source in (WEAK, STRONG):
        site.upload("1001", source)
    assert [version["score"] for version in site.marked("1001")] == [100, 100]
    wait_for(lambda: "Version 2 is better" in amy.text("/versions/1/against?other=2"), seconds=120)
    wait_for(lambda: "on their way" not in amy.text("/versions/2"), seconds=120)
    for opponent in ("random", "staff"):
        found = re.search(rf"{opponent} ([\d.]+)% won \S+ of \S+ ([\d.]+)%", words(amy.text("/versions/2")))
        assert float(found[1]) > 80 > float(found[2])
    assert site.visitor("1002").get("/versions/1/against?other=2").status_code == 404


def test_the_projector_shows_the_playoff_luck_and_who_takes_no_place(site):
    for number, person in enumerate(("1001", "1002", "1003")):
        site.upload(person, f"{WEAK}# {number}\n")
    site.run_final()
    teacher, amy = site.visitor("teacher"), site.visitor("1001")
    page = teacher.text("/teacher/final/projector")
    assert (page.count("<li class"), page.count("<small>Playoff")) == (4, 2)
    assert re.search("Luck could explain.*take no place: staff.*The best 2 all met", words(page))
    assert amy.get("/games?final=1").status_code == 404
    teacher.post("/teacher/final/reveal", revealed="yes")
    assert "Loss 1 of" in amy.text(f"/games?final=1&against={alias_of(site, '1002')}")
