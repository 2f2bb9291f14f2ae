from itertools import pairwise
from pathlib import Path

import pytest

from arena.entries.courses.sites import upload_order
from arena.entries.entry import uploaded_entry

from helpers import GREEDY, RANDOM, write, zipped
from reading_entries import USES_HELPER, read, read_download, source, students, zipped_in


def test_a_canvas_quiz(entries):
    bots = entries({"lee101_question_555_9001_bot.py": GREEDY, "ng102_question_555_9002_bot.py": RANDOM})
    assert students(bots) == {"lee": [("lee", "101")], "ng": [("ng", "102")]}


def test_canvas_marked_anonymously(entries):
    bots = entries(
        {
            "anon_a1B2c_9001_bot.py": USES_HELPER,
            "anon_a1B2c_9002_helper.py": "",
            "LATE_anon_12345_9003_bot.py": GREEDY,
        }
    )
    assert set(bots["anon_a1B2c"].files) == {"bot.py", "helper.py"}
    assert {name: bot.submission.students[0].late for name, bot in bots.items()} == {
        "anon_a1B2c": False,
        "anon_12345": True,
    }


@pytest.mark.parametrize("with_plain_name", [True, False])
def test_canvas_names_and_files_may_hold_numbers(with_plain_name):
    files = {
        "team_1_101_5001_bot.py": GREEDY,
        "team_2_LATE_102_5002_bot.py": GREEDY,
        "ann_103_5003_41101234_bot.py": GREEDY,
        "bob_104_5004_bot_2024_10_final.py": GREEDY,
    }
    bots = read_download(files | ({"cat_105_5005_bot.py": GREEDY} if with_plain_name else {}))
    ids = {name: bot.submission.students[0].id for name, bot in bots.items() if name != "cat"}
    assert ids == {"team_1": "101", "team_2": "102", "ann": "103", "bob": "104"}


@pytest.mark.parametrize(
    "names",
    [
        ("hw_1_2_ann", "hw_1_2_bob"),
        ("hw_1_2_ann", "hw_1_2_bob", "lab_3_4_cat"),
        ("ann_2024_09_bot", "bob_2024_09_bot"),
        ("class_7_11_amy", "class_7_12_bob", "class_8_13_cat"),
    ],
)
@pytest.mark.parametrize("ending", [".py", "/bot.py"])
def test_two_numbers_in_a_name_do_not_merge_students(entries, names, ending):
    notices = []
    assert tuple(entries({name + ending: GREEDY for name in names}, notices=notices)) == names
    assert "look like Canvas's" in notices[0]


def test_a_file_that_may_be_a_resubmission_has_both_names():
    notices = []
    bots = read_download(
        {
            "ann_101_5001_bot.py": GREEDY,
            "ann_101_5002_table-1.json": "1",
            "ann_101_5003_table-2.json": "2",
            "bob_102_5004_bot.py": RANDOM,
            "bob_102_5005_bot-0b7e3f2a-1c4d-4e5f-8a9b-0c1d2e3f4a5b.py": GREEDY,
            "cat_103_5006_bot.py": GREEDY + "open('table.json'), open('table-1.json')",
            "cat_103_5007_table.json": "0",
            "cat_103_5008_table-1.json": "1",
        },
        notices=notices,
    )
    assert bots["ann"].files == {
        "bot.py": GREEDY.encode(),
        "table-1.json": b"1",
        "table-2.json": b"2",
        "table.json": b"2",
    }
    assert bots["bob"].files == {"bot.py": GREEDY.encode()}
    assert (bots["cat"].files["table.json"], bots["cat"].files["table-1.json"]) == (b"0", b"1")
    assert "kept under both names" in notices[0]


def test_it_is_said_when_an_earlier_upload_plays():
    notices = []
    files = {"ann_101_5001_bot.py": GREEDY, "ann_101_5002_better.py": "def chose(state): ..."}
    read_download(files | {"bob_102_5003_bot.py": USES_HELPER, "bob_102_5004_helper.py": ""}, notices=notices)
    assert notices == ["ann uploaded more than once, and plays bot.py."]


