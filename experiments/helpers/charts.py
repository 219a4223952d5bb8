"""The look of the experiments' figures, which follows that of `yatzy_sim.plots`."""

import math
import textwrap

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.figure import Figure
from matplotlib.ticker import FuncFormatter

import yatzy_sim as ys

# For whatever is not a bot. From Paul Tol's palettes, which colour-blind readers can tell apart.
SERIES_COLORS = ("#4477AA", "#EE6677", "#CCBB44", "#AA3377", "#66CCEE")
GUIDE_LINE = {"color": "#888888", "linestyle": "--", "linewidth": 1, "zorder": 0.8}
_WIDTH = 9.0
_TITLE_LETTERS = 100


def plain(text: object) -> str:
    """Matplotlib reads dollar signs as the start of a formula."""
    return str(text).replace("$", r"\$")


def new_figure(panels: int = 1, *, columns: int = 2, height: float = 4.4) -> tuple[Figure, list]:
    """A figure and its axes. `height` is that of one row, in inches."""
    columns = min(columns, panels)
    rows = math.ceil(panels / columns)
    figure = Figure((_WIDTH, 0.5 + rows * (height - 0.5)), layout="constrained")
    axes = [figure.add_subplot(rows, columns, place + 1) for place in range(panels)]
    for ax in axes:
        ax.spines[["top", "right"]].set_visible(False)
        ax.set_axisbelow(True)
    return figure, axes


def headline(figure: Figure, finding: str, subject: str) -> None:
    lines = [textwrap.fill(line, _TITLE_LETTERS) for line in (finding, subject)]
    figure.suptitle(plain("\n".join(lines)), x=0.01, ha="left", fontsize=11)


def label(ax: Axes, x: str, y: str, title: str = "") -> None:
    ax.set_title("")  # a plot of the package has a centred one
    ax.set_title(plain(title), loc="left", fontsize=10)
    ax.set(xlabel=plain(x), ylabel=plain(y))


def as_percent(axis: Axis) -> None:
    axis.set_major_formatter(FuncFormatter(lambda share, _: f"{100 * share:.4g}%"))


def legend(ax: Axes, **options: object) -> None:
    ax.legend(**{"frameon": False, "fontsize": 9, "title_fontsize": 9, **options})


def reach(rows: pd.DataFrame, value: str) -> np.ndarray:
    """How far each interval extends below and above its value; 0 without one."""
    if f"{value}_low" not in rows:
        return np.zeros((2, len(rows)))
    ends = rows[[f"{value}_low", f"{value}_high"]].to_numpy(float).T
    return np.nan_to_num(np.abs(ends - rows[value].to_numpy(float)), posinf=0)


def line(ax: Axes, rows: pd.DataFrame, x: str, y: str, name: str, color: str, **style: str) -> None:
    """A line through the rows, inside the band of its interval."""
    below, above = reach(rows, y)
    options = {"marker": "o", "markersize": 3.5, **style}
    ax.plot(rows[x], rows[y], color=color, label=plain(name), **options)
    ax.fill_between(rows[x], rows[y] - below, rows[y] + above, color=color, alpha=0.2, linewidth=0)
    ax.grid(color="#EEEEEE")


def bars(
    ax: Axes, rows: pd.DataFrame, name: str, value: str, style: str, color: str | None = None
) -> None:
    """A bar a row, with its interval and its value in this format. Bots get their own colours."""
    places, errors = np.arange(len(rows)), reach(rows, value)
    colors = color or [ys.plots.bot_color(bot) for bot in rows[name]]
    ax.barh(places, rows[value], height=0.7, color=colors)
    if errors.any():
        ax.errorbar(rows[value], places, xerr=errors, fmt="none", ecolor="#777777", capsize=3, lw=1)
    ends = rows[value] + errors[1]
    for place, number, end in zip(places, rows[value], ends, strict=True):
        text = format(number, style)
        note = ax.annotate(text, (end, place), (6, 0), textcoords="offset points", va="center")
        note.set(fontsize=9, bbox={"color": "white", "pad": 1})
    ax.set_yticks(places, [plain(text) for text in rows[name]])
    ax.set(ylim=(len(rows) - 0.4, -0.6), xlim=(0, 1.2 * ends.max() or 1))
    ax.grid(axis="x", color="#EEEEEE")
    if style.endswith("%"):
        as_percent(ax.xaxis)


def bot_bars(frame: pd.DataFrame, panel: str, value: str, style: str, axis_name: str) -> Figure:
    """A panel for each entry of the column `panel`, with a bar a bot, all on one scale."""
    groups = frame.groupby(panel, sort=False)
    figure, axes = new_figure(groups.ngroups, height=1.7 + 0.25 * groups.size().max())
    for ax, (title, rows) in zip(axes, groups, strict=True):
        bars(ax, rows, "bot", value, style)
        label(ax, axis_name, "bot", str(title))
    widest = max(ax.get_xlim()[1] for ax in axes)
    for ax in axes:
        ax.set_xlim(0, widest)
        if style.endswith("%"):
            ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(1, widest)])
    return figure


def bonus_rate_panels(results: list[list[ys.Result]]) -> Figure:
    """A panel for each variant's results, all on one scale."""
    figure, axes = new_figure(len(results), height=1.7 + 0.25 * max(map(len, results)))
    for ax, played in zip(axes, results, strict=True):
        ys.plots.bonus_rates(played, ax=ax)
        label(ax, ax.get_xlabel(), ax.get_ylabel(), played[0].rules.name)
        ax.set(xlim=(0, 1.2), xticks=np.linspace(0, 1, 6))
    return figure
