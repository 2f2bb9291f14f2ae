import json
from pathlib import Path

from helpers import GREEDY, command, needs_guards, write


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
