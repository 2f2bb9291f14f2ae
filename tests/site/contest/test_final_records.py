"""A final is one permanent record, through a second week, a stop, a restore and a late entry."""

import base64
import io
import re
import shutil
import time
import zipfile
from contextlib import suppress
from functools import partial
from pathlib import Path
from urllib.request import Request, urlopen

import psutil
import pytest
import yaml

from arena.contest import runs
from arena.contest.codes import TEACHER

from browser import browser, needs_browser, served, visit  # noqa: F401
from contest_site import PERFECT, ROSTER, codes_in, make_folder, open_site, server_process
from helpers import GREEDY, linux_only, needs_guards, wait_for, write

pytestmark = needs_guards

FINAL_PAGE = "/teacher/final/"
WEEK_2 = "rules: {two: {moves: 1..2}}\nstarts: 10..20\nbots: [greedy, entries]\n"
LONG_AGO = 1e9


@pytest.fixture
def site():
    with open_site(make_folder()) as opened:
        opened.upload("1001", PERFECT)
        opened.upload("1003", GREEDY)
        yield opened


def play(site, action, **fields):
    assert site.visitor("teacher").post(FINAL_PAGE + action, **fields).status_code == 302
    wait_for(lambda: not site.services.finals.is_running, seconds=120)
    assert not site.services.finals.failure


def column(site, number, name):
    return {person: row[name] for person, row in site.grades(f"?final={number}").items()}


def restored_backup(site):
    with site.visitor("teacher").get("/teacher/setup/backup.zip") as response:
        zipfile.ZipFile(io.BytesIO(response.data)).extractall("restored/elsewhere")
    return Path("restored/elsewhere/cup").resolve()


def entrant_of(site, person):
    return site.contest.class_list.pupils[person].entrant


def test_each_final_has_its_name_and_is_revealed_on_its_own(site):
    teacher, amy = site.visitor("teacher"), site.visitor("1001")
    play(site, "run", name="Week 1")
    teacher.post(FINAL_PAGE + "reveal?final=1", revealed="yes")
    write({"cup/final.yaml": WEEK_2})
    play(site, "run")
    teacher.post(FINAL_PAGE + "name?final=2", name="第二週 <b>")
    assert "<h1>Week 1</h1>" in amy.text("/final") and amy.get("/final?final=2").status_code == 404
    teacher.post(FINAL_PAGE + "reveal?final=2", revealed="yes")
    assert re.search("<h1>第二週 &lt;b&gt;</h1>.*Week 1", amy.text("/final"), re.DOTALL)
    assert "secret_rules" in amy.text("/final?final=1")
    assert "Week 1" in teacher.text(FINAL_PAGE + "projector?final=1")
    for download in ("grades.csv", "grades.xlsx", "feedback.zip"):
        headers = teacher.get(f"{FINAL_PAGE}{download}?final=1").headers
        assert headers["Content-Disposition"].endswith(f"final-1-Week-1-{download}")


def test_a_final_that_is_stopped_before_its_entries_are_written_goes_on_with_those_of_its_start(site):
    teacher, start = site.visitor("teacher"), runs.start
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(runs, "start", lambda _job: start(partial(time.sleep, 600)))
        teacher.post(FINAL_PAGE + "run")
    play(site, "stop")
    assert "Stopped" in teacher.text(FINAL_PAGE) and "notice bad" not in teacher.text(FINAL_PAGE)
    site.upload("1001", GREEDY)
    play(site, "resume?final=1")
    assert float(column(site, 1, "score")["1001"]) == 100


def test_a_late_entry_is_graded_under_its_own_weeks_rules_versions_and_deadline(site):
    site.contest.set_deadline(site.contest.versions.current()[entrant_of(site, "1003")].received)
    play(site, "run")
    site.contest.set_deadline(None)
    write({"cup/final.yaml": WEEK_2, "cup/roster.csv": ROSTER.replace("1001", "1").replace("Ito,", "Ito,Owls")})
    site.contest.follow_folder()
    site.upload("1", GREEDY)
    site.upload("1002", PERFECT)

    page = site.visitor("teacher").text(FINAL_PAGE + "again?final=1")
    field, version = re.search(r'Ben Ito.*?name="(.*?)".*?value="(\d.*?)"', page, re.DOTALL).groups()
    play(site, "again?final=1", **{field: version})
    first = column(site, 1, "score")
    assert first["1001"] != first["1003"]
    assert column(site, 2, "score") == {
        "1": first["1001"],
        "1002": first["1001"],
        "1003": first["1003"],
        "1004": first["1003"],
    }
    assert [person for person, late in column(site, 2, "late").items() if late == "True"] == ["1002"]
    assert site.visitor("teacher").post(FINAL_PAGE + "again?final=1", **{field: "9-9"}).status_code == 400


