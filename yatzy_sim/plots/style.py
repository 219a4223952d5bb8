"""The look that all figures share."""

from __future__ import annotations

import textwrap
import zlib
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.axes import Axes

# From Okabe and Ito's and Paul Tol's palettes, which stay distinct to colour-blind readers.
_BOT_COLORS = {
    "optimal": "#333333",
    "par": "#0072B2",
    "rule_card": "#009E73",
    "greedy": "#E69F00",
    "bonus_chaser": "#CC79A7",
    "most_common": "#56B4E9",
    "random": "#999999",
    "target": "#D55E00",
    "to_win": "#CC3311",
    "cheat_sheet": "#332288",
    "glenn": "#999933",
    "pattern_matcher": "#882255",
}
_OTHER_COLORS = ("#332288", "#882255", "#999933", "#44AA99", "#AA4499", "#CC6677", "#117733")
SERIES_COLORS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00", *_OTHER_COLORS)
LAYER_COLORS = ("#332288", "#88CCEE", "#DDCC77", "#CC6677", "#117733", "#AA4499")  # of no main bot
BONUS_COLORS = ("#4477AA", "#CCBB44", "#BBBBBB")  # won, still open, missed


def bot_color(label: str) -> str:
    """The colour of the bot with this label, the same in every figure."""
    name = label.partition("(")[0]
    return _BOT_COLORS.get(name) or _OTHER_COLORS[zlib.crc32(label.encode()) % len(_OTHER_COLORS)]


def distinct_colors(labels: Iterable[str]) -> list[str]:
    """Each label's own colour, unless an earlier one in the figure has taken it."""
    colors: list[str] = []
    for label in labels:
        choices = [bot_color(label), *_OTHER_COLORS, *SERIES_COLORS]
        colors.append(next((color for color in choices if color not in colors), choices[0]))
    return colors


def plain(text: object, width: int = 0) -> str:
    """`text` as Matplotlib will print it letter for letter, where dollar signs start formulas."""
    return (textwrap.fill(str(text), width) if width else str(text)).replace("$", r"\$")


def axes(ax: Axes | None, height: float = 4.2) -> Axes:
    if ax is None:
        import matplotlib.pyplot as plt

        ax = plt.subplots(figsize=(7.5, height), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    ax.set_axisbelow(True)
    return ax


def label_axes(ax: Axes, title: str, x: str, y: str) -> Axes:
    """Each line of `title` is wrapped to about the width of the axes."""
    inches = ax.get_position().width * ax.figure.bbox.width / ax.figure.dpi
    lines = [plain(line, max(int(inches * 12.5), 24)) for line in title.split("\n")]
    ax.set_title("\n".join(lines), loc="left", fontsize=11)
    ax.set_xlabel(plain(x))
    ax.set_ylabel(plain(y))
    return ax


def legend(ax: Axes, handles: Sequence[Any], labels: Iterable[object], title: str = "") -> None:
    ax.legend(handles, [plain(text, 40) for text in labels], title=plain(title), frameon=False)


def as_percent(axis: Any) -> None:
    from matplotlib.ticker import FuncFormatter

    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.4g}%"))
