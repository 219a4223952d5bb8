"""Run jobs on threads, processes or an executor. A task is a range of one job's games."""

import contextlib
import dataclasses
import functools
import itertools
import math
import operator
import time
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, Generic, TypeVar

import numpy as np

from yatzy_sim.errors import BotError
from yatzy_sim.policy.bot_errors import ContractError
from yatzy_sim.policy.move_table import allowed_bytes
from yatzy_sim.policy.policy import RunSize
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules import Card
from yatzy_sim.running.dispatcher import Dispatcher, check_executor
from yatzy_sim.running.local_pool import LocalPool
from yatzy_sim.running.tasks import Pace, Task, TaskResult, perform
from yatzy_sim.support.arguments import flag, whole_number
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import run_in_order, slices, worker_count

Summary = TypeVar("Summary")

DEFAULT_GAMES = 100_000
MAX_GAMES = 10**12

_FEWEST_GAMES_A_THREAD = 1 << 12
_LARGEST_REMOTE_TASK = 1_000_000
_MOST_WORKERS_A_MACHINE = 4  # assumed when memory is divided: each worker has a move table
_TRIAL_SECONDS, _LONG_SECONDS = 1, 10  # play this long, then add processes to a run this long
_WARMING_UP = 5  # a ScalarBot's trial is so many times as long, since its cache speeds it up
_CHECKED_GAMES, _CHECKED_PLAIN_GAMES = 2048, 256  # replayed here, by worker and bot class
_FEWEST_CHECKED_GAMES = 8


def checked_games(games: object) -> int:
    return whole_number(games, "games", 1, MAX_GAMES)


@dataclasses.dataclass(frozen=True)
class Job(Generic[Summary]):
    """Bots, a start card and a seed. `play(job, game numbers)` plays a batch and summarises it."""

    play: Callable[["Job[Any]", Array], Summary]
    prepared_bots: Sequence[PreparedBot]
    start: Card
    seed: int

    @property
    def first_batch(self) -> int:
        return min(prepared.first_batch for prepared in self.prepared_bots)

    @property
    def largest_batch(self) -> int:
        return min(prepared.largest_batch for prepared in self.prepared_bots)

    @property
    def largest_task(self) -> int:
        """The most games to send to another process at once."""
        return _LARGEST_REMOTE_TASK

    def __call__(self, games: range) -> Summary:
        parts = (games[part] for part in slices(len(games), self.largest_batch))
        summaries = (self.play(self, np.arange(part.start, part.stop)) for part in parts)
        return functools.reduce(operator.add, summaries)


