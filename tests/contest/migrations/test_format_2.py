"""`format_2.zip` is a folder that d9cbbe5 wrote, less its logs and pages. `seen.json` is what that site showed.

Its first final finished and was revealed. Its second, which has a game's file, was stopped once its grades were in.
"""

import json
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import pytest

from arena.contest.database import FORMAT

from contest_site import codes_in, grades_in, open_site
from helpers import needs_guards, wait_for, write

pytestmark = needs_guards


@pytest.fixture
def seen():
    with zipfile.ZipFile(Path(__file__).with_name("format_2.zip")) as archive:
        archive.extractall()
    return json.loads(Path("seen.json").read_bytes())


def as_seen(grades, seen_text):
    """The cells that the old site showed too."""
    old = grades_in(seen_text)
    return {person: {column: row[column] for column in old[person]} for person, row in grades.items()} == old


def test_a_folder_of_site_format_2_opens_whole(seen):
    for _start in range(2):
        with open_site(Path("cup").resolve()) as site:
            assert site.contest.database.format == FORMAT
            assert codes_in(site.folder) == seen["codes"]
            assert {person: site.api(person, "entries").json for person in seen["entries"]} == seen["entries"]
            assert {entrant.name: entrant.alias for entrant in site.contest.entrants.all().values()} == seen["aliases"]
            assert site.api("01", "ladder").json == seen["ladder"]
            assert all(as_seen(site.grades(f"?final={number}"), text) for number, text in seen["grades"].items())
            assert "Feedback for Owls" in site.visitor("04").text("/final")
            assert "# 草稿" in site.visitor("02").text("/write")
            assert not site.services.warnings() + site.services.repairs()


def test_its_stopped_final_goes_on_and_its_first_is_graded_again_though_the_config_has_changed(seen):
    folder = Path("cup").resolve()
    Path("cup/site-data/replaced/earlier").mkdir(parents=True)
    shutil.move("cup/final.yaml", "cup/site-data/replaced/earlier")
    write({"cup/final.yaml": "rules: dice\nstarts: 9\nbots: [entries]\n"})
    with open_site(folder) as site:
        teacher, finals = site.visitor("teacher"), site.services.finals
        for action in ("resume?final=2", "again?final=1"):
            teacher.post(f"/teacher/final/{action}")
            wait_for(lambda: not finals.is_running, seconds=120)
            assert not finals.failure
        assert as_seen(site.grades("?final=3"), seen["grades"]["1"])
        before, after = grades_in(seen["grades"]["2"]), site.grades("?final=2")
        for column in ("student", "score", "late"):
            assert {person: row[column] for person, row in after.items()} == {
                person: row[column] for person, row in before.items()
            }
        teacher.post("/teacher/final/reveal?final=2", revealed="yes")
        assert after["02"]["win_rate"] and "Feedback for 02" in site.visitor("02").text("/final")


def test_a_final_that_its_database_lacks_is_listed_again(seen):
    with closing(sqlite3.connect("cup/site-data/site.db")) as database, database:
        database.executescript("DELETE FROM finals; DELETE FROM settings WHERE name = 'begun_final'")
    with open_site(Path("cup").resolve()) as site:
        assert as_seen(site.grades("?final=1"), seen["grades"]["1"])
        assert as_seen(site.grades("?final=2"), seen["grades"]["2"])
        site.visitor("teacher").post("/teacher/final/reveal?final=1", revealed="yes")
        assert "Feedback for Owls" in site.visitor("04").text("/final")
