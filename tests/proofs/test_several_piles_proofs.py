"""solve, verify and review in games with several piles."""

import csv
from pathlib import Path

import arena
from arena.reports.pictures.poster import poster_bytes
from arena.reports.words.solutions import solution_in_words

from helpers import answer, write


def test_a_winning_move_is_explained_by_the_binary_sum():
    words = " ".join(solution_in_words(arena.solve("nim", "3+4+5")).split())
    assert "3 3 011 4 4 100 5 5 101 sum 2 010" in words
    assert "So turn that pile into 1, and leave 1+4+5." in words
    assert words.endswith("1 1 001 4 4 100 5 5 101 sum 0 000")


def test_a_piles_memory_is_mentioned_only_where_it_matters():
    assert "moves that were made in it" in solution_in_words(arena.solve("dice", "9+13"))
    assert "moves that were made in it" not in solution_in_words(arena.solve("race-3", "9+12"))


def test_fibonacci_nim_has_a_period_only_because_of_its_cap():
    assert "only because of the cap" in solution_in_words(arena.solve("fibonacci-10", 5))
    assert "cap" not in solution_in_words(arena.solve("dice", 5))


def test_two_piles_are_drawn_as_a_grid():
    content = poster_bytes([arena.solve("wythoff", "0..5 + 0..5").rule_set], None, ".csv")
    rows = list(csv.reader(content.decode("utf-8-sig").splitlines()))[-6:]
    lost = [(down, across) for down, row in enumerate(rows) for across, cell in enumerate(row[1:]) if cell == "lost"]
    assert lost == [(0, 0), (1, 2), (2, 1), (3, 5), (5, 3)]


def test_claims_hold_or_get_a_shortest_losing_game():
    claims = [{"bot": bot, "rules": "nim", "starts": "3+4+5"} for bot in ("perfect", "greedy")]
    sound, refuted = arena.verify(config={"claims": claims})
    assert (sound.verdict, refuted.verdict) == ("holds", "refuted")
    assert refuted.to_dict()["failures"][0]["game"] == ["3+4+0", "3+3+0", "0+3+0", "0+0+0"]


def test_review_marks_the_move_that_gave_the_game_away():
    moves = ["1+4+5", "1 + 4 + 0", "1+3+0", "1+1+0", "0+1+0", "0+0+0"]
    assert answer("review", "nim", "--start", "3+4+5", *moves) == {"winner": "second", "blunders": [3]}


def test_verify_reads_a_bot_in_the_encoding_of_the_config():
    source = 'NAME = "許功蓋"\npure = len(NAME) == 3\ndef choose(state):\n    return max(state.legal) if pure else 0\n'
    write({"cup.yaml": "rules: {race: race-3}\nencoding: big5"})
    Path("bot.py").write_bytes(source.encode("big5"))
    assert [found.verdict for found in arena.verify("bot.py", "cup.yaml:race", "1..3")] == ["holds"]
