"""What a bot's host is given of a game. It cannot read Arena, so it gets data and copies."""

from pathlib import Path
from typing import Any

from arena.game.positions import MoveTable
from arena.game.rules import AnyRules
from arena.game.solver import solved

# For the bundled bots that import the solver, by their paths in the package.
SOLVER_FILES = {
    f"arena/game/{name}.py": Path(__file__).with_name(f"{name}.py")
    for name in ("positions", "solver", "piles", "depth_first", "grundy", "piles_solver")
}


def table_data(rules: AnyRules, with_solution: bool = False) -> Any:
    """For `marshal` and `piles.table_from_data`. One pile is solved so fast that its solution is never sent."""
    table = rules.table
    if isinstance(table, MoveTable):
        return ("one pile", table.to_data()), None
    solution: Any = solved(rules) if with_solution and rules.solve else None
    return table.to_data(), solution and solution.to_data()
