"""Grades reach the right pupil, and a finished final is never lost."""

import base64
import io
import re
import shutil
import zipfile

import pytest
import yaml

import arena
from arena.api.messages import Progress
from arena.reports.tables.exports import csv_bytes

from contest_site import PERFECT, codes_in, grades_in, make_folder, open_site
from helpers import GREEDY, STARTERS, needs_guards, wait_for, write

pytestmark = needs_guards

CLASS = "id,name,team\n01,Amy,\n02,Ben,1\n03,Cara,1\n7,Dev,owls_7_1_a\n8,Eve,cats_8_2_b\n0071,Fay,\n9,Gus,\n"
FINAL_PAGE = "/teacher/final/"


@pytest.fixture(scope="module")
def played(tmp_path_factory):
    """A folder whose final is over and revealed. Eve handed in under an extension, and Gus is excluded."""
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(tmp_path_factory.mktemp("finals"))
        folder = make_folder(CLASS)
        shutil.copytree(STARTERS, folder / "entries", ignore=shutil.ignore_patterns("*.c*", "*.j*", "__pycache__"))
        with open_site(folder) as site:
            teacher = site.visitor("teacher")
            for person, source in {"02": PERFECT, "7": GREEDY, "0071": GREEDY, "9": PERFECT}.items():
                site.upload(person, source)
            teacher.post("/teacher/deadline", moment="2020-01-01T08:00")
            teacher.post(site.page_of("cats_8_2_b") + "/extension", moment="2199-01-01T08:00")
            site.upload("8", PERFECT)
            for person in ("02", "7", "8", "0071", "9"):
                site.marked(person)
            teacher.post(site.page_of("9") + "/exclusion", excluded="yes")
            site.run_final()
            teacher.post("/teacher/final/reveal", revealed="yes")
    return folder


@pytest.fixture
def site(played, tmp_path):
    with open_site(shutil.copytree(played, tmp_path / "cup")) as opened:
        yield opened


def changes(site):
    found = re.search(r"Changed since it began: (.*)\. Run", site.visitor("teacher").text(FINAL_PAGE))
    return found[1] if found else ""


def test_each_grade_reaches_its_pupil_and_the_command_line_gives_the_same(site):
    grades = site.grades()
    assert {person: row["bot"] or row["problem"] for person, row in grades.items()} == {
        "01": "no entry",
        "02": "1",
        "03": "1",
        "7": "owls_7_1_a",
        "8": "cats_8_2_b",
        "0071": "0071",
        "9": "excluded",
    }
    assert [person for person, row in grades.items() if row["late"] == row["extension"] == "True"] == ["8"]
    assert grades["02"]["alias"] == site.entrant("1").alias
    assert "starter" not in site.visitor("teacher").text("/teacher/final/projector?names=yes")
    for folder in (site.folder, site.folder / "site-data/finals/1"):
        results = arena.run(folder / "final.yaml", "out", workers=1)
        assert grades_in(csv_bytes(results.grades, mark=False).decode()) == grades

    page = site.visitor("teacher").text(FINAL_PAGE)
    assert re.search("These have an extension.*cats_8_2_b", page, re.DOTALL)
    assert "1 (Ben, Cara), version 1" in page and "Amy has no entry." in page
    in_chinese = site.visitor("teacher")
    in_chinese.get("/language/zh-TW")
    assert "Amy" in in_chinese.text(FINAL_PAGE) and "has no entry" not in in_chinese.text(FINAL_PAGE)
    ben = site.visitor("02")
    ben.get("/language/zh-TW")
    assert "Feedback for" not in ben.text("/final") and "<article" in ben.text("/final")
    assert "Ben, Cara" in site.visitor("teacher").text("/teacher/")
    assert ["No entry of yours" in site.visitor(person).text("/final") for person in ("01", "02")] == [True, False]
    assert site.entrant("1").alias in site.visitor("teacher").text("/teacher/final/report")


