import io
import shutil
import stat
import zipfile
from dataclasses import replace
from pathlib import Path

import pytest
import yaml

import arena
from arena.entries.roster.students import Student

from helpers import GREEDY, RANDOM, REPOSITORY, posix_only, write, zipped
from reading_entries import USES_HELPER, read


def test_canvas(entries):
    bots = entries(
        {
            "ann_101_5001_bot.py": "old",
            "ann_101_5002_helper.py": "",
            "ann_LATE_101_5009_bot-1.py": USES_HELPER,
            "ann_102_5003_first_try.py": RANDOM,
            "ann_102_5004_final.py": GREEDY,
            "王小明_103_5005_作業.zip": zipped({"作業/bot.py": GREEDY, "__MACOSX/作業/._bot.py": "junk"}),
            "cat_104_5006_essay.pdf": "%PDF",
            "dan_105_text.html": "<p>",
        }
    )
    assert {name: replace(bot.submission.students[0], site_id="") for name, bot in bots.items()} == {
        "ann": Student("ann", "101", late=True),
        "ann-2": Student("ann", "102"),
        "王小明": Student("王小明", "103"),
        "cat": Student("cat", "104"),
        "dan": Student("dan", "105"),
    }
    assert bots["ann"].files == {"bot.py": USES_HELPER.encode(), "helper.py": b""}
    assert (bots["ann-2"].main, bots["王小明"].main) == ("final.py", "bot.py")
    assert "no bot was found, only essay.pdf" in str(bots["cat"].problem)


@pytest.mark.parametrize("glue", ["/", "_/", "_"])
def test_moodle(entries, glue):
    bots = entries(
        {
            f"Ann O'Neil_7_assignsubmission_file{glue}mine.py": USES_HELPER,
            f"Ann O'Neil_7_assignsubmission_file{glue}helper.py": "",
            f"王小明_8_assignsubmission_file{glue}card.yaml": "advice: []",
            f"Cat_9_assignsubmission_onlinetext{glue}onlinetext.html": "",
        }
    )
    assert {name: (bot.submission.students[0].id, bot.form) for name, bot in bots.items()} == {
        "Ann O'Neil": ("7", "python"),
        "王小明": ("8", "card"),
        "Cat": ("9", "broken"),
    }
    assert set(bots["Ann O'Neil"].files) == {"mine.py", "helper.py"}


def test_a_file_folder_or_zip_for_each_student(entries):
    bots = entries(
        {
            "ann.py": USES_HELPER,
            "ann.pdf": "",
            "helper.py": "",
            "bob/project/src/player.py": USES_HELPER,
            "bob/project/src/helper.py": "",
            "bob/project/src/table.json": "{}",
            "bob/project/report.pdf": "",
            "bob/.DS_Store": "",
            "cat.zip": zipped({"Main.java": "void main"}),
            "dan/notes.txt": "",
            "eve/one.py": GREEDY,
            "eve/two.py": GREEDY,
            "fay.docx": "",
            "gus.zip": "not a zip",
            "hal.yaml": "advice: [{take: x}]",
            "README.md": "",
        }
    )
    assert {name: sorted(bot.files) for name, bot in bots.items() if bot.form != "broken"} == {
        "ann": ["ann.py", "helper.py"],
        "bob": ["helper.py", "player.py", "table.json"],
        "cat": ["Main.java"],
    }
    reasons = {
        "dan": "only notes.txt",
        "eve": "one.py and two.py",
        "fay": "only fay.docx",
        "gus": "damaged",
        "hal": "line 1",
    }
    assert {
        name: reasons[name] in str(bot.problem) for name, bot in bots.items() if bot.form == "broken"
    } == dict.fromkeys(reasons, True)


def test_an_empty_folder_is_listed():
    write({"entries/ann/bot.py": GREEDY})
    assert list(read("entries")) == ["ann"]
    Path("entries/bob").mkdir()
    assert "no files" in str(read("entries")["bob"].problem)


def test_importing_a_rival_does_not_fetch_it(entries):
    bots = entries(
        {"thief.py": "import rival, team\n" + GREEDY, "rival.py": GREEDY, "team/bot.py": GREEDY, "team/x.py": ""}
    )
    assert (sorted(bots), list(bots["thief"].files)) == (["rival", "team", "thief"], ["thief.py"])


def link_in_zip():
    buffer, link = io.BytesIO(), zipfile.ZipInfo("bot.py")
    link.external_attr = (stat.S_IFLNK | 0o777) << 16
    with zipfile.ZipFile(buffer, "w") as archive:
        archive.writestr(link, "../rival/bot.py")
    return buffer.getvalue()


@pytest.mark.parametrize(
    ("archive", "words"),
    [
        (lambda: zipped({"bot.py": GREEDY, "../../escaped.py": ""}), "leads outside"),
        (lambda: zipped({"bot.py": GREEDY, "..\\escaped.py": ""}), "leads outside"),
        (lambda: zipped({"/escaped.py": GREEDY}), "leads outside"),
        (link_in_zip, "is a link"),
        (lambda: zipped({"bot.py": GREEDY, "zeros": bytes(21 * 2**20)}), "limit of 20 MB"),
        (lambda: zipped({f"{n}.zip": zipped({str(n): bytes(11 * 2**20)}) for n in range(2)}), "limit of 20 MB"),
        (lambda: zipped({f"{n}.py": "" for n in range(1001)}), "limit of 1,000 files"),
        (lambda: zipped({"bot.py": GREEDY, "bot.py/x": ""}), "both a file and a folder"),
    ],
)
def test_a_dangerous_archive_costs_only_its_own_entry(entries, archive, words, tmp_path):
    bots = entries({"ann_1_11_bot.zip": archive(), "bob_2_12_bot.py": GREEDY})
    assert words in str(bots["ann"].problem)
    assert bots["bob"].form == "python"
    assert not list(tmp_path.parent.glob("**/escaped.py"))


