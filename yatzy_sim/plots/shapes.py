"""Kinds of chart that several figures are drawn as."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

import numpy as np

from yatzy_sim.estimate import Estimate
from yatzy_sim.plots.style import LAYER_COLORS, as_percent, axes, legend, plain
from yatzy_sim.support.compiled import Array

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D


def interval_bars(
    ax: Axes | None,
    labels: Sequence[str],
    values: Sequence[Estimate],
    colors: str | Sequence[str],
    percent: bool = False,
) -> Axes:
    """A bar for each estimate, with its interval and its value. Further labels get no bar."""
    ax = axes(ax, height=max(2.6, 1.3 + 0.3 * len(labels)))
    rows, middle = np.arange(len(values)), np.array(values, float)
    reach = np.abs(np.reshape([(value.low, value.high) for value in values], (-1, 2)).T - middle)
    bounded = np.isfinite(reach).all(axis=0)
    reach = np.where(bounded, reach, 0)
    ax.barh(rows, middle, height=0.7, color=colors)
    if reach.any():
        ax.errorbar(middle, rows, xerr=reach, fmt="none", ecolor="#444444", capsize=3, lw=1)
    for row, value, end in zip(rows, middle, middle + reach[1], strict=True):
        text = f"{value:.1%}" if percent else f"{value:.1f}"
        text += "" if bounded[row] else " ± ?"
        note = ax.annotate(text, (end, row), (6, 0), textcoords="offset points", va="center")
        note.set(fontsize=9, bbox={"color": "white", "pad": 1})
    ax.set_yticks(range(len(labels)), [plain(label, 32) for label in labels])
    ax.set_ylim(len(labels) - 0.4, -0.6)
    ax.set_xlim(0, 1.13 * (middle + reach[1]).max(initial=0) or 1)
    ax.grid(axis="x", color="#EEEEEE")
    if percent:
        as_percent(ax.xaxis)
    return ax


def interval_dots(
    ax: Axes | None, labels: Sequence[str], shares: Sequence[Estimate], color: str, even: float
) -> Axes:
    """A dot for each share, with its interval, for where bars from 0 would all look alike."""
    ax, rows = axes(ax, height=max(2.8, 1.3 + 0.4 * len(labels))), np.arange(len(labels))
    reach = np.abs(np.array([(share.low, share.high) for share in shares]).T - np.array(shares))
    ax.errorbar(shares, rows, xerr=reach, fmt="o", color=color, capsize=3, lw=1)
    for row, share in zip(rows, shares, strict=True):
        note = ax.annotate(f"{share:.2%}", (share, row), (0, 7), textcoords="offset points")
        note.set(fontsize=9, ha="center", bbox={"color": "white", "pad": 1})
    ax.axvline(even, color="#888888", linestyle="--", linewidth=1, zorder=0.8)
    ax.set_yticks(rows, [plain(label, 32) for label in labels])
    ax.set_ylim(len(labels) - 0.5, -0.7)
    ax.grid(axis="x", color="#EEEEEE")
    as_percent(ax.xaxis)
    return ax


def banded_line(
    ax: Axes,
    xs: Array,
    values: Sequence[Estimate],
    label: str,
    color: str,
    marker: str = "",
    step: bool = False,
) -> Line2D:
    """A line inside the band of its interval. With `step`, a value holds up to its x."""
    low, high = np.array([(value.low, value.high) for value in values]).T
    if (low < high).any():
        ax.fill_between(xs, low, high, step="pre" if step else None, color=color, alpha=0.25, lw=0)
    (line,) = ax.plot(xs, values, color=color, label=plain(label), marker=marker, markersize=4)
    line.set_drawstyle("steps-pre" if step else "default")
    ax.grid(color="#EEEEEE")
    return line


def stacked_bars(ax: Axes | None, frame: pd.DataFrame) -> Axes:
    """A bar for each row, with a layer for each column."""
    ax, below, layers = axes(ax), np.zeros(len(frame)), []
    for number, (_, values) in enumerate(frame.items()):
        color = LAYER_COLORS[number % len(LAYER_COLORS)]
        layers.append(ax.bar(frame.index, values, bottom=below, color=color))
        below = below + values.to_numpy()
    ax.set_xticks(frame.index)
    ax.set_ylim(0, max(1.35 * below.max(initial=0), 0.01))
    ax.grid(axis="y", color="#EEEEEE")
    legend(ax, layers[::-1], frame.columns[::-1])
    return ax


def heat_map(ax: Axes | None, frame: pd.DataFrame, label: str, percent: bool) -> Axes:
    """A cell for each entry, with its value written in while there is room."""
    ax, values = axes(ax, height=5), frame.to_numpy(float)
    image = ax.imshow(values, cmap="cividis", aspect="auto")
    bar = ax.figure.colorbar(image, ax=ax, label=plain(label))
    if percent:
        as_percent(bar.ax.yaxis)
    for axis, names in ((ax.xaxis, frame.columns), (ax.yaxis, frame.index)):
        ticks = range(0, len(names), len(names) // 13 + 1)
        axis.set_ticks(ticks, [plain(value_text(names[tick]), 24) for tick in ticks])
    if sum(len(tick.get_text()) + 2 for tick in ax.get_xticklabels()) > 55:
        for tick in ax.get_xticklabels():
            tick.set(rotation=35, ha="right", rotation_mode="anchor")
    if max(values.shape) <= 12:
        for (row, column), value in np.ndenumerate(values):
            if np.isfinite(value):
                text = f"{value:.1%}" if percent else f"{value:.1f}"
                color = "white" if np.less(image.norm(value), 0.55) else "black"
                ax.text(column, row, text, ha="center", va="center", color=color, fontsize=8)
    return ax


def value_text(value: object) -> str:
    return f"{value:.6g}" if isinstance(value, float) else str(value)
