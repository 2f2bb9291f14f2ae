"""Measures the headroom of the duel of `full`: each duellist must beat the one before. Exits with 1 if one does not.

python benchmarks/duel_ladder.py [DUELLIST...]
"""

import statistics
import subprocess
import sys
import tempfile
from math import comb
from pathlib import Path
from typing import NamedTuple

import yaml

import arena
from arena.contest.new_folder import template_files

DUELLISTS = Path(__file__).with_name("duellists").resolve()
LUCK = 0.01  # a lead counts if equal bots would reach it less often than this
SOLVED_GAMES = 20


class Rung(NamedTuple):
    bot: str
    opponent: str
    starts: int
    must_win: bool = True


RUNGS = (
    Rung("mobility", "random", 20),
    Rung("safe_moves", "mobility", 50),
    Rung("search", "safe_moves", 40),
    Rung("c_tenth", "search", 100),
    Rung("c_whole", "c_tenth", 100),
    Rung("mirror", "mobility", 20, must_win=False),
)


def compiled(name: str, folder: Path) -> str:
    subprocess.run(["cc", "-O2", "-march=native", "-o", folder / name, DUELLISTS / f"{name}.c"], check=True)
    return str(folder / name)


def duel_settings() -> tuple[dict, dict]:
    """The template's own duel, and the limits that it is played under."""
    files = template_files()
    duel = yaml.safe_load(files["levels/full.yaml"])["duel"]
    final = yaml.safe_load(files["levels/final.yaml"].replace("LEVELS", ""))
    return {"use": duel["use"], "solve": False}, final["limits"] | duel["limits"]


def play(rung: Rung, folder: Path) -> arena.Results:
    program = compiled("search", folder)
    special = {
        "random": "random",
        "c_tenth": {"name": "c_tenth", "command": [program, "0.1"]},
        "c_whole": {"name": "c_whole", "command": [program, "1"]},
    }
    bots = [special.get(name, str(DUELLISTS / f"{name}.py")) for name in (rung.bot, rung.opponent)]
    duel, limits = duel_settings()
    rules = {"duel": duel | {"starts": {"draw": rung.starts, "seed": 1}}}
    config = {"rules": rules, "bots": bots, "limits": limits, "confine": "required"}
    results = arena.run(config, folder / "results" / rung.bot)
    if results.leaderboard["forfeits"].any():
        raise RuntimeError(f"A duellist forfeited:\n{results.leaderboard}")
    return results


def wins_by_start(results: arena.Results, bot: str) -> list[int]:
    """The bot's wins in the two games from each start, one in each seat."""
    table = results.results
    wins = table["first_wins"].where(table["first"] == bot, table["games"] - table["first_wins"])
    return wins.groupby(table["start"]).sum().tolist()


def chance_of_luck(wins: list[int]) -> float:
    """A sign test on the starts that one bot won from both seats."""
    ahead, decided = wins.count(2), wins.count(2) + wins.count(0)
    return sum(comb(decided, count) for count in range(ahead, decided + 1)) / 2**decided


def first_solved_move(solver: str, seconds: float, positions: list[str]) -> int:
    """The move from which the solver finishes at every later position of a game."""
    for number in range(len(positions), 0, -1):
        arguments = [solver, str(seconds), "first" if number % 2 else "second", *positions[number - 1].split("+")]
        if subprocess.run(arguments, check=True, capture_output=True, text=True).stdout.strip() == "unfinished":
            return number + 1
    return 1


def report_solver(results: arena.Results, folder: Path) -> None:
    solver, seconds = compiled("solver", folder), duel_settings()[1]["move_seconds"]
    games = results.moves.groupby("game")["position"].agg(list).tolist()[:SOLVED_GAMES]
    moves = [first_solved_move(solver, seconds, positions) for positions in games]
    print(
        f"In {seconds} s, the exact solver finishes from move {statistics.median(moves):g} on at the median, and from "
        f"{min(moves)} at the earliest, in {len(games)} games of {statistics.median(map(len, games)):g} moves."
    )


def main() -> None:
    is_ordered = True
    with tempfile.TemporaryDirectory() as folder:
        for rung in RUNGS:
            if sys.argv[1:] and rung.bot not in sys.argv[1:]:
                continue
            results = play(rung, Path(folder))
            wins = wins_by_start(results, rung.bot)
            luck = chance_of_luck(wins)
            print(f"{rung.bot} beats {rung.opponent} in {sum(wins)} of {2 * len(wins)} games (p = {luck:.2g})")
            if rung.must_win and luck >= LUCK:
                is_ordered = False
            if rung.bot == "c_whole":
                report_solver(results, Path(folder))
    sys.exit(not is_ordered)


if __name__ == "__main__":
    main()
