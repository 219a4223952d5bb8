"""Dask plugins that keep a run's jobs on every worker while the run lasts.

The classes and the function that go there are local, so they are pickled as code, and they import
this package only as they run. A scheduler or a worker without it can then still load them.
"""

import contextlib
from collections.abc import Callable, Iterator
from typing import Any


@contextlib.contextmanager
def jobs_on_workers(client: Any, token: str, payload: bytes) -> Iterator[Callable[..., Any]]:
    """Give each worker the packed jobs, also those that join later. Yields what plays a task."""
    from distributed import SchedulerPlugin, WorkerPlugin

    class JobsPlugin(WorkerPlugin):
        def __init__(self, payload: bytes) -> None:
            self.payload = payload

        def setup(self, worker: object) -> None:
            self.pin(self.payload)

        def teardown(self, worker: object) -> None:
            self.pin(None)

        def pin(self, payload: bytes | None) -> None:
            try:
                from yatzy_sim.running.worker import pin
            except Exception:  # the worker's first task will say so
                return
            pin(token, payload)

    class CleanupPlugin(SchedulerPlugin):
        """Removes the plugins if the client is killed before it can."""

        def __init__(self, owner: str) -> None:
            self.owner = owner

        def remove_client(self, scheduler: Any, client: str) -> None:
            if client == self.owner:
                scheduler.remove_plugin(token)
                if token in scheduler.worker_plugins:
                    scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, token)

    def play(*arguments: Any) -> Any:
        try:
            from yatzy_sim.running.worker import play_task
        except Exception as error:
            raise ImportError(f"{type(error).__name__}: {error}", name="yatzy_sim") from None
        return play_task(*arguments)

    try:
        client.register_plugin(CleanupPlugin(client.id), name=token)
        client.register_plugin(JobsPlugin(payload), name=token)
        yield play
    finally:
        for unregister in (client.unregister_worker_plugin, client.unregister_scheduler_plugin):
            if client.status == "running":
                with contextlib.suppress(Exception):  # which must not hide the run's own outcome
                    unregister(token)
