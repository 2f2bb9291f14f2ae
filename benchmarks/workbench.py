"""Thirty pupils press the same button at the same moment, on a real `arena serve`. Exits with 1 if one waits a second.

python benchmarks/workbench.py
"""

import statistics
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from threading import Barrier
from urllib.error import HTTPError
from urllib.parse import urlencode
from urllib.request import ProxyHandler, build_opener

from tabulate import tabulate

PUPILS = 30
ROUNDS = 3
MOST_SECONDS = 1
DIE_GAME = {"moves": "1..6", "repeat": "on", "opposite": "on"}
RACE = {"moves": "1..3", "count": "up"}
HUGE_GAME = {"moves": "1..6", "limited1": "1..6", "times1": "5", "repeat": "on", "start": "100", "what1": "largest"}
STEPS = {
    "Make a game": ("make", {}),
    "Play a move": ("play", {"against": "perfect", "move": "2"}),
    "See who wins": ("solve", {}),
    "Check a card": ("write", {"show": "check"}),
    "Ask for a winning card": ("write", {"edit": "suggest"}),
    "Race it": ("race", {}),
    "Download the grid": ("files/grid.svg", {}),
}

_opener = build_opener(ProxyHandler({}))


@contextmanager
def server() -> Iterator[str]:
    command = [sys.executable, "-m", "arena", "serve", "--port", "0"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, encoding="utf-8") as process:
        try:
            assert process.stdout
            yield next(word for word in process.stdout.readline().split() if word.startswith("http://")) + "workbench/"
        finally:
            process.terminate()


def work_of(pupil: int) -> dict[str, str]:
    """Half play each paper's game, and no two have the same start."""
    if pupil % 2:
        return DIE_GAME | {"start": str(50 + pupil), "period": "9", "do1": "leave", "what1": f"0, {pupil % 8 + 1}"}
    return RACE | {"start": str(20 + pupil), "period": "4", "do1": "leave", "what1": str(pupil // 2 % 4)}


def seconds_for(address: str) -> float:
    began = time.perf_counter()
    with _opener.open(address, timeout=120) as response:
        response.read()
    return time.perf_counter() - began


def all_at_once(site: str, path: str, fields: dict[str, str]) -> list[float]:
    barrier = Barrier(PUPILS)

    def press(pupil: int) -> float:
        barrier.wait()
        return seconds_for(f"{site}{path}?{urlencode(work_of(pupil) | fields)}")

    with ThreadPoolExecutor(PUPILS) as pupils:
        return list(pupils.map(press, range(PUPILS)))


def beside_a_huge_game(site: str) -> list[float]:
    with ThreadPoolExecutor(1) as other:
        huge = other.submit(seconds_for, f"{site}race?{urlencode(HUGE_GAME)}")
        time.sleep(1)
        waits = [wait for _ in range(ROUNDS) for wait in all_at_once(site, *STEPS["Check a card"])]
        if huge.done():
            raise RuntimeError("the huge game ended before the class did")
        refusal = huge.exception()
    if not isinstance(refusal, HTTPError) or refusal.code != 422:
        raise RuntimeError(f"the huge game was not refused: {refusal}")
    return waits


def main() -> int:
    with server() as site:
        all_at_once(site, *STEPS["Make a game"])  # waits until the server's children have started
        waits = {
            name: [wait for _ in range(ROUNDS) for wait in all_at_once(site, *step)] for name, step in STEPS.items()
        }
        waits["Check a card, beside a huge game"] = beside_a_huge_game(site)
    rows = [(name, statistics.median(seconds), max(seconds)) for name, seconds in waits.items()]
    print(tabulate(rows, [f"{PUPILS} pupils at once", "Median wait, s", "Longest wait, s"], "pipe", floatfmt=".2f"))
    return int(max(longest for _, _, longest in rows) >= MOST_SECONDS)


if __name__ == "__main__":
    sys.exit(main())
