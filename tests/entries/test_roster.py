import io

import pytest
from hypothesis import given
from hypothesis import strategies as st
from openpyxl import Workbook

from arena import ArenaError
from arena.contest.class_list import Pupil, roster_bytes
from arena.entries.roster.class_list import parse_roster, understand_roster
from arena.entries.roster.columns import Role
from arena.entries.roster.students import Student

from helpers import GREEDY, RANDOM, write, zipped
from reading_entries import read_download, source, students

COMMA = "\N{FULLWIDTH COMMA}"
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
        "学号,姓 名,小組\n007,Ann Lee,Red\n102,王小明,\n".encode(),
        "Student ID,First name,Last name,Team\n007,Ann,Lee,Red\n102,小明,王,\n".encode(),
        "名字,姓氏,ID number,Email address,Group\nAnn,Lee,007,a@x,Red\n小明,王,102,b@x,\n".encode(),
        "姓氏,名字,編號,小組\nLee,Ann,007,Red\n王,小明,102,\n".encode(),
        "Student,ID,Team,Cup\n,,,Manual Posting\n  Points Possible,,,9\nAnn Lee,007,Red,\n王小明,102,,\n".encode(),
        CLEAN.replace(",", COMMA).encode(),
        f"id,name,team\n007\tAnn Lee\tRed\n102{COMMA}王小明,,\n".encode(),
        "id\tname\tteam\n007,Ann Lee,Red\n102\t王小明\n".encode(),
        f"```csv\n{CLEAN}```\n".encode(),
        "| id | name | team |\n|---|:--|--|\n| 007 | Ann Lee | Red |\n| 102 | 王小明 | |\n".encode(),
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
        (b"id,name\n1,Ann\n2 Bob Ng\n", "row 3: its cells are not separated"),
        (f"id,name,team\n1,Ann{COMMA}Red\n".encode(), "row 2: its cells are not separated"),
        (b"", "columns id and name"),
        pytest.param(zipped({"xl/workbook.xml": " " * 21 * 2**20}), "limit of 20 MB", id="a workbook that swells"),
    ],
)
def test_a_bad_roster_names_the_cause(content, words):
    with pytest.raises(ArenaError, match=words):
        parse_roster(content, "r.csv")


@pytest.mark.parametrize(
    "none",
    [
        *("-", "--", "\N{EM DASH}", "\N{FULLWIDTH HYPHEN-MINUS}"),
        *("N/A", "(none)", "No team", "Not in a group", "Unassigned", "not applicable"),
        *("無", "未分組", "沒有分組", "尚未分組", "無群組", "暫無", "还没组队"),
    ],
)
def test_a_word_for_none_is_no_team(none):
    roster = parse_roster(f"id,name,team\n1,Ann,{none}\n2,Bob,{none}\n3,Cat,Nano\n4,Dan,無敵\n".encode(), "r.csv")
    assert [student.team for student in roster] == ["", "", "Nano", "無敵"]


def test_a_workbook_is_read_as_it_looks():
    book = Workbook()
    book.active.append(["Notes"])
    sheet = book.create_sheet("7A")
    for row in (["Class 7A"], [], ["座號", "姓名", "組別"], [7, "Ann Lee", 1], [8.0, "王小明"], [411012345678, "Cat"]):
        sheet.append(row)
    sheet["A4"].number_format = "000"
    sheet.merge_cells("C4:C5")
    saved = io.BytesIO()
    book.save(saved)
    roster = understand_roster(saved.getvalue(), "r.xlsx")
    assert roster.students == (
        Student("Ann Lee", "007", team="1"),
        Student("王小明", "8", team="1"),
        Student("Cat", "411012345678"),
    )
    assert roster.notices == ("Only the sheet '7A' is read.",)


def test_every_wrong_row_and_every_column_left_out_is_named():
    roster = understand_roster(b"id,name,Squad,Empty\n1,Ann,Red,\n,Bob,,\n1,Cat,,\n4,,,\n,,Blue,\n", "r.csv")
    assert roster.students == (Student("Ann", "1"), Student("4", "4"))
    assert [error.split(":")[0] for error in roster.errors] == ["r.csv, row 3", "r.csv, rows 2 and 4"]
    assert roster.notices == (
        "This column is left out: Squad.",
        "Row 6 names no student, and is left out.",
        "Row 5 has no name, so the id stands for it.",
    )