def test_blackboard(entries):
    first, second = "Bot_contest_a_lee_attempt_2024-09-24-09-00-00", "Bot_contest_a_lee_attempt_2024-09-25-08-00-00"
    other = "Bot_contest_a_ng_attempt_2024-09-24-10-00-00"
    bots = entries(
        {
            f"{first}.txt": "Name: Ann Lee (a_lee)\r\nAssignment: Bot contest\r\n",
            f"{first}_bot.py": RANDOM,
            f"{first}_helper.py": "",
            f"{second}.txt": "Name: Ann Lee (a_lee)\r\n",
            f"{second}_better.py": USES_HELPER,
            f"{other}.txt": "Name: Bob Ng (a_ng)\n",
            f"{other}_bot.zip": zipped({"bot.py": GREEDY}),
            "Bot_contest_cat_attempt_2024-09-24-11-00-00.txt": "Name: Cat Wu (cat)\n",
        }
    )
    assert students(bots) == {
        "Ann Lee": [("Ann Lee", "a_lee")],
        "Bob Ng": [("Bob Ng", "a_ng")],
        "Cat Wu": [("Cat Wu", "cat")],
    }
    assert set(bots["Ann Lee"].files) == {"better.py", "helper.py"}
    assert bots["Cat Wu"].problem.code == "no_files"


def test_blackboard_without_receipts():
    bots = read_download({f"HW_1_{user}_attempt_2024-09-24-09-00-00_bot.py": GREEDY for user in ("ann", "41101")})
    assert students(bots) == {"ann": [("ann", "ann")], "41101": [("41101", "41101")]}


@pytest.mark.parametrize("glue", ["/", " - "])
def test_brightspace(entries, glue):
    bots = entries(
        {
            f"101-77 - Ann Lee - Sep 24, 2024 926 PM{glue}bot.py": RANDOM,
            f"101-77 - Ann Lee - Oct 1, 2024 1205 AM{glue}bot.py": "old = 1\n" + RANDOM,
            f"101-77 - Ann Lee - Oct 1, 2024 1130 AM{glue}new - final.py": GREEDY,
            f"102-77 - Mary-Jo Ng - Sep 24, 2024 926 PM{glue}bot.py": RANDOM,
            "index.html": "<html>",
        }
    )
    assert students(bots) == {"Ann Lee": [("Ann Lee", "101")], "Mary-Jo Ng": [("Mary-Jo Ng", "102")]}
    assert bots["Ann Lee"].files == {"new - final.py": GREEDY.encode()}


@pytest.mark.parametrize(
    "dates",
    [
        [
            "Dec 31, 2024 1159 PM",
            "Jan 2, 2025 1201 AM",
            "Jan 2, 2025 926 AM",
            "Jan 2, 2025 1201 PM",
            "Jan 2, 2025 101 PM",
        ],
        ["9 October, 2024 21_26", "10 October, 2024 08_00", "1 November, 2024 07_00"],
        ["2024年9月24日 上午1126", "2024年9月24日 下午926", "2024年10月1日 上午800"],
        ["999", "1000"],
    ],
)
def test_the_order_of_uploads(dates):
    assert all(upload_order(earlier) < upload_order(later) for earlier, later in pairwise(dates))


@pytest.mark.parametrize("top", ["Submitted files/", ""])
def test_teams(entries, top):
    bots = entries(
        {
            f"{top}Ann Lee/Bots/Version 2/bot.py": RANDOM,
            f"{top}Ann Lee/Bots/Version 10/better.py": GREEDY,
            f"{top}Ann Lee/Essay/Version 11/essay.docx": "",
            f"{top}Bob Ng/Bots/Version 1/bot.py": USES_HELPER,
            f"{top}Bob Ng/Bots/Version 1/helper.py": "old",
            f"{top}Bob Ng/Bots/Version 2/helper.py": "new",
            f"{top}Cat Wu/Bots/Version 1/bot.py": GREEDY,
            f"{top}Cat Wu/Bots/Version 2/better.py": "def chose(state): ...",
        }
    )
    assert {name: bot.main for name, bot in bots.items()} == {
        "Ann Lee": "better.py",
        "Bob Ng": "bot.py",
        "Cat Wu": "better.py",
    }
    assert bots["Bob Ng"].files["helper.py"] == b"new"


def test_teams_with_one_student_and_working_files():
    files = {"Submitted files/Ann/Bots/Version 1/bot.py": GREEDY, "Working files/Ann/Bots/bot.py": RANDOM}
    assert {name: source(bot) for name, bot in read_download(files).items()} == {"Ann": GREEDY}


