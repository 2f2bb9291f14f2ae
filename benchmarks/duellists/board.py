"""A Domineering board of up to 11 by 11, as an integer with one bit for each free square."""

SIDE = 11
WON = 10_000
DOWN, ACROSS = SIDE, 1  # a player is the distance between the two bits of their domino
_NOT_LAST_COLUMN = sum(1 << square for square in range(SIDE * SIDE) if square % SIDE != SIDE - 1)


def board_of(rows: tuple[int, ...]) -> int:
    return sum(row << place * SIDE for place, row in enumerate(rows))


def player_of(seat: str) -> int:
    return DOWN if seat == "first" else ACROSS


def opponent(player: int) -> int:
    return DOWN + ACROSS - player


def moves_of(free: int, player: int) -> int:
    """The lower square of each domino that the player could lay."""
    moves = free & free >> player
    return moves & _NOT_LAST_COLUMN if player == ACROSS else moves


def boards_after(free: int, player: int) -> list[int]:
    boards = []
    moves = moves_of(free, player)
    while moves:
        square = moves & -moves
        boards.append(free - square - (square << player))
        moves -= square
    return boards


def mobility(free: int, player: int) -> int:
    return moves_of(free, player).bit_count() - moves_of(free, opponent(player)).bit_count()


def room(free: int, player: int) -> int:
    """How many dominoes the player could lay if the opponent laid none."""
    total = 0
    moves = moves_of(free, player)
    while moves:
        first_of_each_line = moves & ~(moves << player)
        total += first_of_each_line.bit_count()
        moves &= ~(first_of_each_line | first_of_each_line << player)
    return total


def safe_room(free: int, player: int) -> int:
    """How many dominoes the player can lay whatever the opponent does."""
    theirs = moves_of(free, opponent(player))
    return room(free & ~(theirs | theirs << opponent(player)), player)


def estimate(free: int, player: int) -> int:
    """An estimate for the player to move. It is WON or -WON only where that is certain."""
    mine, my_safe = room(free, player), safe_room(free, player)
    theirs, their_safe = room(free, opponent(player)), safe_room(free, opponent(player))
    if mine <= their_safe:
        return -WON
    if my_safe > theirs:
        return WON
    return 8 * (mine + my_safe - theirs - their_safe) + mobility(free, player)
