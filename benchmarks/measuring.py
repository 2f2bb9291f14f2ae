"""Runs the whole `arena` command as a user would, and measures it from outside."""

import contextlib
import csv
import json
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

import psutil

from arena.api.results import reading

ARENA = [str(Path(sys.executable).with_name("arena"))]
RANDOM_BOT = "def choose(state):\n    return state.rng.choice(state.legal)\n"
_SAMPLE_SECONDS = 0.25
_SAMPLING_SHARE = 0.02  # of a core, which the run would otherwise have


@dataclass(frozen=True)
class Measured:
    seconds: float
    playing_seconds: float
    moves: int
    megabytes: float  # of all processes together, at the peak, with each page counted once
    summed_megabytes: float  # the same, but a page that forks share counts in each of them

    @property
    def moves_per_second(self) -> float:
        return self.moves / self.seconds


def write_field(folder: Path, size: int) -> list[str]:
    """Ordinary Python bots, each with a file of its own."""
    folder.mkdir()
    for number in range(size):
        (folder / f"bot{number:05}.py").write_text(f"# Entry {number}\n{RANDOM_BOT}")
    return [str(folder)]


def tournament(out: Path, bots: Sequence[object], games: int, workers: int, **other_keys: object) -> Measured:
    """By default the die game from 50..100. It is confined, and no bot may forfeit."""
    config = out.with_suffix(".yaml")
    keys = {"rules": "dice", "starts": "50..100", "games": games, "bots": bots, "confine": "required"}
    config.write_text(json.dumps(keys | other_keys))
    run = measure(config, out, workers)
    with (out / "leaderboard.csv").open() as leaderboard:
        if any(row["forfeits"] != "0" for row in csv.DictReader(leaderboard)):
            raise RuntimeError(out.with_suffix(".txt").read_text())
    return run


def measure(config: Path, out: Path, workers: int) -> Measured:
    printed = out.with_suffix(".txt")
    began = time.perf_counter()
    peaks = (0.0, 0.0)
    with printed.open("w") as output:
        arguments = [*ARENA, "run", str(config), "--out", str(out), "--workers", str(workers)]
        command = psutil.Popen(arguments, stdout=output, stderr=output)
    pause = _SAMPLE_SECONDS
    while not psutil.wait_procs([command], pause)[0]:
        sampled = time.process_time()
        peaks = tuple(map(max, peaks, _sample(command)))
        pause = max(_SAMPLE_SECONDS, (time.process_time() - sampled) / _SAMPLING_SHARE)
    seconds = time.perf_counter() - began
    if command.returncode:
        raise RuntimeError(printed.read_text())
    return Measured(seconds, _playing_seconds(out), _stored_moves(out), *peaks)


def median_seconds(*arguments: str, repeats: int = 9) -> float:
    times = []
    for _ in range(repeats):
        began = time.perf_counter()
        subprocess.run(arguments, check=True, capture_output=True)
        times.append(time.perf_counter() - began)
    return statistics.median(times)


def _sample(command: psutil.Process) -> tuple[float, float]:
    sizes = []
    with contextlib.suppress(psutil.Error):
        for process in (command, *command.children(recursive=True)):
            with contextlib.suppress(psutil.Error):
                sizes.append(process.memory_full_info())
    return sum(size.pss for size in sizes) / 1e6, sum(size.rss for size in sizes) / 1e6


def _playing_seconds(out: Path) -> float:
    lines = [line for line in (out / "arena.log").read_text().splitlines() if "MainProcess" in line]
    began, ended = (datetime.fromisoformat(line[:23]) for line in (lines[0], lines[-1]))
    return (ended - began).total_seconds()


def _stored_moves(out: Path) -> int:
    with reading(out) as store:
        return sum(int(store.record(block)[0].lengths.sum()) for block in store.blocks.index)
