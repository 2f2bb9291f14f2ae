"""Compiles rules to a table. A context is all that the rules remember, and only those that can be reached count."""

from collections.abc import Callable
from functools import cache, lru_cache, partial
from operator import itemgetter

from arena.errors import ArenaError
from arena.game.model import OnePileGame
from arena.game.positions import MoveTable, Seat, Supply, other_seat
from arena.text.language import N_, _

MOST_CONTEXTS = 500_000
MOST_TABLE_CELLS = 3_500_000  # contexts times moves

_TOO_MANY = N_(
    "These rules have to remember too much: with {moves:,} moves, the limit is {most:,} contexts. "
    "Use fewer moves or a smaller supply."
)

# A context, written out: the last move, the own last move of the player to move, the seat, and the supply that is
# spent. What the rules do not need is 0 or None, so that it makes no new context. A plain tuple, as there can be many.
_Memory = tuple[int, int, Seat | None, int]
# The contexts after each allowed move. Many contexts have the same branch, which is then followed only once.
_Branch = list[_Memory]


def _allows(rules: OnePileGame, last: int, own_last: int, seat: Seat | None) -> tuple[int, ...]:
    """The moves that are allowed, but for the pile and the supply."""
    moves = set(rules.moves_of(seat) if seat else rules.moves)
    if last:
        if rules.forbid_repeat:
            moves.discard(last)
        if rules.forbid_opposite:
            moves.discard(rules.opposite(last))
        if rules.growth:
            moves = {move for move in moves if move <= rules.growth * last}
        moves.intersection_update(dict(rules.only_after).get(last, moves))
    if rules.forbid_own_repeat:
        moves.discard(own_last)
    return tuple(sorted(moves))


@lru_cache(maxsize=64)
def compile_table(rules: OnePileGame) -> MoveTable:
    """Raises `ArenaError` past the limit on contexts."""
    supply_left = cache(partial(_supply_left, rules.supply))
    branch_of, branches = _explore(rules, supply_left)

    # Numbered by the last move first, so that with no other memory a context is the index of the last move.
    memories = sorted(branch_of, key=itemgetter(0))
    numbers = {memory: number for number, memory in enumerate(memories)}
    allowed = [tuple(map(itemgetter(0), branch)) for branch in branches]
    following = [tuple(numbers[memory] for memory in branch) for branch in branches]
    lasts, own_lasts, seats, spent = zip(*memories, strict=True)
    return MoveTable(
        rules.moves,
        rules.misere,
        rules.overshoot,
        rules.forbid_whole_pile,
        allowed=tuple(allowed[branch_of[memory]] for memory in memories),
        following=tuple(following[branch_of[memory]] for memory in memories),
        lasts=tuple(last or None for last in lasts),
        own_lasts=tuple(last or None for last in own_lasts) if rules.forbid_own_repeat else None,
        seats=seats if rules.seat_moves else None,
        supplies=tuple(map(supply_left, spent)) if rules.supply else None,
    )


def _explore(rules: OnePileGame, supply_left: Callable[[int], Supply]) -> tuple[dict[_Memory, int], list[_Branch]]:
    """Every context that can be reached, with the number of its branch, and the branches."""
    most = min(MOST_CONTEXTS, MOST_TABLE_CELLS // len(rules.moves))
    allows, digit_values = cache(partial(_allows, rules)), _digit_values(rules.supply)
    memories: list[_Memory] = [(0, 0, "first" if rules.seat_moves else None, 0)]
    seen = set(memories)
    branch_numbers: dict[tuple[object, ...], int] = {}
    branches: list[_Branch] = []
    branch_of = {}
    for memory in memories:  # which grows meanwhile
        last, own_last, seat, spent = memory
        moves, next_own_last = allows(last, own_last, seat), last if rules.forbid_own_repeat else 0
        branch_of[memory] = branch_numbers.setdefault((moves, next_own_last, seat, spent), len(branches))
        if branch_of[memory] < len(branches):
            continue
        used_up = {move for move, left in supply_left(spent) if not left}
        next_seat = other_seat(seat) if seat else None
        branch = [
            (move, next_own_last, next_seat, spent + digit_values.get(move, 0)) for move in moves if move not in used_up
        ]
        branches.append(branch)
        memories += [following for following in branch if following not in seen]
        seen.update(branch)
        if len(memories) > most:
            raise ArenaError(_(_TOO_MANY, moves=len(rules.moves), most=most))
    return branch_of, branches


def _digit_values(supply: Supply) -> dict[int, int]:
    """The supply that is spent is one number, with a digit for each limited move."""
    values, value = {}, 1
    for move, times in supply:
        values[move] = value
        value *= times + 1
    return values


def _supply_left(supply: Supply, spent: int) -> Supply:
    left = []
    for move, times in supply:
        spent, played = divmod(spent, times + 1)
        left.append((move, times - played))
    return tuple(left)
