import json
from pathlib import Path

from arena.api.check import check

from helpers import GREEDY, answer, command, needs_guards, write


@needs_guards
def test_check_leaves_out_the_teachers_entries_and_shows_prints_and_mistakes():
    write(
        {
            "practice.yaml": "rules: dice\nstarts: 20..30\nbots: [perfect, submissions.zip]",
            "my.py": "print('hi')\n" + GREEDY,
        }
    )
    text = command("check", "my.py").stdout
    assert all(words in text for words in ("against perfect", "Whole contest", "\nhi\n", "would have won", "ready"))
    assert sorted(path.name for path in Path().iterdir()) == ["my.py", "practice.yaml"]


def test_check_fails_a_bot_that_would_forfeit():
    write({"my.py": "def choose(state):\n    return 3"})
    assert "answered 3, which is not legal" in command("check", "my.py", status=1).stdout


def test_gradescope():
    write({"broken.py": "def choose(", "best.py": GREEDY.replace("max(state.legal)", "state.pile % 4 or 1")})
    write({"race.yaml": "rules: race-3\nstarts: 9..20\nbots: [random]"})
    for bot, status, score in (("broken.py", 1, 0), ("best.py", 0, 100)):
        command("check", bot, "--config", "race.yaml", "--gradescope", "results.json", status=status)
        results = json.loads(Path("results.json").read_text(), parse_constant=lambda word: 1 / 0)
        assert results["score"] == sum(test["score"] for test in results["tests"]) == score
        assert (results["output_format"], list(results["leaderboard"][0])) == ("text", ["name", "value", "order"])


def test_check_opens_with_the_score_and_remembers_the_time_before():
    write({"practice.yaml": "rules: race-3\nstarts: [9..20, 1e15]\nlimits: {moves: 50}\nbots: [random]"})
    write({"my.py": "def choose(state):\n    return state.pile < 99 and state.pile % 4 or []"})
    text = command("check", "my.py", "--workers", 1).stdout
    assert text.startswith("Score: 50.0 of 100")
    assert "right on small piles, guessing on huge ones" in text
    assert len(text.splitlines()) < 30
    write({"my.py": "def choose(state):\n    return state.pile % 4 or []"})
    found = answer("check", "my.py")
    assert (found["score"], found["previous"], found["would_forfeit"]) == (100, 50, False)
    assert [(part["piles"], part["score"]) for part in found["parts"]] == [("small", 100), ("huge", 100)]


def test_check_cuts_its_games_short_and_tells_a_slow_bot_what_it_may_spend(monkeypatch):
    monkeypatch.setattr("arena.api.check._MOST_GAME_SECONDS", 0.2)
    write({"slow.yaml": "rules: race-3\nstarts: 1000\nlimits: {match_seconds: 2}\nbots: [random]"})
    write({"my.py": "import time\ndef choose(state):\n    time.sleep(0.02)\n    return 1"})
    result = check("my.py", "slow.yaml")
    assert result.would_forfeit
    assert "about 4 ms a move" in result.text()
    assert "no time to finish" in result.text()


def test_a_crash_comes_first_and_once_in_check_and_in_the_note():
    write({"practice.yaml": "rules: race-3\nstarts: 20..60\ngames: 1\nbots: [greedy, my.py]"})
    write({"my.py": "def choose(state):\n    return stat.legal[0] if state.pile < 6 else max(state.legal)"})
    checked = command("check", "my.py", "--workers", 1, status=1).stdout
    command("run", "practice.yaml", "--out", "out", "--workers", 1)
    for text in (checked, Path("out/feedback/my.md").read_text()):
        after_score = text.split("guessing gets 0.")[1].strip("*\n")
        assert after_score.startswith("Mend this first: NameError")
        assert text.count("NameError") == 1 and "line 2, in choose" in text and "close to guessing" not in text
