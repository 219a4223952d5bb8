"""A legend that covers no data: in room that is made above them, or else beside the axes."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

if TYPE_CHECKING:
    from matplotlib.artist import Artist
    from matplotlib.axes import Axes

_MOST_ROOM = 0.45  # of the axes' height
_MARGIN = 1.2  # since the axes may still shrink, as others get their titles
_ROOM = "_yatzy_room"  # marks a legend with the top of its data and its share of the height


def add_legend(ax: Axes, artists: Sequence[Artist], labels: Sequence[str], **options: Any) -> Any:
    look: dict[str, Any] = {"edgecolor": "none", "handlelength": 1.5, "labelspacing": 0.3}
    legend = ax.legend(artists, labels, columnspacing=1.2, **look, **options)
    legend.set_in_layout(False)
    return legend


def legend_above(
    ax: Axes, artists: Sequence[Artist], labels: Sequence[str], size: int, top: float
) -> None:
    """Above `top`, the highest y of the data, in as many columns as fit."""
    figure: Any = ax.get_figure(root=True)
    one_column = add_legend(ax, artists, labels, fontsize=size, loc="upper right")
    if engine := figure.get_layout_engine():
        engine.execute(figure)
    columns = int(ax.bbox.width / one_column.get_window_extent().width / _MARGIN)
    if columns:
        legend = add_legend(ax, artists, labels, fontsize=size, ncols=columns, loc="upper right")
        padding = size * figure.dpi / 72
        room = _MARGIN * (legend.get_window_extent().height + padding) / ax.bbox.height
        if room <= _MOST_ROOM:
            legend.set_loc("best")  # the same, unless the caller goes on to change the axes
            setattr(legend, _ROOM, (top, room))
            return
    legend_beside(ax, artists, labels, size)


def legend_beside(ax: Axes, artists: Sequence[Artist], labels: Sequence[str], size: int) -> None:
    figure: Any = ax.get_figure(root=True)
    rows = max(1, int(ax.bbox.height * 72 / figure.dpi / (1.4 * size)))
    columns = 1 + (len(labels) - 1) // rows
    place = {"loc": "upper left", "bbox_to_anchor": (1, 1)}
    add_legend(ax, artists, labels, fontsize=size, ncols=columns, **place).set_in_layout(True)
    if figure.get_layout_engine() is None:
        figure.tight_layout()


def make_room(ax: Axes) -> None:
    """Raise the top of the y axis for this legend, and for those of axes that share it."""
    for other in ax.get_shared_y_axes().get_siblings(ax):
        if hasattr(other.get_legend(), _ROOM):
            top, room = getattr(other.get_legend(), _ROOM)
            bottom, _ = other.get_ylim()
            to_axes = other.transData - other.transAxes
            if (height := to_axes.transform((1, top))[1]) > 1 - room:
                limit = to_axes.inverted().transform((1, height / (1 - room)))[1]
                other.update_datalim([(1, limit)], updatex=False)  # or autoscaling would undo it
                other.set_ylim(bottom, limit, auto=None)
