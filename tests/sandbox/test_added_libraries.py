"""Libraries that lie outside the environment's own folder."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

import arena
from arena.sandbox import workspace

from helpers import REPOSITORY, needs_guards, problem, row, write, write_config

USES = "import picker\ndef choose(state):\n    return picker.pick(state.legal)"


def run_with(code, bots, **variables):
    file = write_config(bots, "cup/test.yaml", starts=9, games=1)
    script = f"import arena, os, site\n{code}\narena.run({file!r}, 'out', workers=1)"
    subprocess.run([sys.executable, "-c", script], env=os.environ | variables, check=True)
    return arena.load("out")


@needs_guards
@pytest.mark.parametrize("is_layered", [False, True], ids=["PYTHONPATH", "as uv run --with"])
def test_a_bot_imports_added_libraries_but_no_copy_of_arena_among_them(is_layered):
    folder = Path("added/site-packages" if is_layered else "added").resolve()
    reads = f"open({str(folder / 'arena/solver.py')!r})\n{USES}"
    write(
        {folder / "picker.py": "pick = max", folder / "arena/solver.py": "", "cup/uses.py": USES, "cup/reads.py": reads}
    )
    if is_layered:
        results = run_with(f"site.addsitedir({str(folder)!r})", ["uses.py", "reads.py"])
    else:
        results = run_with(f"os.environ['PYTHONPATH'] = {str(folder)!r}", ["uses.py", "reads.py"])
    assert row(results, "uses")["forfeits"] == 0
    assert "PermissionError" in problem(results, "reads")


@needs_guards
def test_a_folder_of_the_users_own_work_stays_closed_though_it_is_on_pythonpath():
    write({"notes.txt": "", "cup/notes.py": f"open({str(Path('notes.txt').resolve())!r})"})
    write({"cup/clone.py": f"open({str(REPOSITORY / 'tests/oracles.py')!r})"})
    results = run_with("", ["notes.py", "clone.py"], PYTHONPATH=os.pathsep.join([".", str(REPOSITORY)]))
    assert "PermissionError" in problem(results, "notes")
    assert "PermissionError" in problem(results, "clone")


def test_a_process_whose_environment_cannot_be_read_does_not_stop_the_clearing_up(monkeypatch):
    def environ(process):
        raise SystemError

    monkeypatch.setattr(workspace, "_may_be_in", lambda folder, pid: True)
    monkeypatch.setattr(workspace.psutil.Process, "environ", environ)
    folder = workspace.new_workspace()
    workspace.clear_workspace(folder)
    assert not folder.exists()


def test_a_function_plays_with_a_library_on_pythonpath():
    script = """
import arena, picker
def uses(state):
    import picker as again
    return again.pick(picker.choices(state))
arena.run({"rules": "dice", "starts": 9, "bots": [uses, "greedy"]}, "out", workers=1)
"""
    write({"added/picker.py": "pick = max\ndef choices(state):\n    return state.legal"})
    subprocess.run([sys.executable, "-c", script], env=os.environ | {"PYTHONPATH": "added"}, check=True)
    assert row(arena.load("out"), "uses")["forfeits"] == 0
