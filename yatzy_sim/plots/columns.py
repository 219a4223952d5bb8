"""What the columns of a frame of figures mean, to plots and to `format_table`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from yatzy_sim.plots.labels import words

if TYPE_CHECKING:
    import pandas as pd


def summarized(frame: pd.DataFrame) -> dict[str, str]:
    """For the column that `summarize` made, if any: whether it is a "share" or a "mean"."""
    return frame.attrs.get("summarized", {})


def is_share(frame: pd.DataFrame, name: str) -> bool:
    if name in summarized(frame):
        return summarized(frame)[name] == "share"
    return str(name).endswith("rate") or name == "share"


def has_interval(frame: pd.DataFrame, name: str) -> bool:
    return f"{name}_low" in frame and f"{name}_high" in frame


def figure_words(frame: pd.DataFrame, name: str) -> str:
    """What a column of figures holds. A summary's column keeps the name of what it sums up."""
    if name not in summarized(frame):
        return words(name)
    spaced = str(name).replace("_", " ")
    return f"{spaced} (share)" if is_share(frame, name) else f"mean {spaced}"


def key_columns(frame: pd.DataFrame, value: str | None = None) -> list[Any]:
    """The columns that say what a row is about. They stand before the figures, such as `value`."""
    names = list(frame.columns)
    if "mean" in names:
        return names[: names.index("mean")]
    figures = [name for name in names if name == value or has_interval(frame, name)]
    return names[: names.index(figures[0])] if figures else []
