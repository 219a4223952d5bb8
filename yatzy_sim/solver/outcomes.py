"""What each outcome of a turn is worth, given an estimate for the cards that it leads to."""

import functools
from collections.abc import Callable

import numpy as np

from yatzy_sim.rules import Rules
from yatzy_sim.rules.columns import (
    Columns,
    boxes_in_order,
    fill_in_column,
    legal_anywhere,
    legal_in_column,
)
from yatzy_sim.rules.keys import boxes_filled, first_column, with_saved_rolls
from yatzy_sim.rules.tables import (
    GAIN,
    NEXT_KEY,
    OUTCOME,
    Tables,
    first_outcome,
    list_outcomes,
    open_boxes,
    outcome_count,
    outcome_list,
    rerolls,
)
from yatzy_sim.solver.simd import VECTOR_SIZE
from yatzy_sim.support.compiled import Array, inlined, kernel
from yatzy_sim.support.grouping import empty_slots, number_of

_OUTCOMES_AT_ONCE = 1 << 19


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


@inlined
def _follow_card(
    tables: Tables, columns: Columns, key: Array, after: Array, gains: Array, leads_to: Array
) -> int:
    """List the cards that can follow in `after`, and return how many there are."""
    count, width = 0, tables.points.shape[2]
    legal, anywhere = 0, (0, 0)
    for column in range(len(key)):
        in_order = boxes_in_order(tables, columns, key, column)
        for own in range(width):
            if not in_order >> own & 1:
                continue
            box, first, known_for = column * width + own, count, -1
            for outcome in range(tables.outcome_start[box], tables.outcome_start[box + 1]):
                place = np.uint64(outcome)
                roll, served = tables.outcome_roll[place], tables.outcome_served[place]
                kind = 4 * tables.alike[roll] + served  # all that legality depends on
                if kind != known_for:
                    known_for, anywhere = kind, legal_anywhere(tables, columns, key, roll, served)
                    legal = legal_in_column(tables, columns, key, column, served, anywhere)
                if not legal >> own & 1:
                    continue
                new = after[count]
                for other in range(len(key)):
                    new[other] = key[other]
                gains[place] = sum(fill_in_column(tables, columns, new, roll, box, anywhere[1]))
                same = first
                while after[same, column] != new[column]:
                    same += 1
                leads_to[place], count = same + 1, count + (same == count)
    return count


@kernel
def _follow_in_columns(
    tables: Tables, columns: Columns, keys: Array, after: Array, gains: Array, leads_to: Array
) -> int:
    count = 0
    for card in range(len(keys)):
        own = after[count:]
        found = _follow_card(tables, columns, keys[card], own, gains[card], leads_to[card])
        most_saved = min(rerolls(tables, keys[card, 0]), tables.most_saved)
        for saved in range(most_saved, -1, -1):
            for row in range(found if tables.most_saved else 0):
                for column in range(keys.shape[1]):
                    own[saved * found + row, column] = with_saved_rolls(own[row, column], saved)
            first = first_outcome(tables, saved)
            values, rows = gains[card, first:], leads_to[card, first:]
            for outcome in range(len(tables.outcome_roll)):
                row = leads_to[card, outcome]
                values[outcome] = gains[card, outcome]
                rows[outcome] = (row + count + saved * found) * (row > 0)
        count += found * (most_saved + 1)
    return count


@kernel
def _add_worth(values: Array, leads_to: Array, worth: Array) -> None:
    for i in range(len(values)):
        values[i] += worth[leads_to[i]]


def _most_next_cards(tables: Tables) -> int:
    """Outcomes in an upper box may each lead to another card, and in the yatzy box to two."""
    outcomes = np.diff(tables.outcome_start).reshape(-1, tables.points.shape[2])
    outcomes[:, tables.upper_count :] = 1
    return int(outcomes.sum()) + len(outcomes)


def cards_at_once(rules: Rules) -> int:
    """For how many cards to ask for `outcome_values`, so that they stay in the cache."""
    tables = rules.compiled.tables
    return max(
        _OUTCOMES_AT_ONCE // (len(tables.outcome_roll) * (tables.most_saved + 1)), VECTOR_SIZE
    )


def outcome_values(rules: Rules, keys: Array, worth: Callable[[Array], Array]) -> Array:
    """Cards × outcomes: the gain plus the next card's worth, and -inf where illegal.

    `worth` is never asked about a full card. Without columns it is asked about each card once.
    With them, the cards that can follow one card come together, in the order of their boxes.
    """
    tables, columns = rules.compiled.tables, rules.compiled.columns
    shape = (len(keys), outcome_count(tables, first_column(keys)))
    capacity = len(keys) * _most_next_cards(tables) * (shape[1] // len(tables.outcome_roll))
    values, leads_to = np.full(shape, -np.inf), np.zeros(shape, np.uint32)
    after = np.empty((capacity + 1, *keys.shape[1:]), np.int64)
    if columns is None:
        listed, slots = outcome_list(tables), empty_slots(capacity)
        count = _follow(tables, keys, listed, slots, after, values, leads_to)
    else:
        is_last = boxes_filled(keys).sum(axis=1) == len(rules.box_names) - 1
        count = _follow_in_columns(tables, columns, keys, after, values, leads_to)
        if is_last.any():
            worth = functools.partial(_of_unfinished, len(rules.box_names), worth)
    if count:
        estimates = np.concatenate([[0.0], worth(after[:count])])
        _add_worth(values.ravel(), leads_to.ravel(), estimates)
    return values


def _of_unfinished(boxes: int, worth: Callable[[Array], Array], keys: Array) -> Array:
    out, unfinished = np.zeros(len(keys)), boxes_filled(keys).sum(axis=1) < boxes
    if unfinished.any():
        out[unfinished] = worth(keys[unfinished])
    return out
