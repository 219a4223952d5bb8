"""A lock for a module's state that a forked process can still take."""

import contextlib
import os
import threading

from yatzy_sim.support.threads import stop_if_asked


class ModuleLock:
    """A fork copies a held lock but not the thread that would release it, so a child gets its own.

    A thread may take it again, and waiting for it can be interrupted. It lives as long as the
    process.
    """

    def __init__(self) -> None:
        self._renew()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(after_in_child=self._renew)

    def _renew(self) -> None:
        self._lock = threading.RLock()

    def __enter__(self) -> None:
        while not self._lock.acquire(timeout=0.1):
            stop_if_asked()

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(RuntimeError):  # in a child that was forked inside the block
            self._lock.release()
