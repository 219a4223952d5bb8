"""Run jobs on an executor or a Dask client, and send their bots and tables once to each worker."""

import contextlib
import secrets
import sys
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from typing import Any, Self

from yatzy_sim.errors import InputError, InputTypeError, YatzyError
from yatzy_sim.running.dask_cluster import jobs_on_workers
from yatzy_sim.running.local_pool import LocalPool
from yatzy_sim.running.pickling import PickledError, pack
from yatzy_sim.running.tasks import Jobs, Task, TaskResult, check_sample, perform
from yatzy_sim.running.worker import play_task
from yatzy_sim.support.arguments import brief
from yatzy_sim.support.threads import drain, stop_if_asked, stoppable, worker_count


class LostTasksError(YatzyError, CancelledError):
    """The executor went away, or dropped a run's tasks."""


def _is_dask(executor: object) -> bool:
    distributed = sys.modules.get("distributed")
    return distributed is not None and isinstance(executor, distributed.Client)


def check_executor(executor: object) -> None:
    if not (executor is None or isinstance(executor, Executor) or _is_dask(executor)):
        raise InputTypeError(
            "executor must be a concurrent.futures.Executor or a Dask Client, "
            f"not {brief(executor)}"
        )


class Dispatcher:
    """One run's use of an executor, which stays the caller's to shut down."""

    def __init__(self, executor: Any, jobs: Jobs, workers: int | None) -> None:
        self._executor, self._jobs = executor, jobs
        self._token = f"yatzy-sim-{secrets.token_hex(8)}"
        self._payload: bytes | None = None
        self._play: Callable[..., TaskResult] = play_task
        self._cleanup = contextlib.ExitStack()
        self._client: Any = executor if _is_dask(executor) else None
        if self._client is not None:
            with self._explaining():
                size = sum(executor.nthreads().values())
        else:
            size = getattr(executor, "_max_workers", None)
        self.slots = worker_count(workers or size or None)
        self._first_deliveries = self.slots if self._client is None else 0

    def __enter__(self) -> Self:
        if isinstance(self._executor, ThreadPoolExecutor):
            work = stoppable(lambda _, task, __: perform(self._jobs, task))
            self._play = self._cleanup.enter_context(work)
            return self
        self._payload = pack(self._jobs, with_modules=isinstance(self._executor, LocalPool))
        if self._client is not None:
            with self._explaining():
                self._executor = self._client.get_executor(pure=False)
                plugins = jobs_on_workers(self._client, self._token, self._payload)
                self._play = self._cleanup.enter_context(plugins)
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    def run(self, tasks: Iterable[Task], consume: Callable[[TaskResult], None]) -> None:
        checked: set[Task] = set()

        def submit(task: Task, payload: bytes | None = None) -> Future[TaskResult]:
            if self._first_deliveries:
                payload, self._first_deliveries = self._payload, self._first_deliveries - 1
            return self._executor.submit(self._play, self._token, task, payload)

        def resend(reply: TaskResult) -> Future[TaskResult] | None:
            # As soon as it arrives, so that no later game of that worker is counted first.
            if reply.sample and reply.task not in checked:
                check_sample(self._jobs, reply)
                checked.add(reply.task)
            return submit(reply.task, self._payload) if reply.summary is None else None

        def take(reply: TaskResult) -> None:
            if isinstance(reply.summary, PickledError):
                reply.summary.raise_here()
            consume(reply)

        with self._explaining():
            drain(submit, tasks, take, 3 * self.slots, resend, self._check_client)

    def _check_client(self) -> None:
        """A client that has closed may never answer."""
        if self._client is not None and self._client.status != "running":
            raise CancelledError

    @contextlib.contextmanager
    def _explaining(self) -> Iterator[None]:
        try:
            self._check_client()
            yield
        except YatzyError:
            raise
        except Exception as error:
            stop_if_asked()
            if isinstance(error, ImportError) and error.name == "yatzy_sim":
                raise InputError(
                    f"a worker cannot import yatzy-sim ({error}). Install the same version on "
                    "every worker; the scheduler does not need it"
                ) from None
            if self._client is not None and (
                self._client.status != "running" or isinstance(error, OSError)
            ):
                cause = "the Dask client has lost its scheduler, or was closed"
            elif isinstance(error, CancelledError):
                cause = "the executor cancelled the run's tasks, as when it or its scheduler stops"
            else:
                raise
            raise LostTasksError(
                f"{cause}. A simulation with checkpoint= can go on from where it stopped"
            ) from error
