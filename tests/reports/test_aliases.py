import itertools
import re

from arena.api.results import reading
from arena.reports.aliases import aliases_of, public_names

from helpers import run


def aliases_after_a_run_of(*names):
    results = run([{"use": "greedy.yaml", "name": name} for name in names] + ["random"], aliases=True, starts=5)
    with reading(results.folder) as store:
        return public_names(store), store.salt


def test_a_late_entry_never_takes_the_alias_of_a_student_who_is_here_or_away(tmp_path):
    (tmp_path / "greedy.yaml").write_text("period: 1\nadvice: [{remainder: 0, take: [6, 5]}]")
    first, salt = aliases_after_a_run_of("zoe")
    rivals = (f"adam{number}" for number in itertools.count())
    rival = next(name for name in rivals if aliases_of(salt, [name])[name] == first["zoe"])
    for present in ([rival], [rival, "zoe"]):
        names, _ = aliases_after_a_run_of(*present)
        assert names["zoe"] == first["zoe"] != names[rival]
    assert names["random"] == "random"


def test_a_bundled_bot_leaves_under_its_own_name():
    run(["greedy", "random", "nines"], aliases=True, starts=5)
    page = (run(["random", "nines"], aliases=True, starts=5).folder / "report.html").read_text("utf-8")
    assert re.search(r"Removed bots</b>\s*<span>greedy<", page)


def test_there_are_aliases_for_more_names_than_there_are_short_ones():
    assert len(set(aliases_of(b"salt", map(str, range(93_000))).values())) == 93_000
