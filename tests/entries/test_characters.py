from pathlib import Path

import pytest

from arena.api.setup import named_bot, settings
from arena.contest.sources import faulty_line
from arena.text.language import speaking

from helpers import GREEDY, command, needs, score_bot, write

COLON, SPACE, OPEN, CLOSE = "\uff1a", "\u3000", "\u201c", "\u201d"
HARMLESS = f"# {OPEN}note{CLOSE}{COLON}\nx = '{COLON}{SPACE}'\n"


def parts_of(name, source):
    write({name: source.encode()})
    return score_bot(named_bot(name), settings({"rules": "race-3", "starts": "5..6"}, None))


def case(name, source, line, english, chinese, *programs):
    return pytest.param(name, source, line, english, chinese, marks=needs(*programs), id=f"{name}-{english}")


@pytest.mark.parametrize(
    ("name", "source", "line", "english", "chinese"),
    [
        case("a.py", HARMLESS + "def choose(state):\n\xa0\xa0return 1", 4, "non-breaking space", "不換行空格"),
        case("a.py", f"def choose(state):\r\n{SPACE}return 1", 2, "full-width space", "全形空格"),
        case("a.py", HARMLESS + f"def choose(state){COLON}\n  return 1", 3, "full-width colon", "全形冒號"),
        case("a.py", f"print({OPEN}hi{CLOSE})", 1, "curly quote", "彎引號"),
        case("a.py", f'print("hi{CLOSE})', 1, "curly quote", "彎引號"),
        case("a.py.txt", "\nx = max\uff081)", 2, "full-width \uff08 in place of a plain (", "全形"),
        case("a.py", "x = 2 \u2212 1", 1, "in place of a plain -", "符號"),
        case("a.py", "x\u200b = 1", 1, "invisible character <U+200B>", "看不見"),
        case("a.c", f"// {COLON}\nint main() {{\n\xa0return 0; }}", 3, "non-breaking space", "不換行空格", "gcc"),
        case("a.cpp", f"int main() {{\nauto s = {OPEN}a{CLOSE}; }}", 2, "curly quote", "彎引號", "g++"),
        case("a.java", f"public class Bot {{\n{SPACE}int x; }}", 2, "full-width space", "全形空格", "javac"),
        case("a.js", f"\nlet\xa0x = {{a{COLON} 1}};", 2, "full-width colon", "全形冒號", "node"),
        case("a.yaml", f"advice:\n  - take: {OPEN}largest{CLOSE}", 2, "curly quote", "彎引號"),
        case("a.yaml", f"period: 4\nadvice{COLON}\n  - take: 1", 2, "full-width colon", "全形冒號"),
        case("a.yaml", f"advice:\n{SPACE}- take: 1", 2, "full-width space", "全形空格"),
    ],
)
def test_a_character_that_passes_for_a_plain_one_is_named_with_its_line(name, source, line, english, chinese):
    parts = parts_of(name, source)
    [fault] = parts[0].faults
    assert english in str(fault.problem) and f"line {line}" in str(fault.problem)
    with speaking("zh-TW"):
        assert chinese in str(fault.problem)
    assert faulty_line(name, [fault]) == line


def test_strings_and_comments_are_not_blamed_for_another_error():
    [fault] = parts_of("a.py", HARMLESS + f"y = ('{COLON}' 1)  # {SPACE}")[0].faults
    assert "SyntaxError" in str(fault.problem)
    assert not parts_of("b.py", HARMLESS + GREEDY)[0].faults


def test_a_long_name_with_spaces_and_two_suffixes_is_marked():
    assert not parts_of("Ann Lee - take-away contest - final version.py.txt", GREEDY)[0].faults


@pytest.mark.parametrize(("config", "rules"), [("practice.yaml", "race-3"), ("class.yaml", "class.yaml:race-3")])
def test_play_reads_a_bot_in_the_configs_encoding(config, rules):
    Path("old.py").write_bytes(f"name = '功課'\n{GREEDY}".encode("big5"))
    write({config: "rules: race-3\nencoding: big5"})
    played = command("play", rules, "--start", 3, "--seat", "second", "--against", "old.py", input="")
    assert "old plays 3." in played.stdout