def test_one_rule_says_when_a_final_is_out_of_date(site):
    teacher = site.visitor("teacher")
    assert changes(site) == ""
    teacher.save_class(pasted=CLASS.replace("03,Cara,1", "03,Cara,owls_7_1_a"))
    assert changes(site) == "the class list"
    cara = site.visitor("03").text("/final")
    assert "out of date" in cara and "Feedback for 1 (Ben and Cara)<" in cara
    assert "out of date" in teacher.text("/teacher/final/projector")
    teacher.save_class(pasted=CLASS)
    assert changes(site) == ""

    teacher.post(site.page_of("9") + "/exclusion", excluded="no")
    assert changes(site) == "the exclusions"
    teacher.post(site.page_of("9") + "/exclusion", excluded="yes")
    write({"cup/entries/house.py": GREEDY})
    assert changes(site) == "the entries"
    (site.folder / "entries/house.py").unlink()
    site.upload("8", GREEDY)
    write({"cup/final.yaml": (site.folder / "final.yaml").read_text() + "games: 2\n"})
    assert changes(site) == "the entries and final.yaml"


def test_a_kept_final_that_was_deleted_is_named(site):
    shutil.rmtree(site.contest.folder.kept_final(1))
    for address in ("grades.csv", "feedback.zip", "report", "game"):
        assert "is missing. Put your copy of it back." in site.visitor("teacher").get(FINAL_PAGE + address).text


def test_corrections_lose_nothing_and_the_earlier_final_stays(site):
    teacher, codes, first = site.visitor("teacher"), codes_in(site.folder), site.grades()
    fay, cats = site.visitor("0071"), site.entrant("cats_8_2_b")
    teacher.save_class(pasted=CLASS.replace("0071", "71").replace("cats_8_2_b", "Cats"))
    assert list(codes_in(site.folder).values()) == list(codes.values())
    assert "Version 1" in fay.text("/versions")
    assert (site.entrant("Cats").alias, site.entrant("Cats").extension) == (cats.alias, cats.extension)
    folders = sorted(path.name for path in (site.folder / "entries").iterdir() if path.is_dir())
    assert folders == ["1", "71", "Cats", "owls_7_1_a"]

    teacher.post("/teacher/final/run")
    teacher.post("/teacher/final/stop")
    wait_for(lambda: not site.services.finals.is_running)
    assert site.grades() == first and not site.services.finals.failure
    assert "Feedback for 0071" in fay.text("/final")

    store = site.folder / "site-data/finals/1/results/arena.db"
    whole = store.read_bytes()
    store.write_bytes(b"damaged" * 1000)
    site.visitor("teacher").post(site.page_of("01") + "/versions", file=(io.BytesIO(PERFECT.encode()), "amy.py"))
    site.run_final()
    store.write_bytes(whole)
    second = site.grades()
    assert (second["01"]["score"], second["71"]["alias"]) == (first["02"]["score"], first["0071"]["alias"])
    assert "were damaged" in teacher.text(FINAL_PAGE)
    assert site.grades("?final=1") == first
    assert "out of date" in teacher.text(f"{FINAL_PAGE}?final=1") and changes(site) == ""


def test_a_frozen_ladder_loses_an_excluded_leader_and_a_game_tells_no_rank(site):
    def ladder():
        return [(row["rank"], row["alias"]) for row in site.api("01", "ladder").json if row["alias"] != "greedy"]

    teacher = site.visitor("teacher")
    teacher.post("/teacher/ladder", visibility="frozen")
    before = [alias for _rank, alias in ladder()]
    site.upload("8", GREEDY)
    site.marked("8")
    teacher.post(site.page_of("1") + "/exclusion", excluded="yes")
    assert [alias for _rank, alias in ladder()] == [alias for alias in before if alias != site.entrant("1").alias]
    assert ladder()[:2] == [(1, site.entrant("cats_8_2_b").alias), (2, ladder()[1][1])]

    options = re.findall("<option.*?>(.*?)<", teacher.text("/teacher/final/game?names=yes"))
    assert options[:5] == ["1 (Ben, Cara)", "Fay", "cats_8_2_b", "greedy", "owls_7_1_a"]


