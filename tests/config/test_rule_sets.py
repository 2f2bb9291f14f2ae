import itertools

import numpy as np
import pandas as pd
import pytest

import arena
from arena.config.lookup import find_config, find_rule_set, find_rule_sets

from helpers import write


def rules_of(text):
    write({"mine.yaml": text})
    return find_rule_set("mine.yaml").rules


@pytest.mark.parametrize(
    ("typed", "clean"),
    [
        ("moves: [1\u30012\u30014]", "moves: [1, 2, 4]"),
        ("moves: \u30101\uff0c2\uff0c4\u3011", "moves: [1, 2, 4]"),
        ("moves: 1..3\nforbid: [repeat\u3001Own-Repeat]", "moves: 1..3\nforbid: [repeat, own_repeat]"),
        ("moves: 1..3\nforbid: whole pile", "moves: 1..3\nforbid: [whole_pile]"),
        ("moves: 1..3\nsupply: {1..3: 2}", "moves: 1..3\nsupply: 2"),
        ("moves: 1..6\nsupply: 4\ncount: up", "use: Thirty One"),
        ("use: thirty-one\nmoves: 1..3", "moves: 1..3\nsupply: 4\ncount: up"),
        ("use: thirty-one\nsupply: none", "use: race-6"),
        ("moves: 1..9\ngrowth: 2\nforbid: whole_pile", "use: fibonacci-9"),
    ],
)
def test_two_ways_to_write_one_game(typed, clean):
    assert rules_of(typed) == rules_of(clean)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("moves: {first: 1}", "'second' is missing"),
        ("moves: 1..3\nsupply: {4: 1}", "4 is not a move"),
        ("moves: 1..3\ngrowth: 1.5", "not a whole number"),
        ("moves: 1..100\nsupply: 4", "limit is 35,000 contexts"),
        ("moves: 1..3\npiles: [3, 4, 5]", "with plus signs"),
        ("moves: 1..3\nplayers: 3", "two players and no draws"),
        ("moves: 1..3\nending: draw", "two players and no draws"),
        ("moves: {first: 1, second: 2, third: 3}", "two players and no draws"),
        ("moves: 1..3\nstarts: [[3, 4, 5]]", "with plus signs"),
        ("use: nim\nmoves: 1..3", "moves of 'nim' are fixed"),
    ],
)
def test_a_bad_rule_set_names_its_line_and_cause(text, words):
    with pytest.raises(arena.ArenaError, match=rf"^mine\.yaml, line \d: .*{words}"):
        rules_of(text)


@pytest.mark.parametrize("typed", ["moves:1..3", "moves\uff1a1..3"])
def test_rules_typed_in_place_of_a_name_are_sent_to_a_file(typed):
    with pytest.raises(arena.ArenaError, match="Put them in a file"):
        arena.solve(typed)


def test_a_changed_preset_is_not_shown_under_the_presets_name():
    write({"mine.yaml": "use: race-3\nending: misere", "same.yaml": "use: race-3\nstarts: 20"})
    assert [find_rule_set(file).name for file in ("mine.yaml", "same.yaml")] == ["mine", "race-3"]
    family = find_rule_sets({"use": "race-2..3", "ending": "misere"})
    assert [rule_set.name for rule_set in family] == ["custom-race-2", "custom-race-3"]


def test_a_changed_preset_still_answers_to_the_presets_name():
    write({"cup.yaml": "rules: [{use: race-3, ending: misere}, dice]\nclaims: [{bot: perfect, rules: race-3}]"})
    assert find_rule_set("cup.yaml:race-3").rules.misere
    assert find_config("cup.yaml").claims[0].rule_sets[0].rules.misere


@pytest.mark.parametrize("starts", [np.arange(7, 10), pd.Series([7, 8, 9]), np.array([7.0, 8, 9])])
def test_arrays_do_as_starts(starts):
    assert list(arena.solve("dice", starts).winning_moves) == [7, 8, 9]
    assert find_config({"rules": "dice", "starts": starts}).rule_sets[0].starts == (7, 8, 9)


@pytest.mark.parametrize(
    "arguments", [([1, 2, 3],), (None,), (6,), ("a\0b",), ("dice", 2.5), ("dice", itertools.count(1))]
)
def test_wrong_types_raise_arenas_error(arguments):
    with pytest.raises(arena.ArenaError):
        arena.solve(*arguments)


def test_pythons_none_is_a_param_or_a_key_left_out():
    config = find_config({"limits": {"match_seconds": None}, "bots": [{"use": "noisy", "params": {"a": None}}]})
    assert (config.limits.match_seconds, config.bots[0].params) == (None, {"a": None})
