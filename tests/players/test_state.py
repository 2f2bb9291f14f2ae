"""What bots can know of a position, and what beginners are told."""

import copy
import marshal
import pickle
import random

import pytest

import arena
from arena.game.game_file import GameFile, LoadedFile
from arena.game.piles import table_of_file
from arena.players.host.chance import Chance
from arena.players.host.state import States

from helpers import GREEDY, feedback, needs, problem, row, run, write

REMEMBERING = {
    "supply": {"moves": "1..4", "supply": {1: 2, 2: 3}},
    "own": {"moves": "1..4", "forbid": ["own_repeat", "whole_pile"], "ending": "misere", "overshoot": True},
    "seats": {"moves": {"first": [1, 3], "second": [2, 3]}, "growth": 2, "opening": "roll"},
}


def test_a_state_is_a_plain_immutable_object():
    state = arena.start("dice", 10).after(3)
    assert (state.pile, state.last, state.legal, state.rules.legal(7, 3)) == (7, 3, (1, 2, 5, 6), (1, 2, 5, 6))
    assert (state.piles, state.parts, state.own_last, state.seat, state.supply) == ((7,), (state,), None, None, None)
    assert not isinstance(state, tuple)
    with pytest.raises(AttributeError, match="cannot be changed"):
        state.pile = 2
    with pytest.raises(ValueError, match="the legal moves are"):
        state.after(4)


@pytest.mark.parametrize(("rules", "start"), [("dice", 9), ("dice", "5+6"), ("nim", "2+3"), ("chomp", "3+3")])
def test_every_game_gives_a_state_with_a_plain_key(rules, start):
    state = arena.start(rules, start)
    state = state.after(state.legal[-1])
    assert isinstance(state, arena.State)
    assert marshal.loads(marshal.dumps(state.key)) == state.key  # marshal refuses any class but the built-in ones
    with pytest.raises(TypeError, match=r"keep state\.key instead"):
        pickle.dumps({state: 1})


def test_legal_moves_are_listed_only_when_they_are_read():
    state = arena.start("nim", 3).rules.start(10**6)
    assert state.piles == (10**6,)
    with pytest.raises(Exception, match="limit of 10,000 moves"):
        len(state.legal)


@pytest.mark.parametrize("answers", ["[(2,), (0,), (2,)]", "[[2], [0]]", "[(2,), [0]]", "one_list()"])
def test_a_search_sees_the_same_moves_however_the_game_gives_them(answers):
    game = f"def moves(piles):\n    return {answers} if piles[0] > 2 else []\n"
    one_list = "def one_list():\n    piles = [2]\n    yield piles\n    piles[0] = 0\n    yield piles\n"
    table = table_of_file(LoadedFile(GameFile("own", "", "", by_pile=False, source=game + one_list)), misere=False)
    rules = States(table, random.Random()).rules
    assert [rules.start(pile).legal for pile in (3, 4, 5)] == [((0,), (2,))] * 3


def test_moves_may_be_tried_in_any_order_and_again():
    state = arena.start("chomp", "3+3").after((3, 2))
    for moves in (state.legal[:2], state.legal[::-1], state.legal, [list(move) for move in state.legal]):
        assert [state.after(move).piles for move in moves] == list(map(tuple, moves))
        for illegal in ((3, 3), None):
            with pytest.raises(ValueError, match="one of the positions"):
                state.after(illegal)


FAILS_AT_3 = "def moves(piles):\n    [pile] = piles\n    1 / (pile - 3)\n    return [(pile - 1,)] * bool(pile)"


def test_a_fault_that_a_search_finds_in_the_game_is_the_games_error():
    write({"game.py": FAILS_AT_3, "bot.py": "def choose(s):\n    while s.legal:\n        s = s.after(s.legal[0])"})
    with pytest.raises(arena.ArenaError, match=r"game\.py, line 3"):
        run(["bot.py", "random"], rules={"own": {"use": "game.py", "solve": False}}, starts=900)


def test_a_fault_that_a_search_finds_in_one_of_the_parts_is_the_games_error():
    game = "def pile_moves(pile):\n    1 / (pile - 777)\n    return [0, pile - 1] * bool(pile)"
    bot = "def choose(s):\n    s = s.parts[0]\n    while s.legal:\n        s = s.after(s.legal[-1])"
    write({"game.py": game, "bot.py": bot})
    with pytest.raises(arena.ArenaError, match=r"game\.py, line 2: The game failed at 777"):
        run(["bot.py", "random"], rules={"own": {"use": "game.py", "solve": False}}, starts="900+5")


def test_a_bot_cannot_stop_a_run_with_a_position_that_no_game_reaches():
    write({"game.py": FAILS_AT_3, "bot.py": "def choose(s):\n    return s.rules.start(4).after((3,)).legal"})
    assert row(run(["bot.py", "random"], rules={"own": {"use": "game.py"}}, starts=2), "bot")["forfeits"] > 0


def test_a_state_shows_what_the_rules_remember():
    rules = {"moves": {"first": [1, 2, 3], "second": [2, 3]}, "supply": {1: 1, 2: 4}, "forbid": "own_repeat"}
    state = arena.start(rules, 20).after(1).after(2)
    assert (state.own_last, state.seat, state.supply, state.legal) == (1, "first", {1: 0, 2: 3}, (2, 3))
    assert copy.deepcopy(state).key == state.key
    with pytest.raises(TypeError, match=r"state\.after"):
        state.rules.legal(10, 2)


