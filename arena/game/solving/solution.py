"""What every solver answers."""

from abc import ABC, abstractmethod
from typing import TYPE_CHECKING

from arena.game.solving.periods import Period

if TYPE_CHECKING:
    from arena.game.solving.grundy import GrundyValues
    from arena.game.solving.table import TableSolution


class Solution(ABC):
    """Who wins each position. A finding is None where the game or its solver has no such thing."""

    @abstractmethod
    def wins(self, position: tuple[int, ...]) -> bool:
        """Can the player to move force a win?"""

    @abstractmethod
    def winning_moves(self, position: tuple[int, ...]) -> tuple[int | tuple[int, ...], ...]:
        """The moves that keep the win, in ascending order."""

    @abstractmethod
    def longest_game(self, position: tuple[int, ...]) -> int:
        """A bound on the number of moves from here, which every move lowers."""

    @property
    def pattern(self) -> Period | None:
        """The least proved period of win and loss over the starts 1, 2, 3 and so on."""
        return None

    @property
    def grundy(self) -> "GrundyValues | None":
        """The Grundy values of piles and starts. With several piles, also those of positions."""
        return None

    @property
    def grid(self) -> "TableSolution | None":
        """Who wins, by pile and context."""
        return None

    def to_data(self) -> object:
        """What a host is sent through `marshal`, so that it need not solve the game again."""
        return None
