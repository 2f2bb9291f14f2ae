"""From nothing to a running contest, with no editor."""

import html
import io
import re
import zipfile
from pathlib import Path

import pytest
import yaml

from arena.contest.new_folder import contest_files
from arena.errors import ArenaError
from arena.files import replacing

from contest_site import ROSTER, codes_in, open_site
from helpers import command, write

SETUP = "/teacher/setup/"
BEGINNERS = ["at-once", "race", "races", "no-repeats", "die"]
CARD = "rules:\n  - take: 1\n"


@pytest.fixture(scope="module")
def shared_site(tmp_path_factory):
    with open_site(tmp_path_factory.mktemp("setup") / "cup") as opened:
        opened.visitor("teacher").save_class(pasted=ROSTER)
        yield opened


@pytest.fixture
def site(shared_site):
    assert send(shared_site, "template", template="beginners", confirmed="yes").status_code == 302
    return shared_site


def form_on(site, address=SETUP):
    """Its digest, and the levels and points as the page has them."""
    page = site.visitor("teacher").text(address)
    fields = dict(re.findall(r'name="(digest|points-[^"]+)" value="([^"]*)"', page))
    return fields | {"level": re.findall(r'name="level" value="([^"]+)" checked', page)}


def send(site, route, **fields):
    return site.visitor("teacher").post(SETUP + route, **form_on(site) | fields)


def levels_in(site, name):
    return yaml.safe_load((site.folder / name).read_text("utf-8"))["rules"]


def test_a_template_is_written_as_init_writes_it_and_its_levels_can_be_changed(site):
    practice, final = site.folder / "practice.yaml", site.folder / "final.yaml"
    as_init = contest_files("beginners")["practice.yaml"]
    assert practice.read_text("utf-8") == as_init
    first_final = final.read_text("utf-8")
    assert "roster: roster.csv" in first_final

    assert send(site, "levels", level=["race", "die"], **{"points-die": "12.5"}).status_code == 302
    for name in ("practice.yaml", "final.yaml"):
        assert {level: keys["points"] for level, keys in levels_in(site, name).items()} == {"race": 20, "die": 12.5}
    assert "The die game (12.5 points)" in (site.folder / "handout.md").read_text("utf-8")

    send(site, "levels", level=BEGINNERS, **{"points-die": "20"})
    assert (practice.read_text("utf-8"), final.read_text("utf-8")) == (as_init, first_final)


def test_a_level_comes_from_a_preset_or_an_address_and_its_words_stay_text(site):
    title = "a: b\n  use: evil.py # {x}"
    send(site, "levels", preset="nim", points="5", starts="1..3+4+5", title=title)
    send(site, "levels", address="http://school.example/workbench/play?moves=1%2C3%2C4&start=30", points="7")
    send(site, "levels", address="game=chomp&start=9%2B9%2B9&unsolved=on", points="7")
    added = {name: keys for name, keys in levels_in(site, "final.yaml").items() if name not in BEGINNERS}
    assert added == {
        "nim": {"title": "a: b use: evil.py # {x}", "points": 5, "use": "nim", "starts": "1..3+4+5", "games": 0},
        "own-game": {"title": "My game", "points": 7, "moves": [1, 3, 4], "starts": 30, "games": 0},
        "own-game-2": {"title": "My game", "use": "chomp", "solve": False, "starts": "9+9+9", "games": 1},
    }
    assert site.contest.practice.rule_sets[-1].name == "own-game-2"


def test_any_level_that_was_unticked_can_be_ticked_again(site):
    send(site, "levels", preset="nim", points="5", title="Mine", hint="Pair them.")
    before = [levels_in(site, name) for name in ("practice.yaml", "final.yaml")]
    for ticked in (BEGINNERS, ["nim"], [*BEGINNERS, "nim"]):
        assert send(site, "levels", level=ticked).status_code == 302
        assert list(levels_in(site, "final.yaml")) == ticked
    assert [levels_in(site, name) for name in ("practice.yaml", "final.yaml")] == before


def test_a_form_that_is_sent_twice_is_saved_once(site):
    form = form_on(site) | {"preset": "nim", "points": "5"}
    teacher = site.visitor("teacher")
    assert [teacher.post(f"{SETUP}levels", **form).status_code for _click in range(2)] == [302, 302]
    assert list(levels_in(site, "practice.yaml")) == [*BEGINNERS, "nim"]
    send(site, "levels", level=BEGINNERS[1:])
    assert teacher.post(f"{SETUP}levels", **form).status_code == 409


def test_a_save_that_cannot_write_one_config_changes_neither(site, monkeypatch):
    def no_room_for_the_final(path):
        if path.name == "final.yaml":
            raise ArenaError("No space left on device.")
        return replacing(path)

    monkeypatch.setattr("arena.contest.setup.replacing", no_room_for_the_final)
    assert "No space left" in send(site, "levels", level=["race"]).text
    assert [list(levels_in(site, name)) for name in ("practice.yaml", "final.yaml")] == [BEGINNERS] * 2


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"level": []}, "Tick at least one"),
        ({"points-die": ""}, "Give 'The die game' its points"),
        ({"points-die": "nan"}, "not a number of points"),
        ({"points-die": "1000.5"}, "not a number of points"),
        ({"level": ["die"], "points-die": "0"}, "more than 0 points"),
        ({"address": "game=mine.py&start=3", "points": "1"}, "holds no game"),
        ({"preset": "mine.py", "points": "1"}, "holds no game"),
        ({"preset": "dice", "points": "1", "starts": "many"}, "many"),
        ({"preset": "nim", "points": "1", "starts": "1,3,5,7"}, "several piles? Then write 1+3+5+7."),
        ({"preset": "side-by-side", "points": "1", "starts": "9\uff0c13"}, "several piles? Then write 9+13."),
        ({"address": "moves=1&start=9", "points": "1"}, "no choice of move matters"),
        ({"digest": "of other files"}, "nothing was saved"),
    ],
)
def test_a_wrong_form_changes_nothing(shared_site, fields, words):
    before = [levels_in(shared_site, name) for name in ("practice.yaml", "final.yaml")]
    response = send(shared_site, "levels", **fields)
    assert words in html.unescape(re.search('role="alert">(.*)', response.text)[1])
    assert [levels_in(shared_site, name) for name in ("practice.yaml", "final.yaml")] == before


