import time

import pytest

from arena.contest import services, versions

from contest_site import CRASHING, PERFECT, make_folder, open_site
from helpers import GREEDY, answer, needs_guards, wait_for, write, zipped

pytestmark = needs_guards


@pytest.fixture
def site():
    with open_site(make_folder()) as opened:
        yield opened


def entries_in(site):
    files = [path for path in (site.folder / "entries").rglob("*") if path.is_file()]
    return {path.relative_to(site.folder / "entries").as_posix(): path.read_bytes() for path in files}


def test_an_upload_gets_the_score_that_check_gives_and_its_error(site):
    for number, source in enumerate([GREEDY, CRASHING, PERFECT], 1):
        response = site.upload("1001", source)
        assert (response.status_code, response.json) == (201, {"version": number})
    greedy, crashing, perfect = site.marked("1001")
    write({"bot.py": GREEDY})
    assert greedy["score"] == answer("check", "bot.py", "--config", site.folder / "practice.yaml")["score"] < 100
    assert (perfect["score"], perfect["problem"]) == (100, None)
    assert crashing["score"] == 0
    assert "ZeroDivisionError" in crashing["problem"]
    assert site.api("1002", "entries").json == []

    amy = site.visitor("1001")
    page = amy.text("/versions/2")
    assert "thinking hard" in page
    assert '<div class="faulty-line">    return 1 // 0</div>' in page
    assert '<div class="removed">-    return max(state.legal)</div>' in page
    assert "should have won" in amy.text("/versions/1")
    assert "+100" in amy.text("/versions")


def test_the_entry_is_the_latest_version_until_one_is_chosen_and_a_team_shares_it(site):
    archive = zipped({"bot.py": "from helper import choose\n", "helper.py": PERFECT})
    site.upload("1003", archive, "mine.zip")
    assert site.upload("1004", GREEDY).json == {"version": 2}
    assert entries_in(site) == {"Owls/bot.py": GREEDY.encode()}

    site.visitor("1004").post("/choose", version=1)
    site.upload("1003", CRASHING)
    assert entries_in(site) == {"Owls/mine.zip": archive}
    assert [version["is_entry"] for version in site.marked("1004")] == [True, False, False]
    assert site.api("1001", "ladder").json[0]["score"] == 100
    assert site.visitor("1003").post("/choose", version=9).status_code == 400

    site.visitor("1003").post("/choose")
    assert entries_in(site) == {"Owls/bot.py": CRASHING.encode()}


def test_the_deadline_locks_uploads_and_the_choice_but_for_an_extension(site):
    teacher, amy = site.visitor("teacher"), site.visitor("1001")
    site.upload("1001", PERFECT)
    teacher.post("/teacher/deadline", moment="2020-01-01T08:00", utc_offset=480)
    assert site.contest.database.setting("deadline") == 1577836800
    assert site.upload("1001", GREEDY).status_code == 403
    assert amy.post("/submit", file_name="bot.py", source=GREEDY).status_code == 403
    assert amy.post("/choose", version=1).status_code == 403

    soon = time.strftime("%Y-%m-%dT%H:%M", time.localtime(time.time() + 600))
    teacher.post(site.page_of("1001") + "/extension", moment=soon)
    assert site.upload("1001", GREEDY).json == {"version": 2}
    assert site.upload("1002", GREEDY).status_code == 403
    assert teacher.post("/teacher/deadline", moment="next Friday").status_code == 400
    teacher.post("/teacher/deadline", moment="2020-01-01T08:00", clear="yes")
    assert site.upload("1002", GREEDY).status_code == 201


def test_the_ladder_is_played_and_can_be_frozen_or_hidden_and_an_entry_excluded(site):
    def scores():
        return [(row["rank"], row["score"]) for row in site.api("1002", "ladder").json if row["alias"] != "greedy"]

    teacher = site.visitor("teacher")
    site.upload("1001", PERFECT)
    site.upload("1003", PERFECT + "# the same\n")
    wait_for(lambda: [row["win_rate"] is not None for row in site.api("1002", "ladder").json] == [True] * 3)
    assert scores() == [(1, 100), (1, 100)]
    assert "sampled" not in teacher.text("/ladder")

    teacher.post("/teacher/ladder", visibility="frozen")
    site.upload("1001", CRASHING)
    site.marked("1001")
    assert scores() == [(1, 100), (1, 100)]
    teacher.post("/teacher/ladder", visibility="hidden")
    assert site.api("1002", "ladder").status_code == 403
    assert site.entrant("Owls").alias not in site.visitor("1002").text("/ladder")
    teacher.post("/teacher/ladder", visibility="shown")
    assert [score for _rank, score in scores()] == [100, 0]

    teacher.post(site.page_of("Owls") + "/exclusion", excluded="yes")
    assert [score for _rank, score in scores()] == [0]
    assert list(entries_in(site)) == ["1001/bot.py"]


