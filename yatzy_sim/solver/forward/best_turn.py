"""The transition probabilities of a turn that is played optimally for given outcome values.

It follows a plan as the solver lays it out, eight cards at a time, which `EveryRoll` cannot.
"""

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.game.decision import BatchState
from yatzy_sim.game.every_roll import Edges, edges_from
from yatzy_sim.rules.tables import Tables, first_outcome, outcome_count, rerolls
from yatzy_sim.solver.one_turn import most_rerolls, move_slot
from yatzy_sim.solver.plans import plan_turn
from yatzy_sim.solver.simd import LANES, add, aligned, load, multiply, splat, store
from yatzy_sim.support.compiled import Array, inlined, kernel


@inlined
def _throw(dice: DiceTables, held: Array, rolls: Array) -> None:
    """Move the chances of the holds to the rolls that they lead to, and leave `held` empty."""
    for hold in range(dice.first_roll):
        share = load(held, hold)
        store(held, hold, splat(0))
        for face in range(len(dice.face_chance)):
            larger, part = dice.larger[hold, face], multiply(share, splat(dice.face_chance[face]))
            store(held, larger, add(load(held, larger), part))
    for roll in range(len(rolls)):
        store(rolls, roll, load(held, dice.first_roll + roll))
        store(held, dice.first_roll + roll, splat(0))


@inlined
def _keep(dice: DiceTables, holds: Array, rolls: Array, held: Array) -> None:
    """Add the chances of the rolls to their holds. A roll that stops is a hold of all dice."""
    # Lanes are innermost, since one card's next roll often adds to the same sum.
    for roll in range(len(rolls)):
        for lane in range(LANES):
            hold = holds[roll, lane]  # any number, in a lane whose turn has not begun
            row = hold if 0 <= hold < dice.first_roll else dice.first_roll + roll
            held[np.uint64(row), lane] += rolls[roll, lane]


@inlined
def _end(outcome_of: Array, boxes: Array, rolls: Array, ends: Array) -> None:
    """Move the chances of the rolls to the outcomes that their boxes give."""
    for roll in range(len(rolls)):
        for lane in range(min(LANES, len(ends))):
            outcome = outcome_of[roll, np.uint16(boxes[roll, lane])]
            ends[lane, np.uint32(outcome)] += rolls[roll, lane]
        store(rolls, roll, splat(0))


@kernel
def _follow_plan(
    tables: Tables,
    dice: DiceTables,
    keys: Array,
    plan: Array,
    first_rolls: Array,
    held: Array,
    rolls: Array,
    out: Array,
) -> None:
    """`rolls` has room for the chances of rerolled dice, and of served ones."""
    # Unless stopping early pays, a roll that stops is passed on whole, and stops again.
    stops_early = tables.pays_served or tables.most_saved > 0
    for first in range(0, len(keys), LANES):
        moves, block = plan[first // LANES], keys[first : first + LANES]
        most = most_rerolls(tables, block)
        for left in range(most, -1, -1):
            saved, begins = min(left, tables.most_saved), False
            for lane in range(len(block)):
                begins |= rerolls(tables, block[lane]) == left
            for lane in range(LANES * begins):
                is_its_first = lane < len(block) and rerolls(tables, block[lane]) == left
                for roll in range(len(first_rolls)):
                    rolls[1, roll, lane] = first_rolls[roll] * is_its_first
            for served in range(int(left == most), 1 + begins):
                ending = held[dice.first_roll :] if left else rolls[served]
                if left:
                    _keep(dice, moves[move_slot(tables, left, served, saved)], rolls[served], held)
                if stops_early or not left:
                    boxes = moves[move_slot(tables, 0, served, saved)]
                    ends = out[first:, first_outcome(tables, saved) :]
                    _end(tables.outcome_of[served], boxes, ending, ends)
            if left:
                _throw(dice, held, rolls[0])


def planned_edges(state: BatchState, values: Array, first_rolls: Array | None = None) -> Edges:
    """How the best turn on each of these cards can end. Ties go as for a planner.

    `values` is cards × outcomes. An edge's source is a card's row, and its target is a key.
    """
    tables, dice, keys = state.rules.compiled.tables, state.rules.compiled.dice.tables, state.keys
    held, rolls = aligned(len(dice.smaller)), aligned(2, len(dice.faces))
    held[:] = 0
    chances = np.zeros((len(keys), outcome_count(tables, keys)))
    first_rolls = dice.chance if first_rolls is None else first_rolls
    plan = plan_turn(state.rules, keys, values).moves
    _follow_plan(tables, dice, keys, plan, first_rolls, held, rolls, chances)
    return edges_from(tables, keys, chances)
