"""What is damaged is named, and made again where it can be derived."""

import shutil
import sqlite3
import tempfile
from contextlib import closing
from functools import partial

import pytest

from arena.background.children import Budget, Children
from arena.config.lookup import find_config
from arena.contest.marks import marking_settings
from arena.errors import ArenaError

from contest_site import PERFECT, ROSTER, codes_in, make_folder, open_site, server_process
from helpers import GREEDY, needs_guards, wait_for, write

pytestmark = needs_guards

LOOP = "def choose(state):\n    while True: pass\n"


def overview(site):
    return site.visitor("teacher").text("/teacher/")


def flip_a_bit(path, within):
    content = bytearray(path.read_bytes())
    content[content.index(within)] ^= 1
    path.write_bytes(content)


def test_flipped_bits_are_named_and_mended_and_so_is_a_damaged_ladder():
    def has_win_rates():
        return {row["win_rate"] is None for row in site.api("1001", "ladder").json} == {False}

    folder = make_folder()
    with open_site(folder) as site:
        site.upload("1001", f"{GREEDY}# replaced\n")
        site.upload("1001", f"{PERFECT}# current\n")
        scores = [version["score"] for version in site.marked("1001")]
        wait_for(has_win_rates)
    database = folder / "site-data/site.db"
    flip_a_bit(database, b"# replaced")
    flip_a_bit(database, b"# current")
    with closing(sqlite3.connect(database)) as connection, connection:
        connection.execute("UPDATE marks SET score = 36 WHERE score = 100")
    (folder / "site-data/ladder/arena.db").write_bytes(b"damaged" * 1000)

    with open_site(folder) as site:
        page = overview(site)
        assert "Version 2 of Amy Wu was damaged in site.db, and has been restored" in page
        assert "Version 1 of Amy Wu is damaged" in page and "1 mark in site.db was damaged" in page
        assert (folder / "entries/1001/bot.py").read_text() == f"{PERFECT}# current\n"
        assert [version["score"] for version in site.marked("1001")] == scores
        amy = site.visitor("1001")
        assert "is damaged" in amy.get("/versions/1/file").text
        assert "# current" in amy.text("/versions/2")
        site.upload("1001", f"{GREEDY}# replaced\n")
        assert "# replaced" in amy.text("/versions/1/file")
        wait_for(lambda: "so they were played again" in overview(site))
        assert not site.services.warnings()


def test_the_overview_tells_of_leavers_a_deleted_folder_an_unwritable_entry_and_a_lock():
    with open_site(make_folder()) as site:
        teacher = site.visitor("teacher")
        (site.folder / "entries/1001").symlink_to("1001")  # a loop, through which nothing can be written
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(site.contest.folder, "set_aside", lambda path: None)
            site.upload("1001", PERFECT)
            site.upload("1003", PERFECT)
            assert "entries/1001" in overview(site)
            assert (site.folder / "entries/Owls/bot.py").is_file()
        wait_for(lambda: not site.services.warnings())

        with site.contest.lock:  # the next upload writes the folder again before anything else looks
            (site.folder / "entries").rename("gone")
            site.upload("1001", PERFECT + "# again\n")
        wait_for(lambda: "has been written again" in overview(site))
        wait_for((site.folder / "entries/Owls/bot.py").is_file)

        write({"cup/roster.csv": ROSTER[: ROSTER.index("1003")]})
        wait_for(lambda: "cannot sign in: Cara Diaz and Dev Rao." in overview(site))
        write({"cup/roster.csv": ROSTER.replace("1004,Dev Rao,Owls\n", "")})
        wait_for(lambda: "cannot sign in: Dev Rao." in overview(site))
        assert len(site.api("1003", "entries").json) == 1
        teacher.post("/teacher/leavers")
        assert "cannot sign in" not in overview(site)

        site.contest.database.rows("PRAGMA busy_timeout = 10")
        with closing(sqlite3.connect(site.folder / "site-data/site.db")) as reader:
            reader.execute("BEGIN")
            reader.execute("SELECT * FROM versions").fetchall()
            assert "Another program on the server has locked" in site.upload("1002", GREEDY).json["error"]
        assert site.upload("1002", GREEDY).json == {"version": 1}

    codes = codes_in(site.folder)
    database = site.folder / "site-data/site.db"
    for lose in (partial(database.write_bytes, b""), database.unlink, partial(shutil.rmtree, database.parent)):
        lose()
        with pytest.raises(ArenaError, match="restore it from a copy"), open_site(site.folder):
            pass
    assert codes_in(site.folder) == codes


def test_a_refusal_of_the_system_in_a_child_is_given_as_the_cause():
    with closing(Children("arena.errors", Budget())) as pool, pytest.raises(ArenaError, match="No such file"):
        pool.call(partial(tempfile.mkdtemp, dir="no such folder"))


def test_marks_are_keyed_by_the_score_engine_and_not_by_the_release(monkeypatch):
    config = find_config("dice")
    before = marking_settings(config)
    monkeypatch.setattr("arena.store.identity.SCORE_ENGINE", 99)
    assert marking_settings(config) != before


@pytest.mark.parametrize(
    ("source", "place"),
    [
        (f"{GREEDY}\nwhile '<b>': pass\n", "in &lt;module&gt;\n    while &#39;&lt;b&gt;&#39;: pass"),
        (f"def prepare(rules):\n    while True: pass\n{GREEDY}", "line 2, in prepare\n    while True: pass"),
        (LOOP, "line 2, in choose\n    while True: pass"),
    ],
    ids=["import", "prepare", "choose"],
)
def test_a_loop_that_has_not_reached_its_limit_is_shown_where_it_is(source, place):
    with open_site(make_folder(limits={"load_seconds": 60, "move_seconds": 60})) as site:
        site.upload("1001", source)
        pupil = site.visitor("1001")
        wait_for(lambda: "taking longer than usual" in pupil.text("/write"))
        assert place in pupil.text("/write")
        assert site.api("1001", "entries").json[0]["problem"] is None


def test_a_loop_is_told_with_its_line_before_its_score_and_a_stop_leaves_no_code_behind(own_temp):
    environment, temp = own_temp
    folder = make_folder(limits={"move_seconds": 0.5}, rules=[f"race-{largest}" for largest in range(3, 23)])
    with open_site(folder) as site:
        site.upload("1001", LOOP)
        assert "over one move" in wait_for(lambda: site.api("1001", "entries").json[0]["problem"])
        page = site.visitor("1001").text("/versions/1")
        assert '<div class="faulty-line">    while True: pass</div>' in page
        assert site.api("1001", "entries").json[0]["score"] is None
    with server_process(folder, env=environment):
        wait_for(lambda: list(temp.glob("arena-*/*/entry/bot.py")))
    assert list(temp.rglob("bot.py")) == []