def test_the_ladder_and_the_final_say_that_pairs_were_sampled():
    folder = make_folder(opponents=2)
    write({f"cup/entries/bot{number}.py": f"{GREEDY}# {number}\n" for number in range(6)})
    write({"cup/final.yaml": (folder / "final.yaml").read_text() + "opponents: 4\n"})
    with open_site(folder) as site:
        teacher, pupil = site.visitor("teacher"), site.visitor("1001")
        site.upload("1001", PERFECT)
        wait_for(lambda: len(site.api("1001", "ladder").json) == 8)
        assert "about 2 opponents" in pupil.text("/ladder")
        teacher.post("/teacher/ladder", visibility="frozen")
        assert "about 2 opponents" in pupil.text("/ladder")

        site.run_final()
        teacher.post("/teacher/final/reveal", revealed="yes")
        assert "about 4 opponents" in pupil.text("/final")
        assert "about 4 opponents" in teacher.text("/teacher/final/projector")

        rows = site.services.finals.shown.table.rows
        assert [row.alias for row in rows] == [alias for _rank, alias in sorted((row.rank, row.alias) for row in rows)]
        assert "did not meet" not in teacher.text("/teacher/final/game")
        met = [other for other in range(8) if "did not meet" not in teacher.text(f"/teacher/final/game?a=0&b={other}")]
        assert 3 <= len(met) == teacher.text("/teacher/final/game?a=0&b=0").count(" against ")


def test_size_rate_and_versions_are_limited(site, monkeypatch):
    for size in (versions.LARGEST_UPLOAD_MB * 2**20 + 1, 10 * 2**20):
        response = site.upload("1001", b"#" * size)
        assert response.status_code == 413
        assert "5 MB" in response.json["error"]
    assert site.upload("1001", " \n").status_code == 400
    assert site.api("1001", "entries", method="POST", data={"other": "x"}).status_code == 400

    monkeypatch.setattr(versions, "MOST_VERSIONS", 2)
    site.upload("1002", PERFECT)
    site.visitor("1002").post("/choose", version=1)
    statuses = [site.upload("1002", GREEDY).status_code for _ in range(services.MOST_UPLOADS)]
    assert statuses == [201] * (services.MOST_UPLOADS - 1) + [429]
    assert [version["version"] for version in site.api("1002", "entries").json] == [1, 59, 60]
    assert site.upload("1001", GREEDY).status_code == 201


def test_any_file_name_stays_inside_the_pupils_own_folder(site):
    names = ["../../final.yaml", "C:\\Users\\amy\\bot.py", ".hidden.py", "~$bot.py", "許" * 200 + ".py", "..", "a?.py"]
    for name in names:
        assert site.upload("1001", PERFECT, name).status_code == 201
        [path] = entries_in(site)
        assert path.startswith("1001/") and path.count("/") == 1
    assert [version["score"] for version in site.marked("1001")] == [0, 100, 100, 100, 100, 0, 100]


def test_a_file_that_the_teacher_put_in_an_entrys_place_is_set_aside(site):
    write({"cup/entries/1001.py": GREEDY, "cup/entries/1001/notes.txt": "mine", "cup/entries/house.py": GREEDY})
    site.upload("1001", PERFECT)
    assert sorted(entries_in(site)) == ["1001/bot.py", "house.py"]
    kept = {path.name for path in (site.folder / "site-data" / "replaced").rglob("*.*")}
    assert kept == {"1001.py", "notes.txt"}


def test_changed_practice_rules_mark_everything_again_and_a_faulty_file_is_reported(site):
    site.upload("1001", PERFECT)
    assert site.marked("1001")[0]["score"] == 100
    write({"cup/practice.yaml": "rules: [oops"})
    wait_for(lambda: "practice.yaml" in site.visitor("teacher").text("/teacher/"))
    make_folder(rules={"four": {"moves": "1..4"}})
    wait_for(lambda: site.api("1001", "entries").json[0]["score"] not in (None, 100))
    assert not site.services.warnings()
