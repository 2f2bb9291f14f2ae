"""What a bot's host is given of a game. It cannot read Arena, so it gets data and copies."""

from pathlib import Path
from typing import Any

from arena.game.model import Game
from arena.game.solving import solved

# For the bundled bots that import the solver, by their paths in the package.
_SOLVERS = ("__init__", "solution", "periods", "table", "depth_first", "grundy", "piles")
SOLVER_FILES = {
    f"arena/game/{name}.py": Path(__file__).parent / f"{name}.py"
    for name in ("positions", "game_file", "piles", *(f"solving/{name}" for name in _SOLVERS))
}


def table_data(rules: Game, with_solution: bool = False) -> Any:
    """Make the data that `piles.table_from_data` reads. One pile is solved so fast that its solution is never sent."""
    table = rules.table
    if rules.takes_amounts:
        return ("one pile", table.to_data()), None
    solution = solved(rules) if with_solution and rules.solve else None
    return table.to_data(), solution and solution.to_data()
