"""Whatever a teacher and a class do, a grade that was ever offered can still be downloaded, and is the same pupil's."""

import io
import re
import shutil
import zipfile
from contextlib import ExitStack
from pathlib import Path
from random import Random

import pytest

from contest_site import CRASHING, PERFECT, make_folder, open_site
from helpers import GREEDY, needs_guards, wait_for, write

NAMES = ["Amy Wu", "Ben Ito", "Cara Diaz", "Dev Rao", "王小明", "Fay Lund"]
SLOW_DUELLIST = (
    "import time\ndef choose(state):\n    time.sleep(0 if state.pile else 0.05)\n    return state.legal[0]\n"
)


class Walk:
    def __init__(self, rng, stack):
        self.rng, self.stack = rng, stack
        self.folder = make_folder(roster=None)
        self.offered = {}  # by final
        self.databases = []
        write({"cup/entries/house.py": SLOW_DUELLIST})
        self.open()
        self.edit_the_list()
        self.change_levels()

    def open(self):
        self.site = self.stack.enter_context(open_site(self.folder))
        self.teacher, self.finals = self.site.visitor("teacher"), self.site.services.finals

    def post(self, action, **fields):
        final = self.rng.choice(list(self.offered) or [0])
        assert self.teacher.post(f"/teacher/final/{action}?final={final}", **fields).status_code in (302, 400, 404)

    def wait(self):
        wait_for(lambda: not self.finals.is_running, seconds=120)

    def upload(self):
        for person in self.rng.sample(sorted(self.site.contest.class_list.pupils), 2):
            assert self.site.upload(person, self.rng.choice([PERFECT, GREEDY, CRASHING])).status_code == 201

    def edit_the_list(self):
        """Some leave or come back, and all are numbered anew."""
        rows = [f"{seat},{name},\n" for seat, name in enumerate(self.rng.sample(NAMES, 4), 1)]
        write({"cup/roster.csv": "id,name,team\n" + "".join(rows)})
        self.site.contest.follow_folder()

    def change_levels(self):
        rules = (
            f"  a: {{generate: 1, seed: {self.rng.randrange(99)}}}\n  duel: {{use: nim, solve: false, starts: 2+3}}\n"
        )
        write({"cup/final.yaml": f"rules:\n{rules}starts: 10..14\nbots: [greedy, entries]\n"})

    def run(self):
        self.post("run")
        self.wait()
        assert self.finals.kept.all()[-1].finished, self.finals.failure

    def run_and_stop(self):
        self.post("run")
        wait_for(lambda: "grades.csv" in self.teacher.text("/teacher/final/"), seconds=120)
        self.post("stop")
        self.wait()

    def resume(self):
        self.post("resume")
        self.wait()

    def grade_again(self):
        self.post("again")
        self.wait()

    def reveal(self):
        self.post("reveal", revealed="yes")

    def restart(self):
        self.stack.close()
        self.databases.append((self.folder / "site-data/site.db").read_bytes())
        self.open()

    def restore_a_backup(self):
        with self.teacher.get("/teacher/setup/backup.zip") as response:
            backup = zipfile.ZipFile(io.BytesIO(response.data))
        self.stack.close()
        shutil.rmtree(self.folder)
        backup.extractall()
        self.open()

    def restore_an_older_database(self):
        self.restart()
        self.stack.close()
        Path("cup/site-data/site.db").write_bytes(self.rng.choice(self.databases))
        self.open()

    def check(self):
        for number in map(int, re.findall(r"grades\.csv\?final=(\d+)", self.teacher.text("/teacher/final/"))):
            self.offered.setdefault(number, self.grades(number))
        assert {number: self.grades(number) for number in self.offered} == self.offered
        for pupil in self.site.contest.class_list.pupils.values():
            visitor = self.site.visitor(pupil.id)
            for final in self.finals.kept.revealed():
                owners = re.findall(r"Feedback for \S+ \((.*?)\)", visitor.text(f"/final?final={final.number}"))
                has_played = any(name == pupil.name and score for name, score in self.offered[final.number].values())
                assert owners == ([pupil.name] if has_played else [])

    def grades(self, number):
        return {person: (row["student"], row["score"]) for person, row in self.site.grades(f"?final={number}").items()}


ACTIONS = [
    *(Walk.upload, Walk.upload, Walk.edit_the_list, Walk.change_levels, Walk.run, Walk.run_and_stop, Walk.resume),
    *(Walk.grade_again, Walk.reveal, Walk.reveal, Walk.restart, Walk.restore_a_backup, Walk.restore_an_older_database),
]


@needs_guards
@pytest.mark.parametrize("seed", [1])
def test_no_grade_is_lost_or_given_to_another(seed):
    with ExitStack() as stack:
        walk = Walk(Random(seed), stack)
        for action in [Walk.upload, *walk.rng.sample(2 * ACTIONS, 2 * len(ACTIONS))]:
            print(action.__name__)
            action(walk)
            walk.check()
        assert len(walk.offered) >= 4 and walk.finals.kept.revealed()
