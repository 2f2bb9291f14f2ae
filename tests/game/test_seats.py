"""Games with seats, a picture and drawn starts."""

from functools import cache
from itertools import product

import pytest

import arena
from arena.config.lookup import find_config, find_rule_set
from arena.config.moves import parse_game
from arena.config.redrawing import redrawn
from arena.game.identity import rule_set_from_data, rule_set_to_data
from arena.game.review import review
from arena.game.solving.reach import check_solvable

from helpers import write

HEX = '''
def moves(cells, seat):
    """Hex: colour a cell. The first player joins the top to the bottom, and the second the left to the right."""
    size, own, other = round(len(cells) ** 0.5), *((1, 2) if seat == "first" else (2, 1))
    taken = {divmod(cell, size) for cell, colour in enumerate(cells) if colour == other}
    joined = [cell for cell in taken if cell[other - 1] == 0]
    for row, column in joined:
        for down, right in (0, 1), (1, 0), (0, -1), (-1, 0), (1, -1), (-1, 1):
            if (near := (row + down, column + right)) in taken and near not in joined:
                joined.append(near)
    if any(cell[other - 1] == size - 1 for cell in joined):
        return []  # the other player has won
    return [cells[:cell] + (own,) + cells[cell + 1 :] for cell, colour in enumerate(cells) if not colour]


def picture(cells):
    size = round(len(cells) ** 0.5)
    return [" " * row + " ".join(".XO"[colour] for colour in cells[row * size :][:size]) for row in range(size)]


def start(rng, size=7):
    opening = rng.randrange(size * size)  # a cell for the second player, who is otherwise lost
    return [2 * (cell == opening) for cell in range(size * size)]
'''
TAKE_ONE = "def moves(piles):\n    return [(piles[0] - 1,)] if piles[0] else []\n"


@cache
def plainly_wins(free, step):
    """Domineering on a set of squares, by the definition of a win."""
    dominoes = [{(row, column), (row + step[0], column + step[1])} for row, column in free]
    return any(domino <= free and not plainly_wins(free - domino, step[::-1]) for domino in dominoes)


def drawn(seed=41, **keys):
    return find_config({"rules": {"use": "domineering", "solve": False, "starts": {"draw": 3, "seed": seed}} | keys})


def test_domineering_is_solved_as_a_plain_search_solves_it():
    found = arena.solve("domineering", "0..7 + 0..7 + 0..7")
    for rows in product(range(8), repeat=3):
        free = frozenset((row, column) for row, column in product(range(3), repeat=2) if rows[row] >> column & 1)
        assert (rows not in found.losing) == plainly_wins(free, (1, 0))


def test_a_bot_is_told_its_seat_and_the_seat_is_part_of_the_position():
    first = arena.start("domineering", "3+3")
    second = first.after((2, 2))
    assert (first.seat, first.legal) == ("first", ((1, 1), (2, 2)))
    assert (second.seat, second.piles, second.legal) == ("second", (2, 2), ())
    assert second.key != first.rules.start((2, 2)).key


def test_a_game_with_seats_is_scored_played_and_verified():
    config = {"rules": "domineering", "starts": "7+7+7, 15+15+7", "games": 4, "bots": ["random", "perfect"]}
    board = arena.run(config, "out").leaderboard.set_index("bot")
    assert board.score["perfect"] == 100
    assert board.win_rate["perfect"] > board.win_rate["random"]
    assert arena.verify("perfect", "domineering", starts="7+7+7")[0].verdict == "holds"
    assert arena.verify("random", "domineering", starts="15+15+7")[0].verdict == "refuted"


@pytest.mark.parametrize(("start", "rows"), [("5+3+7", (".#.", "..#", "...")), ("9+6", (".# .", "#.. "))])
def test_the_picture_of_domineering_has_the_lowest_digit_on_the_left(start, rows):
    rule_set = find_rule_set({"use": "domineering", "starts": start})
    assert rule_set.rules.picture(rule_set.starts[0], rule_set.rules.start(rule_set.starts[0])).rows == rows


def test_a_stored_game_knows_its_seats_and_shows_only_the_pictures_that_it_is_given():
    stored = rule_set_from_data(rule_set_to_data(find_rule_set("domineering"))).rules
    position = stored.after(stored.start((3, 3)), (2, 2))
    assert (stored.piles(position), stored.seat(position), stored.drawn_rows(position)) == ((2, 2), "second", ())
    assert stored.with_pictures({position: ("#.", "#.")}).picture((3, 3), position).rows == ("#.", "#.")


