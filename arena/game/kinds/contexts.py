"""Compiles rules to a table. A context is all that the rules remember, and only those that can be reached count."""

from functools import cache, lru_cache, partial
from operator import itemgetter
from typing import NamedTuple

from arena.errors import ArenaError
from arena.game.model import OnePileGame
from arena.game.positions import MoveTable, Seat, Supply, other_seat
from arena.text.language import _

MOST_CONTEXTS = 500_000
MOST_TABLE_CELLS = 3_500_000  # contexts times moves


# A context, written out: the last move, the own last move of the player to move, the seat, and the supply that is
# spent. What the rules do not need is 0 or None, so that it makes no new context. A plain tuple, as there can be many.
_Memory = tuple[int, int, Seat | None, int]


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
    explorer = _Explorer(rules)
    branch_of = explorer.explore()

    # Numbered by the last move first, so that with no other memory a context is the index of the last move.
    memories = sorted(branch_of, key=itemgetter(0))
    numbers = {memory: number for number, memory in enumerate(memories)}
    numbered = [tuple(numbers[memory] for memory in branch.following) for branch in explorer.branches]
    lasts, own_lasts, seats, spent = zip(*memories, strict=True)
    return MoveTable(
        rules.moves,
        rules.misere,
        rules.overshoot,
        rules.forbid_whole_pile,
        allowed=tuple(explorer.branches[branch_of[memory]].moves for memory in memories),
        following=tuple(numbered[branch_of[memory]] for memory in memories),
        lasts=tuple(last or None for last in lasts),
        own_lasts=tuple(last or None for last in own_lasts) if rules.forbid_own_repeat else None,
        seats=seats if rules.seat_moves else None,
        supplies=tuple(map(explorer.supply_left, spent)) if rules.supply else None,
    )


class _Branch(NamedTuple):
    moves: tuple[int, ...]
    following: list[_Memory]


class _Explorer:
    """Many contexts have the same moves, leading to the same contexts. They share a branch, which is followed once."""

    def __init__(self, rules: OnePileGame) -> None:
        self._rules = rules
        self._most = min(MOST_CONTEXTS, MOST_TABLE_CELLS // len(rules.moves))
        self.branches: list[_Branch] = []
        self._allows = cache(partial(_allows, rules))
        self.supply_left = cache(self._supply_left)

        # The supply that is spent is one number, with a digit for each limited move.
        self._digit_values: dict[int, int] = {}
        value = 1
        for move, times in rules.supply:
            self._digit_values[move] = value
            value *= times + 1

    def explore(self) -> dict[_Memory, int]:
        """Every context that can be reached, with the number of its branch."""
        rules = self._rules
        memories: list[_Memory] = [(0, 0, "first" if rules.seat_moves else None, 0)]
        seen = set(memories)
        branch_numbers: dict[tuple[object, ...], int] = {}
        branch_of = {}
        for memory in memories:  # which grows meanwhile
            last, own_last, seat, spent = memory
            next_own_last = last if rules.forbid_own_repeat else 0
            key = (self._allows(last, own_last, seat), next_own_last, seat, spent)
            if key not in branch_numbers:
                branch_numbers[key] = len(self.branches)
                self.branches.append(self._branch(*key))
                new = [following for following in self.branches[-1].following if following not in seen]
                memories += new
                seen.update(new)
                if len(memories) > self._most:
                    raise self._too_many()
            branch_of[memory] = branch_numbers[key]
        return branch_of

    def _branch(self, moves: tuple[int, ...], next_own_last: int, seat: Seat | None, spent: int) -> _Branch:
        used_up = {move for move, left in self.supply_left(spent) if not left}
        if used_up:
            moves = tuple(move for move in moves if move not in used_up)
        next_seat = other_seat(seat) if seat else None
        following = [(move, next_own_last, next_seat, spent + self._digit_values.get(move, 0)) for move in moves]
        return _Branch(moves, following)

    def _supply_left(self, spent: int) -> Supply:
        left = []
        for move, times in self._rules.supply:
            spent, played = divmod(spent, times + 1)
            left.append((move, times - played))
        return tuple(left)

    def _too_many(self) -> ArenaError:
        return ArenaError(
            _(
                "These rules have to remember too much: with {moves:,} moves, the limit is {most:,} contexts. "
                "Use fewer moves or a smaller supply.",
                moves=len(self._rules.moves),
                most=self._most,
            )
        )
