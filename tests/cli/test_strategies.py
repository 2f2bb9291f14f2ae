import re
from pathlib import Path
from xml.etree import ElementTree

import pytest

import arena

from helpers import answer, command, write, write_config

SVG = "{http://www.w3.org/2000/svg}"


def test_solve_answers_at_a_huge_start():
    assert answer("solve", "dice", "--starts", "999999999999999..1e15") == {
        "period": 9,
        "from": 1,
        "losing": [10**15 - 1],
        "winning_moves": {str(10**15 - 1): [], str(10**15): [1, 5]},
        "values": {"999999999999999": 0, "1000000000000000": 1},
        "value_period": 9,
        "value_from": 32,
    }
    assert "exactly the multiples of 9" in command("solve", "dice", "--starts", "1e15").stdout


def test_with_no_period_nothing_is_guessed():
    write({"hard.yaml": f"moves: {[number * number for number in range(1, 101)]}"})
    assert answer("solve", "hard.yaml")["period"] is None
    assert "No period was found within the limit" in command("solve", "hard.yaml").stdout
    assert "period" in command("solve", "hard.yaml", "--starts", "1e9", status=2).stderr


def test_a_conjecture_about_totals_is_told_what_to_write_in_their_place():
    refusal = command("solve", "race-3", "--lost", "Total % 4 = 0", status=2).stderr
    assert "at the top" not in refusal
    advised = refusal.split("as in '")[1].split("'")[0]
    assert answer("solve", "race-3", "--lost", advised)["conjecture"]["verdict"] == "proved"


def test_a_claim_whose_bot_is_missing_fails_and_the_others_are_checked():
    write({"kept/card.yaml": "advice: [{take: 1}]"})
    claims = [
        {"bot": "gone.py", "rules": "dice", "starts": 9, "expect": "refuted"},
        {"bot": "bots/*", "score_at_least": 0},
        {"bot": "kept", "rules": "dice", "starts": 1},
    ]
    file = write_config(["random", "greedy"], claims=claims)
    verified = command("verify", "--config", file, "--junit", "claims.xml", status=1)
    assert "gone.py does not exist" in verified.stderr and "matches no bot's name" in verified.stderr
    assert "1 of 3 verdicts as expected" in verified.stdout and "It can lose" not in verified.stdout
    assert ElementTree.parse("claims.xml").getroot().get("failures") == "2"
    verdicts = {each.bot: each.verdict for each in arena.verify(config=file)}
    assert verdicts == {"kept": "holds", "gone": "bot_missing", "bots/*": "bot_missing"}


def test_a_family_has_a_row_for_each_member():
    assert re.findall(r"^race-(\d) +(\d)", command("solve", "race-2..4").stdout, re.M) == [
        *zip("234", "345", strict=True)
    ]
    rows = command("verify", "halving", "--rules", "no-repeat-4..5", status=1).stdout.splitlines()[2:]
    assert [row.split()[:2] for row in rows] == [["no-repeat-4", "holds"], ["no-repeat-5", "refuted"]]


def test_the_tree_of_a_card_with_a_goal_needs_no_start():
    write({"card.yaml": "goal: 8\nadvice: [{reach: [4, 8]}]"})
    assert command("verify", "card.yaml", "--rules", "race-3", "--tree", "tree.svg").stderr == ""
    assert ElementTree.parse("tree.svg").find(f"{SVG}title").text == "card at race-3, from 8"


def test_the_tree_of_a_python_bot_marks_the_slip():
    command("verify", "nines", "--rules", "dice", "--starts", 9, "--tree", "tree.svg", status=1)
    assert "6 wins" in [text.text for text in ElementTree.parse("tree.svg").iter(f"{SVG}text")]


def test_a_refuted_card_names_its_row_and_hints_at_totals():
    write({"card.yaml": "period: 4\nadvice:\n  - {remainder: 0, take: 1}\n\n  - {take: 4 - remainder}"})
    text = command("verify", "card.yaml", "--rules", "race-3", "--starts", 20, status=1).stdout
    assert "That advice is row 2 of the card, on line 5." in text
    assert "put 'goal: 20' at the top" in text


