"""This process and some more as one executor, for a long run of a plain Python bot."""

import contextlib
import functools
import queue
import signal
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import Executor, Future, ThreadPoolExecutor, wait
from typing import Any

from yatzy_sim.errors import BotError
from yatzy_sim.running.tasks import Jobs, Pace, Task, TaskResult, perform
from yatzy_sim.support.threads import stop_if_asked, stoppable

_IDLE_SECONDS = 60  # after which a process ends, as when ours was killed
# A task is overdue so long after three times its expected time: at first, and once one is back.
_STARTING_SECONDS, _OVERDUE_SECONDS = 30, 3
# loky would take a bot's large table for a leak, and restart each process that has loaded it.
_MAY_GROW = {"LOKY_MAX_MEMORY_LEAK_SIZE": str(2**62)}


class LocalPool(Executor):
    """Takes tasks within `playing`. Its processes start then, and last until `shutdown`."""

    def __init__(self, workers: int) -> None:
        """`workers` counts this process too."""
        self.workers = workers
        self._processes: Any = None
        self._here = threading.Lock()  # more threads would only fight for the GIL

    @property
    def has_started(self) -> bool:
        return self._processes is not None

    @contextlib.contextmanager
    def playing(self, jobs: Jobs, pace: Pace) -> Iterator[None]:
        """Serve one run, with a thread that waits for each process."""
        # Unlike those of `multiprocessing`, its processes never run the main script again.
        from loky import ProcessPoolExecutor

        quiet = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
        self._processes = self._processes or ProcessPoolExecutor(
            self.workers - 1, timeout=_IDLE_SECONDS, env=_MAY_GROW, **quiet
        )
        self._jobs, self._pace, self._patience = jobs, pace, _STARTING_SECONDS
        self._free: queue.SimpleQueue[str] = queue.SimpleQueue()
        for place in ["elsewhere"] * (self.workers - 1) + ["here"]:
            self._free.put(place)
        with (
            ThreadPoolExecutor(self.workers, "yatzy-sim") as threads,
            stoppable(self._play) as play,
        ):
            self._submit = functools.partial(threads.submit, play)
            yield

    def submit(self, fn: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Future[Any]:
        return self._submit(fn, *args, **kwargs)

    def shutdown(self, wait: bool = True, *, cancel_futures: bool = False) -> None:
        if self._processes is not None:
            self._processes.shutdown(kill_workers=True)
            self._processes = None

    def _play(self, play_task: Any, token: str, task: Task, payload: bytes | None) -> TaskResult:
        place = self._free.get()
        try:
            if place == "elsewhere":
                with _blaming_the_process():
                    future = self._processes.submit(play_task, token, task, payload)
                if self._is_on_time(future, task):
                    with _blaming_the_process():
                        return future.result()
            with self._here:
                return perform(self._jobs, task)
        finally:
            self._free.put(place)

    def _is_on_time(self, future: Future[TaskResult], task: Task) -> bool:
        """A bot that loops for ever must do so here too, where Ctrl-C can name its line."""
        due = time.monotonic() + self._patience + 3 * self._pace.seconds_for(len(task[1]))
        while not wait([future], timeout=0.1).done:
            stop_if_asked()
            if time.monotonic() > due and not self._here.locked():
                return False  # a cancelled future would crash loky's thread when the pool closes
        if future.exception() is None and future.result().summary is not None:
            self._patience = _OVERDUE_SECONDS
        return True


@contextlib.contextmanager
def _blaming_the_process() -> Iterator[None]:
    try:
        yield
    except Exception as error:
        raise BotError(f"a process failed: {error}") from error
