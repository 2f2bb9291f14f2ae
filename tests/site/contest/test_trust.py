"""Nothing acknowledged is lost, and entries run only with every guard."""

import csv
import http.client
import io
import itertools
import json
import os
import shutil
import sqlite3
import threading
from contextlib import closing, suppress
from pathlib import Path
from urllib.request import Request, urlopen

import pytest
from werkzeug.datastructures import FileStorage
from werkzeug.test import encode_multipart

from arena.background.children import Children
from arena.contest import marking
from arena.contest.database import FORMAT
from arena.errors import ArenaError

from contest_site import CRASHING, PERFECT, codes_in, make_folder, open_site, server_process
from helpers import GREEDY, RANDOM, command, needs_guards, processes_in, wait_for, write

CARD = "period: 4\nadvice:\n" + "".join(f"  - {{remainder: {move}, take: {move}}}\n" for move in (1, 2, 3))


def post_entry(address, code, source):
    boundary, body = encode_multipart({"file": FileStorage(io.BytesIO(source.encode()), "bot.py")})
    headers = {"Authorization": f"Bearer {code}", "Content-Type": f'multipart/form-data; boundary="{boundary}"'}
    with urlopen(Request(f"{address}/api/entries", body, headers), timeout=60) as response:
        return json.load(response)["version"]


@needs_guards
def test_a_library_that_is_installed_or_upgraded_has_its_importers_marked_and_played_again():
    def results():
        request = Request(f"{address}/api/ladder", headers={"Authorization": f"Bearer {code}"})
        with urlopen(request, timeout=60) as response:
            [own] = [row for row in json.load(response) if row["alias"] != "greedy"]
        return own["score"], own["win_rate"]

    def install(source):
        write({"new.py": source})
        Path("new.py").replace("libraries/advice.py")

    folder = make_folder()
    Path("libraries").mkdir()
    environment = os.environ | {"PYTHONPATH": str(Path("libraries").resolve())}
    with server_process(folder, env=environment) as (_server, address):
        code = codes_in(folder)["1001"]
        post_entry(address, code, "from advice import choose\n")
        wait_for(lambda: results() == (0, 0))
        install(PERFECT)
        wait_for(lambda: results()[0] == 100 and results()[1] > 0.5)
        install(GREEDY)
        wait_for(lambda: results()[0] < 100 and results()[1] == 0.5)


@needs_guards
def test_a_kill_loses_no_upload_and_the_queue_goes_on_in_a_copy_of_the_folder(own_temp):
    environment, temp = own_temp
    folder = make_folder()
    acknowledged = {}
    with server_process(folder, env=environment) as (server, address):
        assert "Another server" in command("serve", folder, "--port", 0, status=2).stderr
        code = codes_in(folder)["1001"]

        def keep_uploading():
            with suppress(OSError, http.client.HTTPException):
                for number in itertools.count():
                    source = f"{PERFECT}# {number % 4}\n"
                    acknowledged[post_entry(address, code, source)] = source

        uploader = threading.Thread(target=keep_uploading)
        uploader.start()
        wait_for(lambda: len(acknowledged) >= 5)
        server.kill()
        uploader.join()
    wait_for(lambda: not processes_in(temp))

    shutil.rmtree(folder / "entries")
    with open_site(Path(shutil.copytree(folder, "backup")).resolve()) as site:
        amy = site.visitor("1001")
        assert {number: amy.get(f"/versions/{number}/file").text for number in acknowledged} == acknowledged
        versions = site.marked("1001")
        assert {version["score"] for version in versions} == {100}
        assert (site.folder / "entries/1001/bot.py").read_text() == amy.get(f"/versions/{len(versions)}/file").text


def test_a_full_disk_refuses_an_upload_clearly_and_keeps_the_earlier_one():
    with open_site(make_folder()) as site:
        site.upload("1001", CARD, "card.yaml")
        site.marked("1001")
        database = site.contest.database
        database.rows(f"PRAGMA max_page_count = {database.value('PRAGMA page_count') + 10}")
        large = f"{CARD}# {'x' * 200_000}\n"
        refused = site.upload("1001", large, "card.yaml")
        assert refused.status_code == 507
        assert "not saved" in refused.json["error"]
        assert site.visitor("1001").post("/submit", file_name="card.yaml", source=large).status_code == 507
        assert (site.folder / "entries/1001/card.yaml").read_text() == CARD
        database.rows("PRAGMA max_page_count = 1000000")
        assert site.upload("1001", large, "card.yaml").json == {"version": 2}


