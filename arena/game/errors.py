"""Why a game cannot go on, in words. Tables and solvers also run in hosts, so they give only codes."""

import reprlib
from typing import Any

from arena.errors import ArenaError
from arena.game.game_file import LARGEST_PICTURE, MOST_LEGAL, MOST_PILES
from arena.game.guarded_file import MOST_MEGABYTES, MOST_SECONDS
from arena.game.notation import written
from arena.game.solving.depth_first import MOST_NODES
from arena.game.solving.grundy import MOST_WORK
from arena.game.solving.piles import MOST_SEARCHED_MOVES
from arena.text.language import N_, _
from arena.text.wording import one_line

_LONGEST_CIRCLE = 12

_TEMPLATES = {
    "unloadable": N_("The game cannot be loaded: {error}"),
    "no_rule": N_("A game's file needs 'def pile_moves(pile)' or 'def moves(piles)'."),
    "two_rules": N_("This file has both 'pile_moves' and 'moves'. Keep one, and rename the other."),
    "seat_by_pile": N_("Only 'def moves(piles, seat)' can give each seat its own moves. Write that instead."),
    "raises": N_("The game failed at {position}: {error}"),
    "too_slow": N_("The game was still running here after {most_seconds} s. Look for a loop that never ends."),
    "no_memory": N_("The game took over {most_megabytes:,} MB here. Look for a loop that never ends."),
    "needs_file": N_(
        "A game is one file: it cannot read another file or the keyboard, and imports only installed libraries. "
        "Copy what it needs into the file, or give it as 'params'."
    ),
    "chance": N_("The game gave different moves for one position, {position}. A game cannot use chance."),
    "no_list": N_("At {position} the game returned {answer}. Return a list of moves, or [] if there is none."),
    "no_position": N_(
        "At {position} the game gave the move {answer}. A move is what it leaves: "
        "up to {most_piles} piles, such as (1, 4, 5). Each is a whole number, at least 0 and at most 10^15."
    ),
    "no_picture": N_(
        "The picture of {position} failed: {error}. 'picture' returns rows of characters, such as ['..#', '#..']."
    ),
    "picture_size": N_("The picture of {position} must have 1 to {largest_picture} rows and columns."),
    "draws_no_start": N_("This game draws no starts, since its file has no 'def start(rng)'. List the starts."),
    "start_raises": N_("The game failed to draw a start: {error}"),
    "no_start": N_("'start' returned {answer}. Return up to {most_piles} piles, such as (3, 4, 5)."),
    "start_by_chance": N_("One seed gave different starts. In 'start', use only the 'rng' that it is given."),
    "few_starts": N_("'start' gave too few different starts. Draw fewer."),
    "circle": N_("This game can go round in a circle: {positions}. Every game must come to an end."),
    "many_moves": N_("The position {position} is past the limit of {most_legal:,} moves. Use smaller piles."),
    "many_positions": N_(
        "This game is too large to solve: a search stops at {most_nodes:,} positions or {most_searched:,} moves. "
        "Use smaller starts, or add 'solve: false' to play it unsolved."
    ),
    "many_values": N_(
        "This game is too large to solve: with no proved period, Grundy values stop at {most_nodes:,} piles "
        "or {most_work:,} steps. Use smaller piles, or add 'solve: false' to play it unsolved."
    ),
}


def game_error(file: str, code: str, line: int = 0, **details: Any) -> ArenaError:
    problem = _(
        _TEMPLATES[code],
        position=written(details.get("position", ())),
        positions=_circle(details.get("positions", [])),
        answer=reprlib.repr(details.get("answer")),
        error=one_line(details.get("error", ""))[:300],
        most_seconds=MOST_SECONDS,
        most_megabytes=MOST_MEGABYTES,
        largest_picture=LARGEST_PICTURE,
        most_piles=MOST_PILES,
        most_legal=MOST_LEGAL,
        most_nodes=MOST_NODES,
        most_searched=MOST_SEARCHED_MOVES,
        most_work=MOST_WORK,
    )
    place = _("{file}, line {line}", file=file, line=line) if line else file
    return ArenaError(_("{place}: {problem}", place=place, problem=problem) if place else problem)


def _circle(positions: list[tuple[int, ...]]) -> str:
    steps = [written(position) for position in positions]
    if len(steps) > _LONGEST_CIRCLE:
        steps[_LONGEST_CIRCLE - 3 : -2] = ["..."]
    return " -> ".join(steps)
