"""The picture of how one game's expected total rose and fell."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from yatzy_sim.plots.style import SERIES_COLORS, axes, label_axes, legend

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_EXPECTED, _LOST = SERIES_COLORS[0], SERIES_COLORS[5]


def game_course(
    ax: Axes | None, table: pd.DataFrame, optimum: float, worst: list[int], title: str
) -> Axes:
    """Plot `Review.table`. Luck makes the line slope, and a loss makes it drop straight down."""
    from matplotlib.ticker import MaxNLocator

    ax, turns = axes(ax), table.groupby("turn")["turn"]
    # A turn's decisions share the width around its number.
    x = (table["turn"] - 0.5 + (turns.cumcount() + 0.5) / turns.transform("size")).to_numpy()
    loss, first = table["loss"].to_numpy(), table["turn"].iloc[0] - 0.5
    after = optimum + np.cumsum(table["luck"].to_numpy() - loss)
    xs, ys = [first, *np.repeat(x, 2)], [optimum, *np.column_stack([after + loss, after]).ravel()]
    level = ax.axhline(optimum, color="#BBBBBB", lw=1)
    lines = ax.plot(xs, ys, color=_EXPECTED)
    by_moves = optimum - np.cumsum([0, *loss])
    lines += ax.step([first, *x], by_moves, where="post", color=_LOST, ls="--", lw=1.2)
    ax.vlines(x, after, after + loss, color=_LOST, lw=3, zorder=3)
    for row in worst:
        ax.annotate(
            f"−{loss[row]:.1f}" if loss[row] >= 0.1 else f"−{loss[row]:.1g}",
            (x[row], after[row]),
            (0, -4),
            textcoords="offset points",
            ha="center",
            va="top",
            color=_LOST,
            fontsize=9,
            bbox={"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.5},
        )
    ax.xaxis.set_major_locator(MaxNLocator(20, integer=True, min_n_ticks=1))
    ax.set_xlim(first - 0.4, x[-1] + 0.4)
    ax.margins(y=0.12)
    ax.grid(color="#EEEEEE")
    legend(ax, [*lines, level], ["as it went", "with the luck taken out", "the optimum"])
    return label_axes(ax, title, "turn", "expected total")
