"""What the site tries for a page under `practice.yaml`: the starter's score, and a version's games against one bot.

The page asks for a trial, and comes back to it. The results are derived, so they are kept only in memory.
"""

import threading
import time
from collections.abc import Callable, Hashable
from functools import partial
from typing import Generic, NamedTuple, TypeVar

from arena.api.comparison import play_each_other
from arena.background.children import Children
from arena.config.lookup import bundled
from arena.config.tournament import BotLine, Config
from arena.contest.codes import TEACHER
from arena.contest.contest import Contest
from arena.contest.folder import stamp
from arena.contest.marking import Mark, Unfinished, Upload, bot_of, guarded, mark_further
from arena.contest.versions import Version
from arena.entries.lookup import find_bot, is_at_hand
from arena.errors import message_of
from arena.score.comparison import BUDGET_SECONDS, HeadToHead

Result = TypeVar("Result")

_FORGOTTEN_SECONDS = 30  # an open page asks again sooner than this
_MOST_RESULTS = 10_000
_SECONDS_FOR_A_FIXED_OPPONENT = 20


class _Errand(NamedTuple, Generic[Result]):
    work: Callable[[], Result]
    asker: int
    asked: float


class _Errands(Generic[Result]):
    """Errands are done one at a time, and the people who ask for them take turns."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._wanted: dict[Hashable, _Errand[Result]] = {}
        self._results: dict[Hashable, Result | str] = {}
        self._last_turn: dict[int, float] = {}  # by asker
        self._is_working = False

    def outcome(self, key: Hashable, asker: int, work: Callable[[], Result]) -> Result | str | None:
        """The result, or the reason why there is none. None until the work is done. `key` is all that decides it."""
        with self._lock:
            if key not in self._results:
                self._wanted[key] = _Errand(work, asker, time.monotonic())
            return self._results.get(key)

    def advance(self) -> None:
        """Begin the next errand that somebody still waits for, unless one is being done."""
        with self._lock:
            now = time.monotonic()
            self._wanted = {key: each for key, each in self._wanted.items() if now - each.asked < _FORGOTTEN_SECONDS}
            if self._is_working or not self._wanted:
                return
            key, errand = min(self._wanted.items(), key=lambda item: self._last_turn.get(item[1].asker, 0))
            self._last_turn[errand.asker], self._is_working = now, True
        threading.Thread(target=self._do, args=(key, errand.work), daemon=True).start()

    def _do(self, key: Hashable, work: Callable[[], Result]) -> None:
        result: Result | str
        try:
            result = work()
        except Exception as error:
            result = message_of(error)
        with self._lock:
            if len(self._results) >= _MOST_RESULTS:
                del self._results[next(iter(self._results))]
            self._results[key] = result
            self._wanted.pop(key, None)
            self._is_working = False


class Trials:
    def __init__(self, contest: Contest, children: Children) -> None:
        self._contest = contest
        self._children = children
        self._marks = _Errands[Mark]()
        self._games = _Errands[HeadToHead]()

    def advance(self, may_play: bool) -> None:
        self._marks.advance()
        if may_play:
            self._games.advance()

    def starter_mark(self, starter: Upload) -> Mark | str | None:
        """Each trial gives its result, or the reason why there is none, or None while it is being worked out."""
        settings = self._contest.practice_number
        job = partial(_whole_mark, starter, self._contest.practice)
        return self._marks.outcome((starter, settings), TEACHER, partial(self._children.call, job))

    def fixed_opponents(self) -> list[BotLine]:
        """The config's bundled and unranked bots, if it has a duel. Every pupil may know them by name."""
        config = self._contest.practice
        if all(each.rules.solve or not each.has_matches for each in config.rule_sets):
            return []
        public = [line for line in config.bots if line.use in bundled("bots") or not line.ranked]
        return [line for line in public if is_at_hand(line, config.folder)]

    def games(self, version: Version, opponent: Version | BotLine) -> HeadToHead | str | None:
        """The version's games against another version or a fixed opponent, at the duel if there is one."""
        settings, config, upload = self._contest.practice_number, self._contest.practice, self._contest.versions.upload

        def play() -> HeadToHead:
            rival = upload(opponent) if isinstance(opponent, Version) else opponent
            return self._children.call(partial(_play, upload(version), rival, config))

        if isinstance(opponent, Version):
            rival_key: object = opponent.digest
        else:
            rival_key = (opponent.use, ascii(opponent.params), opponent.command, stamp(config.folder / opponent.use))
        return self._games.outcome((version.digest, rival_key, settings), version.entrant, play)


def _whole_mark(upload: Upload, config: Config) -> Mark:
    result = mark_further(upload, config, "", None)
    while isinstance(result, Unfinished):
        result = mark_further(upload, config, "", result)
    return result


def _play(upload: Upload, rival: Upload | BotLine, config: Config) -> HeadToHead:
    if isinstance(rival, Upload):
        return play_each_other(bot_of(rival, config), bot_of(upload, config), guarded(config), BUDGET_SECONDS)
    fixed = find_bot(rival, config.folder, config.encoding)
    return play_each_other(fixed, bot_of(upload, config), guarded(config), _SECONDS_FOR_A_FIXED_OPPONENT)
