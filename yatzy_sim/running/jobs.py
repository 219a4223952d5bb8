"""Play any number of games on threads or on an executor, a range of them in each task."""

import dataclasses
import math
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from yatzy_sim.policy.planner import follows_its_plan
from yatzy_sim.policy.player import Contestant, rows_per_call, threads_for
from yatzy_sim.rules import Card
from yatzy_sim.running.remote import Remote, check_executor
from yatzy_sim.support.arguments import flag, whole_number
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import run_in_order, worker_count

Share = TypeVar("Share")

DEFAULT_GAMES = 100_000
MAX_GAMES = 10**12

_SMALLEST_TASK = 1 << 12
# A planner works once for each distinct card in a task, so its tasks are as large as memory allows.
_PLANNED_GAMES_IN_MEMORY = 10_000_000
_SMALLEST_PLANNED_TASK = 500_000


def checked_games(games: object) -> int:
    return whole_number(games, "games", 1, MAX_GAMES)


@dataclasses.dataclass(frozen=True)
class Job(Generic[Share]):
    """Games that can be played in any split. `play(job, games)` sums up one range of them."""

    play: Callable[["Job[Any]", Array], Share]
    contestants: Sequence[Contestant]
    start: Card
    seed: int

    def __call__(self, games: range) -> Share:
        return self.play(self, np.arange(games.start, games.stop))


@dataclasses.dataclass(frozen=True)
class Runner:
    """Where and how visibly games are played. None of it changes a result."""

    workers: int | None = None
    executor: Any = None
    progress: bool | None = None

    def __post_init__(self) -> None:
        worker_count(self.workers)
        check_executor(self.executor)
        if self.progress is not None:
            flag(self.progress, "progress")

    def run(
        self,
        title: str,
        jobs: Sequence[Job[Share]],
        games: range,
        consume: Callable[[int, Share], object],
    ) -> None:
        """Play these games of each job, and hand over (job's number, share) in order."""
        total, done = games.stop * len(jobs), games.start * len(jobs)
        with Progress(title, total, "games", self.progress, done) as bar:

            def take(outcome: tuple[int, range, Share]) -> None:
                consume(outcome[0], outcome[2])
                bar.advance(len(outcome[1]))

            if self.executor is None:
                threads = threads_for((c for job in jobs for c in job.contestants), self.workers)
                tasks = _tasks(jobs, games, threads, lambda: None)
                run_in_order(lambda task: (*task, jobs[task[0]](task[1])), tasks, take, threads)
            else:
                with Remote(self.executor, jobs, self.workers) as remote:
                    remote.run(_tasks(jobs, games, remote.slots, remote.task_size), take)

    def merged(self, title: str, jobs: Sequence[Job[Any]], games: int) -> list[Any]:
        """Each job's shares, added up."""
        sums: dict[int, Any] = {}

        def add(job: int, share: Any) -> None:
            sums[job] = sums[job] + share if job in sums else share

        self.run(title, jobs, range(games), add)
        return list(sums.values())


def _tasks(
    jobs: Sequence[Job[Any]], games: range, workers: int, paced: Callable[[], int | None]
) -> Iterator[tuple[int, range]]:
    """(job's number, games). `paced` may overrule the size that would be fastest."""
    sharing = math.ceil(workers / len(jobs))
    fair_share = max(math.ceil(len(games) / sharing), _SMALLEST_TASK)
    for number, job in enumerate(jobs):
        bots = [contestant.bot for contestant in job.contestants]
        if all(map(follows_its_plan, bots)):
            most = max(_PLANNED_GAMES_IN_MEMORY // (workers * len(bots)), _SMALLEST_PLANNED_TASK)
        else:
            most = max(map(rows_per_call, bots))
        even = math.ceil(fair_share / math.ceil(fair_share / most))
        first = games.start
        while first < games.stop:
            stop = min(first + min(paced() or even, fair_share), games.stop)
            yield number, range(first, stop)
            first = stop
