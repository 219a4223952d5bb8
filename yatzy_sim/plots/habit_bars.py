"""The picture of a bot's costliest habits."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from yatzy_sim.plots.chart import Chart
from yatzy_sim.plots.labels import playing
from yatzy_sim.plots.style import plain

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def habit_bars(chart: Chart, habits: pd.DataFrame, color: str, total: float) -> Axes:
    """A bar for each row of `Regret.habits`, with its sentence above it: too long for a tick."""
    ax, color = chart.axes(height=max(2.6, 1.3 + 0.42 * len(habits))), chart.color(color)
    first = sum(series.data for series in chart.earlier if isinstance(series.data, int))
    rows, cost = first + np.arange(len(habits)), habits["cost"].to_numpy(float)
    reach = np.abs(habits[["cost_low", "cost_high"]].to_numpy(float).T - cost)
    reach = np.where(np.isfinite(reach), reach, 0)
    right = max(1.15 * (cost + reach[1]).max(initial=0), ax.get_xlim()[1] * bool(first))
    for bar in ax.barh(rows, cost, height=0.24, color=color)[:1]:
        chart.add(bar, color, data=len(habits))
    if reach.any():
        ax.errorbar(cost, rows, xerr=reach, fmt="none", ecolor="#444444", capsize=2, lw=1)
    size = 9 if chart.letters > 60 else 7
    # Kept out of the layout, which would squeeze the axes to make room for them.
    offset: dict[str, Any] = {"textcoords": "offset points", "fontsize": size, "in_layout": False}
    for row, words, points, end in zip(rows, habits["habit"], cost, cost + reach[1], strict=True):
        label = textwrap.fill(words, chart.letters * 11 // size, max_lines=3, placeholder="…")
        ax.annotate(plain(label), (0, row - 0.12), (4, 1), va="bottom", linespacing=1, **offset)
        ax.annotate(f"{points:#.3g}".rstrip("."), (end, row), (4, -1), va="center", **offset)
    ax.set_yticks([])
    ax.set(xlim=(0, right or 1), ylim=(max(first + len(habits), 1) - 0.5, -0.9 - 1.2 * bool(first)))
    ax.grid(axis="x", color="#EEEEEE")
    finding = f"{habits['share'].sum():.0%} of the {total:.1f} points lost"
    details = finding if len(habits) else "no habit to show", chart.facts["source"]
    return chart.finish("points lost a game", "habit", playing(chart.facts), *details)
