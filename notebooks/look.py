"""What the notebooks share: figures in the look of `ys.plots`, and estimates put into words."""

from collections.abc import Iterable, Mapping, Sequence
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
    ax.set_title(title, fontsize=10)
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
    lines = max(label.count("\n") + 1 for label in values)
    ax = figure(title, x, y, height=max(2.6, 1.3 + (0.13 + 0.17 * lines) * len(values)))
    lengths = list(values.values())
    spread = reach(lengths)
    drawn = ax.barh(
        list(values),
        lengths,
        height=0.7,
        color=color or [ys.plots.bot_color(label) for label in values],
        xerr=np.where(spread.any(axis=0), spread, np.nan) if spread.any() else None,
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


def change(difference: ys.Estimate) -> str:
    """Such as "gains 7.1 (7.0 to 7.2) points", for a difference between two means."""
    if difference.low > 0:
        return f"gains {words(difference)} points"
    if difference.high < 0:
        loss = ys.Estimate(-difference, difference.stderr, -difference.high, -difference.low)
        return f"loses {words(loss)} points"
    return "makes no clear difference"


def listed(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def habit_table(regret: Any, count: int) -> Markdown:
    """The costliest habits, each with its sentence and its example in full."""
    habits = regret.habits(count)
    if habits.empty:
        return Markdown("These games show no mistakes.")
    rows = [
        f"| {x.habit} | {x.cost:.1f} | {x.frequency:.2f} | {x.example} |"
        for x in habits.itertuples()
    ]
    heading = "| Habit | Points a game | Times a game | Example |\n| :-- | --: | --: | :-- |"
    return Markdown("\n".join([heading, *rows]))


def with_bonus(rules: ys.Rules) -> ys.Rules:
    """These rules, with Yahtzee's upper bonus if they have none."""
    if rules.bonus_points:
        return rules
    threshold = (rules.dice // 2 + 1) * sum(range(1, rules.faces + 1))
    say(f"There is no upper bonus in {rules.name}, so we add one of 35 points at {threshold}.")
    name = f"{rules.name} with a bonus"
    return rules.replace(bonus_points=35, bonus_threshold=threshold, name=name)


def say(text: str) -> None:
    display(Markdown(text))
