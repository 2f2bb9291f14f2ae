"""`arena list`, the tables of a run, and the commands that messages suggest."""

import re
import shlex
import zipfile
from pathlib import Path

import pytest

from arena import cli
from arena.config.lookup import bundled
from arena.contest.new_folder import TEMPLATES
from arena.game.presets import PRESET_FORMS

from helpers import GREEDY, command, posix_only, run, write, write_config

FALSE_CLAIM = {"bot": "nines", "rules": "dice", "starts": 9}


def suggested(done):
    """The commands in a command's output. Each ends its line, or stands in single quotes."""
    lines = re.findall(r"(?:: |^ +)arena (.+)$|'arena (\w[^']*)'", done.stdout + done.stderr, re.MULTILINE)
    return [shlex.split(at_the_end or quoted) for at_the_end, quoted in lines]


def follow(done, status=0):
    commands = suggested(done)
    assert commands
    for name, *arguments in commands:
        if name == "serve":  # it would never end
            assert cli.commands.commands[name].make_context(name, arguments).params["folder"].is_dir()
        else:
            command(name, *arguments, status=status)


@posix_only
@pytest.mark.parametrize("template", ["beginners", "nightly"])
def test_what_init_suggests_works(template):
    follow(command("init", "Ann's cup (1)", "--template", template))


@posix_only
def test_what_a_run_suggests_works():
    write_config(["random", "greedy"], "my cup.yaml", claims=[FALSE_CLAIM])
    follow(command("run", "my cup.yaml", "--workers", 1), status=1)
    write({"only claims.yaml": "claims: [{bot: dice_repaired, rules: dice}]"})
    follow(command("run", "only claims.yaml", status=2))


@posix_only
def test_a_report_that_could_not_be_written_is_written_as_suggested():
    Path("my out/winrates.md").mkdir(parents=True)
    refused = command("run", write_config(["random", "greedy"]), "--out", "my out", "--workers", 1, status=2)
    Path("my out/winrates.md").rmdir()
    follow(refused)
    assert Path("my out/winrates.md").is_file()


def test_the_list_has_a_line_for_all_that_is_bundled_and_its_examples_work():
    done = command("list")
    names = re.findall(r"^  (\S+) +\S", done.stdout, re.MULTILINE)
    assert names == [*PRESET_FORMS, *bundled("bots"), *bundled("configs"), *TEMPLATES, "nightly"]
    for arguments in suggested(done):
        if arguments != ["run", "papers"]:  # test_papers.py plays it
            command(*arguments)


@posix_only
def test_what_solve_and_verify_suggest_works():
    write({"my rules.yaml": "moves: 1..3"})
    follow(command("solve", "my rules.yaml", "--card", "my card.yaml"))
    follow(command("verify", status=2), status=1)


@pytest.mark.parametrize("name", ["run", "solve", "verify", "review", "play"])
def test_help_has_an_example_and_mentions_several_piles(name):
    done = command(name, "--help")
    text = " ".join(done.stdout.lower().split())
    assert text.count(f" arena {name} ") > 1  # the first is the usage
    assert all(words in text for words in ("nim", "3+4+5", "python file"))


def test_a_run_names_its_files_and_its_win_rates_can_be_exported():
    done = command("run", write_config(["random", "greedy"]), "--out", "out", "--workers", 1)
    named = set(re.findall(r"\w+\.(?:md|csv|html)|feedback", done.stderr))
    assert named == {path.name for path in Path("out").iterdir() if not path.name.startswith(("arena.", "."))}
    for table in ("winrates", "leaderboard"):
        assert command("export", "out", table).stdout == Path(f"out/{table}.csv").read_text()


@pytest.mark.parametrize(("rank_by", "extra"), [("score", []), ("elo", ["Elo"])])
def test_the_terminal_has_the_rating_only_where_it_decides(rank_by, extra):
    [headings] = re.findall(r"^ +Rank  .*", str(run(["random", "greedy"], rank_by=rank_by)), re.MULTILINE)
    assert re.split(r"  +", headings.strip()) == ["Rank", "Bot", "Score", "Win rate", *extra, "Forfeits"]


def test_several_rule_sets_lead_with_a_table_that_describes_the_bots():
    write({"mine.py": f'#!/usr/bin/env python\r\n"""Takes a lot.\r\n\r\nBy Amy."""\n{GREEDY}'})
    keys = {"rules": ["dice", "race-3"]}
    text = str(run(["nines", "mine.py"], **keys))
    assert re.search(r"^mine +[\d.]+% +[\d.]+% +Takes a lot\.$", text.partition("Rank")[0], re.MULTILINE)
    page = (run(["nines", "mine.py"], aliases=True, **keys).folder / "report.html").read_text()
    assert "For the die game" in page and "Takes a lot" not in page


def test_bots_that_share_a_rank_share_its_number_in_the_matrix():
    twins = [{"use": "greedy", "name": f"twin{number}"} for number in range(12)]
    results = run(["perfect", *twins], rank_by="score", games=1, starts=9)
    labels = re.findall(r"^\| (\w+)\. ", (results.folder / "winrates.md").read_text(), re.MULTILINE)
    assert labels == ["1", *(f"2{letter}" for letter in "abcdefghijkl")]


def test_outside_a_contest_check_speaks_of_no_class():
    text = command("check", "greedy", "--workers", 1).stdout
    assert "forfeits no game" in text
    assert not re.search("hand|class|contest", text)


@pytest.mark.parametrize("wheel", ["", "takeaway_arena-2.0.0-py3-none-any.whl"])
def test_the_practice_zip_says_how_to_install_arena(wheel):
    command("init", "cup", "--template", "beginners")
    write({f"cup/gradescope/{wheel}": "wheel"} if wheel else {})
    command("pack", "cup")
    with zipfile.ZipFile("cup/practice.zip") as pack:
        assert f"pip install {wheel or '.'}\n" in pack.read("README.txt").decode()
        assert (wheel in pack.namelist()) == bool(wheel)


def test_a_winning_card_replaces_no_other_file():
    write({"rules.yaml": "moves: 1..3"})
    assert "rules.yaml exists" in command("solve", "rules.yaml", "--card", "rules.yaml", status=2).stderr
    assert Path("rules.yaml").read_text() == "moves: 1..3"
    for _ in range(2):
        command("solve", "rules.yaml", "--card", "card.yaml")


def test_a_wrong_name_for_a_config_is_explained():
    write({"league.yaml": "", "mine.py": GREEDY})
    assert "Did you mean 'league.yaml'?" in command("run", "league", status=2).stderr
    assert "under 'bots:'" in command("run", "mine.py", status=2).stderr


def test_feedback_shows_the_same_lost_game_only_once():
    write({"ones.py": "def choose(state):\n    return 1", "a.py": GREEDY, "b.py": GREEDY})
    run(["ones.py", "a.py", "b.py"], rules="race-3", starts=3)
    assert Path("out/feedback/ones.md").read_text("utf-8").count("should have won") == 1
