"""A task is some games of one job. Its size follows how fast the earlier ones went."""

import math
import time
from collections.abc import Callable
from typing import Any, NamedTuple, Protocol

Task = tuple[int, range]

# Long enough to hide the cost of sending a task, short enough to end soon after Ctrl-C.
_TASK_SECONDS = 0.8
_LONGEST_TASK_SECONDS = 5
_MOST_SHRINKING = 16  # from the first task's size


class Jobs(Protocol):
    def __getitem__(self, number: int, /) -> Callable[[range], Any]: ...


class Done(NamedTuple):
    task: Task
    share: Any = None  # from a worker also a CarriedError, or None if it lacks the jobs
    seconds: float = 0


def perform(jobs: Jobs, task: Task) -> Done:
    began = time.perf_counter()
    return Done(task, jobs[task[0]](task[1]), time.perf_counter() - began)


class Pace:
    """Tasks on our own threads hear Ctrl-C, so they may grow with the run, as planners like."""

    def __init__(self, *, local: bool) -> None:
        self.local, self._began = local, time.monotonic()
        self._games_a_second: float | None = None

    def note(self, games: int, seconds: float) -> None:
        self._games_a_second = games / max(seconds, 1e-3)

    def seconds_for(self, games: int) -> float:
        """How long one worker would take at the latest task's pace."""
        return games / (self._games_a_second or math.inf)

    def task_size(self, first: int) -> int:
        if self._games_a_second is None:
            return first
        grown = min((time.monotonic() - self._began) / 2, _LONGEST_TASK_SECONDS) * self.local
        games = math.ceil(self._games_a_second * max(grown, _TASK_SECONDS))
        return max(games, first // _MOST_SHRINKING)