def test_the_language_is_saved_alone_and_outlasts_a_template(site):
    send(site, "levels", level=["race"])
    send(site, "language", language="zh-TW")
    assert 'value="zh-TW" lang="zh-TW" selected' in site.visitor("teacher").text(SETUP)
    assert list(levels_in(site, "final.yaml")) == ["race"]

    assert "that you chose would be replaced" in send(site, "template", template="beginners").text
    send(site, "template", template="beginners", confirmed="yes")
    assert (site.folder / "final.yaml").read_text("utf-8").count("\nlanguage: zh-TW\n") == 1
    send(site, "language", language="en")
    assert site.contest.practice.language == "en"


def test_a_fault_or_other_points_in_the_final_are_told_before_it_is_run(site):
    final, teacher = site.folder / "final.yaml", site.visitor("teacher")
    text = final.read_text("utf-8")
    assert "other points" not in teacher.text(SETUP)
    final.write_text(text.replace("points: 20", "points: 21", 1), "utf-8")
    assert "all that pupils see: The race to 20." in teacher.text("/teacher/final/")
    final.write_text(text + "gmaes: 2\n", "utf-8")
    for address in ("/teacher/", SETUP, "/teacher/final/"):
        assert "gmaes" in teacher.text(address)


def test_a_hand_edit_stays_or_is_asked_about(site):
    final = site.folder / "final.yaml"
    edited = final.read_text("utf-8").replace("starts: 2..9", "starts: 3..9") + "exclude: [mine]\n"
    final.write_text(edited, "utf-8")
    assert "-exclude: [mine]" in send(site, "template", template="full").text
    assert "-    starts: 3..9" in send(site, "levels", level=BEGINNERS[1:]).text
    assert final.read_text("utf-8") == edited

    send(site, "levels", level=BEGINNERS[1:], confirmed="yes")
    assert "at-once" not in levels_in(site, "final.yaml")
    assert "-exclude: [mine]" in send(site, "template", template="full").text
    assert edited in [path.read_text("utf-8") for path in site.folder.glob("site-data/replaced/*/final.yaml")]


def test_the_handout_is_not_saved_over_a_newer_one(site):
    teacher, address, path = site.visitor("teacher"), f"{SETUP}handout", site.folder / "handout.md"
    tab = form_on(site, address)
    path.write_text("# By hand\n", "utf-8")
    refused = teacher.post(address, **tab, text="# Mine")
    assert (refused.status_code, "# Mine" in refused.text, "By hand" in refused.text) == (409, True, True)
    assert "no longer follows" in teacher.text(SETUP)

    text = "# Mine\r\n\r\n<!-- from practice.yaml: games -->\r\n<!-- end -->\r\n"
    teacher.post(address, **form_on(site, address), text=text)
    assert re.search("Mine.*Win at once", site.visitor("1001").text("/handout"), re.DOTALL)


def test_a_folder_that_holds_no_contest_is_left_alone():
    write({"photos/cat.txt": ""})
    assert "does not exist yet" in command("serve", "photos", "--port", 0, status=2).stderr
    assert [path.name for path in Path("photos").iterdir()] == ["cat.txt"]


def test_the_printed_link_signs_the_teacher_in_once(shared_site):
    site = shared_site
    link = f"/?key={site.services.sign_in_link.key}"
    teacher, latecomer = site.visitor(), site.visitor("1001")
    assert [teacher.get(wrong).status_code for wrong in ("/?key=", "/?key=錯", link[:-1])] == [401] * 3
    teacher.client.head(link)
    assert teacher.get(link).location == teacher.get(link).location == "/teacher/"
    assert teacher.get("/teacher/").status_code == 200
    assert "has been used" in latecomer.get(link).text
    assert latecomer.get("/teacher/").status_code == 403


def test_a_backup_is_the_contest_again(site, tmp_path):
    site.upload("1003", CARD, "card.yaml")
    versions = site.marked("1003")
    with site.visitor("teacher").get("/teacher/setup/backup.zip") as response:
        zipfile.ZipFile(io.BytesIO(response.data)).extractall(tmp_path)
    with open_site(tmp_path / "cup") as restored:
        assert codes_in(restored.folder) == codes_in(site.folder)
        assert restored.api("1004", "entries").json == versions
        assert restored.services.warnings() + restored.services.repairs() == []
        assert restored.services.sign_in_link.key != site.services.sign_in_link.key


def test_an_empty_folder_becomes_a_new_contest():
    Path("cup").mkdir()
    with open_site(Path("cup")) as site:
        assert site.contest.practice.rule_sets[-1].name == "duel"
