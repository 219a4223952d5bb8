"""The best play of a turn on any number of cards, given what each outcome is worth."""

from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.rules import Rules
from yatzy_sim.rules.keys import by_column, saved_rolls
from yatzy_sim.rules.tables import Tables, first_outcome, open_boxes, rerolls
from yatzy_sim.solver.one_turn import (
    Allowed,
    Workspace,
    most_rerolls,
    restrict_lanes,
    slot_count,
    solve_turn,
    workspace,
)
from yatzy_sim.solver.simd import LANES
from yatzy_sim.support.compiled import Array, inlined, kernel


class Plan(NamedTuple):
    """The best moves of a turn on some cards. Card c is at [c // LANES, ..., c % LANES]."""

    moves: Array  # block × move_slot × roll × lane: the best hold, or box with no rolls left
    hold_values: Array  # block × move_slot × hold × lane; a whole roll's is its best box's


@inlined
def load_lanes(tables: Tables, keys: Array, values: Array, work: Workspace) -> int:
    """Give the first `LANES` cards a lane each, and return the number of boxes that any can fill.

    `keys` is cards × columns, and `values` is cards × outcomes.
    """
    count, last, width = 0, min(LANES, len(keys)) - 1, tables.points.shape[2]
    most_saved = min(most_rerolls(tables, keys[:, 0]), tables.most_saved)
    for column in range(keys.shape[1]):
        bits = 0
        for lane in range(last + 1):
            bits |= open_boxes(tables, keys[lane, column])
        for box in range(column * width, (column + 1) * width):
            is_open, is_legal, bits = bits & 1, False, bits >> 1
            for saved in range(is_open * (most_saved + 1)):
                for outcome in range(tables.outcome_start[box], tables.outcome_start[box + 1]):
                    place = np.uint64(first_outcome(tables, saved) + outcome)
                    for lane in range(LANES):
                        value = values[np.uint64(min(lane, last)), place]
                        work.outcomes[place, lane] = value
                        is_legal |= value > -np.inf
            if is_legal:
                work.boxes[count] = box
                count += 1
    return count


@kernel
def _plan(
    tables: Tables,
    dice: DiceTables,
    keys: Array,
    values: Array,
    work: Workspace,
    moves: Array,
    hold_values: Array | None,
    allowed: Allowed | None,
) -> None:
    for block in range(len(moves)):
        first = block * LANES
        box_count = load_lanes(tables, keys[first:], values[first:], work)
        most_left = most_rerolls(tables, keys[first:, 0])
        if allowed is not None:
            restrict_lanes(tables, keys[:, 0], first, allowed, work.usable)
            solve_turn(tables, dice, box_count, most_left, work, moves[block], None, work.usable)
        elif hold_values is None:
            solve_turn(tables, dice, box_count, most_left, work, moves[block], None)
        else:
            solve_turn(tables, dice, box_count, most_left, work, moves[block], hold_values[block])


def plan_turn(
    rules: Rules,
    keys: Array,
    values: Array,
    *,
    with_values: bool = False,
    allowed: Allowed | None = None,
    tables: Tables | None = None,
) -> Plan:
    """Every best move of the turn, where `values` is cards × outcomes, of `tables` if given.

    Moves within `TIE` tie. A tie goes to stopping, then the earliest box, then the smallest hold.
    """
    assert allowed is None or not with_values
    tables, dice, blocks = (
        tables or rules.compiled.tables,
        rules.compiled.dice.tables,
        -(-len(keys) // LANES),
    )
    slots = slot_count(tables, saved_rolls(keys).max(initial=0))
    plan = Plan(
        np.empty((blocks, slots, len(dice.faces), LANES), np.int16),
        np.empty((blocks * with_values, slots, len(dice.smaller), LANES)),
    )
    hold_values = plan.hold_values if with_values else None
    work = workspace(rules, values.shape[1])
    _plan(tables, dice, by_column(keys), values, work, plan.moves, hold_values, allowed)
    return plan


@kernel
def _find_worth(
    tables: Tables, dice: DiceTables, keys: Array, values: Array, work: Workspace, out: Array
) -> None:
    for first in range(0, len(keys), LANES):
        box_count = load_lanes(tables, keys[first:], values[first:], work)
        solve_turn(tables, dice, box_count, most_rerolls(tables, keys[first:, 0]), work, None, None)
        for lane in range(min(LANES, len(keys) - first)):
            out[first + lane] = work.worth[rerolls(tables, keys[first + lane, 0]), lane]


def turn_worth(rules: Rules, keys: Array, values: Array) -> Array:
    """For each card, the mean of `values` under the turn's best play, before the first roll."""
    out, work = np.empty(len(keys)), workspace(rules, values.shape[1])
    _find_worth(
        rules.compiled.tables, rules.compiled.dice.tables, by_column(keys), values, work, out
    )
    return out
