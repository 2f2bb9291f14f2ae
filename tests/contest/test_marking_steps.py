import pytest

from arena.config.lookup import find_config
from arena.contest import marking
from arena.contest.marking import Mark, Unfinished, Upload, mark_further

from helpers import GREEDY, needs_guards, write

pytestmark = needs_guards


@pytest.mark.parametrize(
    ("source", "parts_after_each_step"),
    [
        (GREEDY, [1, 2, 3, 4]),
        (f"def prepare(rules):\n    raise ValueError\n{GREEDY}", [2, 4]),
        (f"import no_such_module\n{GREEDY}", [4]),
    ],
    ids=["sound", "fails for each rule set", "fails for all"],
)
def test_a_step_outlasts_its_time_only_for_loads_that_it_has_seen_fail(monkeypatch, source, parts_after_each_step):
    monkeypatch.setattr(marking, "STEP_SECONDS", 0)
    write({"cup.yaml": "rules: [race-3, race-4]\nstarts: 10..12, 5000..5002\nbots: [greedy, random]\n"})
    upload, config = Upload("bot.py", source.encode()), find_config("cup.yaml")
    result, counts = Unfinished(""), []
    while not isinstance(result, Mark):
        result = mark_further(upload, config, "", result)
        counts.append(len(result.parts))
    assert counts == parts_after_each_step