@posix_only
def test_a_link_in_a_folder_is_refused():
    write({"entries/ann/bot.py": GREEDY, "entries/bob/bot.py": GREEDY})
    Path("entries/bob/stolen.py").symlink_to("../ann/bot.py")
    assert str(read("entries")["bob"].problem) == "stolen.py is a link"


def test_names_from_a_mac_zip_are_read_as_utf_8():
    name = "王小明".encode()
    write({"mac.zip": zipped({"x" * len(name) + ".py": GREEDY}).replace(b"x" * len(name), name)})
    assert list(read("mac.zip")) == ["王小明"]


def test_names_in_an_old_encoding_stay_apart_and_are_explained():
    archive, notices = zipped({"AAAA.py": GREEDY, "BBBB.py": RANDOM}), []
    write({"old.zip": archive.replace(b"AAAA", "王一".encode("big5")).replace(b"BBBB", "丁一".encode("big5"))})
    assert len(read("old.zip", notices=notices)) == 2
    assert "not in UTF-8" in notices[0]


def test_globs():
    write({"a/ann/bot.py": GREEDY, "a/bob/bot.py": RANDOM, "z/cat.zip": zipped({"x.py": GREEDY})})
    write({"z/canvas.zip": zipped({"dan_1_11_bot.py": GREEDY, "eve_2_12_bot.py": GREEDY}), "c/fay_3_13_bot.py": GREEDY})
    assert list(read("a/*/bot.py")) == ["ann-bot", "bob-bot"]
    assert list(read("a/*", "z/*.zip", "c/*.py")) == ["ann", "bob", "cat", "dan", "eve", "fay"]
    assert list(read("a/ann/*.py", "a/ann/bot.py")) == ["bot"]


def test_nothing_is_left_out_without_a_word():
    write({"e/ann.py": USES_HELPER, "e/helper.py": "", "e/late_bob.py": GREEDY})
    notices = []
    assert list(read("e/*.py", notices=notices, exclude=["Late_*", "nobody"])) == ["ann"]
    assert "taken as a helper of 'ann'" in notices[0]
    assert "'nobody' matches no bot" in notices[1]


UNTIDY = {
    "e/ann.py": GREEDY,
    "e/bob.py": GREEDY + "syntax error",
    "e/util.py": "SIZE = 3",
    "e/test_bots.py": "from ann import choose\ndef test_it(): ...",
    "e/old/one.py": GREEDY,
    "e/old/two.py": GREEDY,
    "e/notes.txt": "to do",
}


def test_the_advice_for_files_with_no_bot_leaves_them_out():
    write(UNTIDY)
    notices = []
    read("e", notices=notices)
    advised = yaml.safe_load(notices.pop().partition("as in: ")[2])
    assert advised == {"exclude": ["notes", "old", "test_bots", "util"]}
    assert (list(read("e", notices=notices, **advised)), notices) == (["ann", "bob"], [])


def test_exclude_takes_files_and_folders_which_need_not_be_there():
    write(UNTIDY)
    notices = []
    patterns = ["test_*.py", "util.py", "old/", "*.txt", "conftest.py", "tests/", "*.md"]
    assert (list(read("e", notices=notices, exclude=patterns)), notices) == (["ann", "bob"], [])


@pytest.mark.parametrize(("main", "source"), [("bot.py", GREEDY), ("agent.py", "open('q.json')\n" + GREEDY)])
def test_the_advice_for_one_bots_folder_makes_it_one_bot(main, source):
    write({f"qbot/{main}": source, "qbot/q.json": "{}"})
    notices = []
    read("qbot", notices=notices)
    [advice] = notices
    line = yaml.safe_load(advice[advice.index("{") : advice.index("}") + 1])
    assert {name: set(bot.files) for name, bot in read(line).items()} == {"qbot": {main, "q.json"}}


def test_a_bot_among_others_is_told_how_to_keep_its_data():
    write({"e/ann.py": GREEDY, "e/q.py": "open('q.json')\n" + GREEDY, "e/q.json": "{}"})
    notices = []
    read("e", notices=notices)
    [advice] = notices
    assert advice.startswith("q names q.json") and advice.endswith("e/q/.")


def test_a_damaged_download_is_the_teachers_error():
    write({"download.zip": zipped({"ann.py": GREEDY})[:-10]})
    with pytest.raises(arena.ArenaError, match=r"download\.zip is damaged"):
        read("download.zip")


@pytest.mark.parametrize("lines", [["clone/bots"], ["perfect", "clone/bots/*.py", "noisy"], [str(REPOSITORY / "bots")]])
def test_the_bots_of_a_clone_are_the_bundled_ones_and_a_pupils_copy_is_not(lines):
    shutil.copytree(REPOSITORY / "bots", "clone/bots", copy_function=shutil.copyfile)  # Wine lacks what copy2 needs
    write({"clone/arena/version.py": "", "class/perfect.py": (REPOSITORY / "bots" / "perfect.py").read_bytes()})
    bots = read(*lines)
    assert all(bot.bundled for bot in bots.values())
    assert bots["perfect"].digest == read("perfect")["perfect"].digest != read("class")["perfect"].digest