@dataclasses.dataclass
class Runner:
    """Runs jobs on workers and shows their progress. None of its settings changes a result."""

    workers: int | None = None
    executor: Any = None
    progress: bool | None = None
    _pool: LocalPool | None = None
    _runs: float = 1
    _pool_has_failed: bool = False

    def __post_init__(self) -> None:
        worker_count(self.workers)
        check_executor(self.executor)
        if self.progress is not None:
            flag(self.progress, "progress")

    def run(
        self,
        title: str,
        jobs: Sequence[Job[Summary]],
        games: range,
        consume: Callable[[int, Summary], object],
    ) -> None:
        """Play these games of each job, and call `consume(job's index, summary)` in game order."""
        total, done = games.stop * len(jobs), games.start * len(jobs)
        with Progress(title, total, "games", self.progress, done) as bar:
            self.play(jobs, [games], len(games), consume, bar)

    def play(
        self,
        jobs: Sequence[Job[Summary]],
        stages: Iterable[range],
        games: int,
        consume: Callable[[int, Summary], object],
        bar: Progress,
    ) -> None:
        """As `run`, for about so many `games`. A stage is drawn once the last has been consumed."""
        prepared_bots = [prepared for job in jobs for prepared in job.prepared_bots]
        schedule, pace = _Schedule(jobs), Pace(local=self.executor is None)
        tasks_by_stage = (_tasks(jobs, stage, pace) for stage in stages)

        def take(done: TaskResult) -> None:
            consume(done.task[0], done.summary)
            pace.note(len(done.task[1]), done.seconds)
            bar.advance(len(done.task[1]))

        with contextlib.closing(schedule):
            if self.executor is not None:
                dispatcher = Dispatcher(self.executor, schedule, self.workers)
                schedule.set_run_sizes(games, processes=dispatcher.slots)
                with dispatcher:
                    pace.workers = dispatcher.slots
                    for tasks in tasks_by_stage:
                        dispatcher.run(tasks, take)
            elif any(prepared.is_plain_python for prepared in prepared_bots):
                schedule.set_run_sizes(games, processes=worker_count(self.workers))
                with self.repeating(1):
                    self._run_plain_python(schedule, tasks_by_stage, pace, take, bar)
            else:
                threads = worker_count(self.workers)
                threads = min(threads, len(jobs) * math.ceil(games / _FEWEST_GAMES_A_THREAD))
                schedule.set_run_sizes(games, threads=threads)
                pace.workers = threads
                for tasks in tasks_by_stage:
                    run_in_order(functools.partial(perform, schedule), tasks, take, threads)

    @contextlib.contextmanager
    def repeating(self, runs: float) -> Iterator[None]:
        """Keep one process pool for about so many runs, and start it by their combined length."""
        if self._pool is not None:
            yield
            return
        self._pool, self._runs = LocalPool(worker_count(self.workers)), runs
        try:
            yield
        finally:
            self._pool.shutdown()
            self._pool, self._runs = None, 1

    def _run_plain_python(
        self,
        schedule: "_Schedule",
        tasks_by_stage: Iterator[Iterator[Task]],
        pace: Pace,
        take: Callable[[TaskResult], None],
        bar: Progress,
    ) -> None:
        """Play here, and add processes if the run proves long. Threads would wait for the GIL."""
        pool, jobs, began = self._pool, schedule.jobs, time.monotonic()
        assert pool is not None
        can_share = pool.workers > 1 and not self._pool_has_failed
        pace.local = not can_share
        has_player = any(bot.is_player for job in jobs for bot in job.prepared_bots)
        trial = _TRIAL_SECONDS * (1 if has_player else _WARMING_UP)

        def play_here(tasks: Iterable[Task]) -> None:
            run_in_order(functools.partial(perform, schedule), tasks, take, 1)

        def should_share() -> bool:
            spent, left = time.monotonic() - began, bar.total - bar.done
            is_long = (spent + pace.seconds_for(left)) * self._runs > _LONG_SECONDS
            is_known = pool.has_started or (spent * self._runs > trial and is_long)
            return can_share and left > 0 and is_known

        def play_until_long() -> Iterator[Task] | None:
            """Returns the rest of the stage in which the run proved long."""
            for tasks in tasks_by_stage:
                for task in tasks:
                    play_here([task])
                    if should_share():
                        return tasks
            return None

        if (unfinished := play_until_long()) is None:
            return
        if logs := {name for job in jobs for bot in job.prepared_bots for name in bot.logs}:
            bar.say(f"the run stays in one process, so that `{min(logs)}` gets every game")
            play_here(itertools.chain(unfinished, itertools.chain.from_iterable(tasks_by_stage)))
            return
        pace.workers, under_way = pool.workers, deque[Task]()

        def handed_out(tasks: Iterable[Task]) -> Iterator[Task]:
            for task in tasks:
                under_way.append(task)
                yield task

        def take_oldest(done: TaskResult) -> None:
            under_way.popleft()
            take(done)

        try:
            with pool.playing(schedule, pace), Dispatcher(pool, schedule, pool.workers) as shared:
                for tasks in itertools.chain([unfinished], tasks_by_stage):
                    unfinished = tasks
                    shared.run(handed_out(tasks), take_oldest)
            return
        except ContractError:
            raise
        except BotError as error:
            failure = str(error).partition("\n")[0]
        # The processes only ever add speed. If the bot itself is at fault, it fails here too.
        self._pool_has_failed = True
        rest = itertools.chain(under_way, unfinished, itertools.chain.from_iterable(tasks_by_stage))
        play_here(itertools.islice(rest, 1))
        bar.say(f"the run goes on in one process, since {failure}")
        play_here(rest)

    def merged(self, title: str, jobs: Sequence[Job[Any]], games: int) -> list[Any]:
        """Run the jobs, and return the sum of each one's summaries."""
        sums: dict[int, Any] = {}

        def add(job: int, summary: Any) -> None:
            sums[job] = sums[job] + summary if job in sums else summary

        self.run(title, jobs, range(games), add)
        return list(sums.values())


