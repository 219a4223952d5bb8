"""Run tasks in parallel, take their results in order, and stop promptly when interrupted."""

import contextlib
import contextvars
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor, wait
from typing import TypeVar

from yatzy_sim.support.arguments import whole_number

Task = TypeVar("Task")
Outcome = TypeVar("Outcome")

MAX_WORKERS = 4096


class _ThisThread(threading.local):
    stop: threading.Event | None = None


_this_thread = _ThisThread()


def worker_count(workers: object = None) -> int:
    """`workers`, checked, or else the number of cores that this process may use."""
    if workers is not None:
        return whole_number(workers, "workers", 1, MAX_WORKERS)
    from loky import cpu_count  # it knows of affinity and of a container's quota

    return cpu_count()


def stop_if_asked() -> None:
    """Raise if the run was cancelled. Long tasks poll this: Ctrl-C reaches only the main thread."""
    stop = _this_thread.stop
    if stop is not None and stop.is_set():
        raise CancelledError


@contextlib.contextmanager
def stoppable(work: Callable[..., Outcome]) -> Iterator[Callable[..., Outcome]]:
    """Wrap `work` for other threads. There, `stop_if_asked` raises once this block is left."""
    stop, context = threading.Event(), contextvars.copy_context()

    def listening(*arguments: object) -> Outcome:
        _this_thread.stop = stop
        try:
            return context.copy().run(work, *arguments)
        finally:
            _this_thread.stop = None

    try:
        yield listening
    finally:
        stop.set()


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
