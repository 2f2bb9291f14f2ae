from pathlib import Path

import pytest

from arena.api.results import reading, rebuild_reports
from arena.config.lookup import find_rule_set
from arena.game.review import review
from arena.proofs.claims import example_review

from helpers import run, write

GAME = """
def moves(piles, seat):
    step = 1 if seat == "first" else 2
    for at, pile in enumerate(piles):
        if pile >= step:
            yield piles[:at] + (pile - step,) + piles[at + 1 :]
        if pile == 3:
            yield piles[:at] + (0,) + piles[at + 1 :]

def picture(piles):
    return [("o" * pile).ljust(5, ".") for pile in piles]
"""


@pytest.mark.parametrize("games", [3, 0])
def test_replays_are_drawn_from_the_store_alone(games):
    write({"own.py": GAME})
    starts = ["3+4+5", "3+3+5", "2+3+5", "3+5+5"]
    claims = [{"bot": "random", "rules": "own.py", "starts": starts}]
    run(["greedy", "random"], rules="own.py", starts=starts, games=games, claims=claims)
    real = find_rule_set("own.py").rules
    Path("own.py").unlink()
    rebuild_reports(Path("out"))
    with reading(Path("out")) as store:
        played = [*store.games(), *(part.lost_game.game for part in store.scores["random"] if part.lost_game)]
        reviews = [review(store.rules["own"], game.start, game.moves, game.known) for game in played]
        reviews.append(example_review(store.manifest.claims[0]))
    assert len(reviews) == (25 if games else 2)
    for found in reviews:
        for turn in found.turns:
            assert found.rules.seat(turn.before) == turn.seat
            for position in (turn.before, turn.after, *(real.after(turn.before, move) for move in turn.winning)):
                assert found.rules.picture(found.start, position).rows == real.drawn_rows(position)
