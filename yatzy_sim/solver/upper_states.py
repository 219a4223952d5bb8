"""Which totals of an upper section need a row in the value table.

Only those that the filled boxes can add up to do, and all those from which the bonus is out of
reach can share one. That halves the table and the work.
"""

import numpy as np

from yatzy_sim.rules.keys import pack
from yatzy_sim.rules.tables import BONUS_STATES, Tables, bonus_states, holdable
from yatzy_sim.support.compiled import Array

_OUT_OF_REACH = BONUS_STATES.index("out of reach")


def reachable_needs(tables: Tables, sets: Array, needed: int) -> Array:
    """Sets × points: whether filling that set of boxes can bring `needed` down to those points."""
    reachable = np.tile(np.arange(tables.threshold + 1) == needed, (len(sets), 1))
    for box in range(tables.upper_count):
        has_box = sets >> box & 1 == 1
        before, after = reachable[has_box], np.zeros_like(reachable[has_box])
        for points in holdable(tables, box):
            after[:, : max(after.shape[1] - points, 0)] |= before[:, points:]
            after[:, 0] |= before[:, :points].any(axis=1)
        reachable[has_box] = after
    return reachable


def numbered_states(tables: Tables, sets: Array, every_total: bool = False) -> tuple[Array, Array]:
    """The keys that need a row, for these sets of filled boxes, and sets × points needed: the row.

    With `every_total`, those from which the bonus is out of reach do not share one.
    """
    threshold = tables.threshold
    keys = pack(sets[:, None], np.arange(threshold + 1))
    hopeless = (bonus_states(tables, keys) == _OUT_OF_REACH) & (not every_total)
    has_row = reachable_needs(tables, sets, threshold) & ~hopeless
    has_row[:, threshold] |= hopeless[:, threshold]
    rows = np.maximum(np.cumsum(has_row).reshape(has_row.shape) - 1, 0)
    return keys[has_row], np.where(hopeless, rows[:, threshold:], rows)
