"""Also counts the dominoes that the opponent cannot spoil."""

from board import board_of, estimate, opponent, player_of

from arena import State


def choose(state: State) -> list[tuple[int, ...]]:
    values = {rows: -estimate(board_of(rows), opponent(player_of(state.seat))) for rows in state.legal}
    best = max(values.values())
    return [rows for rows, value in values.items() if value == best]
