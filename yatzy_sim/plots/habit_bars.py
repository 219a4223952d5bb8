"""The picture of a bot's costliest habits."""

from __future__ import annotations

import textwrap
from typing import TYPE_CHECKING, Any

import numpy as np

from yatzy_sim.plots.style import axes, label_axes, plain

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_LONGEST_LABEL = 120  # letters


def habit_bars(ax: Axes | None, habits: pd.DataFrame, color: str, subject: str) -> Axes:
    """A bar for each row of `Regret.habits`, with its sentence above it: too long for a tick."""
    ax = axes(ax, height=max(2.6, 1.3 + 0.42 * len(habits)))
    rows, cost = np.arange(len(habits)), habits["cost"].to_numpy(float)
    reach = np.abs(habits[["cost_low", "cost_high"]].to_numpy(float).T - cost)
    reach = np.where(np.isfinite(reach), reach, 0)
    ax.barh(rows, cost, height=0.32, color=color)
    if reach.any():
        ax.errorbar(cost, rows, xerr=reach, fmt="none", ecolor="#444444", capsize=2, lw=1)
    offset: dict[str, Any] = {"textcoords": "offset points", "fontsize": 9}
    for row, (words, end) in enumerate(zip(habits["habit"], cost + reach[1], strict=True)):
        label = plain(textwrap.shorten(words, _LONGEST_LABEL, placeholder="…"))
        ax.annotate(label, (0, row - 0.16), (4, 1), va="bottom", **offset)
        ax.annotate(f"{cost[row]:#.3g}".rstrip("."), (end, row), (4, -1), va="center", **offset)
    ax.set_yticks([])
    ax.set_ylim(max(len(habits), 1) - 0.5, -0.8)
    ax.set_xlim(0, 1.1 * (cost + reach[1]).max(initial=0) or 1)
    ax.grid(axis="x", color="#EEEEEE")
    finding = f"The habits shown make up {habits['share'].sum():.0%} of the loss"
    title = f"{finding if len(habits) else 'There is no habit to show'}\n{subject}"
    return label_axes(ax, title, "points lost a game", "habit")
