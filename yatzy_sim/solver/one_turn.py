"""The best play of one turn, given what each outcome is worth, for eight cards at a time.

Holds are visited one die at a time. A hold's value is the mean of its six larger neighbours, and
the best hold within a roll is a running maximum over the smaller ones.
"""

from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import dice_tables_of, tables_of
from yatzy_sim.rules.tables import Tables, legal_boxes, open_boxes, outcome_list
from yatzy_sim.solver.simd import (
    LANES,
    add,
    aligned,
    if_at_least,
    if_has_bit,
    load,
    maximum,
    minimum,
    multiply,
    splat,
    store,
)
from yatzy_sim.support.compiled import Array, Int, inlined, kernel

TIE = 1e-9

# tie_key = priority * 65536 + move. Of holds that are equally good, the smallest one wins.
_PRIORITY_STEP = 1 << 16
_NO_TIE_KEY = 2.0**30


class Allowed(NamedTuple):
    """The boxes that a bot allows for each roll. If none of them is legal, all legal ones count."""

    bits: Array  # group × served × roll: a bit for each box
    groups: Array  # by card


class Workspace(NamedTuple):
    outcomes: Array  # the caller fills these: -inf where illegal
    listed: Array  # for `list_outcomes`
    stop: Array  # by roll: the best box's value
    holds: Array
    tie_keys: Array
    boxes: Array  # those open in some lane
    usable: Array  # served × roll × lane: a bit for each box that may be used


def workspace(rules: Rules, outcome_count: int | None = None) -> Workspace:
    dice = dice_tables_of(rules)
    return Workspace(
        outcomes=aligned(outcome_count or len(tables_of(rules).outcome_roll)),
        listed=outcome_list(tables_of(rules)),
        stop=aligned(len(dice.faces)),
        holds=aligned(len(dice.smaller)),
        tie_keys=aligned(len(dice.smaller)),
        boxes=np.empty(len(rules.box_names), np.uint8),
        usable=np.empty((2, len(dice.faces), LANES), np.uint32),
    )


@inlined
def restrict_lanes(tables: Tables, keys: Array, first: int, allowed: Allowed, out: Array) -> None:
    """Fill a workspace's `usable` for the cards from `first` on."""
    for lane in range(LANES):
        row = min(first + lane, len(keys) - 1)
        for served in range(1 + tables.pays_served):
            bits = allowed.bits[allowed.groups[row], served]
            for roll in range(len(bits)):
                legal = legal_boxes(tables, keys[row], roll, False)[0]
                out[served, roll, lane] = bits[roll] if legal & bits[roll] else legal


@inlined
def list_boxes(bits: int, work: Workspace) -> int:
    count = 0
    for box in range(len(work.boxes)):
        if (bits >> box) & 1:
            work.boxes[count] = box
            count += 1
    return count


@inlined
def _box_value(
    outcome_of: Array, usable: Array | None, roll: int, box: Int, work: Workspace
) -> object:
    value = load(work.outcomes, outcome_of[roll, box])
    if usable is None:
        return value
    return if_has_bit(usable, roll, box, value, splat(-np.inf))


@inlined
def _value_stopping(
    outcome_of: Array, usable: Array | None, box_count: int, work: Workspace
) -> None:
    for roll in range(len(work.stop)):
        best = splat(-np.inf)
        for i in range(box_count):
            best = maximum(best, _box_value(outcome_of, usable, roll, work.boxes[i], work))
        store(work.stop, roll, best)


@inlined
def _average_over_throws(dice: DiceTables, holds: Array) -> None:
    for done in range(dice.first_roll):
        hold = dice.first_roll - 1 - done
        up = dice.larger[np.uint64(hold)]
        low = add(add(load(holds, up[0]), load(holds, up[1])), load(holds, up[2]))
        high = add(add(load(holds, up[3]), load(holds, up[4])), load(holds, up[5]))
        store(holds, hold, multiply(add(low, high), splat(1 / 6)))


@inlined
def _allow_stopping(dice: DiceTables, work: Workspace) -> None:
    for roll in range(len(work.stop)):
        store(work.holds, dice.first_roll + roll, load(work.stop, roll))


@inlined
def _best_within(dice: DiceTables, holds: Array, hold: int) -> object:
    best = load(holds, hold)
    for i in range(dice.smaller_count[hold]):
        best = maximum(best, load(holds, dice.smaller[hold, i]))
    return best


@inlined
def _pick_boxes(
    outcome_of: Array, usable: Array | None, box_count: int, work: Workspace, out: Array
) -> None:
    """`_value_stopping`, with the box. Going from the last box back lets the earliest win a tie."""
    for roll in range(len(work.stop)):
        best, picked = splat(-np.inf), splat(0)
        for done in range(box_count):
            box = work.boxes[np.uint64(box_count - 1 - done)]
            value = _box_value(outcome_of, usable, roll, box, work)
            best = maximum(best, value)
            picked = if_at_least(value, add(best, splat(-TIE)), splat(box), picked)
        store(work.stop, roll, best)
        store(out, roll, picked)