def test_gradescope(entries):
    metadata = (
        "---\nsubmission_11:\n  :submitters:\n  - :name: Ann Lee\n    :sid: '007'\n    :email: a@example.org\n"
        "  - :name: Bob Ng\n    :sid:\n    :email: b@example.org\n  :created_at: 2024-09-24 09:00:00.000000000 Z\n"
    )
    bots = entries(
        {
            "assignment_5_export/submission_11/bot.py": GREEDY,
            "assignment_5_export/submission_12/bot.py": RANDOM,
            "assignment_5_export/submission_metadata.yml": metadata,
        }
    )
    assert students(bots) == {
        "Ann Lee & Bob Ng": [("Ann Lee", "007"), ("Bob Ng", "b@example.org")],
        "submission_12": [("submission_12", "")],
    }


def test_a_moodle_team_enters_once(entries):
    senders = {"Team-1-Mei-Ling Wu_11": GREEDY, "Team-1-Bob_12": GREEDY, "Team-2-Cat_13": GREEDY, "Red-Dan_14": RANDOM}
    notices = []
    bots = entries({f"{name}_assignsubmission_file_/bot.py": code for name, code in senders.items()}, notices=notices)
    assert students(bots) == {
        "Team-1": [("Bob", "12"), ("Mei-Ling Wu", "11")],
        "Team-2": [("Cat", "13")],
        "Red": [("Dan", "14")],
    }
    assert notices == ["Bob and Mei-Ling Wu have the same files, and enter once as 'Team-1'."]


def test_moodle_students_with_the_same_files_stay_apart():
    names = ("Bob", "Mary-Ann Lee", "Mary-Jane Ng")
    files = {f"{name}_{number}_assignsubmission_file/bot.py": GREEDY for number, name in enumerate(names)}
    assert tuple(read_download(files)) == names


def test_newer_moodle_teams(entries):
    bots = entries({"Red_3_assignsubmission_file/a.py": GREEDY, "Default group_assignsubmission_file/b.py": RANDOM})
    assert students(bots) == {"Red": [("Red", "3")], "Default group": [("Default group", "")]}


def test_a_flat_folder_of_students_own_names(entries):
    notices = []
    bots = entries(
        {
            "Amy Wu - bot.py": RANDOM,
            "Amy Wu - bot(1).py": USES_HELPER,
            "Amy Wu - helper.py": "amy = 1",
            "Amy Wu - report.pdf": "",
            "Dice Game - Bob Ng.py": GREEDY,
            "Dice Game - 王小明.py": GREEDY,
            "bot.py": GREEDY,
            "bot(1).py": RANDOM,
            "index.js": "process.stdin",
        },
        notices=notices,
    )
    assert list(bots) == ["Amy Wu", "Bob Ng", "bot", "bot(1)", "index", "王小明"]
    assert bots["Amy Wu"].files == {"Amy Wu - bot(1).py": USES_HELPER.encode(), "helper.py": b"amy = 1"}
    assert "one entry by Amy Wu" in notices[0]
    assert "bot.py and bot(1).py do not say" in notices[1]
    if Path("download").is_dir():
        assert read("download/*") == bots


def test_different_bots_under_one_name_are_not_merged():
    notices = []
    assert len(read_download({"Amy Wu - bot.py": GREEDY, "Amy Wu - better.py": RANDOM}, notices=notices)) == 2
    assert "may all be by Amy Wu" in notices[0]


def test_big5_names():
    write({"class.zip": zipped_in("big5", {"許小明.py": GREEDY, "許大同/許功蓋.py": RANDOM})})
    bots = read("class.zip", encoding="big5")
    assert {name: bot.main for name, bot in bots.items()} == {"許小明": "許小明.py", "許大同": "許功蓋.py"}
    notices = []
    assert [bot.form for bot in read("class.zip", notices=notices).values()] == ["python", "python"]
    assert "'encoding: big5'" in notices[0]


def test_backslashes_still_separate_folders_in_an_old_encoding():
    write({"class.zip": zipped_in("cp1252", {"José\\bot.py": GREEDY, "Ann\\bot.py": RANDOM})})
    assert {name: bot.main for name, bot in read("class.zip").items()} == {"Ann": "bot.py", "Jos%E9": "bot.py"}


@pytest.mark.parametrize("file", ["bot(1).py", "x_12_34_bot.py", "Amy - bot.py", "all.zip"])
def test_the_only_students_folder_is_no_wrapper(file):
    content = zipped({"a.py": GREEDY, "b.json": ""}) if file.endswith(".zip") else GREEDY.encode()
    bots = read_download({f"101/{file}": content})
    assert {name: bot.digest for name, bot in bots.items()} == {"101": uploaded_entry("101", file, content).digest}
