"""How a progress bar is drawn, in a terminal and in a notebook."""

import html
import io
from typing import Any

from tqdm import tqdm


class TerminalBar(tqdm):  # type: ignore[misc]
    monitor_interval = 0  # the monitor is a thread that would outlive the run


class NotebookBar(TerminalBar):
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
