"""What one large contest costs: time, memory, open files and the size of each output.

python benchmarks/large_field.py [BOTS]
"""

import sys
import tempfile
from pathlib import Path

from measuring import tournament, write_field

from arena.tournament.workers.local import usable_cores


def main() -> None:
    size = int(sys.argv[1]) if sys.argv[1:] else 1_000
    with tempfile.TemporaryDirectory() as name:
        out = Path(name, "out")
        run = tournament(out, write_field(Path(name, "field"), size), 1, usable_cores())
        print(
            f"{size:,} bots: {run.moves:,} moves in {run.seconds:.0f} s, of which {run.playing_seconds:.0f} s playing"
        )
        print(f"At most {run.megabytes:.0f} MB in {run.processes} processes, and {run.open_files} open files in one")
        for path in sorted(out.glob("[!.]*")):
            files = list(path.iterdir()) if path.is_dir() else [path]
            print(f"{path.name:16} {sum(file.stat().st_size for file in files) / 1e6:8.2f} MB")


if __name__ == "__main__":
    main()