def test_states_are_equal_only_in_equal_positions():
    start = arena.start("thirty-one", 31)
    one, other = start.after(1).after(3).after(5), start.after(2).after(2).after(5)
    assert (one.pile, one.last, one.legal) == (other.pile, other.last, other.legal)
    assert len({one, other, start.after(3).after(1).after(5)}) == len({one.key, other.key}) == 2


def test_ten_lines_and_the_bundled_bots_play_rules_that_remember():
    searches = """
        from functools import cache
        from arena import Rules, State

        @cache
        def wins(state: State) -> bool:
            return any(not wins(state.after(move)) for move in state.legal) if state.legal else state.rules.misere

        def choose(state: State) -> list[int]:
            return [move for move in state.legal if not wins(state.after(move))]
    """
    write({"searches.py": searches})
    bots = ["searches.py", "perfect", "noisy", {"use": "lookahead", "params": {"depth": 15}}]
    results = run(bots, rules=REMEMBERING | {"fibonacci": "fibonacci-8"}, starts="2..14")
    assert results.leaderboard["forfeits"].sum() == 0
    for bot in ("searches", "perfect", "lookahead"):
        assert row(results, bot)[["score", "conversion"]].tolist() == [100, 1]


def test_a_helper_called_arena_is_still_the_bots_own():
    write({"bot.py": "import arena\ndef choose(s):\n    return arena.pick(s.legal)", "arena.py": "pick = max"})
    assert row(run(["bot.py", "random"]), "bot")["forfeits"] == 0


PROGRAM = """
import sys
numbers = (int(word) for line in sys.stdin for word in line.split())
def some(count):
    return [next(numbers) for _ in range(count)]
size, _misere = some(2)
for _ in range(size + 1):
    some(some(2)[1])
if WHOLE:
    print("arena: whole position")
print(some(some(3)[2])[-1], flush=True)
if WHOLE:
    print("rules", some(3), some(next(numbers)), some(next(numbers)), file=sys.stderr)
while True:
    pile, last, count = some(3)
    legal = some(count)
    print(pile, last, legal, some(2 + size) if WHOLE else "", file=sys.stderr)
    print(legal[0], flush=True)
"""


def test_a_program_plays_rules_that_remember_as_it_is():
    write({"bot.py": "WHOLE = False" + PROGRAM})
    results = run([{"name": "bot", "command": ["python", "bot.py"]}, "random"], rules=REMEMBERING, starts="2..14")
    assert row(results, "bot")["forfeits"] == 0


def test_a_program_can_ask_for_the_whole_position():
    write({"bot.py": "WHOLE = True" + PROGRAM})
    rules = {"moves": {"first": [1, 2], "second": [2, 3]}, "supply": {1: 2, 2: 4}, "forbid": "own_repeat"}
    note = feedback(run([{"name": "bot", "command": ["python", "bot.py"]}, "greedy"], rules=rules, starts=9), "bot")
    assert "rules [1, 0, 0] [1, 2] [2, 3]\n9 0 [1, 2] [0, 1, 2, 4, -1]\n" in note
    assert "\n5 3 [2] [1, 1, 1, 4, -1]\n" in note


@pytest.mark.parametrize(
    ("source", "remedy"),
    [
        ("def choose(state):\n    print(1)", "end choose with 'return'"),
        ("def choose(state):\n    return '3'", "without quotes"),
        ("def chose(state):\n    return 1", "rename the function 'chose' to 'choose'"),
        ("name = input('Name? ')\n" + GREEDY, "nobody types here"),
        (GREEDY + "pile = 20\nwhile pile: pass", "plays a game of its own"),
        ("import sys\nfor line in sys.stdin:\n    print(line.split()[-1], flush=True)", "command: [python, bot.py]"),
        ("def choose(state):\n    return choose(state)", "fill a table in a loop"),
    ],
)
def test_a_beginners_mistake_gets_its_remedy(source, remedy):
    write({"bot.py": source})
    assert remedy in problem(run(["bot.py", "greedy"], starts=9, limits={"load_seconds": 1}), "bot")


@needs("node")
def test_javascript_that_reads_all_its_input_first_is_told_so():
    write({"bot.js": "require('fs').readFileSync(0, 'utf8'); console.log(1);"})
    assert "readline" in problem(run(["bot.js", "greedy"], starts=9, limits={"load_seconds": 2}), "bot")


def draws(generator):
    return [
        *(generator.choice(range(size)) for size in range(1, 70)),
        generator.gauss(0, 1),  # it keeps a second value for the next call
        generator.randint(1, 9),
        generator.random(),
        generator.sample(range(9), 3),
        generator.randbytes(3),
    ]


def test_each_copy_of_a_bot_draws_as_pythons_own_generators_do(monkeypatch):
    for name in random.__all__:
        monkeypatch.setattr(random, name, getattr(random, name))
    monkeypatch.setattr(random._inst, "__dict__", vars(random._inst))
    chance, seeds = Chance(), [7, 20, 33]
    for number, seed in [*enumerate(seeds)] * 2:
        chance.switch_to(number)
        chance.rng.gauss(0, 1)
        random.gauss(0, 1)
        chance.seed(seed)
    pythons = [(random.Random(seed), random.Random(seed + 1)) for seed in seeds]
    for number, (own, shared) in [*enumerate(pythons)] * 5:
        chance.switch_to(number)
        assert (draws(chance.rng), draws(random)) == (draws(own), draws(shared))
        assert (chance.rng.getstate(), random.getstate()) == (own.getstate(), shared.getstate())
    with pytest.raises(IndexError):
        chance.rng.choice(())
