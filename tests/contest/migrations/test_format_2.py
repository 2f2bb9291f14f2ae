"""`format_2.zip` is a folder that d9cbbe5 wrote, less its logs and pages. `seen.json` is what that site showed.

Its first final finished and was revealed. Its second, which has a game's file, was stopped once its grades were in.
"""

import json
import zipfile
from pathlib import Path

import pytest

from arena.contest.database import FORMAT

from contest_site import codes_in, grades_in, open_site
from helpers import needs_guards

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
