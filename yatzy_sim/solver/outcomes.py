"""What each outcome of a turn is worth, given an estimate for the cards that it leads to."""

from collections.abc import Callable

import numpy as np

from yatzy_sim.rules.tables import (
    GAIN,
    NEXT_KEY,
    OUTCOME,
    Tables,
    list_outcomes,
    open_boxes,
    outcome_count,
    outcome_list,
)
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.grouping import empty_slots, number_of


@kernel
def _follow(
    tables: Tables,
    keys: Array,
    listed: Array,
    slots: Array,
    distinct: Array,
    gains: Array,
    leads_to: Array,
) -> int:
    count = 0
    for card in range(len(keys)):
        previous, number = -1, -1
        for row in range(list_outcomes(tables, keys[card], listed)):
            outcome, after = np.uint64(listed[row, OUTCOME]), listed[row, NEXT_KEY]
            if after != previous and open_boxes(tables, after):
                previous, number = after, number_of(after, slots, distinct, count)
                count += number == count
            gains[card, outcome], leads_to[card, outcome] = listed[row, GAIN], number + 1
    return count


@kernel
def _add_worth(values: Array, leads_to: Array, worth: Array) -> None:
    for i in range(len(values)):
        values[i] += worth[leads_to[i]]


def outcome_values(tables: Tables, keys: Array, worth: Callable[[Array], Array]) -> Array:
    """Cards × outcomes: the gain plus the next card's worth, and -inf where illegal.

    `worth` is asked once about each distinct next card, and never about a full one.
    """
    shape = (len(keys), outcome_count(tables, keys))
    # Outcomes in a lower box lead to one card, or in the yatzy box to two.
    lower_count = len(tables.outcome_start) - 1 - tables.upper_count
    capacity = len(keys) * int(tables.outcome_start[tables.upper_count] + lower_count + 1)
    capacity *= shape[1] // len(tables.outcome_roll)
    values, leads_to = np.full(shape, -np.inf), np.zeros(shape, np.uint32)
    slots, distinct = empty_slots(capacity), np.empty(capacity, np.int64)
    if count := _follow(tables, keys, outcome_list(tables), slots, distinct, values, leads_to):
        estimates = np.concatenate([[0.0], worth(distinct[:count])])
        _add_worth(values.ravel(), leads_to.ravel(), estimates)
    return values
