"""Pictures of a frame with a row for each figure, such as `sweep` returns."""

from __future__ import annotations

import math
import textwrap
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, overload

import numpy as np

from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.estimate import Estimate
from yatzy_sim.plots.chart import Chart, Title, checked_title
from yatzy_sim.plots.labels import playing, setting_words, value_text, words
from yatzy_sim.plots.shapes import LABEL_LETTERS, heat_map, interval_bars, whole_ticks
from yatzy_sim.plots.style import SERIES_COLORS, as_percent, bot_color, distinct_colors, plain
from yatzy_sim.support.arguments import brief, unknown
from yatzy_sim.support.compiled import Array

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.axes import Axes

_PANELS_IN_A_ROW = 3


def _check_columns(frame: pd.DataFrame, value: str, *chosen: str | None) -> None:
    import pandas as pd

    if not isinstance(frame, pd.DataFrame):
        raise InputTypeError(f"expected a frame, such as sweep returns, not {brief(frame)}")
    names = [name for name in (value, *chosen) if name is not None]
    for name in names:
        if name not in frame.columns:
            raise unknown("column", name, [str(column) for column in frame.columns])
        if names.count(name) > 1:
            raise InputError(f"the column {name} is named twice. Give each option its own")
    if frame[value].isna().all():
        cause = ", since these rules have no upper bonus" if value.startswith("bonus_rate") else ""
        raise InputError(f"there is no {value} to plot{cause}")
    if not pd.api.types.is_numeric_dtype(frame[value]):
        raise InputTypeError(f"value must name a column of numbers, and {value} is not one")


def _grid(frame: pd.DataFrame, value: str) -> list[str]:
    """The columns that say what a row is about. They stand before the figures."""
    names = [str(name) for name in frame.columns]
    return names[: names.index("mean" if "mean" in names else value)]


def _dimensions(
    frame: pd.DataFrame, value: str, x: str | None, by: str | None, panel: str | None = None
) -> tuple[str, str | None]:
    """`x` and `by`. Where one is needed and not given, the next column that varies is taken."""
    _check_columns(frame, value, x, by, panel)
    free = [name for name in _grid(frame, value) if name not in (x, by, panel, value)]
    varying = [name for name in free if frame[name].map(str).nunique() > 1]

    def is_ambiguous() -> bool:
        return bool(frame[[name for name in (x, by, panel) if name]].map(str).duplicated().any())

    if x is None and by is not None and not varying:  # it is all that varies
        x, by = by, None
    if x is None:
        if not free:
            raise InputError("name the column to plot against with x=")
        x = varying.pop(0) if varying else free[0]
    if by is None and varying and is_ambiguous():
        by = varying[0]
    if is_ambiguous():
        raise InputError(
            f"several rows have the same {' and '.join(filter(None, (x, by, panel)))}. "
            "Select one value of each other column first"
        )
    return x, by


def _facts(frame: pd.DataFrame, value: str) -> dict[str, str]:
    """The sweep's facts, and the settings by which these rows were picked from it."""
    fixed = [name for name in _grid(frame, value) if frame[name].map(str).nunique() == 1]
    picked = {name: setting_words(name, frame[name].iloc[0]) for name in fixed}
    return {**frame.attrs.get("facts", {}), **picked, "value": words(value)}


def _heading(frame: pd.DataFrame, value: str) -> list[str]:
    facts = frame.attrs.get("facts")
    return [playing(facts), facts["source"]] if facts else [f"The {words(value)}"]


def _title(frame: pd.DataFrame, value: str, *dimensions: str | None) -> list[str]:
    best = int(np.nanargmax(frame[value].to_numpy(float)))
    place = ", ".join(setting_words(name, frame[name].iloc[best]) for name in dimensions if name)
    return [*_heading(frame, value), f"highest at {place}"]


def _groups(frame: pd.DataFrame, by: str | None) -> dict[str, pd.DataFrame]:
    """The rows for each value of `by`, under their name in a legend."""
    if by is None:
        return {"": frame}
    names = [setting_words(by, key) for key in frame[by]]
    return {name: frame[np.array(names) == name] for name in dict.fromkeys(names)}


def _colors(frame: pd.DataFrame, by: str | None) -> dict[str, str]:
    """A colour for each of `_groups`."""
    names = list(_groups(frame, by))
    if by == "bot":
        return dict(zip(names, distinct_colors(names), strict=True))
    if by is None and "bot" in frame.attrs:
        return {"": bot_color(frame.attrs["bot"])}
    return {name: SERIES_COLORS[place % len(SERIES_COLORS)] for place, name in enumerate(names)}


def _interval(rows: pd.DataFrame, value: str) -> list[Array]:
    """The low ends and the high ends. A figure without an interval is its own ends."""
    ends = (rows.get(f"{value}_{end}", rows[value]) for end in ("low", "high"))
    return [end.astype(float).fillna(rows[value]).to_numpy(float) for end in ends]


