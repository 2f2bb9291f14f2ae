from dataclasses import replace
from pathlib import Path

import pytest

import arena
from arena.config.lookup import find_config, find_rule_set, find_rule_sets

from helpers import command, write

CLEAN = """\
rules:
  plain: {moves: 1..6, forbid: [repeat, opposite], ending: misere}
  preset: dice
starts: [10, 20..30, 1000]
games: 1000000
bots: [random, greedy]
"""


def read(content):
    write({"test.yaml": content})
    return find_config("test.yaml")


def meaning(config):
    return replace(config, node=None, bots=[line.use for line in config.bots])


@pytest.mark.parametrize(
    "typed",
    [
        b"\xef\xbb\xbf" + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode(),
        CLEAN.encode("utf-16"),
        CLEAN.replace("1..6", "1-6"),
        CLEAN.replace("1..6", "1 .. 6"),
        CLEAN.replace("1..6", "1\u20136"),
        CLEAN.replace("1..6", "\uff11..\uff16"),
        CLEAN.replace("1..6", "[6, 1..5, 2]"),
        CLEAN.replace("preset: dice", "preset: Dice"),
        CLEAN.replace("preset: dice", "preset: {use: dice-6}"),
        CLEAN.replace("misere", "Misère"),
        CLEAN.replace("1000]", "1_000]"),
        CLEAN.replace("1000000", "1e6"),
        CLEAN.replace("[10,", "[010,"),
        CLEAN.replace("[10, 20..30, 1000]", "10, 20..30, 1000"),
        CLEAN.replace("games", "Games"),
        CLEAN.replace("dice", "\uff44\uff49\uff43\uff45"),
        CLEAN.replace(" ", "\xa0"),
        "---\n" + CLEAN + "exclude:\n...\n",
    ],
)
def test_a_file_as_people_type_it_reads_as_the_clean_one(typed):
    assert meaning(read(typed)) == meaning(read(CLEAN))


@pytest.mark.parametrize("name", ["no", "2026", "010", "1e3", "null"])
def test_names_are_taken_as_typed(name):
    config = read(f"name: {name}\nrules: {{{name}: dice}}\nbots: [{{use: random, name: {name}}}]")
    assert config.name == config.rule_sets[0].name == config.bots[0].name == name


BOMB = "a: &a [x, x, x, x, x, x, x, x, x, x]\n" + "".join(
    f"{new}: &{new} [{', '.join([f'*{old}'] * 10)}]\n" for old, new in zip("abcdefgh", "bcdefghi", strict=True)
)


@pytest.mark.parametrize(
    ("change", "line", "words"),
    [
        ("games: 2\ngames: 3", 5, "on line 4 too"),
        ("gmaes: 2", 4, "Did you mean 'games'"),
        ("limits:\n\tmoves: 2", 5, "Indent with spaces"),
        ("limits: {move_seconds: 0}", 4, "above 0"),
        ("limits: {move_seconds: nan}", 4, "above 0"),
        ("```", 4, "pasted example"),
        ("games\uff1a2\nseed: 1", 4, "full-width colon"),
        ("exclude: [*.py]  # note\uff1a a colon in a comment is not the cause", 4, "needs quotes"),
        ("games: -1", 4, "Write 0 or more"),
        ("games: 2.5", 4, "not a whole number"),
        ("games: [1, 2]", 4, "single value"),
        ("confine: of", 4, "Did you mean 'off'"),
        ("exclude: [*_late]", 4, "quotes"),
        ("starts: 1..1e15", 3, "limit of 100,000"),
        ("starts: 1e16", 3, "limit of 1,000,000,000,000,000"),
        ("starts: 30..20", 3, "Write 20..30"),
        ("starts: 1,500", 3, "one number or two"),
        ("rules: {big: {moves: 1..1e9}}", 3, "limit of 10,000"),
        ("rules: {many: {moves: 1..5000}}", 3, "limit of 1,000"),
        ("rules: {odd: {moves: [1, 3], after: {2: 1}}}", 3, "2 is not a move"),
        ("rules: dise", 3, "Did you mean 'dice'"),
        ("rules: race-1..900", 3, "limit of 300"),
        ("bots: [random, 'entries/*.py']", 3, "matches nothing"),
        ("bots: [random]", 3, "needs two bots"),
        ("bots: [random, random]", 3, "Two bots are called"),
        ("bots: [random, gredy]", 3, "Did you mean 'greedy'"),
        ("bots: [random, {use: dice_repaired, params: {a: 1}}]", 3, "Only a Python bot"),
        ("bots: [random, {command: [./missing]}]", 3, "not found"),
        ("claims: [{bot: nines, rules: dice, starts: 1e9}]", 4, "limit of 100,000"),
        (BOMB, 9, "limit of 1,000,000 values"),
        ("name: " + "[" * 50_000, 4, "limit of 20 levels"),
    ],
    ids=lambda value: str(value)[:30],
)
def test_bad_input_names_the_line_and_the_remedy_and_writes_nothing(change, line, words):
    base = [text for text in ("rules: dice", "starts: 9", "bots: [random, greedy]") if text[:5] != change[:5]]
    write({"bad.yaml": "\n".join([*base, change])})
    with pytest.raises(arena.ArenaError, match=rf"^bad\.yaml, line {line}: .*{words}"):
        arena.run("bad.yaml")
    assert not Path("leaderboards").exists()


@pytest.mark.parametrize(
    ("content", "words"),
    [(b"", "empty"), (b"name: caf\xe9\n", "UTF-8"), (b"#" * 4_000_001, "limit"), (b"- 1", "key")],
    ids=["empty", "latin-1", "huge", "list"],
)
def test_a_file_that_is_no_config_exits_with_2(content, words):
    write({"bad.yaml": content})
    assert words in command("run", "bad.yaml", status=2).stderr


def test_params_are_typed_as_in_yaml_1_2():
    params = read("bots: [{use: noisy, params: {a: 0.3, b: 010, c: no, d: true, e: '7', f: [1e3, ~]}}]").bots[0].params
    assert params == {"a": 0.3, "b": 10, "c": "no", "d": True, "e": "7", "f": [1000.0, None]}


def test_every_way_to_name_rules():
    write(
        {
            "squares.yaml": "moves: [1, 4, 9]",
            "all.yaml": "rules: {mine: {use: pentagon, starts: 9..45 by 9}, s: {generate: 2}}",
        }
    )
    assert find_rule_set("squares.yaml").rules.moves == (1, 4, 9)
    assert find_rule_set("all.yaml:mine").starts == (9, 18, 27, 36, 45)
    assert find_rule_set("all.yaml:mine").rules == find_rule_set("no-repeat-5").rules
    assert [each.name for each in find_rule_sets("all.yaml:s")] == ["s-1", "s-2"]
    assert [each.name for each in find_rule_sets("race-2..4")] == ["race-2", "race-3", "race-4"]
    assert find_rule_set("papers:race-to-20").rules.counts_up


@pytest.mark.parametrize(
    ("card", "words"),
    [
        ("advice: [{remainder: 1, take: 1}]", "needs a period"),
        ("period: 9\nadvice: [{remainder: 9, take: 1}]", "Write 0"),
        ("advice: [{pile: 1}]", "'take' is missing"),
        ("advice: [{pile: 1e7, take: 1}]", "limit of 1,000,000"),
    ],
)
def test_a_bad_card_is_explained(card, words):
    write({"card.yaml": card})
    with pytest.raises(arena.ArenaError, match=rf"card\.yaml, line \d: .*{words}"):
        arena.verify("card.yaml", "dice")
