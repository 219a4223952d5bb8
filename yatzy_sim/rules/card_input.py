"""Read a card's points from a dict or from pandas, and refuse a card that no game could lead to."""

from __future__ import annotations

import numbers
import sys
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias, TypeGuard

from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.rules.column_setting import COLUMN_ORDERS
from yatzy_sim.rules.keys import is_armed
from yatzy_sim.rules.limits import MAX_TOTAL
from yatzy_sim.rules.names import box_index
from yatzy_sim.rules.ruleset import Rules
from yatzy_sim.rules.settings import ORDER_TEXTS
from yatzy_sim.rules.shown_names import shown, shown_name
from yatzy_sim.rules.tables import (
    boxes_after_yatzy,
    most_carried,
    open_boxes,
    paid_by_further_alike,
    stages,
)
from yatzy_sim.support.arguments import brief, unquoted, whole_number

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


def check_card(rules: Rules, filled: dict[int, int], key: Any, extra: int, saved: int) -> None:
    """`filled` has the points of each filled box by its place, and `key` is the card's."""
    tables, keys, width = rules.compiled.tables, rules.compiled.column_keys(key), len(rules._boxes)
    _check_saved_rolls(rules, len(filled), saved)
    for column, own in enumerate(keys):
        _check_order(rules, column, open_boxes(tables, own))
    # A further five alike can have gone in these boxes.
    is_early = any(open_boxes(tables, own) & tables.yatzy_box for own in keys)
    later = [0 if is_early else boxes_after_yatzy(x) for x in rules.compiled.column_tables]
    late = {box: x for box, x in filled.items() if later[box // width] >> box % width & 1}
    for box, points in filled.items():
        _check_points(rules, box, points, box in late, is_armed(keys[0]))
    if extra:
        _check_extra_bonuses(rules, late, extra, is_armed(keys[0]))


def order_text(rules: Rules, column: int) -> str:
    if not rules.columns:
        return ORDER_TEXTS[rules.order]
    own = rules.columns[column]
    return f"the column {own.name!r} is filled {COLUMN_ORDERS[own.order]}"


def _yatzy_box(rules: Rules) -> str:
    return f"{shown_name(rules.name, 'yatzy')!r} box"


def _check_saved_rolls(rules: Rules, turns: int, saved: int) -> None:
    if saved and not rules.compiled.tables.most_saved:
        raise InputError(f"{rules.title} has no saved rolls, so saved_rolls must be 0")
    if saved > (most := most_carried(rules.compiled.tables, turns)):
        played = "1 turn" if turns == 1 else f"{turns} turns"
        raise InputError(
            f"after {played} of {rules.title}, a card has at most {most} saved rolls, not {saved}"
        )


def _check_order(rules: Rules, column: int, unfilled: int) -> None:
    def first_of(bits: int) -> str:
        return shown(rules.box_names[column * len(rules._boxes) + (bits & -bits).bit_length() - 1])

    skipped = 0
    for stage in stages(rules.compiled.column_tables[column]):
        if skipped and stage & ~unfilled:
            raise InputError(
                f"{first_of(stage & ~unfilled)!r} cannot be filled while {first_of(skipped)!r} is "
                f"open: in {rules.title} {order_text(rules, column)}"
            )
        skipped = skipped or stage & unfilled


def _check_points(rules: Rules, box: int, points: int, is_late: bool, armed: bool) -> None:
    name, (possible, needs_joker) = shown(rules.box_names[box]), rules.compiled.holdable[box]
    if points not in possible:
        listing = ", ".join(map(str, possible))
        if len(possible) > 20:
            listing = f"{len(possible)} values from {possible[0]} to {possible[-1]}"
        raise InputError(f"the box {name!r} cannot hold {points}. It can hold {listing}")
    if points in needs_joker and not is_late:
        raise InputError(
            f"{points} in {name!r} takes a joker, which needs a filled {_yatzy_box(rules)} first"
            + (", in every column" if rules.columns else "")
        )
    if points and rules.compiled.tables.waiting_boxes >> box & 1 and not armed:
        raise InputError(
            f"the box {name!r} cannot hold {points}: it pays only once the "
            f"{_yatzy_box(rules)} holds points"
        )


def _check_extra_bonuses(rules: Rules, late: dict[int, int], count: int, armed: bool) -> None:
    if not rules.extra_bonus:
        raise InputError(f"{rules.title} has no extra bonus, so extra_bonuses must be 0")
    if not armed:
        in_all = rules.columns and rules.compiled.tables.extra_needs_all
        raise InputError(
            f"extra bonuses need points in the {_yatzy_box(rules)}"
            + (" of every column" if in_all else "")
        )
    most = 0
    for box, points in late.items():  # each extra bonus also filled a box with five alike
        column, own = divmod(box, len(rules._boxes))
        times = rules.compiled.times.tolist()[column]
        paid = paid_by_further_alike(rules.compiled.column_tables[column], own, bool(rules.columns))
        if points // times in paid:
            most += times
    if count > most:
        raise InputError(
            f"{count} extra bonuses are impossible: each fills another box, "
            f"and {most} on this card could hold such a roll"
        )
