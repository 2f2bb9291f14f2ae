"""Workers on a Dask cluster."""

import logging
import secrets
import threading
from concurrent.futures import Future
from logging.handlers import BufferingHandler
from pathlib import Path
from typing import Any

from arena.config.tournament import Limits
from arena.errors import ArenaError
from arena.players.player_cache import PlayerCache
from arena.players.process import SandboxSettings
from arena.sandbox.self_test import check_guards
from arena.sandbox.spawn import Confinement
from arena.sandbox.workspace import clear_workspace, new_workspace
from arena.store.records import BlockResult
from arena.tournament import jobs
from arena.tournament.workers.interface import log_file
from arena.version import VERSION

_CONNECT_SECONDS = 5
_WORKER_WAIT_SECONDS = 10
_IDLE_SECONDS = 30
# Text, since a worker with another version may lack any function of ours.
_ASK_VERSION = "__import__('arena').__version__"


class DaskWorkers:
    def __init__(self, address: str, limits: Limits, confinement: Confinement) -> None:
        try:
            import distributed
        except ImportError:
            raise ArenaError("--scheduler needs Dask. Install Arena with its extra: pip install '.[dask]'.") from None
        dask: Any = distributed
        try:
            self._client = dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
        except (OSError, ValueError) as error:
            raise ArenaError(f"No Dask scheduler answers at {address}: {error}. Check the address.") from None
        self._run, self._terms, self._address = secrets.token_hex(8), (limits, confinement), address
        self._log: logging.Handler = logging.NullHandler()
        try:
            self.guard_warning = self._inspect_workers(confinement)
        except BaseException:
            self._disconnect()
            raise
        self._executor = self._client.get_executor(pure=False)

    def log_to(self, path: Path) -> None:
        self._log = log_file(path)

    def submit(self, job: jobs.Job) -> "Future[list[BlockResult]]":
        outcome: Future[list[BlockResult]] = Future()

        def deliver(remote: "Future[tuple[list[BlockResult], list[logging.LogRecord]]]") -> None:
            try:
                results, records = remote.result()
            except BaseException as error:
                failure = ArenaError(f"The cluster at {self._address} failed: {error!r}. Run again to go on.")
                outcome.set_exception(error if isinstance(error, ArenaError) else failure)
                return
            for record in records:
                self._log.handle(record)
            outcome.set_result(results)

        task = self._executor.submit(_play, _Sealed(job), self._run, *self._terms, VERSION)
        task.add_done_callback(deliver)
        return outcome

    def is_broken(self) -> bool:
        """Dask itself gives a lost worker's jobs to the others. This only notices when none is left."""
        self._await_workers()
        return False

    def mend(self) -> None:
        pass

    def halt(self) -> None:
        if self._client.status == "running":
            self._client.run(_release, self._run, on_error="ignore")

    def close(self) -> None:
        try:
            self.halt()
        finally:
            self._disconnect()

    def _disconnect(self) -> None:
        self._client.close()
        self._log.close()

    def _await_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
            self.size = max(1, sum(self._client.nthreads().values()))
        except Exception:
            raise ArenaError(
                f"The cluster at {self._address} has no workers, or is gone. "
                "Start one with 'dask worker ADDRESS', and run again to go on."
            ) from None

    def _inspect_workers(self, confinement: Confinement) -> str:
        self._await_workers()
        for worker, version in self._client.run(eval, _ASK_VERSION, {}, on_error="return").items():
            _check_version(version, VERSION, worker)
        warnings = self._client.run(check_guards, confinement, on_error="return")
        for worker, warning in warnings.items():
            if isinstance(warning, Exception):
                raise ArenaError(f"The worker {worker}: {warning}")
        return next((f"The worker {worker}: {warning}" for worker, warning in warnings.items() if warning), "")


class _Sealed:
    """Keeps Dask from searching a job's thousands of values for futures."""

    def __init__(self, job: jobs.Job) -> None:
        self.job = job


def _check_version(found: object, wanted: str, worker: str) -> None:
    if found != wanted:
        has = f"version {found} of Arena" if isinstance(found, str) else "no Arena installed"
        raise ArenaError(f"The worker {worker} has {has}, and this is version {wanted}. Install the same one on both.")


class _Post:
    """The bench of one worker thread in one run. It clears itself away when the run ends or falls silent."""

    def __init__(self, key: tuple[str, int], limits: Limits, confinement: Confinement) -> None:
        self.key, self.player_cache = key, PlayerCache(SandboxSettings(new_workspace(), limits, confinement))
        self.timer: threading.Timer | None = None

    def clear(self) -> None:
        with _lock:
            if self.timer is None or _posts.get(self.key) is not self:
                return
            self.timer.cancel()
            del _posts[self.key]
        self.player_cache.close()
        clear_workspace(self.player_cache.sandbox.workspace)


_posts: dict[tuple[str, int], _Post] = {}
_lock = threading.Lock()


def _play(
    sealed: _Sealed, run: str, limits: Limits, confinement: Confinement, version: str
) -> tuple[list[BlockResult], list[logging.LogRecord]]:
    from distributed import get_worker

    # A worker may have joined since the run began.
    address, thread = get_worker().address, threading.get_ident()
    _check_version(VERSION, version, address)
    with _lock:
        check_guards(confinement)
        post = _posts.get((run, thread)) or _posts.setdefault((run, thread), _Post((run, thread), limits, confinement))
        if post.timer:
            post.timer.cancel()
        post.timer = None
    records = BufferingHandler(capacity=10**9)
    records.addFilter(lambda record: record.thread == thread)
    jobs.log.setLevel(logging.INFO)
    jobs.log.propagate = False
    jobs.log.addHandler(records)
    try:
        results = jobs.play_job(sealed.job, post.player_cache)
    finally:
        jobs.log.removeHandler(records)
        with _lock:
            post.timer = threading.Timer(0 if post.player_cache.sandbox.halt.is_set() else _IDLE_SECONDS, post.clear)
            post.timer.daemon = True
            post.timer.start()
    for record in records.buffer:
        record.processName = address
    return results, records.buffer


def _release(run: str) -> None:
    for post in [post for key, post in list(_posts.items()) if key[0] == run]:
        post.player_cache.sandbox.halt.set()
        post.clear()
