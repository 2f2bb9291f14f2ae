"""Measures every speed target beside OpenSpiel. Exits with 1 if one is missed.

python benchmarks/run.py [PART...]
"""

import operator
import shutil
import statistics
import sys
import tempfile
import time
import timeit
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import peer
from arena.games import chomp
from measuring import ARENA, RANDOM_BOT, Measured, median_seconds, tournament, write_field
from tabulate import tabulate

import arena
from arena.tournament.workers.local import usable_cores

WORKERS = usable_cores()
PURE_BOTS = ["random", "greedy", "perfect", "nines", "dice_replies", "dice_repaired"]
ANY_RULES_BOTS = ["random", "greedy", "perfect"]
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


def beside_peer(
    work: str,
    target: float,
    out: Path,
    bots: Sequence[object],
    games: int,
    peer_games: peer.Games = peer.die_games,
    pairs: int = 3,
    **other_keys: object,
) -> tuple[Row, Measured]:
    """The peer and Arena take turns, since a shared machine's speed drifts. The pair with the median ratio counts."""
    timed = []
    for _ in range(pairs):
        shutil.rmtree(out, ignore_errors=True)
        baseline = peer.moves_per_second(WORKERS, seconds=5, games=peer_games)
        run = tournament(out, bots, games, WORKERS, **other_keys)
        timed.append((run.moves_per_second / baseline, baseline, run))
    ratio, baseline, run = sorted(timed, key=operator.itemgetter(0))[pairs // 2]
    measured = f"{run.moves_per_second:,.0f} moves/s for {run.seconds:.0f} s, against {baseline:,.0f}"
    return Row(work, measured, ratio, "at least", target), run


def growth(bots: str, small: Measured, large: Measured) -> Iterator[Row]:
    times = f"{small.seconds:.1f} s, then {large.seconds:.1f} s"
    yield Row(f"Ten times the games of {bots}: time", times, large.seconds / small.seconds, "at most", 11)
    sizes = f"{small.megabytes:.0f} MB, then {large.megabytes:.0f} MB"
    yield Row(f"Ten times the games of {bots}: memory", sizes, large.megabytes / small.megabytes, "at most", 1.5)


def memory(work: str, run: Measured, most_gigabytes: float) -> Row:
    summed = f"{run.summed_megabytes:.0f} MB if shared pages count in each process"
    return Row(f"{work}: memory in GB", summed, run.megabytes / 1000, "at most", most_gigabytes)


def python_bots(folder: Path) -> Iterator[Row]:
    bots = write_field(folder / "four", 4)
    row, large = beside_peer("Ordinary Python bots", 9, folder / "large", bots, 1_000 * WORKERS)
    yield row
    yield from growth("Python bots", tournament(folder / "small", bots, 100 * WORKERS, WORKERS), large)


def nim(folder: Path) -> Iterator[Row]:
    work = "Ordinary Python bots at Nim, against OpenSpiel's C++ Nim"
    bots = write_field(folder / "four", 4)
    keys = {"rules": "nim", "starts": peer.NIM_START}
    yield beside_peer(work, 2.5, folder / "out", bots, 200_000 * WORKERS, peer.nim_games, **keys)[0]


def search(folder: Path) -> Iterator[Row]:
    """The manual's search solves Chomp through states, and then through the game's own function."""

    def through_states(state: arena.State, known: dict[object, bool]) -> bool:
        if state.key not in known:
            known[state.key] = any(not through_states(state.after(move), known) for move in state.legal)
        return known[state.key]

    def through_function(rows: tuple[int, ...], known: dict[object, bool]) -> bool:
        if rows not in known:
            known[rows] = any(not through_function(move, known) for move in sorted(chomp.moves(rows)))
        return known[rows]

    def cpu_seconds(solve: Callable[..., bool], start: object) -> float:
        return timeit.timeit(partial(solve, start, {}), timer=time.process_time, number=1)

    # The boards differ in height, so no search finds the states of the one before.
    boards = [(columns,) * rows for rows, columns in ((5, 14), (6, 12), (7, 10), (8, 9), (9, 8))]
    ours = sum(cpu_seconds(through_states, arena.start("chomp", rows)) for rows in boards)
    own = sum(cpu_seconds(through_function, rows) for rows in boards)
    work = "A search through state.after and legal, against Chomp's own function"
    yield Row(work, f"{ours:.2f} s, against {own:.2f} s", ours / own, "at most", 1.5)


def long_positions(folder: Path) -> Iterator[Row]:
    """A game of Grundy's from 1,000 ends with hundreds of piles, and each position has hundreds of moves."""
    run = tournament(folder / "out", write_field(folder / "two", 2), 1, 1, rules="grundy", starts=1_000)
    yield memory("Two bots at Grundy's game from 1,000", run, 0.5)


def pure_bots(folder: Path) -> Iterator[Row]:
    row, large = beside_peer("Pure bots and cards", 200, folder / "large", PURE_BOTS, 6_000 * WORKERS)
    yield row
    yield from growth("pure bots", tournament(folder / "small", PURE_BOTS, 600 * WORKERS, WORKERS), large)


def c_programs(folder: Path) -> Iterator[Row]:
    bots = [{"use": C_BOT, "name": name} for name in ("one", "other")]
    yield beside_peer("C programs", 3, folder / "out", bots, 2_500 * WORKERS)[0]


def two_workers(folder: Path) -> Iterator[Row]:
    runs = (tournament(folder / f"on{count}", ["random", "perfect"], 100_000, count) for count in (1, 2))
    one, two = (run.playing_seconds for run in runs)
    work = "2 workers against 1, two pure bots, playing alone"
    yield Row(work, f"{one:.1f} s, then {two:.1f} s", one / two, "at least", 1.5)


def large_field(folder: Path) -> Iterator[Row]:
    bots = write_field(folder / "field", 200)
    row, whole = beside_peer("200 ordinary bots", 3.8, folder / "large", bots, 1)
    yield row
    yield memory("200 ordinary bots", whole, 1)
    (folder / "field" / "bot00100.py").write_text(f"# Edited\n{RANDOM_BOT}")
    again = tournament(folder / "large", bots, 1, WORKERS)
    yield Row("The same after one bot changed", f"{again.seconds:.1f} s", again.seconds / whole.seconds, "at most", 0.1)


def sampled_field(folder: Path) -> Iterator[Row]:
    out = folder / "out"
    work = "10,000 ordinary bots with opponents: 30"
    row, run = beside_peer(work, 1.8, out, write_field(folder / "field", 10_000), 1, pairs=1, opponents=30)
    yield row
    yield memory(work, run, 2)
    yield Row(f"{work}: store in GB", "", (out / "arena.db").stat().st_size / 1e9)


def remembering_rules(folder: Path) -> Iterator[Row]:
    rule_sets = {
        "own_repeat": ({"moves": "1..6", "forbid": "own_repeat"}, "50..100", 1),
        "thirty-one": ("thirty-one", 31, 100),
    }
    for kind, bots, games in (
        ("Python bots", write_field(folder / "four", 4), 500),
        ("pure bots", ANY_RULES_BOTS, 8_000),
    ):
        dice = tournament(folder / f"dice {kind}", bots, games * WORKERS, WORKERS)
        for name, (rules, starts, more_games) in rule_sets.items():
            count = games * WORKERS * more_games
            run = tournament(folder / f"{name} {kind}", bots, count, WORKERS, rules=rules, starts=starts)
            measured = f"{run.moves_per_second:,.0f} moves/s, against {dice.moves_per_second:,.0f}"
            ratio = run.moves_per_second / dice.moves_per_second
            yield Row(f"{name} against the die game, {kind}", measured, ratio, "at least", 0.5)


def start_up(folder: Path) -> Iterator[Row]:
    pandas = median_seconds(sys.executable, "-c", "import pandas")
    config = folder / "smallest.yaml"
    config.write_text("{rules: dice, starts: 20, bots: [random, greedy]}")
    commands = {
        "arena --help": (["--help"], 1),
        "arena solve dice": (["solve", "dice"], 1),
        "The smallest arena run": (["run", str(config), "--out", str(folder / "out"), "--fresh"], 2),
    }
    for work, (arguments, target) in commands.items():
        seconds = median_seconds(*ARENA, *arguments)
        measured = f"{seconds:.2f} s, against {pandas:.2f} s"
        yield Row(f"{work}, against importing pandas", measured, seconds / pandas, "at most", target)


def later_checks(folder: Path) -> Iterator[Row]:
    """Of a function whose table changes each time, as a learner's does."""
    table = {pile: pile for pile in range(1_000)}

    def learner(state: arena.State) -> int:
        return state.legal[table[state.pile] % len(state.legal)]

    small = {"rules": "dice", "starts": "20..40", "bots": ["random", "perfect"]}
    for name, config in (("84 games", small), ("16,320 games", "dice")):
        times = []
        for number in range(10):
            table[number] += 1
            times.append(timeit.timeit(partial(arena.check, learner, config), number=1))
        work = f"A later arena.check of {name}, in seconds"
        yield Row(work, f"the first took {times[0]:.2f} s", statistics.median(times[1:]), "at most", 0.2)


def verification(folder: Path) -> Iterator[Row]:
    theirs = peer.best_response_seconds(50)
    for starts in ("50", "1..10000"):
        ours = median_seconds(*ARENA, "verify", "dice_repaired", "--rules", "dice", "--starts", starts, repeats=3)
        yield Row(
            f"arena verify at {starts}, against best response at 50",
            f"{ours:.2f} s, against {theirs:.1f} s",
            theirs / ours,
        )


PARTS = (
    python_bots,
    nim,
    search,
    long_positions,
    pure_bots,
    c_programs,
    remembering_rules,
    two_workers,
    large_field,
    sampled_field,
    start_up,
    later_checks,
    verification,
)


def main() -> None:
    parts = {part.__name__: part for part in PARTS}
    if unknown := set(sys.argv[1:]) - parts.keys():
        sys.exit(f"Unknown part: {', '.join(unknown)}. Choose from {', '.join(parts)}.")
    rows: list[Row] = []
    for name in sys.argv[1:] or parts:
        print(f"Measuring {name} with {WORKERS} workers", file=sys.stderr)
        with tempfile.TemporaryDirectory() as folder:
            for row in parts[name](Path(folder)):
                print(f"  {row.work}: {row.ratio:.3g} ({row.measured})", file=sys.stderr)
                rows.append(row)
    cells = [
        (
            row.work,
            row.measured,
            f"{row.ratio:.3g}",
            f"{row.comparison} {row.target or ''}",
            "" if row.is_met() else "MISSED",
        )
        for row in rows
    ]
    print(tabulate(cells, ["Work", "Measured", "Ratio", "Target", ""], "pipe", disable_numparse=True))
    sys.exit(not all(row.is_met() for row in rows))


if __name__ == "__main__":
    main()
