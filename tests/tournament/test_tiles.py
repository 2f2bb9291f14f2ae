"""Blocks that are played together must give what they give alone."""

from collections import Counter
from dataclasses import replace

import pytest

from arena.api.plan import make_plan
from arena.api.setup import settings
from arena.entries.lineup import gather
from arena.game.boards.board import board_of
from arena.players.player_cache import open_player_cache
from arena.tournament.findings import Findings
from arena.tournament.matches import Matches
from arena.tournament.pairings import round_robin, sampled

from helpers import RANDOM, config, run, write

TOGETHER = {
    "own_rng.py": RANDOM,
    "global_rng.py": """
        import random
        from random import gauss
        STYLE = random.random()
        def choose(s):
            return random.choices(s.legal, [abs(gauss(0, 1)) + STYLE for _ in s.legal])
    """,
    "reseeds.py": "import random\nrandom.seed(1)\ndef choose(s):\n    return random.choice(s.legal)",
    "counts.py": """
        def choose(s):
            import tally
            tally.calls += 1
            return s.legal[tally.calls % len(s.legal)]
    """,
    "tally.py": "calls = 0",
    "remembers.py": """
        class Bot:
            turns = 0
            def choose(self, s):
                self.turns += 1
                return s.legal[: self.turns]
    """,
    "raises.py": "def choose(s):\n    return 6 // (s.pile % 7) * 0 + s.legal[0] * (s.pile != 11)",
    "pure_lists.py": "pure = True\ndef choose(s):\n    return s.legal[-2:] if s.pile % 13 else 99",
}
ALONE = {
    "replaces.py": """
        import random
        fair = random.randint
        random.randint = lambda low, high: max(fair(low, high), fair(low, high))
        def choose(s):
            return s.legal[random.randint(0, len(s.legal) - 1)]
    """,
    "prints.py": "def choose(s):\n    print(s.pile)\n    return s.legal[0]",
    "numeric.py": "import numpy as np\ndef choose(s):\n    return np.random.choice(s.legal)",
    "dies.py": "import os\ndef choose(s):\n    return s.legal[0] if s.pile != 9 else os._exit(1)",
    "writes.py": "def choose(s):\n    open('notes', 'a').write('x')\n    return s.legal[0]",
    "unloadable.py": "?",
}


@pytest.mark.parametrize(
    "keys",
    [
        {"rules": "dice", "games": 2},
        {
            "rules": {"use": "dice", "opening": "roll"},
            "starts": ["20..24", 10**9],
            "limits": {"moves": 9, "match_seconds": 60},
        },
        {"rules": {"moves": "1..4", "supply": 3, "forbid": "own_repeat"}, "starts": "9..14"},
    ],
    ids=["dice", "rolled and timed", "remembering"],
)
def test_blocks_played_together_give_the_results_of_one_block_at_a_time(keys):
    write(TOGETHER | ALONE)
    found = settings(config(["*.py", "dice_replies"], **keys), None)
    plan = make_plan(found, gather(found, found.bots, print).bots, [])
    bots, [rules] = plan.schedule.bots, plan.schedule.rules.values()
    findings = dict.fromkeys(bots, Findings())
    all_series = [series for tile in plan.schedule.tiles(findings) for series in tile]
    with open_player_cache(found.limits, plan.confinement) as player_cache:
        matches = Matches(player_cache, board_of(rules), bots, findings, exact=False)
        together = matches.play_together(all_series)
        sound = [series for series in all_series if series[0].key in together]
        alone = {key: result for series in sound for key, result in matches.play_alone(series).items()}

    def timeless(result):
        return replace(result, sides=[replace(side, seconds=0) for side in result.sides])

    assert {key: timeless(result) for key, result in together.items()} == {
        key: timeless(result) for key, result in alone.items()
    }
    expected = {name.removesuffix(".py") for name in TOGETHER} - {"tally"} | {"dice_replies"}
    if found.limits.match_seconds:
        expected.remove("pure_lists")  # it pays for its answers in each match
    assert {name for series in sound for name in series[0].pair} == expected


def pairs_of(pairing):
    return [pair for tile in pairing.tiles() for pair in tile]


def test_the_round_robin_has_every_pair_once():
    names = [f"bot{number:02}" for number in range(45)]
    assert sorted(pairs_of(round_robin(names))) == [(one, other) for one in names for other in names if one < other]


@pytest.mark.parametrize(("count", "opponents"), [(500, 30), (40, 30), (100, 2), (100, 7)])
def test_sampled_pairs_link_all_bots_about_evenly(count, opponents):
    names = [f"bot{number}" for number in range(count)]
    pairs = pairs_of(sampled(names, opponents, seed=1))
    assert len(set(pairs)) == len(pairs) == pytest.approx(count * opponents / 2, rel=0.15)
    met = Counter(name for pair in pairs for name in pair)
    assert all(abs(met[name] - opponents) <= max(2, opponents / 4) for name in names)
    linked = {names[0]}
    for _ in names:
        linked |= {name for pair in pairs if not linked.isdisjoint(pair) for name in pair}
        if len(linked) == count:
            break
    assert len(linked) == count
    assert set(pairs) != set(pairs_of(sampled(names, opponents, seed=2)))


def test_a_late_entry_brings_few_new_pairs():
    names = [f"bot{number}" for number in range(500)]
    new = set(pairs_of(sampled([*names, "late"], 30, seed=1))) - set(pairs_of(sampled(names, 30, seed=1)))
    assert 28 <= len(new) <= 36


def test_a_sampled_run_plays_the_games_of_the_round_robin_and_says_so():
    bots = [{"use": "random", "name": f"bot{number}"} for number in range(9)]
    some = run(bots, "some", opponents=4, starts=20)
    assert some.played == 18
    assert "sampled" in str(some)
    every = run(bots, starts=20).games.to_dict("records")
    assert all(game in every for game in some.games.to_dict("records"))
