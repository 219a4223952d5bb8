"""A sweep's checkpoint: a folder with a file for each combination that was played.

A file serves a combination if a run's checkpoint would accept it, and the bot's attributes and
the judge are the same too. A sweep writes only files of its own, so sweeps can share a folder.
"""

from __future__ import annotations

import dataclasses
import functools
import secrets
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from yatzy_sim.errors import FileError
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.fingerprint import digest_of_attributes, fingerprint_of
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.checkpoint import CheckpointWarning, is_same_run
from yatzy_sim.results.result import result_from_data
from yatzy_sim.results.run import Run
from yatzy_sim.results.tally import HASHED_GAMES
from yatzy_sim.rules import Rules
from yatzy_sim.running.jobs import Job, Runner
from yatzy_sim.solver.options import solving_with
from yatzy_sim.storage import Stored, reading, register_kind, write_file
from yatzy_sim.study.luck_free import LossSums, PricedJob, Sums, figures_of_job, job_for
from yatzy_sim.support.arguments import warn_caller
from yatzy_sim.support.files import PathLike, as_path, check_writable, reporting
from yatzy_sim.support.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

Figures = dict[str, float]

_NAME_DIGITS = 16
_SAVE_SECONDS = 2.0
_JUDGED_GAMES = 16  # are priced again, to tell whether the judge has changed
_SAMPLED, _EXACT, _SOLVER = "sampled", "exact", "solver"


class _Saved(NamedTuple):
    """One file. An exact one also has some games, by which to tell whether the bot has changed."""

    run: Run
    attributes: str  # the bot's `digest_of_attributes`
    method: object  # see `_method_of`
    began: float  # when its sweep did
    sums: Sums
    figures: Figures

    @property
    def games(self) -> int:
        return self.sums.tally.games or 0


