"""A progress bar for terminals and Jupyter that appears only when a run turns out to be long."""

import importlib
import sys
import time
from typing import Any, Self

from yatzy_sim.support.arguments import flag

_QUIET_SECONDS = 1.5


def _in_notebook() -> bool:
    ipython = sys.modules.get("IPython")
    return ipython is not None and hasattr(ipython.get_ipython(), "kernel")


class Progress:
    """`show` is True (always), False (never) or None (on long runs that someone can watch)."""

    def __init__(self, title: str, total: int, unit: str, show: bool | None, done: int = 0) -> None:
        if show is None:
            watched = _in_notebook() or (sys.stderr is not None and sys.stderr.isatty())
            delay = _QUIET_SECONDS if watched else float("inf")
        else:
            delay = 0 if flag(show, "progress") else float("inf")
        self._due = time.monotonic() + delay
        self._options = {"desc": title, "total": total, "unit": f" {unit}", "leave": bool(show)}
        self._done, self._silent = done, show is False
        self._bar: Any = None

    def __enter__(self) -> Self:
        self.advance(0)
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._bar is None:
            return
        if failure is None:  # the total may have been an estimate
            self._bar.total = self._done
        self._bar.close()

    def say(self, advice: str) -> None:
        """A line about a run that will be long, on standard error unless `show` is False."""
        if not self._silent and sys.stderr is not None:
            importlib.import_module("tqdm").tqdm.write(f"yatzy-sim: {advice}", file=sys.stderr)

    def advance(self, amount: int) -> None:
        self._done += amount
        if self._bar is not None:
            self._bar.update(amount)
        elif time.monotonic() >= self._due:
            from yatzy_sim.support.bars import NotebookBar, TerminalBar

            bar: Any = NotebookBar if _in_notebook() else TerminalBar
            self._bar = bar(initial=self._done, unit_scale=True, **self._options)
