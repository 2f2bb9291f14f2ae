"""The catalogue, and the language of commands, reports and new contests."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
import yaml
from wcwidth import wcswidth

from arena import cli
from arena.cli.languages import command_language
from arena.contest.new_folder import template_files
from arena.contest.starter_words import reword_file
from arena.text.language import Text, _, paragraph, plural, speaking

import catalogue
from helpers import ARENA, command, feedback, run, write

CHINESE = os.environ | {"ARENA_LANG": "zh-TW"}
UPDATE = "Run 'python tools/catalogue.py', and see docs/contributing.md."


def placeholders(template):
    return set(re.findall(r"\{[^{}]*\}", template))


def is_chinese(text):
    return bool(re.search("[\u4e00-\u9fff]", text))


def english_phrases(text):
    """Four plain words in a row, which no name, command or key has."""
    return re.findall(r"(?:\b[A-Za-z]+,? ){3}[a-z]+\b", re.sub(r"arena [\w -]+", "", text))


def test_no_entry_is_missing_or_stale():
    entries = catalogue.read("arena")
    assert {message.id for message in entries if message.id} == set(catalogue.templates()), UPDATE
    assert catalogue.untranslated(entries) == []
    assert [message.id for message in entries if message.fuzzy] == []


@pytest.mark.parametrize("domain", ["arena", "click"])
def test_the_compiled_catalogue_is_current(domain):
    assert (catalogue.FOLDER / f"{domain}.mo").read_bytes() == catalogue.compiled(catalogue.read(domain)), UPDATE


def test_translations_keep_the_placeholders():
    for message in catalogue.read("arena"):
        english, chinese = (message.id[1], message.string[0]) if message.pluralizable else (message.id, message.string)
        assert placeholders(chinese) == placeholders(english), english


def test_a_sentence_can_be_stored_and_shown_in_another_language():
    stored = json.dumps(_("Error: {message}", message=plural("{count:,} bot", "{count:,} bots", count=1)).to_data())
    with speaking("zh-TW"):
        assert Text.from_data(json.loads(stored)) == "錯誤\N{FULLWIDTH COLON}1 個機器人"
    assert Text.from_data(json.loads(stored)) == "Error: 1 bot"


def test_chinese_has_spaces_around_latin_names_alone_and_keeps_those_within_a_name():
    with speaking("zh-TW"):
        assert _("{others} and {last}", others="小明", last="nines") == "小明和 nines"
        assert _("{others} and {last}", others="nines", last="王 小明") == "nines 和王 小明"


def test_sentences_are_joined_by_a_space_unless_wide_punctuation_parts_them():
    assert paragraph(["One.", "Two."]) == "One. Two."
    assert paragraph(["輪到你。", "nines 贏了。"]) == "輪到你。nines 贏了。"


@pytest.mark.parametrize(
    ("variables", "on_terminal", "in_pipe"),
    [
        ({"ARENA_LANG": "zh-TW", "LANG": "en_US.UTF-8"}, "zh-TW", "zh-TW"),
        ({"ARENA_LANG": " zh_tw "}, "zh-TW", "zh-TW"),
        ({"ARENA_LANG": "en", "LANG": "zh_TW.UTF-8"}, "en", "en"),
        ({"ARENA_LANG": "", "LANG": "zh_TW.UTF-8"}, "zh-TW", "en"),
        ({"LANG": "zh_HK.Big5"}, "zh-TW", "en"),
        ({"LANG": "zh_CN.UTF-8"}, "en", "en"),
        ({"LC_ALL": "C", "LANG": "zh_TW.UTF-8"}, "en", "en"),
        ({"LANGUAGE": "fr:zh_TW:en", "LANG": "fr_FR.UTF-8"}, "zh-TW", "en"),
    ],
)
def test_the_systems_language_counts_on_a_terminal_alone(monkeypatch, variables, on_terminal, in_pipe):
    monkeypatch.setattr(os, "environ", variables)
    monkeypatch.setattr("sys.stdout.isatty", lambda: True)
    assert command_language() == on_terminal
    monkeypatch.setattr("sys.stdout.isatty", lambda: False)
    assert command_language() == in_pipe


def test_an_unknown_language_is_named_and_the_command_still_answers():
    done = command("solve", "dice", env=os.environ | {"ARENA_LANG": "klingon"})
    assert "'klingon'" in done.stderr
    assert "multiples of 9" in done.stdout


@pytest.mark.parametrize("name", ["", *cli.commands.commands])
def test_help_is_chinese_and_fits_the_terminal(name):
    text = command(*name.split(), "--help", env=CHINESE | {"COLUMNS": "80"}).stdout
    assert text.startswith("用法")
    assert english_phrases(text) == []
    assert max(map(wcswidth, text.splitlines()[1:])) <= 80


@pytest.mark.parametrize(
    ("line", "status"),
    [
        ("solve pentagon --starts 1..20", 0),
        ("verify nines --rules dice", 1),
        ("review dice --start 20 6 4 5 3 2", 0),
        ("solve dize", 2),
        ("review dice --start 20 6 6", 2),
        ("rnu", 2),
        ("solve", 2),
        ("solve dice --strats 1", 2),
        ("solve dice --starts", 2),
        ("play dice --start 9 --seat third", 2),
    ],
)
def test_answers_and_errors_are_chinese(line, status):
    done = command(*line.split(), status=status, env=CHINESE)
    assert is_chinese(done.stdout + done.stderr)
    assert english_phrases(done.stdout + done.stderr) == []


def test_json_is_the_same_in_every_language():
    line = [*ARENA, "verify", "nines", "--rules", "dice", "--json"]
    english, chinese = (subprocess.run(line, capture_output=True, env=env) for env in (os.environ, CHINESE))
    assert (chinese.returncode, chinese.stdout) == (1, english.stdout)


def test_a_configs_language_sets_its_reports_and_feedback_but_no_table_of_data():
    write({"idle.py": "def choose(state):\n    pass\n"})
    bots = ["idle.py", "greedy", "perfect"]
    english, chinese = (run(bots, out=tag, language=tag) for tag in ("en", "zh-TW"))
    texts = [path.read_text("utf-8") for path in chinese.folder.rglob("*.md")]
    assert [english_phrases(text) for text in texts if is_chinese(text)] == [[]] * 6
    assert "return" in feedback(chinese, "idle")
    assert '<html lang="zh-TW">' in (chinese.folder / "report.html").read_text("utf-8")
    for table in ("leaderboard.csv", "winrates.csv", "starts.csv"):
        assert (chinese.folder / table).read_bytes() == (english.folder / table).read_bytes()


def test_a_chinese_contest_differs_in_its_words_alone():
    command("init", "contest", "--lang", "zh-tw")
    english = {name: text for name, text in template_files().items() if not name.startswith("levels/")}
    for name, text in english.items():
        chinese = Path("contest", name).read_text("utf-8")
        assert is_chinese(chinese), name
        if name.startswith("starters/"):
            assert reword_file(name, chinese, lambda words: "") == reword_file(name, text, lambda words: "")
    practice = yaml.safe_load(Path("contest/practice.yaml").read_bytes())
    command("init", "english", "--lang", "en")
    assert practice == yaml.safe_load(Path("english/practice.yaml").read_bytes()) | {"language": "zh-TW"}
    assert english_phrases(Path("contest/handout.md").read_text("utf-8")) == []
