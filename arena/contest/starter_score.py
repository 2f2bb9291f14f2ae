"""What the starter would score, for the teacher. It is worked out when it is first asked for."""

import threading
from functools import partial

from arena.background.budget import Busy
from arena.background.children import Children
from arena.config.tournament import Config
from arena.contest.marking import Mark, Unfinished, Upload, mark_further
from arena.errors import ArenaError


class StarterScore:
    def __init__(self, children: Children) -> None:
        self._children = children
        self._is_working = threading.Lock()
        self._wanted: Config | None = None
        self._latest: tuple[Upload, Config, Mark | str] | None = None

    def of(self, starter: Upload, config: Config) -> Mark | str | None:
        """The mark, or why there is none. None while it is being worked out."""
        latest = self._latest
        if latest and latest[0] == starter and latest[1] is config:
            return latest[2]
        self._wanted = config
        if self._is_working.acquire(blocking=False):
            threading.Thread(target=self._work_out, args=(starter, config), daemon=True).start()
        return None

    def _work_out(self, starter: Upload, config: Config) -> None:
        try:
            job = partial(_whole_mark, starter, config)
            self._latest = starter, config, self._children.call(job, is_abandoned=lambda: self._wanted is not config)
        except Busy:
            pass  # the levels have changed, and the page asks again
        except (ArenaError, RuntimeError) as error:
            self._latest = starter, config, error.args[0]
        finally:
            self._is_working.release()


def _whole_mark(upload: Upload, config: Config) -> Mark:
    result = mark_further(upload, config, "", None)
    while isinstance(result, Unfinished):
        result = mark_further(upload, config, "", result)
    return result
