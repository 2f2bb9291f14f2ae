"""What a bot may use, and how long a game may be."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Limits:
    move_seconds: float = 1.0
    load_seconds: float = 10.0
    memory_mb: int = 512
    moves: int = 10_000
    match_seconds: float | None = None
    level_seconds: float = 10.0  # for all the score's questions of one level


def most_moves_in_a_game(limit: int, is_solved: bool) -> int:
    """Only a solver can judge a game that is cut short, so a low `Limits.moves` does not cut an unsolved one."""
    return limit if is_solved else max(limit, Limits.moves)
