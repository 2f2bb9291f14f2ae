import re

import pytest

from arena.config.lookup import bundled

from helpers import GREEDY, run, write

FIELD = ["random", "nines", "mine.yaml"]


def night(bots=FIELD, **keys):
    claims = [{"bot": "mine.yaml", "rules": "dice"}]
    text = (run(bots, **{"games": 20, "claims": claims} | keys).folder / "changes.md").read_text()
    return dict(re.findall(r"- \*\*(.+)\*\*: (.+)", text)) or text.splitlines()[-1]


@pytest.fixture(autouse=True)
def _first_night(_in_empty_folder):
    write({"mine.yaml": bundled("bots")["dice_repaired"].read_text()})
    assert night() == "This is the first run, so there is nothing to compare it with."


def test_three_nights():
    assert night().startswith("No changes since run 1 of ")

    write({"mine.yaml": "advice: [{pile: 5, take: 1}]"})
    worse = night()
    assert list(worse) == ["Changed bots", "Changed verdicts", "Win rate fell", "Win rate rose"]
    assert (worse["Changed bots"], worse["Changed verdicts"]) == ("mine", "mine at dice (now refuted, was proved)")
    assert re.fullmatch(r"mine \(8\d\.\d% to 3\d\.\d%\)", worse["Win rate fell"])

    added = night([*FIELD, "perfect"])
    assert added["New bots"].startswith("perfect (rank 1, ")
    assert not {"Changed bots", "Changed verdicts", "Removed bots"} & added.keys()
    assert run(FIELD).history.groupby("run").size().tolist() == [3, 3, 3, 4, 3]


def test_other_luck_is_no_news():
    assert all(night(seed=seed).startswith("No changes") for seed in (1, 2, 3))


def test_forfeits_removals_and_settings():
    write({"flaky.py": GREEDY})
    night([*FIELD, "flaky.py"])
    write({"flaky.py": "def choose(state):\n    return 7 if state.pile == 30 else max(state.legal)"})
    assert night([*FIELD, "flaky.py"])["New forfeits"] == "flaky (60, was 0)"
    removed = night(games=10)
    assert (removed["Removed bots"], removed["Changed settings"]) == ("flaky", "games")
