"""How a game can end."""

from enum import IntEnum


class Ending(IntEnum):
    """The values are part of the store's format."""

    NO_MOVE = 0
    ADJUDICATED = 1
    ILLEGAL = 2
    CRASH = 3
    TIMEOUT = 4
    MEMORY = 5

    @property
    def word(self) -> str:
        return self.name.lower()
