import os
import pickle
from pathlib import Path

import numpy as np
import pytest

from arena.entries.bot import Bot
from arena.entries.source import libraries

from helpers import GREEDY, run, write


def install(name, version, requires=""):
    metadata = f"Name: {name}\nVersion: {version}\n" + (f"Requires-Dist: {requires}\n" if requires else "")
    write({f"site/{name}.py": "", f"site/{name}.dist-info/METADATA": metadata})
    write({f"site/{name}.dist-info/top_level.txt": name})


@pytest.fixture
def digest(monkeypatch):
    install("brain", "1.0", requires="cells>=1")
    install("cells", "1.0")
    write({"site/copied.py": "depth = 1"})
    monkeypatch.syspath_prepend(Path("site").resolve())
    monkeypatch.setattr(libraries, "library_folders", lambda: [Path("site").resolve()])

    def of(source):
        return libraries.with_library_stamps([Bot("ann", "python", {"bot.py": source.encode()})])[0].digest

    return of


@pytest.mark.parametrize("upgraded", ["brain", "cells"])
def test_an_upgrade_changes_only_the_bots_that_use_the_library(digest, upgraded):
    user, other = digest("import brain.lobes"), digest("import copied, json")
    install(upgraded, "1.1", requires="cells")
    assert digest("import brain.lobes") != user
    assert digest("import copied, json") == other


def test_a_library_that_is_installed_later_counts_by_its_version(digest):
    digest("import brain")
    install("later", "1.0")
    os.utime("site", ns=(0, 0))  # two changes in one tick of the clock would have the same time
    before = digest("import later")
    install("later", "1.1")
    assert digest("import later") != before


def test_a_library_without_a_version_counts_by_its_text(digest):
    before = digest("from copied import depth")
    write({"site/copied.py": "depth = 2"})
    assert digest("from copied import depth") != before


def test_a_pickle_names_libraries_too():
    [bot] = libraries.with_library_stamps([Bot("ann", "python", {"table.pkl": pickle.dumps(np.zeros(1))})])
    assert f"numpy=={np.__version__}" in bot.tool_stamp.split()


def test_the_matches_of_its_users_are_played_again(monkeypatch):
    write({"user.py": "import yaml\n" + GREEDY})
    bots = ["user.py", "random", "greedy"]
    run(bots)
    assert run(bots).played == 0
    monkeypatch.setattr(libraries, "_versions", lambda _distributions: {"PyYAML==99"})
    assert run(bots).played == 2
