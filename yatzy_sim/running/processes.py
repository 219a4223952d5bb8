"""A pool of extra processes, which join a long run of a plain Python bot while it plays.

They only ever add speed. Whatever they cannot play, or play otherwise than here, is played here.
"""

import contextlib
import queue
import secrets
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import CancelledError, wait
from typing import Any

from yatzy_sim.errors import BotError
from yatzy_sim.running.pickling import PickledError, pack
from yatzy_sim.running.tasks import Jobs, Pace, Task, TaskResult, check_sample, perform
from yatzy_sim.running.worker import play_task
from yatzy_sim.support.threads import stop_if_asked

_IDLE_SECONDS = 60  # after which a process ends, as when ours was killed
# A task is overdue so long after three times its expected time: at first, and once one is back.
_STARTING_SECONDS, _OVERDUE_SECONDS = 30, 3
# loky would take a bot's large table for a leak, and restart each process that has loaded it.
_MAY_GROW = {"LOKY_MAX_MEMORY_LEAK_SIZE": str(2**62)}


class Pool:
    """Starts its processes when it is first used."""

    def __init__(self, size: int) -> None:
        self.size, self.failure = size, ""
        self._executor: Any = None
        self._starting = threading.Lock()

    @property
    def has_started(self) -> bool:
        return self._executor is not None

    def call(self, give_up: Callable[[], bool], *arguments: Any) -> TaskResult | None:
        """`play_task` in a process, or None if `give_up` says so first."""
        with self._starting:
            if self._executor is None:
                from loky import ProcessPoolExecutor

                # Unlike those of `multiprocessing`, its processes never run the main script again.
                quiet = {"initializer": signal.signal, "initargs": (signal.SIGINT, signal.SIG_IGN)}
                self._executor = ProcessPoolExecutor(
                    self.size, timeout=_IDLE_SECONDS, env=_MAY_GROW, **quiet
                )
        future = self._executor.submit(play_task, *arguments)
        while not wait([future], timeout=0.1).done:
            stop_if_asked()
            if give_up():
                return None  # a cancelled future would crash loky's thread when the pool closes
        return future.result()

    def close(self) -> None:
        if self._executor is not None:
            self._executor.shutdown(kill_workers=True)
            self._executor = None


class PoolDispatcher:
    """Gives each task to a free process, this one included. Call `perform` from a thread each."""

    def __init__(self, jobs: Jobs, pool: Pool, pace: Pace) -> None:
        self._pace, self._patience = pace, _STARTING_SECONDS
        self._jobs, self._pool, self._token = jobs, pool, secrets.token_hex(8)
        self._here = threading.Lock()  # more threads would only fight for the GIL
        self._is_free: queue.SimpleQueue[bool] = queue.SimpleQueue()  # True stands for this process
        for process in range(pool.size + 1):
            self._is_free.put(process == 0)
        try:
            self._payload = pack(jobs, with_modules=True)
        except BotError as error:
            pool.failure = str(error)

    def perform(self, task: Task) -> TaskResult:
        is_here = self._is_free.get()
        try:
            done = None if is_here or self._pool.failure else self._elsewhere(task)
            if done is None:
                with self._here:
                    done = perform(self._jobs, task)
            return done
        finally:
            self._is_free.put(is_here)

    def _elsewhere(self, task: Task) -> TaskResult | None:
        due = time.monotonic() + self._patience + 3 * self._pace.seconds_for(len(task[1]))

        # A bot that loops for ever then does so here too, where Ctrl-C can name its line.
        def give_up() -> bool:
            return time.monotonic() > due and not self._here.locked()

        try:
            done = self._pool.call(give_up, self._token, task)
            if done is not None and done.summary is None:
                done = self._pool.call(give_up, self._token, task, self._payload)
            if done is None:
                return None
            self._patience = _OVERDUE_SECONDS
            if isinstance(done.summary, PickledError):
                done.summary.raise_here()
            with self._here if done.sample else contextlib.nullcontext():
                check_sample(self._jobs, done)
        except CancelledError:
            raise
        except Exception as error:
            self._pool.failure = str(error).partition("\n")[0]
            return None
        return done
