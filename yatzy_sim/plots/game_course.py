"""The picture of how one game's expected total rose and fell."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from yatzy_sim.plots.chart import Chart
from yatzy_sim.plots.shapes import whole_ticks
from yatzy_sim.plots.style import SERIES_COLORS

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_EXPECTED, _LOST = SERIES_COLORS[0], SERIES_COLORS[5]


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
