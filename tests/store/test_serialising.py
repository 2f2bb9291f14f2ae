import json
import subprocess
import sys

import pytest

from arena.entries.roster.students import Student, Submission
from arena.game.endings import Ending
from arena.store.records import PlayedGame
from arena.store.scores import FaultCount, Miss, PartScore
from arena.store.serialising import from_data, to_data
from arena.text.problems import problem


@pytest.mark.parametrize(
    ("value", "stored"),
    [
        (
            PartScore(
                "dice",
                0,
                5,
                1.5,
                2.0,
                misses=(Miss(7, None, (1, 2), (3,)),),
                faults=(FaultCount("illegal", 2, problem("illegal", text="9"), "", 8, 1),),
                always_fatal=True,
            ),
            {
                "rules_name": "dice",
                "band": 0,
                "questions": 5,
                "right": 1.5,
                "guessing": 2.0,
                "misses": [[7, None, [1, 2], [3]]],
                "faults": [["illegal", 2, {"code": "illegal", "arguments": {"text": "9"}}, "", 8, 1]],
                "always_fatal": True,
            },
        ),
        (
            Submission((Student("Ann", "007"),), upload=(2,)),
            {"students": [{"name": "Ann", "id": "007"}], "upload": [2]},
        ),
    ],
)
def test_stored_keys_stay_and_missing_ones_take_their_defaults(value, stored):
    assert from_data(stored, type(value)) == value
    written = json.loads(json.dumps(to_data(value)))
    assert written.keys() >= stored.keys()
    assert from_data(written, type(value)) == value


@pytest.mark.parametrize(("start", "moves"), [(9, [3, 6]), ((1, 2), [(1, 1)])])
def test_a_game_comes_back_with_its_tuples(start, moves):
    game = PlayedGame("rules", start, "a", "b", moves, "second", Ending.CRASH)
    assert from_data(json.loads(json.dumps(to_data(game))), PlayedGame) == game


@pytest.mark.parametrize("data", [None, [], {}, {"rules_name": "dice", "band": "x"}])
def test_data_that_does_not_fit_is_refused(data):
    with pytest.raises(ValueError):
        from_data(data, PartScore)


def test_workers_start_without_the_slow_libraries():
    probe = "import sys, arena.api.run; sys.exit(bool({'cattrs', 'pandas'} & sys.modules.keys()))"
    assert subprocess.run([sys.executable, "-c", probe]).returncode == 0
