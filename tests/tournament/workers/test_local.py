import os

import pytest

from arena import ArenaError
from arena.tournament.missing_blocks import BlockJob

from helpers import feedback, linux_only, run, write


@linux_only
@pytest.mark.parametrize("takes_all_cores", [True, False])
def test_bots_keep_to_their_workers_core_if_the_workers_take_all(takes_all_cores, request):
    usable = os.sched_getaffinity(0)
    request.addfinalizer(lambda: os.sched_setaffinity(0, usable))
    cores = sorted(usable)[:2]
    os.sched_setaffinity(0, cores)
    write({"bot.py": "import os\nprint(len(os.sched_getaffinity(0)), 'cores')\nchoose = lambda s: s.legal[0]"})
    results = run(["bot.py", "greedy"], workers=len(cores) if takes_all_cores else 3, starts=9)
    assert f"{1 if takes_all_cores else len(cores)} cores" in feedback(results, "bot")
    assert os.sched_getaffinity(0) == set(cores)


@linux_only  # where a worker is a fork, and so has the patch
@pytest.mark.parametrize(
    ("job", "words"),
    [(lambda *_: os._exit(1), "killed 6 times in a row"), (lambda *_: os.close(-1), "A worker failed: .*descriptor")],
)
def test_workers_that_cannot_go_on_end_the_run_with_advice(job, words, monkeypatch):
    monkeypatch.setattr(BlockJob, "run", job)
    with pytest.raises(ArenaError, match=words):
        run(["random", "greedy"], workers=1, starts=9)
