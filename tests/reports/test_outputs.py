import csv
import io
import json
import re
import zipfile
from pathlib import Path

import pytest
from wcwidth import wcswidth

import arena
from arena.files import replacing

from helpers import GREEDY, command, config, feedback, run, write, write_config, zipped

NAMES = ["007", "1e3", "NA", "=1+1", "a|b", "<script>", "王小明", "[red]x", "../up"]


@pytest.fixture(scope="module")
def odd_names(tmp_path_factory):
    folder = tmp_path_factory.mktemp("names")
    (folder / "bot.py").write_text(GREEDY)
    return arena.run(config([{"use": str(folder / "bot.py"), "name": name} for name in NAMES]), folder / "out")


def rows(text):
    return list(csv.DictReader(io.StringIO(text.removeprefix("\ufeff"))))


def test_names_stay_text_and_aligned_in_the_terminal(odd_names):
    lines = str(odd_names).split("\n\n")[1].splitlines()
    assert sorted(line.split()[1] for line in lines[2:]) == sorted(NAMES)
    assert len(set(map(wcswidth, lines))) == 1


def test_names_stay_text_in_markdown(odd_names):
    for file in ("leaderboard.md", "winrates.md"):
        text = (odd_names.folder / file).read_text("utf-8")
        table = [line for line in text.splitlines() if line.startswith("|")]
        assert len({len(re.findall(r"(?<!\\)\|", line)) for line in table}) == 1
        assert all(f"| {name} " in text for name in ("007", "1e3", "NA", r"a\|b", "&lt;script&gt;", r"\[red\]x"))


def test_names_stay_text_in_spreadsheets(odd_names):
    for name in ("leaderboard", "winrates", "starts"):
        text = (odd_names.folder / f"{name}.csv").read_text("utf-8")
        assert text.startswith("\ufeff")
        assert {row["bot"] for row in rows(text)} == {name.replace("=", "'=") for name in NAMES}
    assert sorted(arena.load(odd_names.folder).leaderboard["bot"]) == sorted(NAMES)
    command("export", odd_names.folder, "grades", "--out", "grades.xlsx")
    with zipfile.ZipFile("grades.xlsx") as workbook:
        texts = re.findall("<t>(.*?)</t>", workbook.read("xl/sharedStrings.xml").decode())
        assert {"007", "1e3", "=1+1", "王小明"} < set(texts)
        assert b"<f>" not in workbook.read("xl/worksheets/sheet1.xml")


def test_every_name_gets_its_own_feedback_inside_the_folder(odd_names):
    assert len(list((odd_names.folder / "feedback").iterdir())) == len(NAMES)
    assert not (odd_names.folder / "up.md").exists()


def test_a_note_in_the_zip_is_named_after_its_pupils_too():
    write({"1003.py": GREEDY, "Ann Lee.py": GREEDY, "class.csv": "id,name\n1003,王小明\n1004,Ann Lee\n"})
    run(["1003.py", "Ann Lee.py"], roster="class.csv")
    command("export", "out", "feedback", "--out", "feedback.zip")
    with zipfile.ZipFile("feedback.zip") as archive:
        assert archive.namelist() == ["1003 王小明.md", "Ann Lee.md"]


def test_every_report_tells_a_forfeit_in_a_race_by_the_total():
    write({"stuck.py": "def choose(state):\n    return 1 if state.pile == 20 else 9\n"})
    results = run(["stuck.py", "greedy"], rules="race-2", starts=20)
    files = [(results.folder / name).read_text("utf-8") for name in ("changes.md", "report.html", "feedback/stuck.md")]
    compared = command(
        "compare", "stuck.py", "perfect", "--config", write_config(["greedy"], rules="race-2", starts=20)
    )
    assert compared.stdout.count("race-2, with a total of 18 of 20, where 2 wins") == 1
    for text in (str(results), results.grades["problem"][0], results.changes["about"][0], *files):
        assert "race-2, with a total of 2 of 20" in text and "race-2, pile" not in text


def test_the_columns_are_the_contracts():
    results = run(["random", "greedy"])
    headers = {name: (results.folder / f"{name}.csv").read_text() for name in ("leaderboard", "winrates", "starts")}
    headers |= {what: command("export", "out", what).stdout for what in ("results", "history", "grades")}
    assert {name: text.splitlines()[0] for name, text in headers.items()} == {
        "leaderboard": "rank,bot,games,wins,win_rate,win_rate_low,win_rate_high,elo,"
        "conversion,steals,accuracy,forfeits,score",
        "winrates": "rules,bot,opponent,games,wins,win_rate",
        "starts": "rules,start,bot,games,wins,win_rate",
        "results": "rules,start,first,second,games,first_wins",
        "history": "run,date,bot,rank,win_rate,score,version",
        "grades": "student,id,late,bot,rank,win_rate,conversion,forfeits,problem,score,alias,same_as",
    }
    game = json.loads(command("export", "out", "games").stdout.splitlines()[0])
    assert list(game) == ["rules", "start", "first", "second", "moves", "winner", "ending"]


