"""Where each card stands in a table of values.

Only upper totals that the filled boxes can add up to get a row, and all those from which the bonus
is out of reach share one. That halves the table and the work.
"""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.rules.tables import ARMED, FILLED, FILLED_SHIFT, NEEDED, Tables, holdable
from yatzy_sim.support.compiled import Array, inlined, kernel, table
from yatzy_sim.support.threads import slices


class Layout(NamedTuple):
    upper_count: int
    armed_states: int
    upper_keys: Array  # the upper part of the keys that have a row
    upper_row: Array  # filled upper boxes × points needed: the place in `upper_keys`
    rows: int


def layout_bytes(tables: Tables) -> int:
    """What building the layout and listing its cards takes, known before either is done."""
    lower_count = tables.points.shape[2] - tables.upper_count
    return 2**tables.upper_count * (tables.threshold + 1) * 24 + 2**lower_count * 6


def reachable_needs(tables: Tables, boxes: list[int], needed: int) -> Array:
    """Subsets of these upper boxes × points needed: whether filling the subset can leave that."""
    reachable = np.arange(tables.threshold + 1)[None, :] == needed
    for box in boxes:
        after = np.zeros_like(reachable)
        for points in holdable(tables, box):
            after[:, : max(after.shape[1] - points, 0)] |= reachable[:, points:]
            after[:, 0] |= reachable[:, :points].any(axis=1)
        reachable = np.concatenate([reachable, after])
    return reachable


@functools.lru_cache(maxsize=32)
def layout_of(rules: Rules, every_total: bool = False) -> Layout:
    """With `every_total`, those from which the bonus is out of reach do not share a row."""
    tables = tables_of(rules)
    boxes, threshold = list(range(tables.upper_count)), tables.threshold
    room = np.zeros(1, np.int64)
    for box in boxes:
        room = np.concatenate([room + holdable(tables, box)[-1], room])
    hopeless = (np.arange(threshold + 1) > room[:, None]) & (not every_total)
    has_row = reachable_needs(tables, boxes, threshold) & ~hopeless
    has_row[:, threshold] |= hopeless[:, threshold]
    upper_row = np.maximum(np.cumsum(has_row).reshape(has_row.shape) - 1, 0)
    upper_row = np.where(hopeless, upper_row[:, threshold:], upper_row)
    filled, needed = np.nonzero(has_row)
    armed_states = 2 if tables.extra_bonus else 1
    return Layout(
        upper_count=tables.upper_count,
        armed_states=armed_states,
        upper_keys=table(filled << FILLED_SHIFT | needed, np.int64),
        upper_row=table(upper_row, np.int32),
        rows=len(filled) * armed_states << (len(rules.box_names) - len(boxes)),
    )


@inlined
def row_of(layout: Layout, key: int) -> np.uint64:
    filled = (key & FILLED) >> FILLED_SHIFT
    lower = (filled >> layout.upper_count) * layout.armed_states + (key & ARMED != 0)
    upper = np.uint64(filled & ((1 << layout.upper_count) - 1))
    return np.uint64(lower * len(layout.upper_keys) + layout.upper_row[upper, key & NEEDED])


@kernel
def _rows_of(layout: Layout, keys: Array, out: Array) -> None:
    for i in range(len(keys)):
        out[i] = row_of(layout, keys[i])


def rows_of(layout: Layout, keys: Array) -> Array:
    rows = np.empty(len(keys), np.int64)
    _rows_of(layout, keys, rows)
    return rows


def card_count(layout: Layout) -> int:
    """About how many cards `layers_backwards` gives."""
    return math.ceil(layout.rows * (0.75 if layout.armed_states == 2 else 1))


def layers_backwards(rules: Rules, layout: Layout, chunk: int) -> Iterator[Iterator[Array]]:
    """The unfinished cards in chunks, by number of filled boxes, from the last turn back."""
    tables = tables_of(rules)
    lower_count = len(rules.box_names) - layout.upper_count
    lower_filled = np.bitwise_count(np.arange(1 << lower_count, dtype=np.uint32))
    upper_filled = np.bitwise_count(layout.upper_keys >> FILLED_SHIFT)

    def layer(filled: int) -> Iterator[Array]:
        for in_upper in range(max(0, filled - lower_count), min(filled, layout.upper_count) + 1):
            uppers = layout.upper_keys[upper_filled == in_upper]
            lowers = np.flatnonzero(lower_filled == filled - in_upper)
            for part in slices(len(lowers), max(1, chunk // len(uppers))):
                keys = (lowers[part, None] << layout.upper_count + FILLED_SHIFT | uppers).ravel()
                if tables.extra_bonus:
                    armed = keys[keys >> FILLED_SHIFT & tables.yatzy_box != 0] | ARMED
                    keys = np.concatenate([keys, armed])
                yield from (keys[piece] for piece in slices(len(keys), chunk))

    return map(layer, reversed(range(len(rules.box_names))))