@inlined
def _end_turn(
    tables: Tables,
    served: bool,
    usable: Array | None,
    box_count: int,
    work: Workspace,
    moves: Array | None,
) -> None:
    outcome_of = tables.outcome_of[int(served)]
    if moves is None:
        _value_stopping(outcome_of, usable, box_count, work)
    else:
        _pick_boxes(outcome_of, usable, box_count, work, moves[move_slot(tables, 0, served)])


@inlined
def _pick_holds(dice: DiceTables, work: Workspace, out: Array) -> None:
    nothing = splat(_NO_TIE_KEY)
    for hold in range(len(work.holds)):
        best = _best_within(dice, work.holds, hold)
        bar = add(best, splat(-TIE))
        priority = 0 if hold >= dice.first_roll else 1 + dice.tuple_rank[hold]
        own = splat(priority * _PRIORITY_STEP + min(hold, dice.first_roll))
        tie_key = if_at_least(load(work.holds, hold), bar, own, nothing)
        for i in range(dice.smaller_count[hold]):
            less = dice.smaller[hold, i]
            tied = if_at_least(load(work.holds, less), bar, load(work.tie_keys, less), nothing)
            tie_key = minimum(tie_key, tied)
        store(work.holds, hold, best)
        if hold < dice.first_roll:
            store(work.tie_keys, hold, tie_key)
        else:
            store(out, hold - dice.first_roll, tie_key)


@inlined
def solve_turn(
    tables: Tables,
    dice: DiceTables,
    box_count: int,
    work: Workspace,
    moves: Array | None,
    hold_values: Array | None,
    usable: Array | None = None,
) -> None:
    """Work back from the last roll to the first, filling one block of a `Plan`.

    If `moves` is None, it leaves the value of the whole turn in `work.holds[0]` instead.
    """
    for rolls_left in range(tables.rolls):
        served = tables.pays_served and rolls_left == tables.rolls - 1
        if rolls_left == 0 or served:
            if usable is None:
                _end_turn(tables, served, None, box_count, work, moves)
            else:
                _end_turn(tables, served, usable[int(served)], box_count, work, moves)
        _allow_stopping(dice, work)
        if rolls_left:
            if hold_values is not None:
                for hold in range(len(work.holds)):
                    store(hold_values[rolls_left - 1], hold, load(work.holds, hold))
            if moves is None:
                for hold in range(1, len(work.holds)):
                    store(work.holds, hold, _best_within(dice, work.holds, hold))
            else:
                _pick_holds(dice, work, moves[rolls_left])
        if moves is None or rolls_left < tables.rolls - 1:
            _average_over_throws(dice, work.holds)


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
        bits, last = 0, len(keys) - 1
        for lane in range(LANES):
            bits |= open_boxes(tables, keys[min(block * LANES + lane, last)])
        box_count = list_boxes(bits, work)
        for box in work.boxes[:box_count]:
            for outcome in range(tables.outcome_start[box], tables.outcome_start[box + 1]):
                for lane in range(LANES):
                    row, column = np.uint64(min(block * LANES + lane, last)), np.uint64(outcome)
                    work.outcomes[column, lane] = values[row, column]
        if allowed is not None:
            restrict_lanes(tables, keys, block * LANES, allowed, work.usable)
            solve_turn(tables, dice, box_count, work, moves[block], None, work.usable)
        elif hold_values is None:
            solve_turn(tables, dice, box_count, work, moves[block], None)
        else:
            solve_turn(tables, dice, box_count, work, moves[block], hold_values[block])


@inlined
def move_slot(tables: Tables, rolls_left: int, served: bool) -> int:
    return tables.rolls if rolls_left == 0 and served and tables.pays_served else rolls_left


class Plan(NamedTuple):
    """The best moves of a turn on some cards. Card c is at [c // LANES, ..., c % LANES]."""

    moves: Array  # block × move_slot × roll × lane: the best hold, or box with no rolls left
    hold_values: Array  # block × (rolls_left - 1) × hold × lane; a whole roll's is its best box's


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
    tables, dice, blocks = tables or tables_of(rules), dice_tables_of(rules), -(-len(keys) // LANES)
    slots = rules.rolls + tables.pays_served
    plan = Plan(
        np.empty((blocks, slots, len(dice.faces), LANES), np.int16),
        np.empty((blocks * with_values, rules.rolls - 1, len(dice.smaller), LANES)),
    )
    hold_values = plan.hold_values if with_values else None
    work = workspace(rules, values.shape[1])
    _plan(tables, dice, keys, values, work, plan.moves, hold_values, allowed)
    return plan
