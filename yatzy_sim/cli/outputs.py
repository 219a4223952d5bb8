"""What the command line prints and writes."""

import contextlib
import json
import math
import sys
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from yatzy_sim.errors import InputError
from yatzy_sim.estimate import Estimate
from yatzy_sim.running.checkpoint import stored_run
from yatzy_sim.support.arguments import one_of
from yatzy_sim.support.files import as_path, check_writable, replacing, same_place

_PLOT_FORMATS = ("png", "pdf", "svg", "jpg", "jpeg")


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


class Report:
    """The files that a command will write, checked before any game is played."""

    def __init__(
        self, plot: Path | None, save: Path | None, checkpoint: Path | None = None
    ) -> None:
        plot, save, checkpoint = (path and as_path(path) for path in (plot, save, checkpoint))
        self._plot, self._save, self._checkpoint = plot, save, checkpoint
        for path in filter(None, (plot, save)):
            check_writable(path)
        if plot is not None:
            self._format = one_of(plot.suffix[1:] or "png", _PLOT_FORMATS, "plot format")
            if any(same_place(plot, path) for path in filter(None, (save, checkpoint))):
                raise InputError(f"the plot and the results cannot both be written to {plot}")

    def check_length(self, games: float) -> None:
        """Refuse to save a shorter run over its own checkpoint."""
        if self._save is not None and self._saves_to_checkpoint() and self._save.exists():
            stored = stored_run(self._save)
            if stored is not None and (held := stored.game_count()) > games:
                raise InputError(
                    f"the checkpoint {self._save} holds a longer run, of {held:,} games. "
                    "Give --save another path"
                )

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
            from matplotlib.figure import Figure

            figure = Figure(figsize=(8, 4.5), layout="constrained")
            outcome.plot(ax=figure.subplots())
            with replacing(self._plot) as file:
                figure.savefig(file, format=self._format, dpi=150)
