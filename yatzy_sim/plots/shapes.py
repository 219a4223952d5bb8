"""Kinds of chart that several figures are drawn as."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from yatzy_sim.estimate import Estimate
from yatzy_sim.plots.chart import Chart
from yatzy_sim.plots.labels import value_text
from yatzy_sim.plots.style import LAYER_COLORS, SERIES_COLORS, as_percent, plain
from yatzy_sim.support.compiled import Array

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes
    from matplotlib.lines import Line2D

LABEL_LETTERS = 32  # in a line of a bar's label
_MOST_FIGURES = 16  # beside the bars of several calls
_MOST_ROWS = 20  # of a heat map, that each have their name and figures


class _Bars(NamedTuple):
    labels: Sequence[str]
    values: Sequence[Estimate]
    artists: list[Any]


def interval_bars(
    chart: Chart,
    labels: Sequence[str],
    values: Sequence[Estimate],
    colors: str | Sequence[str],
    percent: bool = False,
    group: str = "",
    order: Sequence[str] = (),
) -> Axes:
    """A bar for each estimate, with its interval and its value. Further labels get no bar.

    Earlier bars are drawn again, so that those with the same label stand together. `group` names
    these bars in the legend. `order` has the labels of all groups, as they are to stand.
    """
    ax = chart.axes(height=max(2.6, 1.3 + 0.3 * len(labels)))
    color = chart.color(colors if isinstance(colors, str) else colors[0])
    groups = []
    for series in chart.series():
        if isinstance(series.data, _Bars):
            groups.append((series.data.labels, series.data.values, series.color, series.facts))
            for artist in series.data.artists:
                artist.remove()
    groups.append((labels, values, color, {**chart.facts, "group": group}))
    earlier = [x for s in chart.earlier if isinstance(s.data, _Bars) for x in s.data.labels]
    names = list(dict.fromkeys([*earlier, *order, *(x for drawn in groups for x in drawn[0])]))
    every_value = [value for drawn in groups for value in drawn[1]]
    are_whole = all(value.is_integer() for value in every_value)
    height, left, right = (0.7 if len(groups) == 1 else 0.85 / len(groups)), 0.0, 0.0
    for place, (its_labels, its_values, color, facts) in enumerate(groups):
        rows = np.array([names.index(label) for label in its_labels[: len(its_values)]], float)
        rows += (place - (len(groups) - 1) / 2) * height
        middle, reach = np.array(its_values, float), _reach(its_values)
        bounded: Any = np.isfinite(reach[0] + reach[1])
        reach = np.where(bounded, reach, 0)
        bars = ax.barh(rows, middle, height, color=colors if len(groups) == 1 else color)
        artists: list[Any] = [bars]
        left = (middle - reach[0]).min(initial=left)
        if reach.any():
            style: dict[str, Any] = {"fmt": "none", "ecolor": "#777777", "lw": 1}
            artists.append(ax.errorbar(middle, rows, xerr=reach, capsize=4 * height, **style))
        for row, value, end, known in zip(rows, middle, middle + reach[1], bounded, strict=True):
            right = max(right, end)
            if len(groups) == 1 or len(groups) * len(names) <= _MOST_FIGURES:
                text = _percent_text(value) if percent else _number_text(value, are_whole)
                if not known:
                    text += " ± ?"
                note = ax.annotate(text, (max(end, 0), row), (5, 0), textcoords="offset points")
                note.set(fontsize=9, va="center", bbox={"color": "white", "pad": 0.5})
                artists.append(note)
        if len(bars):
            data = _Bars(its_labels, its_values, artists)
            chart.add(
                bars[0], color, facts=facts, named="group" if facts["group"] else "", data=data
            )
    ax.set_yticks(
        range(len(names)), [plain(name, min(chart.letters // 2, LABEL_LETTERS)) for name in names]
    )
    ax.set_ylim(len(names) - 0.4, -0.6)
    chart.top = -0.5
    if min(every_value, default=0) >= 0:  # an interval may reach below 0 where no value can
        left = 0
    ax.set_xlim(1.05 * left, right + (right - left) * 11 / chart.letters or 1)
    ax.grid(axis="x", color="#EEEEEE")
    if percent:
        as_percent(ax.xaxis)
    return ax


def _number_text(value: float, is_whole: bool) -> str:
    """Three digits, with one to four decimals."""
    if is_whole or value == 0:
        return f"{value:,.0f}"
    decimals = 2 - math.floor(math.log10(abs(value)))
    return f"{value:z.{min(max(decimals, 1), 4)}f}"


def _percent_text(share: float) -> str:
    """One decimal, or more where that would show a rare event as none."""
    return f"{100 * share:.2g}%" if 1e-6 <= share < 0.001 else f"{share:.1%}"


def _reach(values: Sequence[Estimate]) -> Array:
    """How far each interval goes below its value, and above."""
    ends = np.reshape([(value.low, value.high) for value in values], (-1, 2)).T
    return np.abs(ends - np.array(values, float))


def interval_dots(
    chart: Chart, labels: Sequence[str], shares: Sequence[Estimate], color: str, even: float
) -> None:
    """A dot for each share, with its interval, for where bars from 0 would all look alike."""
    ax, color = chart.axes(height=max(2.8, 1.3 + 0.4 * len(labels))), chart.color(color)
    rows = np.arange(len(labels)) + 0.3 * (len(chart.earlier) % 3)
    dots = ax.errorbar(shares, rows, xerr=_reach(shares), fmt="o", color=color, capsize=3, lw=1)
    chart.add(dots.lines[0], color)
    for row, share in zip(rows, shares, strict=True):
        note = ax.annotate(f"{share:.2%}", (share, row), (0, 7), textcoords="offset points")
        note.set(fontsize=9, ha="center", bbox={"color": "white", "pad": 1})
    ax.axvline(even, color="#888888", linestyle="--", linewidth=1, zorder=0.8)
    ax.set_yticks(range(len(labels)), [plain(label, LABEL_LETTERS) for label in labels])
    ax.set_ylim(rows[-1] + 0.5, -0.7 - len(chart.earlier))
    ax.margins(x=0.15)
    ax.grid(axis="x", color="#EEEEEE")
    as_percent(ax.xaxis)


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


def whole_ticks(ax: Axes) -> None:
    """Ticks at whole numbers on the x axis, as many as there is room for."""
    from matplotlib.ticker import MaxNLocator

    ax.xaxis.set_major_locator(MaxNLocator("auto", steps=[1, 2, 5], integer=True))


def named_ticks(chart: Chart, names: Sequence[str]) -> None:
    """Names at 0, 1, 2… on the x axis: slanted if they are long, and only some if they are many."""
    ax, ticks = chart.axes(), range(0, len(names), math.ceil(len(names) * 3 / chart.letters))
    ax.set_xticks(ticks, [plain(names[tick], 24) for tick in ticks])
    if len(ticks) * (max(map(len, names)) + 1) > 0.85 * chart.letters:
        for tick in ax.get_xticklabels():
            tick.set(rotation=35, ha="right", rotation_mode="anchor")


def stacked_bars(chart: Chart, frame: pd.DataFrame) -> None:
    """A bar for each row, with a layer for each column. A later call draws its sums as a line."""
    ax, sums = chart.axes(), frame.to_numpy().cumsum(axis=1)
    top = max(1.45 * sums.max(initial=0), ax.get_ylim()[1] if chart.earlier else 0.01)
    if chart.earlier:
        color = chart.color(SERIES_COLORS[5])
        chart.add(ax.plot(frame.index, sums[:, -1], "o-", color=color, ms=4)[0], color, "in all")
    else:
        for number, (name, values) in reversed(list(enumerate(frame.items()))):
            color = LAYER_COLORS[number % len(LAYER_COLORS)]
            layer = ax.bar(frame.index, values, bottom=sums[:, number] - values, color=color)
            if len(layer):
                chart.add(layer[0], color, str(name))
    whole_ticks(ax)
    ax.margins(x=0.02)  # or the axis shows a turn 0, and one after the last
    ax.set_ylim(0, top)
    ax.grid(axis="y", color="#EEEEEE")


def heat_map(chart: Chart, frame: pd.DataFrame, label: str, percent: bool) -> None:
    """A cell for each entry, with its value written in while there is room."""
    ax, values = chart.axes(height=5), frame.to_numpy(float)
    image = ax.imshow(values, cmap="cividis", aspect="auto")
    bar = ax.figure.colorbar(image, ax=ax, label=plain(label))
    if percent:
        as_percent(bar.ax.yaxis)
    named_ticks(chart, [value_text(name) for name in frame.columns])
    ticks = range(0, len(frame), math.ceil(len(frame) / _MOST_ROWS))
    ax.set_yticks(ticks, [plain(value_text(frame.index[tick]), 24) for tick in ticks])
    if len(values) <= _MOST_ROWS and values.shape[1] <= chart.letters / 5:
        are_whole = bool((np.nan_to_num(values) % 1 == 0).all())
        for (row, column), value in np.ndenumerate(values):
            if np.isfinite(value):
                text = _percent_text(value) if percent else _number_text(value, are_whole)
                color = "white" if np.less(image.norm(value), 0.55) else "black"
                ax.text(column, row, text, ha="center", va="center", color=color, fontsize=8)
