"""A progress bar for terminals and Jupyter that appears only when a run turns out to be long."""

import html
import io
import sys
import time
from typing import Any, Self

from tqdm import tqdm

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
        self._options = {"desc": title, "unit": f" {unit}", "leave": bool(show)}
        self.total, self.done, self._silent = total, done, show is False
        self._bar: Any = None

    def __enter__(self) -> Self:
        self.advance(0)
        return self

    def __exit__(self, failure: object, *_: object) -> None:
        if self._bar is None:
            return
        if failure is None:  # the total may have been an estimate
            self._bar.total = self.done
        self._bar.close()

    def say(self, advice: str) -> None:
        """A line about a run that will be long, on standard error unless `show` is False."""
        if not self._silent and sys.stderr is not None:
            tqdm.write(f"yatzy-sim: {advice}", file=sys.stderr)

    def expect(self, total: int) -> None:
        """Correct a total that was an estimate."""
        self.total = total
        if self._bar is not None:
            self._bar.total = total
            self._bar.refresh()

    def advance(self, amount: int) -> None:
        self.done += amount
        if self._bar is not None:
            self._bar.update(amount)
        elif time.monotonic() >= self._due:
            bar: Any = _NotebookBar if _in_notebook() else _TerminalBar
            self._bar = bar(initial=self.done, total=self.total, unit_scale=True, **self._options)


class _TerminalBar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # the monitor is a thread that would outlive the run


class _NotebookBar(_TerminalBar):
    """Plain HTML, because a saved notebook shows an error in place of a widget."""

    _output: Any = None

    def __init__(self, **options: Any) -> None:
        text = "{desc}: {percentage:.0f}% {n_fmt}/{total_fmt} [{elapsed}<{remaining}, {rate_fmt}]"
        super().__init__(file=io.StringIO(), bar_format=text, **options)

    def display(self, msg: str | None = None, pos: int | None = None) -> None:
        """tqdm passes an empty `msg` to remove the bar."""
        from IPython.display import display

        text = str(self) if msg is None else msg
        bar = f'<progress value="{self.n}" max="{self.total}"></progress> {html.escape(text)}'
        shown = {"text/plain": text, "text/html": text and bar}
        if self._output is None:
            self._output = display(shown, raw=True, display_id=True)
        else:
            self._output.update(shown, raw=True)
