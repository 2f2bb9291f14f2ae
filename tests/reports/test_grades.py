import csv
import io
import json
import zipfile
from pathlib import Path

import pytest

import arena
from arena.api.results import reading
from arena.reports.grades.gradebooks import filled_gradebook
from arena.reports.grades.sheets import GradeColumn, read_gradebook
from arena.reports.grades.table import _look_alikes
from arena.standings.tables import Standings

from helpers import command, config, write

PERFECT = "pure = True\ndef choose(state):\n    return state.pile % 4 or 1\n"
USELESS = "def choose(state):\n    print(1)\n"
CANVAS_SHEET = (
    "Student,ID,SIS User ID,SIS Login ID,Section,Bots (77),Essay (78)\r\n"
    "    Points Possible,,,,,10.00,5.00\r\n"
    '"Lee, Ann",101,007,ann,A,,=1+1\r\n'
    '"Ng, Bob",102,008,bob,A,3,EX\r\n'
    '"Wu, Cat",103,009,cat,A,4.50,\r\n'
    '"Ho, Dan",104,010,dan,A,,\r\n'
)
WITH_A_TOTAL = "Student,ID,Bots (77),Final Score\nPoints Possible,,10.00,(read only)\nAnn,101,,\n"


def played(folder, files, **keys):
    write({folder / "download" / name: content for name, content in files.items()})
    bots = [str(folder / "download"), "greedy"]
    arena.run(config(bots, rules={"moves": "1..3"}, **keys), folder / "out", workers=1)
    return folder / "out"


@pytest.fixture(scope="module")
def canvas(tmp_path_factory):
    folder = tmp_path_factory.mktemp("canvas")
    write({folder / "roster.csv": "id,name,team\n007,Ann Lee,Red\n008,Bob Ng,\n009,Cat Wu,\n010,Dan Ho,Red\n"})
    files = {"leeann_LATE_101_5001_bot.py": PERFECT, "ngbob_102_5002_bot.py": USELESS, "zed_199_5003_a.py": PERFECT}
    return played(folder, files, roster=str(folder / "roster.csv"), aliases=True)


@pytest.fixture(scope="module")
def moodle(tmp_path_factory):
    files = {
        "王小明_11_assignsubmission_file/bot.py": PERFECT,
        "Bob Ng_12_assignsubmission_file/bot.py": USELESS,
        "Red_13_assignsubmission_file/bot.py": PERFECT,
    }
    return played(tmp_path_factory.mktemp("moodle"), files)


@pytest.fixture(scope="module")
def seats(tmp_path_factory):
    """A class whose ids are seat numbers, and whose entries came from no course site."""
    folder = tmp_path_factory.mktemp("seats")
    write({folder / "roster.csv": "id,name\n001,林志豪\n002,陳怡君\n003,陳怡君\n004,王小明\n005,Eve Ho\n"})
    files = {"001.py": PERFECT, "002.py": PERFECT, "003.py": USELESS, "004.py": PERFECT}
    return played(folder, files, roster=str(folder / "roster.csv"))


def filled(folder, content, column, points=100):
    with reading(folder) as store:
        return filled_gradebook(Standings(store), content, "sheet.csv", column, points)


def test_every_student_has_a_row(canvas):
    rows = {row["student"]: row for row in csv.DictReader(io.StringIO(command("export", canvas, "grades").stdout))}
    assert {name: (row["id"], row["bot"], row["score"], row["same_as"]) for name, row in rows.items()} == {
        "Ann Lee": ("007", "Red", "100.0", "resembles zed"),
        "Dan Ho": ("010", "Red", "100.0", "resembles zed"),
        "Bob Ng": ("008", "ngbob", "0.0", ""),
        "Cat Wu": ("009", "", "", ""),
        "zed": ("199", "zed", "100.0", "resembles Red"),
    }
    assert (rows["Ann Lee"]["rank"], rows["Ann Lee"]["late"], rows["Cat Wu"]["problem"]) == ("1", "True", "no entry")
    assert rows["Ann Lee"]["alias"] in (canvas / "feedback" / "Red.md").read_text("utf-8")
    command("export", canvas, "grades", "--out", "grades.xlsx")


def test_only_the_teacher_sees_look_alikes(canvas):
    for path in (canvas / "report.html", *canvas.glob("*.md"), *canvas.glob("feedback/*")):
        assert "resembles" not in path.read_text("utf-8")


def test_canvas_gradebook(canvas):
    write({"sheet.csv": CANVAS_SHEET.encode("utf-8-sig")})
    options = ("--into", "sheet.csv", "--column", "bots", "--points", 10, "--out", "filled.csv")
    said = command("export", canvas, "grades", *options).stderr
    expected = CANVAS_SHEET.replace("ann,A,", "ann,A,10.00").replace("A,3,", "A,0.00,").replace("dan,A,", "dan,A,10.00")
    assert Path("filled.csv").read_bytes() == expected.encode("utf-8-sig")
    assert said.splitlines() == [
        "Not in sheet.csv, so not marked: zed (199).",
        "No entry, so left as before: Wu, Cat (103).",
        "Filled in 3 marks.",
    ]


