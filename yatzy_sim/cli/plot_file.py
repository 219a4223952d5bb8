"""The picture that `--plot` writes."""

import struct
from pathlib import Path
from typing import Any

from yatzy_sim.support.arguments import one_of
from yatzy_sim.support.files import check_saving, saving

_FORMATS = ("png", "pdf", "svg", "jpg", "jpeg")
_INCHES, _DPI = (8, 4.5), 150
_PIXELS, _POINTS = (tuple(round(side * scale) for side in _INCHES) for scale in (_DPI, 72))
_MOST_BYTES = 50_000_000
# What each format says of a plot's size and maker. A JPEG names no maker, but has a resolution.
_MARKS = (
    (b"\x89PNG", b"IHDR" + struct.pack(">II", *_PIXELS), b"Matplotlib"),
    (b"%PDF", b"/MediaBox [ 0 0 %d %d ]" % _POINTS, b"Matplotlib"),
    (b"<?xml", b'width="%dpt" height="%dpt"' % _POINTS, b"Matplotlib"),
    (b"\xff\xd8", struct.pack(">BHH", 8, *_PIXELS[::-1]), struct.pack(">BHH", 1, _DPI, _DPI)),
)


class PlotFile:
    def __init__(self, path: Path) -> None:
        self._path = path
        self._format = one_of(path.suffix[1:] or "png", _FORMATS, "plot format")
        check_saving(path, _unless_plot)

    def draw(self, outcome: Any) -> None:
        from matplotlib import rc_context
        from matplotlib.figure import Figure

        figure = Figure(figsize=_INCHES, layout="constrained")
        outcome.plot(ax=figure.subplots())
        # A matplotlibrc that crops the picture would change the size by which it is known.
        with saving(self._path, _unless_plot) as file, rc_context({"savefig.bbox": None}):
            figure.savefig(file, format=self._format, dpi=_DPI)


def _unless_plot(path: Path) -> str | None:
    with path.open("rb") as file:
        data = file.read(_MOST_BYTES)
    if any(
        data.startswith(start) and size in data and maker in data for start, size, maker in _MARKS
    ):
        return None
    return "something other than a plot of yatzy-sim's"
