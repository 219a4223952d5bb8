"""The picture that `--plot` writes."""

from pathlib import Path
from typing import Any

from yatzy_sim.support.arguments import one_of
from yatzy_sim.support.files import check_saving, saving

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


class PlotFile:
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
