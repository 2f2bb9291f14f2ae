"""Measures every speed target beside OpenSpiel. Exits with 1 if one is missed.

python benchmarks/run.py [PART...]
"""

import operator
import sys
import tempfile
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path
from typing import NamedTuple

import peer
from measuring import ARENA, RANDOM_BOT, Measured, median_seconds, tournament, write_field
from tabulate import tabulate

from arena.tournament.pool import usable_cores

WORKERS = usable_cores()
PURE_BOTS = ["random", "greedy", "perfect", "nines", "dice_replies", "dice_repaired"]
C_BOT = str(Path(__file__).with_name("random_bot.c").resolve())
COMPARISONS = {"at least": operator.ge, "at most": operator.le}


class Row(NamedTuple):
    work: str
    measured: str
    ratio: float
    comparison: str = ""
    target: float = 0

    def is_met(self) -> bool:
        return not self.comparison or COMPARISONS[self.comparison](self.ratio, self.target)


@cache
def baseline() -> float:
    return peer.moves_per_second(WORKERS, seconds=10)


def against_baseline(work: str, run: Measured, target: float) -> Row:
    measured = f"{run.moves_per_second:,.0f} moves/s for {run.seconds:.1f} s"
    return Row(work, measured, run.moves_per_second / baseline(), "at least", target)


def growth(bots: str, small: Measured, large: Measured) -> Iterator[Row]:
    times = f"{small.seconds:.1f} s, then {large.seconds:.1f} s"
    yield Row(f"Ten times the games of {bots}: time", times, large.seconds / small.seconds, "at most", 11)
    sizes = f"{small.megabytes:.0f} MB, then {large.megabytes:.0f} MB"
    yield Row(f"Ten times the games of {bots}: memory", sizes, large.megabytes / small.megabytes, "at most", 1.5)


def python_bots(folder: Path) -> Iterator[Row]:
    bots = write_field(folder / "four", 4)
    small, large = (tournament(folder / "python", bots, games * WORKERS, WORKERS) for games in (100, 1_000))
    yield against_baseline("Ordinary Python bots", large, 4)
    yield from growth("Python bots", small, large)


def pure_bots(folder: Path) -> Iterator[Row]:
    small, large = (tournament(folder / "pure", PURE_BOTS, games * WORKERS, WORKERS) for games in (600, 6_000))
    yield against_baseline("Pure bots and cards", large, 60)
    yield from growth("pure bots", small, large)


def c_programs(folder: Path) -> Iterator[Row]:
    bots = [{"use": C_BOT, "name": name} for name in ("one", "other")]
    yield against_baseline("C programs", tournament(folder / "c", bots, 2_000 * WORKERS, WORKERS), 2)


def two_workers(folder: Path) -> Iterator[Row]:
    one, two = (tournament(folder / "two", ["random", "perfect"], 100_000, count).playing_seconds for count in (1, 2))
    yield Row(
        "2 workers against 1, two pure bots, playing", f"{one:.1f} s, then {two:.1f} s", one / two, "at least", 1.5
    )


def large_field(folder: Path) -> Iterator[Row]:
    bots = write_field(folder / "field", 200)
    whole = tournament(folder / "large", bots, 1, WORKERS, keep=True)
    yield against_baseline("200 ordinary bots", whole, 1)
    yield Row("200 ordinary bots: memory in GB", f"{whole.processes} processes", whole.megabytes / 1000, "at most", 1)
    (folder / "field" / "bot0100.py").write_text(f"# Edited\n{RANDOM_BOT}")
    again = tournament(folder / "large", bots, 1, WORKERS)
    yield Row("The same after one bot changed", f"{again.seconds:.1f} s", again.seconds / whole.seconds, "at most", 0.1)


def start_up(folder: Path) -> Iterator[Row]:
    pandas = median_seconds(sys.executable, "-c", "import pandas")
    for arguments in (["--help"], ["solve", "dice"]):
        seconds = median_seconds(*ARENA, *arguments)
        measured = f"{seconds:.2f} s, against {pandas:.2f} s"
        yield Row(f"arena {' '.join(arguments)}, against importing pandas", measured, seconds / pandas, "at most", 1)


def verification(folder: Path) -> Iterator[Row]:
    theirs = peer.best_response_seconds(50)
    for starts in ("50", "1..10000"):
        ours = median_seconds(*ARENA, "verify", "dice_repaired", "--rules", "dice", "--starts", starts, repeats=3)
        yield Row(
            f"arena verify at {starts}, against best response at 50",
            f"{ours:.2f} s, against {theirs:.1f} s",
            theirs / ours,
        )


PARTS: list[Callable[[Path], Iterator[Row]]] = [
    *(python_bots, pure_bots, c_programs, two_workers, large_field, start_up, verification)
]


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    if unknown := set(sys.argv[1:]) - parts.keys():
        sys.exit(f"Unknown part: {', '.join(unknown)}. Choose from {', '.join(parts)}.")
    print(f"Baseline: OpenSpiel plays {baseline():,.0f} moves/s in {WORKERS} processes.\n", flush=True)
    rows: list[Row] = []
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or parts:
            print(f"Measuring {name}", file=sys.stderr)
            rows += parts[name](Path(folder))
    cells = [
        (
            row.work,
            row.measured,
            f"{row.ratio:.3g}",
            f"{row.comparison} {row.target or ''}",
            "MISSED" * (not row.is_met()),
        )
        for row in rows
    ]
    print(tabulate(cells, ["Work", "Measured", "Ratio", "Target", ""], "pipe", disable_numparse=True))
    sys.exit(not all(row.is_met() for row in rows))


if __name__ == "__main__":
    main()
