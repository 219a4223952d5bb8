"""The search's kernels. A step's `column` has its loss in each decision, or -1 if it has no move.

`indptr` and `indices` are the sparse matrix of decisions × conditions, in CSR form.
"""

import numpy as np

from yatzy_sim.support.compiled import Array, kernel

NOT_APPLICABLE = -1


@kernel
def look_up(losses: Array, moves: Array, column: Array) -> None:
    """`losses` is decisions × moves, after a first place that holds `NOT_APPLICABLE`."""
    for row in range(len(moves)):
        column[row] = losses[row, np.uint16(moves[row] + 1)]


@kernel
def put_before(column: Array, met: Array, place: int, deciders: Array, losses: Array) -> None:
    """Let a rule overrule whatever has decided so far."""
    for row in range(len(column)):
        applies = met[row] & (column[row] >= 0)
        deciders[row] += np.int8(place - deciders[row]) * applies
        losses[row] += np.int16(column[row] - losses[row]) * applies


@kernel
def saving(column: Array, met: Array, also_met: Array, reached: Array, losses: Array) -> int:
    """How much less is lost if a rule decides wherever it is reached and applies."""
    total = np.int32(0)
    for row in range(len(column)):
        applies = met[row] & also_met[row] & reached[row] & (column[row] >= 0)
        total = np.int32(total + np.int16(losses[row] - column[row]) * applies)
    return int(total)


@kernel
def tally_rule(
    column: Array,
    met: Array,
    deciders: Array,
    losses: Array,
    indptr: Array,
    indices: Array,
    rows: Array,
    savings: Array,
) -> None:
    """Add one rule's savings to deciding rules × conditions. `rows` is scratch space."""
    count = 0
    for row in range(len(column)):
        rows[count] = row
        count += met[row] & (column[row] >= 0) & (column[row] != losses[row])
    for row in rows[:count]:
        saved, sums = losses[row] - column[row], savings[np.uint8(deciders[row])]
        for place in range(indptr[row], indptr[row + 1]):
            sums[indices[np.uint32(place)]] += saved


@kernel
def tally_steps(
    grid: Array,
    rows: Array,
    sign: int,
    deciders: Array,
    losses: Array,
    indptr: Array,
    indices: Array,
    saved: Array,
    savings: Array,
) -> None:
    """Add every step's savings in these rows to deciding rules × conditions × steps.

    `grid` is decisions × steps, and `saved` is scratch space for one row of it.
    """
    for row in rows:
        loss, steps, decider = losses[row], grid[row], deciders[row]
        for step in range(len(steps)):
            saved[step] = np.int16(sign) * np.int16(loss - steps[step]) * (steps[step] >= 0)
        for place in range(indptr[row], indptr[row + 1]):
            sums = savings[decider, indices[place]]
            for step in range(len(steps)):
                sums[step] += saved[step]
