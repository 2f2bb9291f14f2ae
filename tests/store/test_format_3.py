"""The stores and tables in format_3.zip were written by commit d9cbbe5, and must never be regenerated.

`mixed` has two runs of games with one pile and with several, `levels` has sampled pairs, and `exact` has exact chances.
"""

import io
import zipfile
from pathlib import Path

import pandas as pd
import pytest

import arena
from arena.api.results import rebuild_reports
from arena.entries.look_alikes import same_as
from arena.store.migrations.format_3 import converted_manifest

from helpers import TRUST, feedback

PLAYED = {"leaderboard", "winrates", "starts", "results", "scores", "games", "moves"}
WORDED = ["problem", "about"]


@pytest.fixture(autouse=True)
def _unpacked(_in_empty_folder):
    with zipfile.ZipFile(Path(__file__).with_name("format_3.zip")) as archive:
        archive.extractall()


def assert_as_expected(results, name, only=None):
    for file in sorted(Path("expected", name).iterdir()):
        if only and file.stem not in only:
            continue
        table = getattr(results, file.stem)
        if file.stem == "moves":
            table = table[table["rules"] != "many"]
        expected = pd.read_csv(file).drop(columns=WORDED, errors="ignore")
        found = pd.read_csv(io.StringIO(table.to_csv(index=False)))
        pd.testing.assert_frame_equal(found[expected.columns], expected, obj=file.stem, rtol=1e-9)


@pytest.mark.parametrize("name", ["mixed", "levels", "exact"])
def test_it_opens_whole_without_the_games_file_and_stays_as_it_is(name):
    Path("split.py").unlink()
    before = Path(name, "arena.db").read_bytes()
    results = rebuild_reports(Path(name))
    assert_as_expected(results, name)
    assert "ends" in feedback(results, "ends")
    assert Path(name, "arena.db").read_bytes() == before


@pytest.mark.parametrize("name", ["mixed", "levels", "exact"])
def test_the_same_seed_still_gives_the_same_games_and_scores(name):
    assert_as_expected(arena.run(f"{name}.yaml", "new", workers=1, exact=name == "exact", **TRUST), name, PLAYED)


def test_a_run_adds_to_its_history_and_sees_no_change_of_settings_or_claims():
    results = arena.run("mixed.yaml", "mixed", workers=1, **TRUST)
    assert results.history["run"].max() == 3
    assert not {"changed_setting", "changed_verdict"} & set(results.changes["kind"])
    assert_as_expected(results, "mixed", PLAYED)


def test_its_look_alikes_are_kept_also_those_of_arenas_own_bots():
    digests = {"ann": "0123456789abcdef", "bob": "0123456789abcdef", "cat": "2efc8e6d1e0bd6af", "dan": ""}
    old = {"entrants": [{"name": name, "submission": {"likeness": digest}} for name, digest in digests.items()]}
    groups = {bot["name"]: bot["submission"]["look_alike_group"] for bot in converted_manifest(old)["bots"]}
    assert same_as(groups) == {"ann": ["bob"], "bob": ["ann"], "cat": ["configs/contest/period_finder.py"], "dan": []}
