"""Workers on a Dask cluster, as the main process sees them."""

import secrets
from concurrent.futures import FIRST_COMPLETED, Future, wait
from functools import partial
from typing import Any

from arena.config.tournament import Limits
from arena.errors import ArenaError
from arena.sandbox.self_test import check_guards
from arena.sandbox.spawn import Confinement
from arena.text.language import _
from arena.tournament.dispatch import log
from arena.tournament.workers import dask_tasks
from arena.tournament.workers.interface import Job
from arena.version import VERSION

_CONNECT_SECONDS = 5
_WORKER_WAIT_SECONDS = 10
_JOBS_PER_WORKER = 1.5  # in flight, so that no worker waits for the network
# Text, since a worker with another version may lack any function of ours.
_ASK_VERSION = "__import__('arena').__version__"


class DaskWorkers:
    """The workers of a Dask cluster. Dask itself gives a lost worker's jobs to the others."""

    def __init__(self, address: str, limits: Limits, confinement: Confinement) -> None:
        self._address = address
        self._client = _connect(address)
        try:
            self.guard_warning = self._inspect_workers(confinement)
        except BaseException:
            self._client.close()
            raise
        self._run = dask_tasks.ClusterRun(secrets.token_hex(8), limits, confinement, VERSION)
        self._executor = self._client.get_executor(pure=False)
        self.in_flight: dict[Future[Any], Job[Any]] = {}

    def has_room(self) -> bool:
        return len(self.in_flight) < self.size * _JOBS_PER_WORKER

    def submit(self, job: Job[Any]) -> None:
        # Given the job as an argument, Dask would search its thousands of values for futures.
        self.in_flight[self._executor.submit(partial(dask_tasks.perform, job, self._run))] = job

    def collect(self, seconds: float) -> list[tuple[Job[Any], Any]]:
        done = wait(self.in_flight, seconds, FIRST_COMPLETED).done
        if not done:
            self._await_workers()
        return [(self.in_flight.pop(future), self._result(future)) for future in done]

    def halt(self) -> None:
        if self._client.status == "running":
            self._client.run(dask_tasks.release, self._run.id, on_error="ignore")

    def close(self) -> None:
        try:
            self.halt()
        finally:
            self._client.close()

    def _result(self, future: Future[Any]) -> Any:
        try:
            result, records = future.result()
        except ArenaError:
            raise
        except BaseException as error:  # a cancelled task raises one that is no `Exception`
            message = _(
                "The cluster at {address} failed: {error}. Run again to go on.",
                address=self._address,
                error=repr(error),
            )
            raise ArenaError(message) from None
        for record in records:
            log.handle(record)
        return result

    def _await_workers(self) -> None:
        try:
            self._client.wait_for_workers(1, timeout=_WORKER_WAIT_SECONDS)
            self.size = max(1, sum(self._client.nthreads().values()))
        except Exception:
            raise ArenaError(
                _(
                    "The cluster at {address} has no workers, or is gone. "
                    "Start one with 'dask worker ADDRESS', and run again to go on.",
                    address=self._address,
                )
            ) from None

    def _inspect_workers(self, confinement: Confinement) -> str:
        """Returns the warning about one worker that lacks a guard, if there is any."""
        self._await_workers()
        for worker, version in self._client.run(eval, _ASK_VERSION, {}, on_error="return").items():
            dask_tasks.check_version(version, VERSION, worker)
        first_warning = ""
        for worker, warning in self._client.run(check_guards, confinement, on_error="return").items():
            message = _("The worker {worker}: {warning}", worker=worker, warning=str(warning))
            if isinstance(warning, Exception):
                raise ArenaError(message)
            if warning and not first_warning:
                first_warning = message
        return first_warning


def _connect(address: str) -> Any:
    try:
        import distributed
    except ImportError:
        raise ArenaError(_("--scheduler needs Dask. Install Arena with its extra: pip install '.[dask]'.")) from None
    dask: Any = distributed
    try:
        return dask.Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ArenaError(
            _("No Dask scheduler answers at {address}: {error}. Check the address.", address=address, error=error)
        ) from None