def test_drawn_starts_follow_from_their_seed_and_are_redrawn():
    starts = drawn().rule_sets[0].starts
    assert starts[0] == (1535, 1947, 2047, 2039, 2039, 2047, 2047, 1917, 1975, 2046, 2043)
    assert [sum(row.bit_count() for row in start) for start in starts] == [109] * 3
    others = [drawn(42), redrawn(drawn(), "secret")]
    assert all(set(config.rule_sets[0].starts).isdisjoint(starts) for config in others)


def test_hex_is_won_by_the_first_player_from_the_short_diagonal_and_two_cells_more():
    write({"hex.py": HEX})
    [winning] = arena.solve("hex.py", "+".join("0" * 9)).winning_moves.values()
    assert sorted(move.index(1) for move in winning) == [2, 3, 4, 5, 6]


def test_each_function_gets_the_params_that_it_names():
    write({"hex.py": HEX})
    rule_set = find_rule_set({"use": "hex.py", "params": {"size": 2}, "starts": {"draw": 4}})
    position = rule_set.rules.start(rule_set.starts[0])
    assert rule_set.rules.drawn_rows(position) == (". .", " . O")
    assert len(rule_set.rules.legal(position)) == 3


@pytest.mark.parametrize(
    ("source", "words"),
    [
        (TAKE_ONE, "has no 'def start"),
        (TAKE_ONE + "def start(rng):\n    return 1 / 0", "line 4: The game failed to draw a start"),
        (TAKE_ONE + "def start(rng):\n    return 'five'", "'start' returned 'five'"),
        (TAKE_ONE + "def start(rng):\n    return 5", "too few different starts"),
        (TAKE_ONE + "import random\ndef start(rng):\n    return random.randrange(10**9)", "One seed gave different"),
        (TAKE_ONE + "def start(rng):\n    return rng.randrange(9)\ndef picture(piles): ...", "rows of characters"),
        (TAKE_ONE + "def start(rng):\n    return rng.randrange(9)\ndef picture(piles):\n    return []", "1 to 100"),
        ("def pile_moves(pile, seat): ...", "Only 'def moves(piles, seat)'"),
    ],
)
def test_a_faulty_start_or_picture_is_refused(source, words):
    write({"mine.py": source})
    with pytest.raises(arena.ArenaError) as raised:
        check_solvable(find_rule_set({"use": "mine.py", "starts": {"draw": 2}}))
    assert words in str(raised.value)


@pytest.mark.parametrize("starts", ["1,3,5,7", [1, 3, 5, 7]])
def test_a_list_of_numbers_at_nim_is_asked_about(starts):
    with pytest.raises(arena.ArenaError, match=r"Then write 1\+3\+5\+7"):
        find_config({"rules": {"use": "nim", "starts": starts}})
    assert len(find_config({"rules": {"use": "kayles", "starts": starts}}).rule_sets[0].starts) == 4


@pytest.mark.parametrize("claim", ["Nobody can solve this in the time. ", "沒有人能在時限內解開它。"])
def test_an_old_contests_hint_no_longer_says_that_chomp_cannot_be_solved(claim):
    config = find_config({"rules": {"duel": {"use": "chomp", "solve": False, "hint": f"{claim}Look ahead."}}})
    assert config.rule_sets[0].level.hint == "Look ahead."


def test_a_review_reads_moves_as_the_squares_that_it_prints():
    reviewed = arena.review("domineering", "7+7+7", "A1-A2, b2-c2")
    assert reviewed.blunders == [1]
    assert repr(reviewed) == repr(arena.review("domineering", "7+7+7", "6+6+7 6+0+7"))
    assert "a3-b3" in repr(arena.review("domineering", "7+7+7", ["b1-b2", "a3"]))  # only one domino covers a3


@pytest.mark.parametrize("move", ["a1-b1", "b3", "x"])
def test_a_review_guesses_no_move_from_squares(move):
    with pytest.raises(arena.ArenaError, match=r"Move 2 .* fits no legal move, or several"):
        arena.review("domineering", "7+7+7", ["b1-b2", move])


@pytest.mark.parametrize("typed", ["a1-a2 b2-c2", "A1 - A2, b2 - c2,", "a1 a2, b2 c2", "a1-a2, c2 b2", "6+6+7 b2c2"])
def test_a_typed_game_may_name_squares(typed):
    rules = find_rule_set("domineering").rules
    game = review(rules, (7, 7, 7), parse_game(rules, typed))
    assert [turn.move for turn in game.turns] == [(6, 6, 7), (6, 0, 7)]
    assert [rules.move_name(turn.before, turn.move) for turn in game.turns] == ["a1-a2", "b2-c2"]
