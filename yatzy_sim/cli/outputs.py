"""What the command line prints and writes."""

import contextlib
import itertools
import json
import math
import sys
import warnings
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from yatzy_sim.bots.judging import require_judge
from yatzy_sim.errors import InputError, place_text, user_steps
from yatzy_sim.estimate import Estimate
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.definition.constructor import parameters_of
from yatzy_sim.policy.definition.labels import as_data
from yatzy_sim.results.result import Result
from yatzy_sim.results.run import Run
from yatzy_sim.rules import Card, Rules
from yatzy_sim.running.jobs import checked_games
from yatzy_sim.storage import objection_to
from yatzy_sim.support.arguments import one_of
from yatzy_sim.support.files import Objection, as_path, check_saving, same_place, saving

_INCHES, _DPI = (8, 4.5), 150
_MOST_BYTES = 50_000_000
_MARK = "Drawn by yatzy-sim"
# By format, the options that write the mark into the file, so that a later plot may replace it.
_FORMATS: dict[str, dict[str, Any]] = {
    "png": {"metadata": {"Software": _MARK}},
    "pdf": {"metadata": {"Creator": _MARK}},
    "svg": {"metadata": {"Creator": _MARK}},
    "jpg": {"pil_kwargs": {"comment": _MARK}},
    "jpeg": {"pil_kwargs": {"comment": _MARK}},
}


def _jsonable(value: Any) -> Any:
    if isinstance(value, Estimate):
        return {name: _jsonable(getattr(value, name)) for name in ("value", "low", "high")}
    if isinstance(value, dict):
        return {key: _jsonable(item) for key, item in value.items()}
    if isinstance(value, list | tuple):
        return [_jsonable(item) for item in value]
    return None if isinstance(value, float) and not math.isfinite(value) else value


def show(as_json: bool, text: object, data: dict[str, Any]) -> None:
    print(json.dumps(_jsonable(data)) if as_json else text, flush=True)


def chatter_to_stderr() -> contextlib.AbstractContextManager[object]:
    """Redirect what a bot prints, so that it does not mix with the answer on standard output."""
    return contextlib.redirect_stdout(sys.stderr)


@contextlib.contextmanager
def plain_warnings() -> Iterator[None]:
    """Our own warnings are shown as sentences, without a place in the code."""
    show_others = warnings.showwarning

    def show_warning(message: Any, category: type[Warning], *place: Any, **more: Any) -> None:
        if not category.__module__.startswith("yatzy_sim."):
            return show_others(message, category, *place, **more)
        with contextlib.suppress(OSError):
            print(f"yatzy-sim: {message}", file=sys.stderr)

    with warnings.catch_warnings():
        warnings.showwarning = show_warning  # type: ignore[assignment]
        yield


def places_of(error: BaseException) -> list[str]:
    return [" ".join(place_text(step).split("\n    ")) for step in user_steps(error)]


def say_where_stopped() -> None:
    if isinstance(error := sys.exception(), KeyboardInterrupt) and (places := places_of(error)):
        print(f"yatzy-sim: stopped | {' | '.join(places)}", file=sys.stderr)


class TableFiles:
    """The tables of play that `simulate` is asked for."""

    def __init__(
        self,
        rules: Rules,
        turns: Path | None,
        decisions: Path | None,
        priced: bool,
        judge: Bot | None,
        workers: int | None,
    ) -> None:
        asked = {"turns": turns, "decisions": decisions}
        self.paths = {name: as_path(path) for name, path in asked.items() if path}
        self._options = {"priced": priced, "judge": judge, "workers": workers}
        if judge is not None and not priced:
            raise InputError("--judge has no effect without --priced")
        if priced and not self.paths:
            raise InputError("--priced has no effect without --turns or --decisions")
        if priced:
            require_judge([rules], judge, "--priced")
        for path in self.paths.values():
            check_saving(path, objection_to("table", {}))

    def write(self, result: Result) -> None:
        with chatter_to_stderr():
            for name, path in self.paths.items():
                getattr(result, name)(path=path, **self._options)


class Report:
    """The files that a command will write, checked before any game is played."""

    def __init__(
        self,
        plot: Path | None,
        save: Path | None,
        checkpoint: Path | None = None,
        tables: TableFiles | None = None,
    ) -> None:
        plot, save, checkpoint = (path and as_path(path) for path in (plot, save, checkpoint))
        files = [("plot", plot), ("results", save), ("results", checkpoint)]
        files += tables.paths.items() if tables else []
        for (one, path), (other, other_path) in itertools.combinations(files, 2):
            if one != other and path and other_path and same_place(path, other_path):
                raise InputError(f"the {one} and the {other} cannot both be written to {path}")
        self._plot = _PlotFile(plot) if plot else None
        self._save, self._checkpoint, self._tables = save, checkpoint, tables

    def check_save(self, objection: Objection) -> None:
        if self._save is not None:
            check_saving(self._save, objection)

    def check_games(
        self, kind: str, seats: Iterable[tuple[Bot, Card]], games: float, seed: int | None
    ) -> None:
        """Refuse now what saving these games would refuse. With no seed, any counts as the same."""
        runs = [
            Run(start, seed, str(bot.label), as_data(parameters_of(bot)), None).to_data()
            for bot, start in seats
        ]
        if seed is None:
            for run in runs:
                del run["seed"]
        self.check_save(objection_to(kind, {"games": checked_games(games), "results": runs}))

    def _saves_to_checkpoint(self) -> bool:
        return bool(self._save and self._checkpoint and same_place(self._save, self._checkpoint))

    def deliver(self, outcome: Any, as_json: bool, data: dict[str, Any]) -> None:
        """Write the files first, since the pipe may be closed. Then print, even if they failed."""
        try:
            self._write(outcome)
        except Exception:
            with contextlib.suppress(OSError):
                show(as_json, outcome, data)
            raise
        show(as_json, outcome, data)

    def _write(self, outcome: Any) -> None:
        if self._save is not None and not self._saves_to_checkpoint():
            outcome.save(self._save)
        if self._plot is not None:
            self._plot.draw(outcome)
        if self._tables is not None:
            self._tables.write(outcome)


class _PlotFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._format = one_of(path.suffix[1:] or "png", _FORMATS, "plot format")
        check_saving(path, _unless_plot)

    def draw(self, outcome: Any) -> None:
        from matplotlib.figure import Figure

        figure = Figure(figsize=_INCHES, layout="constrained")
        outcome.plot(ax=figure.subplots())
        with saving(self._path, _unless_plot) as file:
            figure.savefig(file, format=self._format, dpi=_DPI, **_FORMATS[self._format])


def _unless_plot(path: Path) -> str | None:
    with path.open("rb") as file:
        is_ours = _MARK.encode() in file.read(_MOST_BYTES)
    return None if is_ours else "something other than a plot of yatzy-sim's"