def bars(
    frame: pd.DataFrame,
    *,
    x: str | None = None,
    value: str = "mean",
    by: str | None = None,
    ax: Axes | None = None,
    title: Title = None,
) -> Axes:
    """A bar with its interval for the `value` of each `x`, with a colour for each `by`."""
    x, by = _dimensions(frame, value, x, by)
    frame = frame.dropna(subset=value)
    chart, colors = Chart(ax, title, _facts(frame, value)), _colors(frame, by)
    names = {value_text(key) for key in frame[x]}
    lines = max(len(textwrap.wrap(name, LABEL_LETTERS)) for name in names)
    row_inches, legend_inches = 0.13 + 0.17 * max(lines, len(colors)), 0.2 * len(colors)
    chart.axes(height=max(2.6, 1.2 + legend_inches + len(names) * row_inches))
    for group, rows in _groups(frame, by).items():
        labels = [value_text(key) for key in rows[x]]
        figures = zip(rows[value], *_interval(rows, value), strict=True)
        estimates = [Estimate(figure, math.nan, low, high) for figure, low, high in figures]
        color = distinct_colors(labels) if x == "bot" and by is None else colors[group]
        interval_bars(chart, labels, estimates, color, value.endswith("rate"), group)
    return chart.finish(words(value), words(x), *_title(frame, value, x, by))


@overload
def sweep_lines(
    frame: pd.DataFrame,
    *,
    x: str | None = None,
    by: str | None = None,
    value: str = "mean",
    panel: None = None,
    ax: Axes | None = None,
    title: Title = None,
) -> Axes: ...


@overload
def sweep_lines(
    frame: pd.DataFrame,
    *,
    x: str | None = None,
    by: str | None = None,
    value: str = "mean",
    panel: str,
    ax: Sequence[Axes] | Array | None = None,
    title: Title = None,
) -> Array: ...


def sweep_lines(
    frame: pd.DataFrame,
    *,
    x: str | None = None,
    by: str | None = None,
    value: str = "mean",
    panel: str | None = None,
    ax: Any = None,
    title: Title = None,
) -> Axes | Array:
    """`value` and its interval against `x`, with a line for each `by`.

    With `panel`, each value of that column gets its own axes. `ax` and the result are then arrays
    of axes, and `title` is the figure's.
    """
    x, by = _dimensions(frame, value, x, by, panel)
    colors = _colors(frame, by)
    if panel is None:
        chart = Chart(ax, title, _facts(frame, value))
        return _lines(chart, frame, x, by, value, colors, _title(frame, value, x, by))
    panels, title = _groups(frame, panel), checked_title(title)
    axes = _new_panels(len(panels)) if ax is None else np.ravel(ax)
    if len(axes) != len(panels):
        raise InputError(f"ax needs {len(panels)} axes, one for each {panel}, but has {len(axes)}")
    for own, (name, rows) in zip(axes, panels.items(), strict=True):
        _lines(Chart(own, name, _facts(rows, value)), rows, x, by, value, colors, [name])
    if isinstance(title, str):
        axes[0].figure.suptitle(plain(title), fontsize=10)
    elif title is not False and ax is None:
        axes[0].figure.suptitle(plain("; ".join(_heading(frame, value))), fontsize=10)
    return axes


def _new_panels(count: int) -> Array:
    """Axes on one scale."""
    import matplotlib.pyplot as plt

    rows = math.ceil(count / _PANELS_IN_A_ROW)
    figure = plt.figure(figsize=(9, 0.6 + 2.8 * rows), layout="constrained")
    grid = figure.subplots(rows, math.ceil(count / rows), sharey=True, squeeze=False)
    for unused in grid.ravel()[count:]:
        unused.remove()
    return grid.ravel()[:count]


def _lines(
    chart: Chart,
    frame: pd.DataFrame,
    x: str,
    by: str | None,
    value: str,
    colors: dict[str, str],
    title: list[str],
) -> Axes:
    ax, numeric = chart.axes(), frame[x].dtype.kind in "iuf"
    for group, rows in _groups(frame, by).items():
        rows = rows.sort_values(x) if numeric else rows
        places = rows[x] if numeric else [plain(value_text(key), 14) for key in rows[x]]
        color = chart.color(colors[group])
        (line,) = ax.plot(places, rows[value], "o-", color=color, markersize=4)
        chart.add(line, color, facts={by: group} if by else {}, named=by or "")
        if f"{value}_low" in rows:
            low, high = _interval(rows, value)
            ax.fill_between(places, low, high, color=color, alpha=0.2, linewidth=0)
    if frame[x].dtype.kind in "iu":
        whole_ticks(ax)
    if value.endswith("rate"):
        as_percent(ax.yaxis)
    ax.grid(color="#EEEEEE")
    values = dict.fromkeys([*(s.facts.get("value") for s in chart.earlier), words(value)])
    return chart.finish(words(x), " and ".join(filter(None, values)), *title)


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
    x, y = _dimensions(frame, value, x, y)
    if y is None:
        raise InputError("a heat map needs a sweep over two things; sweep_lines plots one")
    names = {name: frame[name].map(value_text) for name in (x, y)}
    cells = frame.assign(**names).pivot(index=y, columns=x, values=value)
    cells = cells.loc[names[y].unique()[::-1], names[x].unique()]
    chart = Chart(ax, title, {})
    heat_map(chart, cells, words(value), value.endswith("rate"))
    return chart.finish(words(x), words(y), *_title(frame, value, x, y))