class _Schedule:
    """A run's jobs, taken in order. It frees each bot's table once its last job is over."""

    def __init__(self, jobs: Sequence[Job[Any]]) -> None:
        self.jobs = jobs
        self._last_job = {bot: n for n, job in enumerate(jobs) for bot in job.prepared_bots}
        self._playing: list[PreparedBot] = []
        self._to_check: dict[type, int] = {}  # games left, by bot class; each worker counts its own

    def set_run_sizes(self, games: int, *, threads: int = 1, processes: int = 1) -> None:
        """Tell each bot how many games it will play in a process, and how much memory it has."""
        most_bytes = allowed_bytes() / min(processes, _MOST_WORKERS_A_MACHINE)
        games = math.ceil(games / processes)
        jobs_of = Counter(bot for job in self.jobs for bot in job.prepared_bots)
        recurring = sum(jobs > 1 for jobs in jobs_of.values())
        in_one_job = max(len(job.prepared_bots) for job in self.jobs)
        at_once = min(max(recurring, in_one_job * threads), len(jobs_of))
        for prepared, jobs in jobs_of.items():
            prepared.expect(RunSize(games * jobs, most_bytes / at_once))
            most = _CHECKED_PLAIN_GAMES if prepared.is_plain_python else _CHECKED_GAMES
            self._to_check[type(prepared.bot)] = min(most, max(games // 8, _FEWEST_CHECKED_GAMES))

    def games_to_check(self, task: Task) -> int:
        kinds = {type(prepared.bot) for prepared in self.jobs[task[0]].prepared_bots}
        games = min(len(task[1]), max(self._to_check[kind] for kind in kinds))
        for kind in kinds:
            self._to_check[kind] -= min(games, self._to_check[kind])
        return games

    def close(self) -> None:
        for prepared in self._last_job:
            prepared.clear_cache()

    def __getitem__(self, number: int) -> Job[Any]:
        playing = {*self._playing, *self.jobs[number].prepared_bots}
        self._playing = [bot for bot in playing if self._last_job[bot] >= number]
        for prepared in playing:
            if self._last_job[prepared] < number:
                prepared.clear_cache()
        return self.jobs[number]


def _tasks(jobs: Sequence[Job[Any]], games: range, pace: Pace) -> Iterator[tuple[int, range]]:
    """Yield (job's index, games). Tasks begin small, so that progress and checkpoints come soon."""
    for number, job in enumerate(jobs):
        first, fewest = games.start, min(job.first_batch, _FEWEST_GAMES_A_THREAD)
        while first < games.stop:
            left, sharing = games.stop - first, math.ceil(pace.workers / len(jobs))
            fair_share = max(math.ceil(len(games) / sharing), fewest)
            most = min(fair_share, job.largest_batch if pace.local else job.largest_task)
            # Towards the end they shrink again, so that the workers finish together.
            ending = max(math.ceil(left / sharing), job.first_batch)
            size = min(pace.task_size(job.first_batch), most, ending, left)
            yield number, range(first, first + size)
            first += size
