from hypothesis import given
from hypothesis import strategies as st

from arena.store.records import Slice
from arena.tournament.job_queue import JobQueue
from arena.tournament.schedule import Block

TILES = st.lists(st.tuples(st.sampled_from(["dice", "race"]), st.integers(1, 80)), max_size=12)


@given(TILES, st.integers(1, 4), st.randoms(use_true_random=False))
def test_every_block_is_dealt_until_it_is_played_and_a_job_has_one_rule_set(shapes, workers, rng):
    tiles = [
        [(Block(b"", b"", ("a", f"b{pair}"), Slice(rules, (9,), 1, number)),) for pair in range(size)]
        for number, (rules, size) in enumerate(shapes)
    ]
    expected = [series for tile in tiles for series in tile]
    queue, played = JobQueue(iter(tiles)), []
    while flying := [job for _ in range(workers) if (job := queue.take(workers))]:
        for job in flying:
            assert len({block.slice.rules_name for [block] in job}) == 1
            done = rng.randint(1, len(job))
            played += job[:done]
            queue.give_back(job[done:])
    assert (len(played), set(played)) == (len(expected), set(expected))


def job_sizes(games_a_second):
    tile = [(Block(b"", b"", ("a", f"b{pair}"), Slice("dice", (9,), 50, 0)),) for pair in range(100)]
    queue = JobQueue(iter([tile]))
    queue.note_pace(games_a_second, seconds=1)
    return [len(job) for job in iter(lambda: queue.take(workers=2), [])]


def test_the_last_jobs_shrink_only_while_they_are_worth_a_worker():
    assert job_sizes(games_a_second=10)[-3:] == [1, 1, 1]
    assert job_sizes(games_a_second=10_000) == [40, 40, 20]
