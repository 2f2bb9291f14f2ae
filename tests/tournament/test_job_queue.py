from itertools import combinations

from hypothesis import given
from hypothesis import strategies as st

from arena.store.records import Slice
from arena.tournament.job_queue import JobQueue
from arena.tournament.schedule import Block


@given(st.integers(2, 12), st.integers(1, 30), st.integers(1, 4), st.booleans(), st.randoms(use_true_random=False))
def test_every_block_is_dealt_until_it_is_played_and_matches_stay_whole(bots, rounds, workers, whole_matches, rng):
    pairs = sorted(combinations(map(str, range(bots)), 2), key=lambda pair: pair[1])
    blocks = [Block(b"", b"", *pair, Slice("dice", (9,), 1, number)) for pair in pairs for number in range(rounds)]
    queue, played, unit = JobQueue(iter(blocks), whole_matches), [], rounds if whole_matches else 1
    while flying := [job for _ in range(workers) if (job := queue.take(workers))]:
        for job in flying:
            assert len(job) % unit == job[0].part.round % unit == 0
            done = unit * rng.randint(1, len(job) // unit)
            played += job[:done]
            queue.settle(job, done)
    assert (len(played), set(played)) == (len(blocks), set(blocks))
