"""A card's points as users have them: in a dict, or in a pandas row or column."""

from __future__ import annotations

import numbers
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.rules.limits import MAX_TOTAL
from yatzy_sim.rules.names import box_index
from yatzy_sim.rules.shown_names import shown
from yatzy_sim.support.arguments import brief, whole_number
from yatzy_sim.support.numerals import unquoted

if TYPE_CHECKING:
    import pandas as pd

PointsLike: TypeAlias = "Mapping[str, Any] | pd.Series | pd.DataFrame"

_SUMS = ("upper_bonus", "extra_bonus", "total")  # as a result's frame has them
_CROSSED_OUT = ("-", "–", "—")


def is_points(value: object) -> TypeGuard[PointsLike]:
    pandas = sys.modules.get("pandas")  # nothing is a row unless pandas has been imported
    return isinstance(value, Mapping | pandas.Series | pandas.DataFrame if pandas else Mapping)


def read_points(points: object, names: Sequence[str]) -> tuple[dict[int, int], dict[str, int]]:
    """The points of each filled box by its place, and any sums that stand beside them."""
    given: dict[Any, int | None] = {}
    for label, value in _one_card(points).items():
        place = label if _is_sum(label, names) else box_index(label, names)
        name = place if isinstance(place, str) else shown(names[place])
        if place in given:
            raise InputError(f"the box {name!r} is given twice")
        given[place] = _points_in(value, name)
    filled = {place: value for place, value in given.items() if value is not None}
    sums = {name: filled.pop(name) for name in list(filled) if isinstance(name, str)}
    return filled, sums


def _is_sum(label: object, names: Sequence[str]) -> bool:
    return isinstance(label, str) and label not in names and label.rpartition(".")[2] in _SUMS


def _one_card(points: object) -> Any:
    if not is_points(points):
        raise InputTypeError(
            "a card's points are a dict of box: points, or a pandas row or column, "
            f"not {brief(points)}"
        )
    frame: Any = points
    if getattr(frame, "ndim", 1) == 1:
        return points
    rows, columns = frame.shape
    if 1 not in (rows, columns):
        raise InputError(
            f"a card is one row or one column, but this frame has {rows} rows and {columns} columns"
        )
    is_row = rows == 1 and (columns > 1 or not isinstance(frame.index[0], str))
    return frame.iloc[0] if is_row else frame.iloc[:, 0]


def _points_in(value: object, name: str) -> int | None:
    """The points in a cell, or None for an open box."""
    if isinstance(value, str):
        text = value.strip()
        value = 0 if text in _CROSSED_OUT else unquoted(text) if text else None
    is_nan = isinstance(value, numbers.Real) and value != value
    if is_nan or value is None or value is getattr(sys.modules.get("pandas"), "NA", None):
        return None
    return whole_number(value, f"the points in {name!r}", -MAX_TOTAL)
