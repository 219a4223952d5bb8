"""Where each card stands in a table of values.

Only upper totals that the filled boxes can add up to get a row, and all those from which the bonus
is out of reach share one. That halves the table and the work.
"""

import functools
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
    lower_sets: Array  # the sets of filled lower boxes that have rows, as bits
    lower_row: Array  # by such a set: its place in `lower_sets`
    rows: int


def layout_bytes(tables: Tables) -> int:
    """What building the layout and listing its cards takes, known before either is done."""
    lower_count = tables.points.shape[2] - tables.upper_count
    return 2**tables.upper_count * (tables.threshold + 1) * 24 + 2**lower_count * 16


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


def layout_of(rules: Rules, every_total: bool = False, filled: int = 0) -> Layout:
    """Of the cards on which at least the boxes of the key `filled` are filled.

    With `every_total`, those from which the bonus is out of reach do not share a row.
    """
    return _layout(rules, every_total, filled)


@functools.lru_cache(maxsize=32)
def _layout(rules: Rules, every_total: bool, filled: int) -> Layout:
    tables = tables_of(rules)
    boxes, threshold = list(range(tables.upper_count)), tables.threshold
    room = np.zeros(1, np.int64)
    for box in boxes:
        room = np.concatenate([room + holdable(tables, box)[-1], room])
    hopeless = (np.arange(threshold + 1) > room[:, None]) & (not every_total)
    has_row = reachable_needs(tables, boxes, threshold) & ~hopeless
    has_row[:, threshold] |= hopeless[:, threshold]
    lower_set, upper_set = divmod(filled >> FILLED_SHIFT, 1 << len(boxes))
    has_row &= (np.arange(len(room)) & upper_set == upper_set)[:, None]
    has_lower = np.arange(1 << len(rules.box_names) - len(boxes)) & lower_set == lower_set
    upper_row = np.maximum(np.cumsum(has_row).reshape(has_row.shape) - 1, 0)
    upper_row = np.where(hopeless, upper_row[:, threshold:], upper_row)
    upper_sets, needed = np.nonzero(has_row)
    armed_states = 2 if tables.extra_bonus else 1
    return Layout(
        upper_count=tables.upper_count,
        armed_states=armed_states,
        upper_keys=table(upper_sets << FILLED_SHIFT | needed, np.int64),
        upper_row=table(upper_row, np.int32),
        lower_sets=table(np.flatnonzero(has_lower), np.int64),
        lower_row=table(np.maximum(np.cumsum(has_lower) - 1, 0), np.int32),
        rows=len(upper_sets) * armed_states * int(has_lower.sum()),
    )


@inlined
def row_of(layout: Layout, key: int) -> np.uint64:
    filled = (key & FILLED) >> FILLED_SHIFT
    lower_set = np.int64(layout.lower_row[np.uint64(filled >> layout.upper_count)])
    lower = lower_set * layout.armed_states + (key & ARMED != 0)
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


def card_count(rules: Rules, layout: Layout) -> int:
    """How many cards `layers_backwards` gives."""
    return sum(layer_sizes(rules, layout))


def _lower_keys(rules: Rules, layout: Layout) -> Array:
    """The part of each row's key that `upper_keys` lacks."""
    keys = layout.lower_sets << layout.upper_count + FILLED_SHIFT
    can_be_armed = (keys >> FILLED_SHIFT & tables_of(rules).yatzy_box != 0) & bool(
        rules.extra_bonus
    )
    return np.concatenate([keys, keys[can_be_armed] | ARMED])


def layer_sizes(rules: Rules, layout: Layout) -> list[int]:
    """The number of cards with 1, 2, 3... boxes open, as far as there are any."""
    parts = layout.upper_keys, _lower_keys(rules, layout)
    uppers, lowers = (np.bincount(np.bitwise_count(keys & FILLED)) for keys in parts)
    by_filled = np.convolve(uppers, lowers)
    return np.trim_zeros(by_filled[-2::-1], "b").tolist()


def layers_backwards(rules: Rules, layout: Layout, chunk: int) -> Iterator[Iterator[Array]]:
    """The unfinished cards in chunks, by number of filled boxes, from the last turn back."""
    lower_keys = _lower_keys(rules, layout)
    lower_filled = np.bitwise_count(lower_keys & FILLED)
    upper_filled = np.bitwise_count(layout.upper_keys & FILLED)

    def layer(filled: int) -> Iterator[Array]:
        for in_upper in range(min(filled, layout.upper_count) + 1):
            uppers = layout.upper_keys[upper_filled == in_upper]
            lowers = lower_keys[lower_filled == filled - in_upper]
            for part in slices(len(lowers) * bool(len(uppers)), chunk // max(len(uppers), 1) or 1):
                keys = (lowers[part, None] | uppers).ravel()
                yield from (keys[piece] for piece in slices(len(keys), chunk))

    return map(layer, reversed(range(len(rules.box_names))))
