"""What each outcome of a turn is worth, given an estimate for the cards that it leads to."""

from collections.abc import Callable

import numpy as np

from yatzy_sim.rules.tables import Tables, fill_outcome, open_boxes
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.grouping import empty_slots, number_of


@kernel
def _follow(
    tables: Tables, keys: Array, slots: Array, distinct: Array, gains: Array, leads_to: Array
) -> int:
    count = 0
    for row in range(len(keys)):
        key, previous, number = keys[row], -1, -1
        for box in range(len(tables.outcome_start) - 1):
            if not (open_boxes(tables, key) >> box) & 1:
                continue
            for outcome in range(tables.outcome_start[box], tables.outcome_start[box + 1]):
                points, gain, after = fill_outcome(tables, key, box, np.uint64(outcome))
                if points < 0:
                    continue
                if after != previous and open_boxes(tables, after):
                    previous, number = after, number_of(after, slots, distinct, count)
                    count += number == count
                gains[row, np.uint64(outcome)] = gain
                leads_to[row, np.uint64(outcome)] = number + 1
    return count


@kernel
def _add_worth(values: Array, leads_to: Array, worth: Array) -> None:
    for i in range(len(values)):
        values[i] += worth[leads_to[i]]


def outcome_values(tables: Tables, keys: Array, worth: Callable[[Array], Array]) -> Array:
    """Cards × outcomes: the gain plus the next card's worth, and -inf where illegal.

    `worth` is asked once about each distinct next card, and never about a full one.
    """
    shape = (len(keys), len(tables.outcome_roll))
    # Outcomes in a lower box lead to one card, or in the yatzy box to two.
    lower_count = len(tables.outcome_start) - 1 - tables.upper_count
    capacity = len(keys) * int(tables.outcome_start[tables.upper_count] + lower_count + 1)
    values, leads_to = np.full(shape, -np.inf), np.zeros(shape, np.uint32)
    distinct = np.empty(capacity, np.int64)
    if count := _follow(tables, keys, empty_slots(capacity), distinct, values, leads_to):
        estimates = np.concatenate([[0.0], worth(distinct[:count])])
        _add_worth(values.ravel(), leads_to.ravel(), estimates)
    return values