def test_a_gradebook_goes_by_todays_class_list(site):
    """Amy has left and Zed has her id. Cara and Ben have swapped theirs."""
    play(site, "run")
    owls = float(column(site, 1, "score")["1003"])
    write({"cup/roster.csv": "id,name,team\n1001,Zed Orr,\n1003,Ben Ito,\n1002,Cara Diaz,Owls\n1004,Dev Rao,Owls\n"})
    site.contest.follow_folder()
    sheet = (
        b"Student,ID,SIS User ID,Cup (7)\nZed Orr,901,1001,\nBen Ito,902,1003,\nC. D.,903,1002,\nDev Rao,904,1004,\n"
    )
    fields = {"sheet": (io.BytesIO(sheet), "canvas.csv"), "column": "Cup", "points": "100"}
    page = site.visitor("teacher").post(FINAL_PAGE + "gradebook", **fields).text
    rows = base64.b64decode(re.search(r'base64,([^"]+)', page)[1]).decode().splitlines()[1:]
    assert [row.split(",")[-1] for row in rows] == ["", "", f"{owls:.2f}", f"{owls:.2f}"]
    assert "so not marked: Amy Wu." in page


def test_grading_again_keeps_the_name_of_a_team_that_equals_a_pupils_id(site):
    write({"cup/roster.csv": ROSTER.replace("Owls", "1001")})
    site.contest.follow_folder()
    play(site, "run")
    write({"cup/roster.csv": ROSTER})
    site.contest.follow_folder()
    play(site, "again?final=1")
    assert column(site, 2, "bot") == {"1001": "1001 Amy Wu", "1002": "", "1003": "1001", "1004": "1001"}


@needs_browser
def test_a_double_click_on_grade_again_sends_its_form_once(site, visit):  # noqa: F811
    play(site, "run")
    with served(site.app) as url:
        page = visit(url)
        page.locator("input[name=code]").fill(codes_in(site.folder)["teacher"])
        page.keyboard.press("Enter")
        page.wait_for_url("**/teacher/")
        page.goto(f"{url}{FINAL_PAGE}again")
        page.evaluate("sent = 0; addEventListener('submit', (event) => { sent += 1; event.preventDefault(); })")
        page.get_by_role("button", name="Grade again").dblclick()
        assert page.evaluate("sent") == 1


def test_late_follows_the_finals_own_deadline(site):
    site.contest.set_deadline(LONG_AGO)
    site.contest.change(entrant_of(site, "1003"), "extension", 4 * LONG_AGO)
    site.contest.hand_in(entrant_of(site, "1002"), TEACHER, "bot.py", GREEDY.encode())
    play(site, "run")
    site.contest.set_deadline(None)
    play(site, "run")
    assert (column(site, 1, "late")["1002"], column(site, 1, "extension")["1002"]) == ("True", "False")
    assert (column(site, 1, "late")["1003"], column(site, 1, "extension")["1003"]) == ("True", "True")
    assert set(column(site, 2, "late").values()) == {"False"}


def test_a_new_final_draws_new_secrets_once_the_old_were_ever_shown(site):
    def secrets():
        play(site, "run")
        return yaml.safe_load((site.folder / "final.yaml").read_text("utf-8"))["rules"]["a"]["seed"]

    write({"cup/final.yaml": "rules:\n  a: {generate: 1, seed: 77}  # mine\nstarts: 10..20\nbots: [greedy, entries]\n"})
    assert (secrets(), secrets()) == (77, 77)
    for revealed in ("yes", "no"):
        site.visitor("teacher").post(FINAL_PAGE + "reveal?final=1", revealed=revealed)
    drawn = secrets()
    assert drawn != 77 and secrets() == drawn and "# mine" in (site.folder / "final.yaml").read_text("utf-8")
    site.visitor("teacher").text(FINAL_PAGE + "game")
    assert secrets() != drawn


def folder_with_an_older_database():
    """The copy, older.db, holds one upload."""
    folder = make_folder()
    with open_site(folder) as site:
        site.upload("1001", GREEDY)
    shutil.copy(folder / "site-data/site.db", "older.db")
    return folder


