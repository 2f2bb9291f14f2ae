"""Leaves itself the most moves, less the opponent's."""

from board import board_of, mobility, player_of

from arena import State


def choose(state: State) -> list[tuple[int, ...]]:
    values = {rows: mobility(board_of(rows), player_of(state.seat)) for rows in state.legal}
    best = max(values.values())
    return [rows for rows, value in values.items() if value == best]
