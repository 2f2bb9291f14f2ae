"""TEMPORARY"""

# ruff: noqa
from typing import Any, TypeAlias
from arena.game.model import LARGEST_MOVE as LARGEST_MOVE
from arena.game.model import LARGEST_START as LARGEST_START
from arena.game.model import MOST_MOVES as MOST_MOVES
from arena.game.model import MOST_STARTS as MOST_STARTS
from arena.game.model import SEATS as SEATS
from arena.game.model import Opening as Opening
from arena.game.model import RuleSet as RuleSet
from arena.game.model import Seat as Seat
from arena.game.model import has_levels as has_levels
from arena.game.model import other_seat as other_seat
from arena.game.model import seat_after as seat_after
from arena.game.kinds.subtraction import Subtraction
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from arena.game.model import OnePileGame

    Rules: TypeAlias = OnePileGame
else:
    Rules = Subtraction
Start: TypeAlias = Any
Move: TypeAlias = Any
AnyPosition: TypeAlias = Any
AnyRules: TypeAlias = Any