def test_a_sheet_keeps_its_delimiter_and_decimal_mark(canvas):
    sheet = "Student;ID;Section;Bots (77)\nPoints Possible;;;20,00\nLee, Ann;101,00;A;\n"
    content, notices = filled(canvas, sheet.encode(), "Bots (77)")
    assert content.decode() == sheet.replace("A;\n", "A;100,00\n")
    assert notices[0] == "The sheet gives this column 20 points, but the marks are out of 100."
    assert "--" not in "".join(notices)
    write({"sheet.csv": sheet})
    assert "add --points 20." in command("export", canvas, "grades", "--into", "sheet.csv", "--column", "Bots").stderr


def test_an_excused_student_stays_excused(canvas):
    content, notices = filled(canvas, CANVAS_SHEET.encode(), "Essay", 5)
    assert '"Ng, Bob",102,008,bob,A,3,EX\r\n' in content.decode()
    assert "Excused, so left as before: Ng, Bob (102)." in notices
    assert notices[-1] == "Filled in 2 marks."


def test_a_sheet_offers_its_own_columns_and_points():
    def offered(sheet):
        return read_gradebook(sheet.encode(), "sheet.csv").grade_columns()

    assert offered(WITH_A_TOTAL) == [GradeColumn("Bots (77)", 10)]
    worksheet = "Identifier,Full name,Status,Grade,Maximum Grade,Feedback\nParticipant 1,Ann,,,20.00,\n"
    assert offered(worksheet) == [GradeColumn("Grade", 20)]


@pytest.mark.parametrize(
    ("header", "row", "column"),
    [
        (
            "Identifier,Full name,ID number,Grade,Maximum Grade",
            "Participant {pid},{first} {last},{id},{mark},100",
            "Grade",
        ),
        (
            "First name,Last name,ID number,Department,Assignment: Bots (Real),Last downloaded from this course",
            "{first},{last},{id},3,{mark},1790000000",
            "Bots",
        ),
        ("Vorname,Nachname,ID-Nummer,Aufgabe: Bots (Punkte),Zuletzt", "{first},{last},{id},{mark},1790000000", "Bots"),
    ],
)
def test_moodles_sheets_by_seat_number_and_turned_name(seats, header, row, column):
    people = [
        {"pid": 2, "first": "志豪", "last": "林", "id": "001", "mark": "100.00"},
        {"pid": 3, "first": "怡君", "last": "陳", "id": "2", "mark": "100.00"},
        {"pid": 1, "first": "怡君", "last": "陳", "id": "003", "mark": "0.00"},
        {"pid": 5, "first": "Ming", "last": "Wang", "id": "004", "mark": "100.00"},
        {"pid": 4, "first": "Eve", "last": "Ho", "id": "005", "mark": "-"},
        {"pid": 6, "first": "Zed", "last": "Ko", "id": "", "mark": "-"},
    ]
    blank = "\n".join([header, *(row.format(**person | {"mark": "-"}) for person in people)])
    content, notices = filled(seats, blank.encode(), column)
    assert content.decode().splitlines() == [header, *(row.format(**person) for person in people)]
    assert [notice.split(" (")[0] for notice in notices] == [
        "Check Ming Wang",
        "No entry, so left as before: Eve Ho",
        "Not on the class list by this id or name, so left as before: Zed Ko",
        "Filled in 4 marks.",
    ]


def test_namesakes_with_no_id_are_not_guessed(seats):
    sheet = "Identifier,Full name,Grade\nParticipant 7,志豪 林,{}\nParticipant 8,怡君 陳,\n"
    content, notices = filled(seats, sheet.format("").encode(), "Grade")
    assert content.decode() == sheet.format("100.00")
    assert notices[:2] == [
        "Not in sheet.csv, so not marked: 王小明 (004).",
        "Several students have this name or id, so left as before: 怡君 陳 (Participant 8).",
    ]


def test_a_seat_number_does_not_take_a_classmates_row(seats):
    sheet = "Identifier,Full name,ID number,Grade\nParticipant 7,Eve Ho,001,\nParticipant 8,志豪 林,009,{}\n"
    assert filled(seats, sheet.format("").encode(), "Grade")[0].decode() == sheet.format("100.00")


@pytest.mark.parametrize(("seat", "mark"), [("", ""), ("004", "100.00")])
def test_a_seat_number_is_not_sought_among_canvass_own_numbers(seats, seat, mark):
    sheet = "Student,ID,SIS User ID,Bots\n林志豪,7,001,{}\nEve Ho,8,005,\nZed Ko,4,,\nMing Wang,9,{},{}\n"
    content, notices = filled(seats, sheet.format("", seat, "").encode(), "Bots")
    assert content.decode() == sheet.format("100.00", seat, mark)
    assert any("left as before: Zed Ko (4)" in notice for notice in notices)


