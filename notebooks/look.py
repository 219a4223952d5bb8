"""What the notebooks share: figures in the look of `ys.plots`, and estimates put into words."""

from collections.abc import Mapping, Sequence
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from IPython.display import Markdown, display
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.ticker import FuncFormatter
from numpy.typing import ArrayLike

import yatzy_sim as ys

# For what is not a bot. From Paul Tol's palettes, which stay distinct to colour-blind readers.
GREY, SAND, CYAN, ROSE, INDIGO, WINE = (
    "#BBBBBB",
    "#DDCC77",
    "#88CCEE",
    "#CC6677",
    "#332288",
    "#882255",
)


def figure(title: str, x: str, y: str, *, height: float = 4.2) -> Axes:
    """Empty axes. The title states the finding, and on a second line where it comes from."""
    ax = plt.subplots(figsize=(7.5, height), layout="constrained")[1]
    ax.spines[["top", "right"]].set_visible(False)
    ax.set(xlabel=x, ylabel=y, axisbelow=True)
    ax.grid(color="#EEEEEE")
    return retitle(ax, title)


def retitle(ax: Axes, title: str) -> Axes:
    ax.set_title("")  # a plot of the package has a centred one
    ax.set_title(title, loc="left", fontsize=11)
    return ax


def as_percent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.4g}%"))


def reach(values: Sequence[float]) -> np.ndarray:
    """How far each interval extends below and above its value. A plain float has none."""
    ends = [(x.low, x.high) if isinstance(x, ys.Estimate) else (x, x) for x in values]
    return np.abs(np.array(ends).T - np.array(values))


def bars(
    values: Mapping[str, float], title: str, x: str, y: str, *, color: Any = None, form: str = ".1f"
) -> Axes:
    """A bar for each value, with its interval. With no `color`, the labels are those of bots."""
    ax = figure(title, x, y, height=max(2.6, 1.3 + 0.3 * len(values)))
    lengths = list(values.values())
    spread = reach(lengths)
    drawn = ax.barh(
        list(values),
        lengths,
        height=0.7,
        color=color or [ys.plots.bot_color(label) for label in values],
        xerr=np.where(spread > 0, spread, np.nan) if spread.any() else None,
        error_kw={"ecolor": "#777777", "capsize": 3, "linewidth": 1},
    )
    ax.bar_label(drawn, [format(length, form) for length in lengths], padding=5, fontsize=9)
    ax.invert_yaxis()
    ax.margins(x=0.14)
    ax.grid(False, axis="y")
    if form.endswith("%"):
        as_percent(ax.xaxis)
    return ax


def dots(ax: Axes, xs: Any, values: Sequence[float], line: str = "-", **style: Any) -> None:
    """A dot for each value, with its interval."""
    spread = reach(values)
    spread = spread if spread.any() else None
    ax.errorbar(xs, values, spread, fmt=f"o{line}", markersize=4, capsize=3, **style)


def share(happened: ArrayLike) -> ys.Estimate:
    """The share of simulated games in which something happened."""
    return ys.Distribution.of(happened).at_least(1)


def words(estimate: ys.Estimate, form: str = ".1f") -> str:
    """Such as "12.3% (12.1% to 12.5%)", or "12.3% (exact)"."""
    if estimate.low == estimate.high:
        return f"{estimate:{form}} (exact)"
    return f"{estimate:{form}} ({estimate.low:{form}} to {estimate.high:{form}})"


def table(columns: Mapping[Any, Mapping[Any, ys.Estimate]], form: str = ".1f") -> pd.DataFrame:
    """{column: {row: estimate}} in words. In a frame, estimates would turn into plain floats."""
    texts = {c: {row: words(x, form) for row, x in rows.items()} for c, rows in columns.items()}
    return pd.DataFrame(texts).fillna("–")


def say(text: str) -> None:
    display(Markdown(text))
