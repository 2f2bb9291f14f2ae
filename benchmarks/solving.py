"""Times the whole of `arena solve` on two large games. Exits with 1 if one misses its target.

python benchmarks/solving.py
"""

import sys

from measuring import ARENA, median_seconds
from tabulate import tabulate

# With the most seconds that each may take.
WORK = {
    "Chomp, 8 by 10": ("chomp", "+".join(["10"] * 8), 10),
    "Grundy's game, every pile up to 2,000": ("grundy", "1..2000", 5),
}


def main() -> int:
    rows = [
        (name, median_seconds(*ARENA, "solve", rules, "--starts", starts, repeats=3), target)
        for name, (rules, starts, target) in WORK.items()
    ]
    print(tabulate(rows, ["Solving", "Seconds, median of 3", "Target"], "pipe", floatfmt=".1f"))
    return int(any(seconds > target for _name, seconds, target in rows))


if __name__ == "__main__":
    sys.exit(main())
