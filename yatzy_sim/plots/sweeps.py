"""Pictures of the frames that `sweep` returns."""

from __future__ import annotations

from typing import TYPE_CHECKING

import numpy as np

from yatzy_sim.errors import InputError
from yatzy_sim.plots.chart import Chart, Title
from yatzy_sim.plots.labels import playing, setting_words, value_text, words
from yatzy_sim.plots.shapes import heat_map, whole_ticks
from yatzy_sim.plots.style import SERIES_COLORS, as_percent, bot_color, plain
from yatzy_sim.support.arguments import unknown

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes


def _grid(frame: pd.DataFrame) -> list[str]:
    names = [str(name) for name in frame.columns]
    return names[: names.index("mean")] if "mean" in names else []


def _dimensions(frame: pd.DataFrame, value: str, *chosen: str | None) -> list[str]:
    """The one or two columns to draw against: those chosen, then the others that vary."""
    names = [str(name) for name in frame.columns]
    for name in (value, *chosen):
        if name is not None and name not in names:
            raise unknown("column", name, names)
    if frame[value].isna().all():
        cause = ", since these rules have no upper bonus" if value.startswith("bonus_rate") else ""
        raise InputError(f"there is no {value} to plot{cause}")
    grid = _grid(frame)
    free = [name for name in grid if name not in chosen and frame[name].map(str).nunique() > 1]
    picked = [name or (free.pop(0) if free else None) for name in chosen]
    dimensions = [name for name in picked if name] or grid[:1]
    if not dimensions:
        raise InputError("name the column to plot against with x=")
    if frame[dimensions].map(str).duplicated().any():
        raise InputError(
            f"several rows have the same {' and '.join(dimensions)}. "
            "Select one value of each other column first"
        )
    return dimensions


def _facts(frame: pd.DataFrame, value: str) -> dict[str, str]:
    """The sweep's facts, and the settings by which these rows were picked from it."""
    fixed = [name for name in _grid(frame) if frame[name].map(str).nunique() == 1]
    picked = {name: setting_words(name, frame[name].iloc[0]) for name in fixed}
    return {**frame.attrs.get("facts", {}), **picked, "value": words(value)}


def _title(frame: pd.DataFrame, value: str, dimensions: list[str]) -> list[str]:
    best, facts = int(np.nanargmax(frame[value].to_numpy(float))), frame.attrs.get("facts")
    place = ", ".join(setting_words(name, frame[name].iloc[best]) for name in dimensions)
    heading = [playing(facts), facts["source"]] if facts else [f"The {words(value)}"]
    return [*heading, f"highest at {place}"]


def sweep_lines(
    frame: pd.DataFrame,
    *,
    x: str | None = None,
    by: str | None = None,
    value: str = "mean",
    ax: Axes | None = None,
    title: Title = None,
) -> Axes:
    """`value` and its interval against `x`, with a line for each `by`."""
    dimensions = _dimensions(frame, value, x, by)
    chart, x, by = Chart(ax, title, _facts(frame, value)), dimensions[0], "".join(dimensions[1:])
    ax = chart.axes()
    numeric = frame[x].dtype.kind in "iuf"
    keys = frame[by].map(value_text) if by else np.zeros(len(frame))
    for number, (key, rows) in enumerate(frame.groupby(keys, sort=False)):
        rows = rows.sort_values(x) if numeric else rows
        places = rows[x] if numeric else rows[x].map(lambda x: plain(value_text(x), 14))
        color = SERIES_COLORS[number % len(SERIES_COLORS)]
        if not by and "bot" in frame.attrs:
            color = bot_color(frame.attrs["bot"])
        color = chart.color(color)
        (line,) = ax.plot(places, rows[value], "o-", color=color, markersize=4)
        chart.add(line, color, facts={by: setting_words(by, key)} if by else {}, named=by)
        if f"{value}_low" in rows:
            ends = rows[f"{value}_low"], rows[f"{value}_high"]
            ax.fill_between(places, *ends, color=color, alpha=0.2, linewidth=0)
    if frame[x].dtype.kind in "iu":
        whole_ticks(ax)
    if value.endswith("rate"):
        as_percent(ax.yaxis)
    ax.grid(color="#EEEEEE")
    values = dict.fromkeys([*(s.facts.get("value") for s in chart.earlier), words(value)])
    y = " and ".join(filter(None, values))
    return chart.finish(words(x), y, *_title(frame, value, dimensions))


def sweep_heat_map(
    frame: pd.DataFrame,
    *,
    x: str | None = None,
    y: str | None = None,
    value: str = "mean",
    ax: Axes | None = None,
    title: Title = None,
) -> Axes:
    """`value` over two of the swept columns."""
    dimensions = _dimensions(frame, value, x, y)
    if len(dimensions) < 2:
        raise InputError("a heat map needs a sweep over two things; sweep_lines plots one")
    x, y = dimensions
    names = {name: frame[name].map(value_text) for name in dimensions}
    cells = frame.assign(**names).pivot(index=y, columns=x, values=value)
    cells = cells.loc[names[y].unique()[::-1], names[x].unique()]
    chart = Chart(ax, title, {})
    heat_map(chart, cells, words(value), value.endswith("rate"))
    return chart.finish(words(x), words(y), *_title(frame, value, dimensions))
