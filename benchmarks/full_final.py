"""Times the final of the template `full` on a real server, on loopback: python benchmarks/full_final.py

Of its 30 entries five loop, five crash, and one uses all its time. The others are sound, at each of the six levels, and
four of them take two seconds to prepare for each match of the duel. With --slowest-duel, all 30 are sound and use
nearly all their time for every move of the duel.
"""

import argparse
import json
import time
from pathlib import Path

from live_contest import LOOP_IN, Browser, codes_in, contest

LADDER_BOT = (Path(__file__).parents[1] / "tests" / "contest" / "ladder_bot.py").read_text()
PATIENCE_SECONDS = 3_600
CRASHES = "def choose(state):\n    return state.legal[100_000]\n"
WORKS_FOR = """
import time

def work_for(seconds):
    done = time.process_time() + seconds
    while time.process_time() < done:
        pass
"""
USES_ALL_ITS_TIME = f"""{WORKS_FOR}
def prepare(rules):
    work_for(2.5)

def choose(state):
    work_for(0.8 * state.seconds)
    return state.rng.choice(state.legal)
"""
DUELLIST = f"""{LADDER_BOT}{WORKS_FOR}
prepare_a_level = prepare

def prepare(rules):
    if rules.game == "domineering":
        work_for(2)
    prepare_a_level(rules)
"""
SLOWEST_DUELLIST = f"""{LADDER_BOT}{WORKS_FOR}
choose_at_a_level = choose

def choose(state):
    if state.rules.game != "domineering":
        return choose_at_a_level(state)
    work_for(0.9 * state.seconds)
    return state.rng.choice(state.legal)

pure = False
"""


def sources(slowest_duel: bool) -> list[str]:
    climbers = [LADDER_BOT.replace("\nLEVELS = 6", f"\nLEVELS = {1 + number % 6}") for number in range(15)]
    kinds = [*[LOOP_IN["choose"]] * 5, *[CRASHES] * 5, USES_ALL_ITS_TIME, *[DUELLIST] * 4, *climbers]
    if slowest_duel:
        kinds = [SLOWEST_DUELLIST] * len(kinds)
    return [f"{source}# Entry {number}\n" for number, source in enumerate(kinds)]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slowest-duel", action="store_true")
    parser.add_argument("--entries", type=int, default=30, help="fewer, for a quick try")
    arguments = parser.parse_args()
    entries = sources(arguments.slowest_duel)[-arguments.entries :]
    with contest(len(entries), "full") as (folder, port, codes):
        pupils = [Browser(port, code) for code in codes]
        for pupil, source in zip(pupils, entries, strict=True):
            pupil.submit(source)
        for pupil in pupils:
            pupil.wait_for_score()
        teacher = Browser(port, codes_in(folder)["teacher"], home="/teacher/")
        began = time.monotonic()

        def seconds_until(pattern: str) -> int:
            teacher.wait_for(pattern, "/teacher/final/", PATIENCE_SECONDS)
            return round(time.monotonic() - began)

        teacher.post("/teacher/final/run", {})
        grades = seconds_until(r"grades\.csv")
        submitted = time.monotonic()
        pupils[-1].submit(f"{LADDER_BOT}# While the duel is played\n")
        pupils[-1].wait_for_score()
        meanwhile = round(time.monotonic() - submitted, 1)
        duel = seconds_until(r"feedback\.zip")
    figures = {"seconds to the grades": grades, "to the end of the duel": duel, "to a score meanwhile": meanwhile}
    print(json.dumps(figures, indent=2))


if __name__ == "__main__":
    main()