def test_moodle_worksheet_in_another_language_with_a_team(moodle):
    rows = [
        "識別碼,全名,群組,成績,最高成績",
        "參與者11,王小明,,{},100.00",
        "參與者12,Bob Ng,,{},100.00",
        "參與者13,Cat Wu,Blue,,100.00",  # whose number is that of the group Red
        "參與者14,Dan Ho,Red,{},100.00",
    ]
    sheet = "\n".join(rows) + "\n"
    content, notices = filled(moodle, sheet.format("", "", "").encode(), "成績")
    assert content.decode() == sheet.format("100.00", "0.00", "100.00")
    assert notices == ["No entry, so left as before: Cat Wu (參與者13).", "Filled in 3 marks."]


@pytest.mark.parametrize(("kind", "mark"), [("Percentage", "-"), ("Prozent", "50.00 %")])
def test_moodles_percentages_are_refused_and_its_points_are_preferred(seats, kind, mark):
    sheet = f"First name,Last name,ID number,Assignment: Bots ({kind})\nAnn,Lee,1,{mark}\n".encode()
    with pytest.raises(arena.ArenaError, match="display type Real"):
        filled(seats, sheet, "Bots")
    with pytest.raises(arena.ArenaError, match="display type Real"):
        read_gradebook(sheet, "sheet.csv").check_has_grade_columns()
    both = read_gradebook(sheet.replace(b")\n", b"),Assignment: Bots (Real)\n"), "sheet.csv")
    assert (
        [each.title for each in both.grade_columns()]
        == [both.title(both.column("Bots"))]
        == ["Assignment: Bots (Real)"]
    )


def test_canvas_gives_its_points_in_any_language():
    book = read_gradebook("學生,ID,Bots,Total\n,,Manual Posting,\n  滿分,,20,(唯讀)\nAnn,1,,\n".encode(), "sheet.csv")
    assert [(each.title, each.points) for each in book.grade_columns()] == [("Bots", 20)]


def test_a_german_worksheet(moodle):
    sheet = "ID,Vollständiger Name,Bewertung\nTeilnehmer/in11,王小明,{}\n"
    assert filled(moodle, sheet.format("").encode(), "Bewertung")[0].decode() == sheet.format("100.00")


def test_one_sites_numbers_mark_nobody_in_the_others_sheet(canvas, moodle):
    with pytest.raises(arena.ArenaError, match=r"Nobody in sheet\.csv"):
        filled(moodle, b"Student,ID,Section,Bots\nEve,11,A,\n", "Bots")
    with pytest.raises(arena.ArenaError, match=r"Nobody in sheet\.csv"):
        filled(canvas, b"Identifier,Full name,Grade\nParticipant 101,Eve,\n", "Grade")


@pytest.mark.parametrize(
    ("sheet", "column", "points", "words"),
    [
        (CANVAS_SHEET, "Bot (77)", 10, r"no column 'Bot \(77\)'.*Bots \(77\)"),
        (CANVAS_SHEET, "ID", 10, "says who a student is"),
        (CANVAS_SHEET.replace("Essay", "Bots"), "Bots", 10, "Name one in full"),
        (CANVAS_SHEET, "Bots", float("nan"), "above 0"),
        (WITH_A_TOTAL, "Final Score", 10, "is read only"),
        ("Student,ID,Section\nAnn,101,A\n", "Bots", 10, "no column for grades"),
        ("Who,Bots\nAnn,\n", "Bots", 10, "neither Canvas's"),
    ],
)
def test_a_sheet_that_cannot_be_filled(canvas, sheet, column, points, words):
    with pytest.raises(arena.ArenaError, match=words):
        filled(canvas, sheet.encode(), column, points)


def test_a_large_group_of_look_alikes_is_cut_short():
    group = [f"bot{number}" for number in range(100)]
    assert _look_alikes("bot0", group) == f"resembles {', '.join(group[1:31])} and 69 more"
    assert _look_alikes("bot99", group) == f"resembles {', '.join(group[:30])} and 69 more"


def test_feedback_for_bulk_upload(canvas, moodle):
    command("export", canvas, "feedback", "--out", "canvas.zip")
    with zipfile.ZipFile("canvas.zip") as archive:
        assert archive.namelist() == [
            "leeann_LATE_101_5001_feedback.md",
            "ngbob_102_5002_feedback.md",
            "zed_199_5003_feedback.md",
        ]
        assert archive.read("ngbob_102_5002_feedback.md") == (canvas / "feedback" / "ngbob.md").read_bytes()
    command("export", moodle, "feedback", "--out", "moodle.zip")
    with zipfile.ZipFile("moodle.zip") as archive:
        assert "王小明_11_assignsubmission_file_/feedback.md" in archive.namelist()
    assert "--out feedback.zip" in command("export", canvas, "feedback", status=2).stderr


def test_check_ignores_the_roster_and_gives_gradescope_the_score():
    practice = json.dumps(config(["greedy"], rules={"moves": "1..3"}, roster="missing.csv"))
    write(
        {
            "practice.yaml": practice,
            "bot.py": "def choose(state):\n    return state.pile % 4 if state.pile % 4 > 1 else state.legal[-1]",
        }
    )
    score = json.loads(command("check", "bot.py", "--json", "--gradescope", "results.json").stdout)["score"]
    assert 0 < score < 100
    assert json.loads(Path("results.json").read_text("utf-8"))["score"] == pytest.approx(score, abs=0.05)