def test_data_of_a_later_format_or_damaged_data_is_refused():
    folder = make_folder()
    with open_site(folder):
        path = folder / "site-data" / "site.db"
    with closing(sqlite3.connect(path)) as connection:
        connection.execute(f"PRAGMA user_version = {FORMAT + 1}")
    with pytest.raises(ArenaError, match="newer version"), open_site(folder):
        pass
    path.write_bytes(b"not a database" * 100)
    with pytest.raises(ArenaError, match="is damaged"), open_site(folder):
        pass
    with pytest.raises(ArenaError, match="holds no practice"), open_site(folder.parent):
        pass


def test_without_guards_cards_are_marked_and_programs_wait_until_confine_is_off(monkeypatch):
    monkeypatch.setattr(marking, "missing_guards", lambda: ("reading other files",))
    monkeypatch.setattr(
        Children, "call", lambda self, job, **options: job()
    )  # a child would find this machine's guards
    with open_site(make_folder()) as site:
        site.upload("1001", PERFECT)
        site.upload("1002", CARD, "card.yaml")
        assert site.marked("1002")[0]["score"] == 100
        assert "Programs are not marked" in wait_for(lambda: site.api("1001", "entries").json[0]["problem"])
        assert site.api("1001", "entries").json[0]["score"] is None
        assert "Programs are not marked" in site.visitor("1001").text("/write")
        assert site.visitor("1001").get("/versions/1/play?seat=second").status_code == 400
        assert not (site.folder / "site-data" / "ladder").exists()

        make_folder(confine="off")
        assert site.marked("1001")[0]["score"] == 100
        assert "Any entry can read the teacher" in site.visitor("teacher").text("/teacher/")


@needs_guards
def test_an_entry_cannot_read_the_codes_the_final_or_a_rival():
    with open_site(make_folder()) as site:
        site.upload("1002", PERFECT)
        names = ("codes.csv", "final.yaml", "entries/1002/bot.py", "site-data/site.db")
        paths = [str(site.folder / name) for name in names]
        source = f"for path in {paths}:\n try: open(path); print('opened')\n except PermissionError: print('refused')\n"
        site.upload("1001", source + PERFECT)
        site.marked("1001")
        output = site.contest.marks.of(site.contest.versions.of(site.entrant("1001").key)[0]).parts[0].output
        assert set(output.split()) == {"refused"}


@needs_guards
def test_the_command_line_plays_the_same_final_which_a_restart_resumes():
    folder = make_folder()
    with open_site(folder) as site:
        for person, source in {"1001": RANDOM, "1002": CRASHING, "1003": GREEDY}.items():
            site.upload(person, source)
        site.visitor("teacher").post("/teacher/class/add", id="1005", name="Eve Absent")
        site.visitor("teacher").post("/teacher/final/run")
    with open_site(folder) as site:
        wait_for(lambda: not site.services.finals.is_running, seconds=120)
        teacher = site.visitor("teacher")
        from_site = list(csv.DictReader(io.StringIO(teacher.get("/teacher/final/grades.csv").data.decode("utf-8-sig"))))
        owls = site.entrant("Owls")
        site.upload("1001", PERFECT)
        assert "Changed since it began: the entries." in teacher.text("/teacher/final/")
        site.visitor("1001").post("/choose", version=1)
    command("run", folder / "final.yaml", "--out", "out")
    from_command = list(csv.DictReader(io.StringIO(command("export", "out", "grades").stdout.removeprefix("\ufeff"))))
    assert from_site == from_command
    by_id = {row["id"]: row for row in from_site}
    assert sorted(by_id) == ["1001", "1002", "1003", "1004", "1005"]
    assert by_id["1003"]["alias"] == by_id["1004"]["alias"] == owls.alias
    assert by_id["1005"]["score"] == ""
