"""Pictures of lost points: a bot's costliest habits, and the course of one game."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from yatzy_sim.plots.chart import Chart
from yatzy_sim.plots.labels import playing
from yatzy_sim.plots.shapes import whole_ticks
from yatzy_sim.plots.style import SERIES_COLORS, plain

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_EXPECTED, _LOST = SERIES_COLORS[0], SERIES_COLORS[5]


def habit_bars(chart: Chart, habits: pd.DataFrame, color: str, total: float) -> Axes:
    """A bar for each row of `Regret.habits`, with its sentence above it: too long for a tick."""
    ax, color = chart.axes(height=max(2.6, 1.3 + 0.42 * len(habits))), chart.color(color)
    first = sum(series.data for series in chart.earlier if isinstance(series.data, int))
    rows, cost = first + np.arange(len(habits)), habits["cost"].to_numpy(float)
    reach = np.abs(habits[["cost_low", "cost_high"]].to_numpy(float).T - cost)
    reach = np.where(np.isfinite(reach), reach, 0)
    right, top = 1.15 * (cost + reach[1]).max(initial=0), -0.9
    if first:  # keep the earlier bars in view, and make room for the legend
        right, top = max(right, ax.get_xlim()[1]), -2.1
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
    ax.set(xlim=(0, right or 1), ylim=(max(first + len(habits), 1) - 0.5, top))
    ax.grid(axis="x", color="#EEEEEE")
    finding = f"{habits['share'].sum():.0%} of the {total:.1f} points lost"
    details = finding if len(habits) else "no habit to show", chart.facts["source"]
    return chart.finish("points lost a game", "habit", playing(chart.facts), *details)


def game_course(
    chart: Chart, table: pd.DataFrame, expected: float, worst: list[int], *title: str
) -> Axes:
    """Plot `Review.table`. Luck makes the line slope, and a loss makes it drop straight down."""
    ax, turns = chart.axes(), table.groupby("turn")["turn"]
    # A turn's decisions share the width around its number.
    x = (table["turn"] - 0.5 + (turns.cumcount() + 0.5) / turns.transform("size")).to_numpy()
    loss, first = table["loss"].to_numpy(), table["turn"].iloc[0] - 0.5
    is_judged = "revision" in table
    by_moves = expected + np.cumsum([0, *(table.get("revision", 0) - loss)])
    after = by_moves[1:] + np.cumsum(table["luck"].to_numpy())
    xs, ys = [first, *np.repeat(x, 2)], [expected, *np.column_stack([after + loss, after]).ravel()]
    color = chart.color(_EXPECTED)
    lost = color if chart.earlier else _LOST
    chart.add(ax.plot(xs, ys, color=color)[0], color, "as it went")
    (steps,) = ax.step([first, *x], by_moves, where="post", color=lost, ls="--", lw=1.2)
    chart.add(steps, lost, "with the luck taken out")
    level = ax.axhline(expected, color="#BBBBBB", lw=1, zorder=1)
    if not chart.earlier:
        chart.add(level, "#BBBBBB", "the judge's first estimate" if is_judged else "the optimum")
    ax.vlines(x, after, after + loss, color=lost, lw=3, zorder=3)
    for row in worst:
        ax.annotate(
            f"−{loss[row]:.1f}" if loss[row] >= 0.1 else f"−{loss[row]:.1g}",
            (x[row], after[row]),
            (0, -4),
            textcoords="offset points",
            ha="center",
            va="top",
            color=lost,
            fontsize=9,
            bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.5},
        )
    whole_ticks(ax)
    ax.margins(x=0.03, y=0.12)
    ax.grid(color="#EEEEEE")
    return chart.finish("turn", "expected total", *title)