def test_solve_prints_key_totals_and_writes_the_grid():
    assert "race to 65: 5, 25, 45, 65." in command("solve", "no-repeat-19", "--starts", 65, "--out", "a.CSV").stdout
    assert Path("a.CSV").read_text().startswith("pile,first move,after 1,")
    assert command("solve", "race-3..4", "--starts", 10).stdout.splitlines()[2].endswith(" 2, 6, 10")


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("verify nines --rules dice --tree t.svg", "single start"),
        ("verify nines --rules dice --starts 5000 --tree t.svg --seat third", "not known"),
        ("verify perfect --rules dice --starts 5000 --tree t.svg", "past the limit"),
        ("verify dice_repaired --rules dice --starts 1e15 --tree t.svg", "1,200 arrows"),
        ("solve dice --card c.yaml --out grid.pdf", ".csv, .xlsx or .svg"),
        ("review dice --start 3,4,5 1", "plus signs"),
        ("verify nines", "Name a bot and its rules"),
        ("verify nine --rules dice", "Did you mean 'nines'"),
        ("solve dice --starts 0", "1 or more"),
        ("review dice --start 20 6 1", "Move 2 (1) is not legal"),
        ("review dice --start 3 3 1", "Move 2"),
        ("export nowhere games", "holds no arena.db"),
        ("run paper", "Did you mean 'papers'"),
        ("run dice --exact", "not pure: noisy"),
        ("run dice --workers 0", "workers"),
    ],
)
def test_bad_input_gets_one_message_and_writes_nothing(arguments, words, tmp_path):
    done = command(*arguments.split(), status=2)
    assert (words in done.stderr, len(done.stderr.splitlines()), done.stdout) == (True, 1, "")
    assert list(tmp_path.iterdir()) == []


def test_review_of_an_unfinished_game():
    assert answer("review", "dice", "--start", 20, 6, 4) == {"winner": None, "blunders": [1, 2]}


def test_play_survives_typos_hints_and_reviews():
    text = command("play", "race-3", "--start", 5, "--against", "greedy", input="x\n9\n\nhint\n2\n").stdout
    assert text.count("That is not a legal move") == 3
    assert "The total is 0 of 5" in text
    assert "You can force a win by adding 1." in text
    assert "blunder: 1 would have won" in text
    assert "so greedy wins" in text


def test_play_under_a_supply():
    text = command("play", "thirty-one", "--start", 7, "--against", "greedy", "--seat", "second", input="1\n").stdout
    assert "5 (4 left) and 6 (3 left)" in text
    assert "so you win." in text


def test_play_survives_the_end_of_input():
    assert "The game is not over" in command("play", "dice", "--start", 50, "--seat", "second", input="").stdout


def test_junit():
    claims = [{"bot": "dice_repaired", "rules": "dice", "note": "a < b \ufffe"}, {"bot": "nines", "rules": "dice"}]
    command("verify", "--config", write_config([], claims=claims), "--junit", "claims.xml", status=1)
    suite = ElementTree.parse("claims.xml").find("testsuite")
    assert (suite.get("tests"), suite.get("failures")) == ("2", "1")
    assert [case.find("failure") is not None for case in suite] == [False, True]


def test_a_run_names_the_command_that_shows_an_expected_loss():
    claim = {"bot": "nines", "rules": "dice", "starts": 9, "expect": "refuted", "note": "Leave 9p or 9p + 4."}
    file = write_config(["random", "greedy"], claims=[claim, claim | {"starts": 18}])
    assert command("run", file).stderr.endswith(f"loses: arena verify --config {file}\n")
    text = command("verify", "--config", file).stdout
    assert text.count("In the shortest loss") == 1
    assert "The pile holds 6. Here nines allows taking 2. Playing 6 would have won." in text


@pytest.mark.parametrize("file", ["mine.yaml", "mine.py"])
def test_a_name_without_its_suffix_is_offered_the_file(file):
    write({file: ""})
    assert f"Did you mean '{file}'?" in command("verify", "greedy", "--rules", "mine", status=2).stderr
    assert f"Did you mean '{file}'?" in command("verify", "mine", "--rules", "dice", status=2).stderr