def test_the_byte_order_mark_comes_first_though_the_name_that_needs_it_comes_late():
    run(["random", "greedy"], rules={"dice": "dice", "骰子": "race-3"})
    command("export", "out", "results", "--out", "results.csv")
    text = Path("results.csv").read_text("utf-8")
    assert text.startswith("\ufeffrules,")
    assert text.count("\ufeff") == 1


def test_a_report_that_cannot_be_written_does_not_hold_up_the_others():
    blocked = run(["random", "greedy"]).folder / "leaderboard.csv"
    blocked.unlink()
    blocked.mkdir()
    with pytest.raises(arena.ArenaError, match=r"(?s)leaderboard\.csv.*other reports are up to date"):
        run(["random", "greedy", "nines"])
    for name in ("changes.md", "winrates.csv", "leaderboard.md", "report.html", "feedback/nines.md"):
        assert "nines" in Path("out", name).read_text("utf-8")


def test_the_tables_add_up_to_the_games():
    results = run(["random", "noisy", "nines"], rules=["dice", "race-3"], starts=["9..20", 2000], games=3)
    games = results.games.assign(first_wins=lambda table: table["winner"] == "first")
    games["bot"] = games["first"].where(games["first_wins"], games["second"])
    keys = ["rules", "start", "first", "second"]
    assert results.results.set_index(keys)["first_wins"].to_dict() == games.groupby(keys)["first_wins"].sum().to_dict()
    keys = ["rules", "start", "bot"]
    assert results.starts.query("wins > 0").set_index(keys)["wins"].to_dict() == games.groupby(keys).size().to_dict()


class TestPrivacy:
    @pytest.fixture(autouse=True)
    def _contest(self):
        leaky = "print('{0}_OUTPUT')\ndef choose(state):\n    assert state.pile != 21, '{0}_ERROR'  # {0}_CODE\n"
        leaky += "    return state.legal"
        files = {"annlee_7654321_1_bot.py": leaky.format("ANN"), "bokim_8765432_2_bot.py": leaky.format("BO")}
        write({"download.zip": zipped(files)})
        rules = {"dice": "dice", "secret": {"generate": 1, "seed": 987654321}}
        claims = [{"bot": "annlee", "rules": "dice", "starts": 21, "expect": "refuted", "note": "Ann's idea"}]
        self.results = run(["download.zip", "random"], rules=rules, aliases=True, claims=claims)
        self.page = (self.results.folder / "report.html").read_text("utf-8")

    def test_the_page_holds_no_code_output_id_path_name_or_secret_seed(self, tmp_path):
        secrets = ("ANN_", "BO_", "7654321", "8765432", str(tmp_path), "annlee", "bokim", "Ann's", "987654321")
        assert [secret for secret in secrets if secret in self.page] == []

    def test_feedback_shows_an_entrants_own_secrets_and_no_others(self):
        note = feedback(self.results, "annlee")
        assert all(f"ANN_{kind}" in note for kind in ("OUTPUT", "ERROR", "CODE"))
        assert "BO_" not in note
        assert "bokim" not in note
        assert re.search(r"it is called (.+)\.", note)[1] in self.page
        assert "would have won" in note


def test_a_bots_output_cannot_steer_the_terminal_or_leave_its_fence():
    write({"loud.py": "print('```\\n# Heading \\x1b[2J')\nraise ValueError('\\x1b[31m')"})
    done = command("run", write_config(["loud.py", "random"]), "--out", "out")
    note = feedback(arena.load("out"), "loud")
    assert "\x1b" not in done.stdout + done.stderr + note + Path("out/arena.log").read_text()
    assert "````text\n```\n# Heading" in note


def test_a_file_is_replaced_whole_or_not_at_all(tmp_path):
    write({"table.csv": "old"})
    with pytest.raises(KeyboardInterrupt), replacing(Path("table.csv")) as file:
        file.write(b"half")
        file.flush()
        assert Path("table.csv").read_text() == "old"
        raise KeyboardInterrupt
    assert [(path.name, path.read_text()) for path in tmp_path.iterdir()] == [("table.csv", "old")]
