"""A live contest for tests: a small folder, its site, and visitors."""

import csv
import io
import re
import subprocess
from contextlib import closing, contextmanager
from pathlib import Path

import yaml

from arena.site import contest
from arena.site.app import create_app

from helpers import ARENA, wait_for, write

ROSTER = "id,name,team\n1001,Amy Wu,\n1002,Ben Ito,\n1003,Cara Diaz,Owls\n1004,Dev Rao,Owls\n"
FINAL_RULES = "secret_rules"
PERFECT = "def choose(state):\n    return state.pile % 4 or state.legal[0]\n"  # under both configs
CRASHING = "def choose(state):\n    print('thinking hard')\n    return 1 // 0\n"


def make_folder(roster=ROSTER, **practice_keys):
    shared = {"starts": "10..20", "bots": ["greedy", "entries"], "rank_by": "score", "aliases": True}
    write(
        {
            "cup/practice.yaml": yaml.safe_dump({"rules": {"three": {"moves": "1..3"}}} | shared | practice_keys),
            "cup/final.yaml": yaml.safe_dump(
                {"rules": {FINAL_RULES: {"moves": [1, 2, 3, 5]}}, "seed": 987654} | shared
            ),
        }
    )
    if roster:
        write({"cup/roster.csv": roster})
    return Path("cup").resolve()


def codes_in(folder):
    rows = csv.DictReader(io.StringIO((folder / "codes.csv").read_text("utf-8-sig")))
    return {row["id"]: row["code"] for row in rows}


def grades_in(text):
    return {row["id"]: row for row in csv.DictReader(io.StringIO(text.removeprefix("\ufeff")))}


class Site:
    def __init__(self, folder, app, services):
        self.folder = folder
        self.app = app
        self.services = services
        self.contest = services.contest

    def visitor(self, person=None):
        visitor = Visitor(self.app.test_client())
        if person:
            assert visitor.post("/sign-in", code=codes_in(self.folder)[person]).status_code == 302
        return visitor

    def api(self, person, path, **options):
        headers = {"Authorization": f"Bearer {codes_in(self.folder).get(person, person)}"}
        return self.app.test_client().open(f"/api/{path}", headers=headers, **options)

    def upload(self, person, content, name="bot.py"):
        file = io.BytesIO(content.encode() if isinstance(content, str) else content)
        return self.api(person, "entries", method="POST", data={"file": (file, name)})

    def marked(self, person):
        """All their versions, once those are marked."""
        wait_for(lambda: all(version["marked"] for version in self.api(person, "entries").json))
        return self.api(person, "entries").json

    def run_final(self):
        assert self.visitor("teacher").post("/teacher/final/run").status_code == 302
        wait_for(lambda: not self.services.finals.is_running, seconds=120)
        assert not self.services.finals.failure

    def entrant(self, name):
        """By an id or a team. One who is on the class list comes first."""
        namesakes = [each for each in self.contest.entrants.all().values() if each.name == name]
        return max(namesakes, key=lambda each: each.is_listed)

    def page_of(self, name):
        return f"/teacher/entries/{self.entrant(name).key}"

    def grades(self, query=""):
        """By id."""
        return grades_in(self.visitor("teacher").get(f"/teacher/final/grades.csv{query}").text)


class Visitor:
    def __init__(self, client):
        self.client = client

    def get(self, path):
        return self.client.get(path)

    def text(self, path):
        response = self.client.get(path, follow_redirects=True)
        assert response.status_code == 200, response.text
        return response.text

    def token(self):
        return re.search(r'name="csrf_token" value="([^"]+)"', self.text("/"))[1]

    def post(self, path, /, **fields):
        return self.client.post(path, data={"csrf_token": self.token(), **fields})

    def save_class(self, **fields):
        """Through the preview, which is returned if it offers no Save button."""
        preview = self.post("/teacher/class/preview", **fields)
        shown = re.findall(r'name="(shown|carried|carried_name)" value="([^"]*)"', preview.text)
        fields.pop("file", None)
        return self.post("/teacher/class/preview", **fields, **dict(shown)) if "shown" in dict(shown) else preview


@contextmanager
def open_site(folder):
    app = create_app()
    app.config["TESTING"] = True
    with closing(app.extensions["children"]), contest.running(app, folder) as services:
        yield Site(folder, app, services)


@contextmanager
def server_process(folder, **options):
    """`arena serve` on a free port: the process, and its address with no slash at the end."""
    arguments = [*ARENA, "serve", str(folder), "--port", "0"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            yield process, re.search(r"http://[\d.:]+", process.stdout.readline())[0]
        finally:
            process.terminate()