def test_a_gradebook_gets_its_own_points_and_each_row_its_true_reason(site):
    sheet = (
        b"Student,ID,SIS User ID,Cup (7),Total\nPoints Possible,,,20.00,(read only)\n"
        b"Amy,901,01,,\nBen,902,02,,\nCara,903,03,EX,\nGus,904,9,,\nZed,905,55,,\n"
    )
    teacher = site.visitor("teacher")
    offer = teacher.post("/teacher/final/gradebook/columns", sheet=(io.BytesIO(sheet), "canvas.csv")).text
    assert 'name="points" value="20"' in offer and "Total" not in offer
    carried = dict(re.findall(r'name="(carried\w*)" value="([^"]*)"', offer))
    page = teacher.post("/teacher/final/gradebook", **carried, column="Cup (7)", points="").text
    assert base64.b64decode(re.search(r"base64,([^\"]+)", page)[1]) == sheet.replace(b",02,", b",02,20.00")
    assert re.findall(r"(\w+)[^>]*, so left as before: (\w+)", page) == [
        ("No", "Amy"),
        ("Excused", "Cara"),
        ("Excluded", "Gus"),
        ("Not", "Zed"),
    ]
    page = teacher.post("/teacher/final/gradebook", **carried, column="Cup", points="100").text
    assert "gives this column 20 points" in page and 'name="points" value="20"' in page and "--points" not in page
    assert "is read only" in teacher.post("/teacher/final/gradebook", **carried, column="Total", points="20").text


def test_grades_come_before_the_matches_end_and_leave_the_shown_final_alone(site):
    """Amy's bot holds the duel up for as long as the test needs."""
    stalling = "import time\ndef choose(state):\n    return state.pile % 4 or 1 if state.pile else time.sleep(500)\n"
    teacher, first = site.visitor("teacher"), site.grades()
    teacher.post(site.page_of("01") + "/versions", file=(io.BytesIO(stalling.encode()), "amy.py"))
    final = yaml.safe_load((site.folder / "final.yaml").read_text())
    final["rules"]["duel"] = {"use": "nim", "solve": False, "starts": "2+3", "limits": {"move_seconds": 60}}
    write({"cup/final.yaml": yaml.safe_dump(final)})

    teacher.post("/teacher/final/run")
    wait_for(lambda: "The grades are in" in teacher.text(FINAL_PAGE))
    early = site.grades("?final=2")
    assert site.services.finals.is_running and site.grades() == first
    assert (early["01"]["score"], early["01"]["win_rate"]) == (first["02"]["score"], "")
    for person in ("02", "7", "9"):
        assert [early[person][key] for key in ("score", "alias")] == [first[person][key] for key in ("score", "alias")]
    assert teacher.get("/teacher/final/projector?final=2").status_code == 404

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(site.services.finals, "progress", lambda: Progress("{done} of {total}", 10, 40, seconds_left=150))
        assert re.search(r"10 of 40.*About 3 minutes left", teacher.text(FINAL_PAGE), re.DOTALL)
    teacher.post("/teacher/final/stop")
    wait_for(lambda: not site.services.finals.is_running)
    teacher.post("/teacher/final/run")
    assert site.grades("?final=2") == early
    assert "Feedback for 1 (Ben and Cara)<" in site.visitor("03").text("/final")


def test_the_finals_own_game_is_kept_with_it_and_counts_as_its_config(site):
    game = "def pile_moves(pile):\n    return range(max(0, pile - 2), pile)\n"
    write({"cup/secret/own.py": game, "cup/final.yaml": "rules: secret/own.py\nstarts: 2+3\nbots: [greedy, random]\n"})
    site.run_final()
    assert changes(site) == ""
    write({"cup/secret/own.py": game.replace("- 2", "- 13")})
    assert changes(site) == "final.yaml"
    assert (site.folder / "site-data/finals/2/secret/own.py").read_text() == game


def test_a_backup_holds_the_finished_final(site):
    with site.visitor("teacher").get("/teacher/setup/backup.zip") as response:
        zipfile.ZipFile(io.BytesIO(response.data)).extractall("restored")
    with open_site(site.folder.parent / "restored/cup") as restored:
        assert (restored.grades(), changes(restored)) == (site.grades(), "")
