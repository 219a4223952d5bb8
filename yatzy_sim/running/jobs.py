"""Play any number of games on threads or on an executor, a range of them in each task."""

import dataclasses
import functools
import math
import operator
import time
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from yatzy_sim.policy.contestant import Contestant, threads_for
from yatzy_sim.policy.move_table import allowed_bytes
from yatzy_sim.policy.policy import Outlook
from yatzy_sim.rules import Card
from yatzy_sim.running.remote import Remote, check_executor
from yatzy_sim.running.tasks import Done, Pace, perform
from yatzy_sim.support.arguments import flag, whole_number
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import run_in_order, slices, worker_count

Share = TypeVar("Share")

DEFAULT_GAMES = 100_000
MAX_GAMES = 10**12

_SMALLEST_SHARE = 1 << 12  # of games, for a thread of its own
_LARGEST_REMOTE_TASK = 1_000_000
_MOST_SHARES_OF_MEMORY = 4  # an executor's workers may be on one machine, each with a table
_LEARNING_SECONDS = 15  # until then, a run is much slower than it will be
_SLOW_SECONDS = 60


def checked_games(games: object) -> int:
    return whole_number(games, "games", 1, MAX_GAMES)


@dataclasses.dataclass(frozen=True)
class Job(Generic[Share]):
    """Games that can be played in any split. `play(job, games)` sums up one batch of them."""

    play: Callable[["Job[Any]", Array], Share]
    contestants: Sequence[Contestant]
    start: Card
    seed: int

    @property
    def first_batch(self) -> int:
        return min(contestant.kind.FIRST_BATCH for contestant in self.contestants)

    @property
    def largest_batch(self) -> int:
        return min(c.kind.largest_batch(self.start.rules) for c in self.contestants)

    def __call__(self, games: range) -> Share:
        parts = (games[part] for part in slices(len(games), self.largest_batch))
        shares = (self.play(self, np.arange(part.start, part.stop)) for part in parts)
        return functools.reduce(operator.add, shares)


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
            schedule, pace = _Schedule(jobs), Pace(local=self.executor is None)
            threads = threads_for((c for job in jobs for c in job.contestants), self.workers)
            idle_cores = self.executor is None and threads < worker_count(self.workers)
            hint = _ExecutorHint() if idle_cores else None

            def take(done: Done) -> None:
                consume(done.task[0], done.share)
                pace.note(len(done.task[1]), done.seconds)
                bar.advance(len(done.task[1]))
                if hint is not None:
                    left = (len(jobs) - done.task[0] - 1) * len(games) + games.stop
                    hint.give_if_slow(bar, pace.seconds_for(left - done.task[1].stop))

            if self.executor is None:
                threads = min(threads, len(jobs) * math.ceil(len(games) / _SMALLEST_SHARE))
                schedule.share_memory(len(games), threads, allowed_bytes())
                tasks = _tasks(jobs, games, threads, pace)
                run_in_order(functools.partial(perform, schedule), tasks, take, threads)
            else:
                remote = Remote(self.executor, schedule, self.workers)
                most_bytes = allowed_bytes() / min(remote.slots, _MOST_SHARES_OF_MEMORY)
                schedule.share_memory(math.ceil(len(games) / remote.slots), 1, most_bytes)
                with remote:
                    remote.run(_tasks(jobs, games, remote.slots, pace), take)

    def merged(self, title: str, jobs: Sequence[Job[Any]], games: int) -> list[Any]:
        """Each job's shares, added up."""
        sums: dict[int, Any] = {}

        def add(job: int, share: Any) -> None:
            sums[job] = sums[job] + share if job in sums else share

        self.run(title, jobs, range(games), add)
        return list(sums.values())


class _ExecutorHint:
    """Tells once in a process that a slow `ScalarBot` could have more cores."""

    given = False

    def __init__(self) -> None:
        self._due = time.monotonic() + _LEARNING_SECONDS

    def give_if_slow(self, bar: Progress, seconds_left: float) -> None:
        if seconds_left > _SLOW_SECONDS and time.monotonic() >= self._due and not self.given:
            _ExecutorHint.given = True
            bar.say(
                "a ScalarBot runs on one core. To use all, pass "
                "executor=concurrent.futures.ProcessPoolExecutor(); in a script, put the call "
                'under `if __name__ == "__main__":`.'
            )


class _Schedule:
    """A run's jobs, taken in order. It frees each bot's table once its last job is over."""

    def __init__(self, jobs: Sequence[Job[Any]]) -> None:
        self._jobs = jobs
        self._last_job = {c: number for number, job in enumerate(jobs) for c in job.contestants}
        self._playing: list[Contestant] = []

    def share_memory(self, games: int, threads: int, most_bytes: float) -> None:
        jobs_of = Counter(c for job in self._jobs for c in job.contestants)
        recurring = sum(jobs > 1 for jobs in jobs_of.values())
        in_one_job = max(len(job.contestants) for job in self._jobs)
        at_once = min(max(recurring, in_one_job * threads), len(jobs_of))
        for contestant, jobs in jobs_of.items():
            contestant.expect(Outlook(games * jobs, most_bytes / at_once))

    def __getitem__(self, number: int) -> Job[Any]:
        playing = {*self._playing, *self._jobs[number].contestants}
        self._playing = [c for c in playing if self._last_job[c] >= number]
        for contestant in playing:
            if self._last_job[contestant] < number:
                contestant.forget()
        return self._jobs[number]


def _tasks(
    jobs: Sequence[Job[Any]], games: range, workers: int, pace: Pace
) -> Iterator[tuple[int, range]]:
    """(job's number, games). They begin small, so that a bar and a checkpoint come soon."""
    sharing = math.ceil(workers / len(jobs))
    for number, job in enumerate(jobs):
        fair_share = max(math.ceil(len(games) / sharing), _SMALLEST_SHARE)
        most = min(fair_share, job.largest_batch if pace.local else _LARGEST_REMOTE_TASK)
        first = games.start
        while first < games.stop:
            left = games.stop - first
            # Towards the end they shrink again, so that the workers finish together.
            ending = max(math.ceil(left / sharing), job.first_batch)
            size = min(pace.task_size(job.first_batch), most, ending, left)
            yield number, range(first, first + size)
            first += size
