"""Run tasks in parallel, take their results in order, and stop promptly when interrupted."""

import contextlib
import contextvars
import ctypes
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from yatzy_sim.errors import is_users_code
from yatzy_sim.support.arguments import whole_number
from yatzy_sim.support.control_groups import cpu_quotas

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

MAX_WORKERS = 4096
_GRACE_SECONDS, _LONGEST_WAIT_SECONDS = 0.5, 10  # for threads that were asked to stop


class _ThisThread(threading.local):
    stop: threading.Event | None = None


_this_thread = _ThisThread()


def worker_count(workers: object = None) -> int:
    """`workers`, checked, or else the number of cores that this process may use."""
    if workers is not None:
        return whole_number(workers, "workers", 1, MAX_WORKERS)
    from loky import cpu_count  # it knows of affinity, but only of the topmost group's quota

    return min([cpu_count(), *cpu_quotas()])


def stop_if_asked() -> None:
    """Raise if the run was cancelled. Long tasks poll this: Ctrl-C reaches only the main thread."""
    stop = _this_thread.stop
    if stop is not None and stop.is_set():
        raise CancelledError


class _Stuck(BaseException):
    """Raised in a thread that does not stop when asked. A bot's `except Exception` lets it by."""


@contextlib.contextmanager
def stoppable(work: Callable[..., Outcome]) -> Iterator[Callable[..., Outcome]]:
    """Wrap `work` for other threads. There, `stop_if_asked` raises once this block is left.

    A user's code that goes on even so is stopped by force, and Ctrl-C's traceback ends in it.
    """
    stop, context = threading.Event(), contextvars.copy_context()
    working, stuck = set[int](), list[BaseException]()

    def listening(*arguments: object) -> Outcome:
        _this_thread.stop = stop
        try:
            working.add(threading.get_ident())
            return context.copy().run(work, *arguments)
        except _Stuck as error:
            stuck.append(error)
            raise CancelledError from None
        finally:
            working.discard(threading.get_ident())
            _this_thread.stop = None

    def stop_threads() -> None:
        stop.set()
        began = time.monotonic()
        while working and (waited := time.monotonic() - began) < _LONGEST_WAIT_SECONDS:
            time.sleep(0.005 if waited < _GRACE_SECONDS else 0.1)
            if waited > _GRACE_SECONDS:
                for thread in list(working):
                    _stop_users_code(thread)

    try:
        yield listening
    except KeyboardInterrupt as interrupt:
        stop_threads()
        step = interrupt.__traceback__
        while step is not None and step.tb_next is not None:
            step = step.tb_next
        if step is not None and stuck:
            step.tb_next = stuck[0].__traceback__
        raise
    except BaseException:
        stop_threads()
        raise
    finally:
        stop.set()


def _stop_users_code(thread: int) -> None:
    """Do to a thread what Ctrl-C does to the main one, if it is inside a call of a user's code."""
    frame = sys._current_frames().get(thread)
    while frame is not None and not is_users_code(frame.f_code):
        frame = frame.f_back
    if frame is not None:
        ctypes.pythonapi.PyThreadState_SetAsyncExc(ctypes.c_ulong(thread), ctypes.py_object(_Stuck))


def drain(
    submit: Callable[[Task], Future[Outcome]],
    tasks: Iterable[Task],
    consume: Callable[[Outcome], object],
    window: int,
    again: Callable[[Outcome], Future[Outcome] | None] = lambda _: None,
    check: Callable[[], object] = lambda: None,
) -> None:
    """Consume the tasks' outcomes in order, with at most `window` of them under way.

    `again` may answer an outcome with a future that takes its place. `check` is called while
    waiting, and may raise.
    """
    pending: deque[Future[Outcome]] = deque()

    def consume_oldest() -> None:
        while True:
            stop_if_asked()
            oldest_is_done = pending[0].done()
            for place, future in enumerate(list(pending)):
                succeeded = future.done() and future.exception() is None
                if succeeded and (replacement := again(future.result())) is not None:
                    pending[place] = replacement
                    oldest_is_done &= place > 0
            if oldest_is_done:
                consume(pending.popleft().result())
                return
            check()
            wait([pending[0]], timeout=0.1)

    try:
        for task in tasks:
            pending.append(submit(task))
            if len(pending) >= window:
                consume_oldest()
        while pending:
            consume_oldest()
    finally:
        for future in pending:
            future.cancel()


def run_in_order(
    work: Callable[[Task], Outcome],
    tasks: Iterable[Task],
    consume: Callable[[Outcome], object],
    workers: int,
    window: int | None = None,
) -> None:
    """`consume(work(task))` for each task, with `work` on threads that end before this returns.

    At most `window` tasks are under way or wait to be consumed: by default, two for each thread.
    """
    if workers == 1:  # in the caller's thread, where a debugger can follow
        for task in tasks:
            stop_if_asked()
            consume(work(task))
        return
    with ThreadPoolExecutor(workers, "yatzy-sim") as pool, stoppable(work) as listening:
        drain(lambda task: pool.submit(listening, task), tasks, consume, window or 2 * workers)


def slices(length: int, size: int) -> list[slice]:
    return [slice(start, min(start + size, length)) for start in range(0, length, size)]
