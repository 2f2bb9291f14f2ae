"""A final without levels, with a class of 30 that has slow and broken entries.

python benchmarks/class_final.py
"""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from measuring import ARENA, RANDOM_BOT, measure

from arena.tournament.workers.local import usable_cores

EXAMPLES = Path(__file__).parents[1] / "tests" / "contest"
SEARCH = """
known = {}

def wins(state):
    if not state.legal:
        return state.rules.misere
    if state.key not in known:
        known[state.key] = any(not wins(state.after(move)) for move in state.legal)
    return known[state.key]

def choose(state):
    return [move for move in state.legal if not wins(state.after(move))]
"""
HANGS_ON_HUGE_PILES = """
def choose(state):
    left = state.pile
    while left > 9:
        left -= 9
    return left if left in state.legal else max(state.legal)
"""
SLOW = """
import time

def choose(state):
    done = time.process_time() + 0.0005
    while time.process_time() < done:
        pass
    return state.rng.choice(state.legal)
"""
PRINTS = "def choose(state):\n    print(state)\n    return max(state.legal)\n"

# Beside these, the class hands in the starter of each of the six languages.
ENTRIES = {
    "period_finder": (2, (EXAMPLES / "period_finder.py").read_text()),
    "table_builder": (4, (EXAMPLES / "table_builder.py").read_text()),
    "guesses": (5, RANDOM_BOT),
    "prints": (2, PRINTS),
    "recurses_too_deep": (3, SEARCH),
    "hangs_on_huge_piles": (3, HANGS_ON_HUGE_PILES),
    "slow": (1, SLOW),
    "loops": (1, "def choose(state):\n    while True:\n        pass\n"),
    "illegal": (1, "def choose(state):\n    return 1\n"),
    "returns_nothing": (1, "def choose(state):\n    print(state.legal[0])\n"),
    "syntax_error": (1, "def choose(state)\n    return 1\n"),
}


def write_contest(folder: Path) -> Path:
    """The final's config."""
    subprocess.run([*ARENA, "init", str(folder)], check=True, capture_output=True)
    shutil.rmtree(folder / "entries")
    shutil.copytree(folder / "starters", folder / "entries")
    for kind, (count, source) in ENTRIES.items():
        for number in range(1, count + 1):
            (folder / "entries" / f"{kind}_{number}.py").write_text(f"# Entry {number}\n{source}")
    final = folder / "final.yaml"
    final.write_text(re.sub(r"seed: \d+", "seed: 1", (EXAMPLES / "without_levels" / "final.yaml").read_text()))
    return final


def main() -> None:
    with tempfile.TemporaryDirectory() as name:
        final = write_contest(Path(name, "contest"))
        out = Path(name, "out")
        whole = measure(final, out, usable_cores())
        print(f"The whole final: {whole.seconds:.0f} s, at most {whole.megabytes:.0f} MB")
        (final.parent / "entries" / "late.py").write_text(RANDOM_BOT)
        print(f"After a late entry: {measure(final, out, usable_cores()).seconds:.0f} s")


if __name__ == "__main__":
    main()
