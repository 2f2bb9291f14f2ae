"""Searches ever deeper with alpha-beta, on the estimate of `safe_moves`, until its time is up."""

import contextlib
import time
from itertools import count

from board import WON, board_of, boards_after, estimate, opponent, player_of

from arena import State

WIDTH = 8  # following only the most promising moves plays better than following all


def choose(state: State) -> tuple[int, ...]:
    deadline = time.process_time() + 0.85 * state.seconds
    free, player = board_of(state.piles), player_of(state.seat)
    value, chosen = search(free, player, 1, -WON, WON, float("inf"))
    with contextlib.suppress(TimeoutError):
        for depth in count(2):
            value, best = search(free, player, depth, -WON, WON, deadline)
            if value > -WON:
                chosen = best
            if abs(value) == WON:
                break
    return next(rows for rows in state.legal if board_of(rows) == chosen)


def search(free: int, player: int, depth: int, alpha: int, beta: int, deadline: float) -> tuple[int, int]:
    """The value for the player to move, who must have a move, and the best board to leave."""
    if time.process_time() > deadline:
        raise TimeoutError
    options = sorted(((-estimate(left, opponent(player)), left) for left in boards_after(free, player)), reverse=True)
    first_value, best = options[0]
    if depth == 1 or abs(first_value) == WON:
        return first_value, best
    for estimated, left in options[:WIDTH]:
        if estimated == -WON or alpha >= beta:
            break
        value = -search(left, opponent(player), depth - 1, -beta, -alpha, deadline)[0]
        if value > alpha:
            alpha, best = value, left
    return alpha, best
