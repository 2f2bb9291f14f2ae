import pytest

from arena import ArenaError
from arena.entries.roster.class_list import parse_roster
from arena.entries.roster.students import Student

from helpers import GREEDY, RANDOM, write
from reading_entries import read_download, source, students

CLEAN = "id,name,team\n007,Ann Lee,Red\n102,王小明,\n"
ROSTER = "id,name,team\n101,Ann Lee,Red\n102,Bob Ng,Red\n007,Cat Wu,\n11,王小明,\n105,Eve Ho,A/B\n"


@pytest.mark.parametrize(
    "content",
    [
        CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-8-sig"),
        CLEAN.replace("\n", "\r").encode(),
        CLEAN.replace(",", "\t").encode("utf-16"),
        ("sep=;\n" + CLEAN.replace(",", ";")).encode(),
        CLEAN.encode("big5"),
        'Class 7A,,,\n\n Name ,Mail,ID,Team\n"Ann  Lee ",a,="007", Red\n,,,\n王小明,b,102.0\n'.encode(),
        "學號,姓名,組別\n007,Ann Lee,Red\n102,王小明,\n".encode(),
    ],
)
def test_as_spreadsheets_save_it(content):
    assert parse_roster(content, "r.csv", "cp950") == (Student("Ann Lee", "007", team="Red"), Student("王小明", "102"))


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (CLEAN.encode("big5"), "encoding: big5"),
        (b"PK\x03\x04", "is a workbook"),
        (b"101,Ann\n", "columns id and name"),
        (b"id,name\n", "no students"),
        (b"id,name\n1,Ann\n1,Bob\n", "rows 2 and 3"),
        (b"id,name\n,Ann\n", "row 2: the id is missing"),
        (b"id,name\n4.11E+11,Ann\n", "rounded the id"),
        (b'id,name\n1,"Ann\n2,Bob\n', "row 2: a quote is not closed"),
        (b"id,name\n1,Lee, Ann\n", "more cells than columns"),
    ],
)
def test_a_bad_roster_names_the_cause(content, words):
    with pytest.raises(ArenaError, match=words):
        parse_roster(content, "r.csv")


def with_roster(files, **options):
    write({"roster.csv": ROSTER})
    return read_download(files, roster="roster.csv", **options)


def test_entries_named_by_id_team_or_name():
    notices = []
    files = {"Red/bot.py": GREEDY, "7.py": GREEDY, "王小明_作業.py": GREEDY, "A%2FB/x.py": GREEDY, "bot_101.py": GREEDY}
    assert students(with_roster(files, notices=notices)) == {
        "Red": [("Ann Lee", "101"), ("Bob Ng", "102")],
        "7": [("Cat Wu", "007")],
        "王小明_作業": [("王小明", "11")],
        "A%2FB": [("Eve Ho", "105")],
        "bot_101": [],
    }
    assert notices == [
        "'王小明_作業' is taken as the entry of 王小明 (11).",
        "bot_101 matches nobody on the roster, but plays.",
    ]


def test_a_team_enters_once_with_its_latest_bot():
    notices = []
    files = {"leeann_101_5002_bot.py": GREEDY, "ngbob_102_5001_bot.py": RANDOM, "wucat_903_5003_bot.py": RANDOM}
    bots = with_roster(files, notices=notices)
    assert students(bots) == {"Red": [("Ann Lee", "101"), ("Bob Ng", "102")], "wucat": [("Cat Wu", "007")]}
    assert source(bots["Red"]) == GREEDY
    assert "Left out: ngbob" in notices[0]
    assert notices[1] == "王小明 and Eve Ho have no entry."


def test_a_teammates_essay_does_not_replace_the_bot():
    assert source(with_roster({"leeann_101_5001_bot.py": GREEDY, "ngbob_102_5002_essay.pdf": ""})["Red"]) == GREEDY


def test_a_moodle_number_is_not_taken_for_another_students_id():
    files = {"Cat Wu_11_assignsubmission_file/a.py": GREEDY, "Zed_105_assignsubmission_file/a.py": GREEDY}
    bots = with_roster(files, exclude=["11", "105"])
    assert students(bots) == {"Cat Wu": [("Cat Wu", "007")], "Zed": [("Zed", "")]}


def test_exclude_takes_the_rosters_ids_and_teams():
    files = {"101.py": GREEDY, "Cat Wu.py": GREEDY, "11.py": GREEDY}
    assert list(with_roster(files, exclude=["red", "007"])) == ["11"]


def test_the_only_students_folder_may_hold_several_files():
    assert list(with_roster({"11/play.py": GREEDY, "11/notes.txt": ""})) == ["11"]


def test_a_missing_roster_is_blamed_on_its_key():
    with pytest.raises(ArenaError, match=r"roster: .*class\.csv cannot be read"):
        read_download({"ann.py": GREEDY}, roster="class.csv")
