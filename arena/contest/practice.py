"""`practice.yaml`, and the marking of versions under it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena.background.budget import Busy
from arena.background.children import Children
from arena.config.lookup import find_config
from arena.contest.folder import stamp
from arena.contest.followed_file import FollowedFile
from arena.contest.marking import Mark, Unfinished, mark_further
from arena.contest.marking_queue import MarkingQueue
from arena.contest.marks import Marks, marking_settings
from arena.contest.named_files import config_stamps
from arena.contest.versions import Version, Versions
from arena.errors import ArenaError
from arena.sandbox.readable_paths import library_folders


class Practice:
    def __init__(self, path: Path, versions: Versions, marks: Marks, markers: Children) -> None:
        self._path = path
        self._versions = versions
        self._marks = marks
        self._markers = markers
        self.queue = MarkingQueue(versions, self._mark)
        self.file = FollowedFile(self._stamps, self._load)
        self.number = 0  # goes up whenever the config is read anew

    def _stamps(self) -> object:
        """A value that changes with the config, its games and the installed libraries."""
        return config_stamps(self._path), list(map(stamp, library_folders()))

    def _load(self) -> None:
        config = find_config(self._path)
        config.playable_rule_sets()
        self._marks.mark_under(marking_settings(config))
        self._marks.look_for_upgrades()
        self.config = config
        self.number += 1
        self.queue.start_over()

    def _mark(self, version: Version, so_far: Unfinished | None, is_abandoned: Callable[[], bool]) -> Unfinished | None:
        config = self.config
        settings = marking_settings(config)
        if so_far and so_far.settings != settings:
            so_far = None
        job = partial(mark_further, self._versions.upload(version), config, settings, so_far)
        try:
            result = self._markers.call(job, is_abandoned=lambda: is_abandoned() or config is not self.config)
        except ArenaError:
            if config is self.config:
                raise
            raise Busy from None  # the fault may be of a game's file that has been mended since
        if not isinstance(result, Mark):
            return result
        self._marks.keep(version, result, settings)
        return None