class SweepCheckpoint:
    """Make it before any bot is prepared, since that may change the variables of its code."""

    def __init__(self, folder: PathLike, bots: Sequence[Bot], judge: Bot | None) -> None:
        self._folder, self._began = as_path(folder).absolute(), time.time()
        with reporting("make the checkpoint's folder", self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
        check_writable(self._new_path())
        self._has_warned = False
        self._codes = [fingerprint_of(bot) for bot in bots]
        self._attributes = [digest_of_attributes(bot) for bot in bots]
        self._judge: list[object] = []
        if judge is not None:
            code = fingerprint_of(judge)
            self._judge = [digest_of_attributes(judge), code.parts if code else {}]

        self._saved: dict[tuple[Rules, str], list[_Saved]] = defaultdict(list)
        found = self._read_all()
        for saved in found:
            self._saved[saved.run.start.rules, saved.attributes].append(saved)
        seeds = [(x.began, x.run.seed) for x in found if x.method != _EXACT]
        self.first_seed = min(seeds)[1] if seeds else None

    def play(self, jobs: Sequence[Job[Sums]], games: int, runner: Runner) -> list[Sums]:
        """What `runner.merged` gives. Only the games that the folder lacks are played."""
        methods, sums = [], dict[int, Sums]()
        by_first_game = defaultdict(list)
        with Progress("checkpoint", len(jobs), "points", runner.progress) as bar:
            for place, job in enumerate(jobs):
                methods.append(self._method_of(job))
                if saved := self._find(place, job, methods[place], games):
                    sums[place] = saved.sums
                by_first_game[saved.games if saved else 0].append(place)
                bar.advance(1)
        by_first_game.pop(games, None)

        paths, unsaved = defaultdict[int, Path](self._new_path), set[int]()
        due = time.monotonic() + _SAVE_SECONDS

        def save() -> None:
            nonlocal due
            for place in unsaved:
                job, so_far = jobs[place], sums[place]
                figures = figures_of_job(job, so_far)
                self._write(paths[place], place, job, methods[place], so_far, figures)
            unsaved.clear()
            due = time.monotonic() + _SAVE_SECONDS

        def add(places: list[int], number: int, more: Sums) -> None:
            place = places[number]
            sums[place] = sums[place] + more if place in sums else more
            unsaved.add(place)
            if sums[place].tally.games == games or time.monotonic() > due:
                save()

        try:
            with runner.repeating(len(by_first_game)):
                for first, places in by_first_game.items():
                    group = [jobs[place] for place in places]
                    runner.run("sweep", group, range(first, games), functools.partial(add, places))
        except (KeyboardInterrupt, CancelledError):
            save()
            raise
        return [sums[place] for place in range(len(jobs))]

    def exact(self, place: int, bot: Bot, rules: Rules, compute: Callable[[], Figures]) -> Figures:
        """The exact figures of the combination at this place, from the folder or from `compute`."""
        with solving_with(progress=False):  # or each point would leave its own bars behind
            job = job_for(PreparedBot(bot, rules), 0, None)
        if saved := self._find(place, job, _EXACT, HASHED_GAMES):
            return saved.figures
        figures = compute()
        self._write(self._new_path(), place, job, _EXACT, job(range(HASHED_GAMES)), figures)
        return figures

    def _method_of(self, job: Job[Sums]) -> object:
        """How the mean is estimated. A planner that judges is known by its code and its prices."""
        if not isinstance(job, PricedJob):
            return _SAMPLED
        if job.judge.label is None:
            return _SOLVER
        losses = job(range(_JUDGED_GAMES)).losses
        job.prepared_bots[0].clear_cache()
        return [job.judge.label, losses.products, *self._judge]

    def _run_of(self, place: int, job: Job[Sums]) -> Run:
        run = Run.of(job.prepared_bots[0], job.start, job.seed)
        return dataclasses.replace(run, code=self._codes[place])

    def _find(self, place: int, job: Job[Sums], method: object, games: int) -> _Saved | None:
        """The file that has the most of this job's first `games` games, and no others."""
        run, prepared = self._run_of(place, job), job.prepared_bots[0]
        fitting = [
            saved
            for saved in self._saved[run.start.rules, self._attributes[place]]
            if saved.method == method and saved.games <= games and is_same_run(saved.run, run)
        ]
        for saved in sorted(fitting, key=lambda x: (x.games, x.began), reverse=True):
            changed = saved.run.first_changed_game(saved.sums.tally, prepared)
            prepared.clear_cache()
            if changed is None:
                return saved
        return None

    def _new_path(self) -> Path:
        return self._folder / f"sweep-{secrets.token_hex(_NAME_DIGITS // 2)}.parquet"

    def _write(
        self, path: Path, place: int, job: Job[Sums], method: object, sums: Sums, figures: Figures
    ) -> None:
        """A failure only warns, since an error would lose the sweep."""
        import pandas as pd

        content = self._run_of(place, job).to_data() | {
            "attributes": self._attributes[place],
            "method": method,
            "began": self._began,
            "tally": sums.tally.to_data(),
            "losses": sums.losses._asdict() if sums.losses else None,
        }
        try:
            write_file(path, "sweep", content, [pd.DataFrame([figures])])
        except FileError as error:
            if not self._has_warned:
                self._has_warned = True
                warn_caller(CheckpointWarning(f"{error}. The sweep goes on, and will keep trying"))

    def _read_all(self) -> list[_Saved]:
        found = []
        for path in self._folder.glob(f"sweep-{'[0-9a-f]' * _NAME_DIGITS}.parquet"):
            try:
                with reading(path) as file:
                    if file.kind == "sweep":
                        found.append(_saved_in(file))
            except FileError as error:
                warn_caller(CheckpointWarning(f"{error}. The sweep leaves it, and does without"))
        return found


def _saved_in(file: Stored) -> _Saved:
    content: dict[str, Any] = file.content
    result = result_from_data(content)
    sums = Sums(result.tally, LossSums(**content["losses"]) if content["losses"] else None)
    figures: Any = _row_in(file).to_dict("records")[0]
    facts = content["attributes"], content["method"], content["began"]
    return _Saved(result.run, *facts, sums, figures)


def _row_in(file: Stored) -> pd.DataFrame:
    row: pd.DataFrame = next(file.row_groups()).to_pandas(use_threads=False)
    return row


register_kind("sweep", _row_in)
