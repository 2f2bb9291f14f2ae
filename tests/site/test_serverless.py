"""The application that the static workbench runs, here on the ordinary Python."""

import re
import subprocess
import sys

import pytest

from arena.site.serverless import respond

from helpers import REPOSITORY

ROOT = "https://school.example/any%20path/"
RACE = "moves=1..3&start=20&count=up"


def test_it_imports_only_the_libraries_that_the_browser_gets():
    script = """if True:
        import sys
        from importlib.metadata import packages_distributions
        before = set(sys.modules)
        import arena.site.serverless
        homes = packages_distributions()
        print(*{home.lower() for name in set(sys.modules) - before for home in homes.get(name, [])})
    """
    imported = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True).stdout.split()
    pinned = re.findall(r"^(\w+)==", (REPOSITORY / "tools/static/requirements.txt").read_text(), re.MULTILINE)
    assert set(imported) - {"takeaway-arena"} == set(pinned)


def test_a_step_is_a_folder_under_the_first_page():
    page = respond(ROOT, f"solve/?{RACE}", [], lambda: None)["body"].decode()
    assert 'data-address="/any%20path/solve/?moves=1..3' in page


@pytest.mark.parametrize(("limit", "words"), [("time", "over 30 seconds"), ("memory", "over 500 MB")])
def test_a_job_that_was_stopped_is_refused(limit, words):
    response = respond(ROOT, f"solve/?{RACE}", [], lambda: limit)
    assert response["status"] == 422
    assert words in response["body"].decode()