def test_an_older_database_loses_no_final_and_gives_nobody_anothers_feedback():
    folder = folder_with_an_older_database()
    with open_site(folder) as site:
        for newcomers in ("7,Eve,\n", "8,Fay,\n7,Eve,\n"):  # the older database will give Eve's key to Fay
            write({"cup/roster.csv": ROSTER + newcomers})
            site.contest.follow_folder()
        site.upload("7", PERFECT)
        play(site, "run", name="Week 1")
        site.visitor("teacher").post(FINAL_PAGE + "reveal", revealed="yes")
        first = site.grades()
    shutil.copy("older.db", folder / "site-data/site.db")
    for is_first_start in (True, False):
        with open_site(folder) as site:
            overview = site.visitor("teacher").text("/teacher/")
            assert bool(re.search("Week 1.*listed again.*uploads of Eve", overview, re.DOTALL)) == is_first_start
            assert ["Feedback for" in site.visitor(person).text("/final") for person in "78"] == [True, False]
            play(site, "run")
            assert site.grades("?final=1") == first != site.grades()


def test_an_older_database_names_a_newer_upload_that_equals_a_classmates():
    folder = folder_with_an_older_database()
    with open_site(folder) as site:
        site.upload("1002", GREEDY)
        play(site, "run")
    shutil.copy("older.db", folder / "site-data/site.db")
    with open_site(folder) as site:
        overview = site.visitor("teacher").text("/teacher/")
    assert "uploads of Ben Ito that are newer" in overview
    assert re.findall(r"entries/\S+(?= is newer)", overview) == ["entries/1002/bot.py"]


def test_feedback_tells_no_score_from_an_earlier_final(site):
    """Ben takes over Amy's id, so his bot has the name that hers had in the first final."""
    play(site, "run")
    write({"cup/roster.csv": ROSTER.replace("1001,Amy", "1002,Amy").replace("1002,Ben", "1001,Ben")})
    site.contest.follow_folder()
    site.upload("1001", GREEDY)
    play(site, "run")
    site.visitor("teacher").post(FINAL_PAGE + "reveal?final=2", revealed="yes")
    page = site.visitor("1001").text("/final")
    assert "Feedback for 1001 (Ben Ito)" in page and "That is down" not in page


@linux_only
def test_a_backup_holds_every_file_that_the_configs_name(site):
    game = "def pile_moves(pile):\n    return range(max(0, pile - 2), pile)\n"
    write(
        {
            "games/linked.py": game,
            "outer.py": game,
            "staff/bot.py": "from helper import best\ndef choose(state):\n    return best(state.legal)\n",
            "staff/helper.py": "best = max\n",
        }
    )
    (site.folder / "games").symlink_to(Path("games").resolve())
    rules = "rules: {a: games/linked.py, b: {use: ../outer.py}}\nstarts: 4+5\n"
    config = f"{rules}bots: [entries, {Path('staff/bot.py').resolve()}]\n"
    write({"cup/practice.yaml": config, "cup/final.yaml": config})
    play(site, "run")
    folder, first = restored_backup(site), site.grades()
    for place in ("games", "staff"):
        shutil.rmtree(place)
    Path("outer.py").unlink()
    with open_site(folder) as restored:
        play(restored, "run")
        play(restored, "again?final=1")
        assert restored.grades("?final=2") == restored.grades("?final=3") == first
        assert first[""]["problem"] == ""


def test_scores_that_were_being_marked_at_a_freeze_fill_in(site):
    def score_of(person):
        alias = site.contest.entrants.get(entrant_of(site, person)).alias
        return next(row["score"] for row in site.api(person, "ladder").json if row["alias"] == alias)

    with site.contest.lock, site.contest.queue.changing():  # no marker can begin
        site.upload("1002", PERFECT + "# new\n")
        site.visitor("teacher").post("/teacher/ladder", visibility="frozen")
    site.marked("1002")
    assert score_of("1002") == 100
    site.upload("1002", GREEDY)
    site.marked("1002")
    assert score_of("1002") == 100


@linux_only
def test_kept_grades_can_be_read_when_nothing_can_be_written():
    folder = make_folder()
    with open_site(folder) as site:
        site.upload("1001", PERFECT)
        play(site, "run")
        cookies = site.visitor("teacher").client.get_cookie(site.app.config["SESSION_COOKIE_NAME"])
    with server_process(folder) as (server, address):
        urlopen(address).close()
        for process in (psutil.Process(server.pid), *psutil.Process(server.pid).children(recursive=True)):
            with suppress(psutil.NoSuchProcess):
                process.rlimit(psutil.RLIMIT_FSIZE, (0, 0))
        for name in ("grades.csv", "grades.xlsx", "feedback.zip"):
            request = Request(address + FINAL_PAGE + name, headers={"Cookie": f"{cookies.key}={cookies.value}"})
            with urlopen(request) as response:
                content = response.read()
            assert b"Amy Wu" in content or zipfile.ZipFile(io.BytesIO(content)).testzip() is None