@pytest.mark.parametrize("header", ["", "Class list\nWho\tNr\tSquad\n"])
def test_the_caller_may_say_what_the_columns_are(header):
    content = f"{header}Lee, Ann\t1\tRed\nNg, Bob\t2\t\n".encode()
    unknown = understand_roster(content, "r.csv")
    assert [column.examples for column in unknown.columns] == [("Lee, Ann", "Ng, Bob"), ("1", "2"), ("Red",)]
    assert (unknown.has_header, unknown.students) == (bool(header), ())
    told = understand_roster(content, "r.csv", roles=[Role.NAME, Role.ID, Role.TEAM])
    assert not told.errors
    assert told.students == (Student("Lee, Ann", "1", team="Red"), Student("Ng, Bob", "2"))
    assert "same meaning" in understand_roster(content, "r.csv", roles=[Role.NAME, Role.ID, Role.ID]).errors[0]


def test_moodles_addresses_stand_for_its_empty_id_numbers():
    content = b"First name,Last name,ID number,Email address\nAnn,Lee,,ann@example.org\n"
    assert parse_roster(content, "r.csv") == (Student("Ann Lee", "ann@example.org"),)


def test_a_formula_is_written_as_text():
    assert roster_bytes([Pupil("007", "=1+1", "@a")]) == b"id,name,team\r\n007,'=1+1,'@a\r\n"


@given(st.text("='\",;|+-@1a王" + COMMA, min_size=1))
def test_what_is_written_reads_back_the_same(text):
    written = roster_bytes([Pupil("007", text, text + "x")])
    assert parse_roster(written, "r.csv") == (Student(text, "007", team=text + "x"),)


def with_roster(files, roster=ROSTER, **options):
    write({"roster.csv": roster})
    return read_download(files, roster="roster.csv", **options)


def test_entries_named_by_id_team_or_name():
    notices = []
    files = {"Red/bot.py": GREEDY, "7.py": GREEDY, "王小明_作業.py": GREEDY, "A_B/x.py": GREEDY, "bot_101.py": GREEDY}
    assert students(with_roster(files, notices=notices)) == {
        "Red": [("Ann Lee", "101"), ("Bob Ng", "102")],
        "7": [("Cat Wu", "007")],
        "王小明_作業": [("王小明", "11")],
        "A/B": [("Eve Ho", "105")],
        "bot_101": [],
    }
    assert notices == [
        "'王小明_作業' is taken as the entry of 王小明 (11).",
        "bot_101 matches nobody on the roster, but plays.",
    ]


def test_a_team_is_not_the_student_whose_id_is_like_its_name():
    roster = "id,name,team\n01,Ann,\n02,Bob,1\n03,Cat,1\n"
    assert students(with_roster({"1/bot.py": GREEDY}, roster)) == {"1": [("Bob", "02"), ("Cat", "03")]}


@pytest.mark.parametrize("path", ["{}/bot.py", "{}.py"])
@pytest.mark.parametrize(
    "teams",
    [
        ("owls_7_1_a", "cats_8_2_b"),
        ("owls_107_5001_a", "cats_108_5002_b"),
        ("submission_1", "submission_2"),
        ("Red - Blue", "Red - Green"),
    ],
)
def test_a_name_on_the_roster_beats_every_guess(teams, path):
    notices = []
    roster = "id,name,team\n1,Ann,{}\n2,Bob,{}\n".format(*teams)
    bots = with_roster({path.format(team): GREEDY for team in teams}, roster, notices=notices)
    assert students(bots) == {teams[0]: [("Ann", "1")], teams[1]: [("Bob", "2")]}
    assert notices == []


def test_folders_with_short_numbers_are_no_download_even_with_no_roster():
    files = {"owls_7_1_a/bot.py": GREEDY, "cats_8_2_b/bot.py": GREEDY}
    assert students(read_download(files)) == {"cats_8_2_b": [], "owls_7_1_a": []}


def test_moodle_may_turn_a_chinese_name_round():
    bots = with_roster({"小明 王_5_assignsubmission_file/a.py": GREEDY})
    assert students(bots) == {"小明 王": [("王小明", "11")]}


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
