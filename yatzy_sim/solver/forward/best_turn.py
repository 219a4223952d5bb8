"""The transition probabilities of a turn that is played optimally for given outcome values.

It follows a plan as the solver lays it out, eight cards at a time, which `EveryRoll` cannot.
"""

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.game.decision import BatchState
from yatzy_sim.game.every_roll import Edges, edges_from
from yatzy_sim.rules.compiled import dice_tables_of, tables_of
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
    for first in range(0, len(keys), LANES):
        moves, block = plan[first // LANES], keys[first : first + LANES]
        for left in range(most_rerolls(tables, block), -1, -1):
            saved = min(left, tables.most_saved)
            ends = out[first:, first_outcome(tables, saved) :]
            for served in range(2):
                lanes = 0  # a bit for each card whose turn begins here, or else began before
                for lane in range(len(block)):
                    begins = rerolls(tables, block[lane])
                    lanes |= int(begins == left if served else begins > left) << lane
                holds = moves[move_slot(tables, left, served, saved)]
                boxes = moves[move_slot(tables, 0, served, saved)]
                # Lanes are innermost, since one card's next roll often adds to the same sum.
                for roll in range(len(rolls) if lanes else 0):
                    outcome_of = tables.outcome_of[served, roll]
                    for lane in range(LANES):
                        if lanes >> lane & 1:
                            chance = first_rolls[roll] if served else rolls[roll, lane]
                            if left and holds[roll, lane] < dice.first_roll:
                                held[np.uint16(holds[roll, lane]), lane] += chance
                            else:
                                outcome = outcome_of[np.uint16(boxes[roll, lane])]
                                ends[lane, np.uint32(outcome)] += chance
            if left:
                _throw(dice, held, rolls)


def planned_edges(state: BatchState, values: Array, first_rolls: Array | None = None) -> Edges:
    """How the best turn on each of these cards can end. Ties go as for a planner.

    `values` is cards × outcomes. An edge's source is a card's row, and its target is a key.
    """
    tables, dice, keys = tables_of(state.rules), dice_tables_of(state.rules), state.keys
    held, rolls = aligned(len(dice.smaller)), aligned(len(dice.faces))
    held[:] = 0
    chances = np.zeros((len(keys), outcome_count(tables, keys)))
    first_rolls = dice.chance if first_rolls is None else first_rolls
    plan = plan_turn(state.rules, keys, values).moves
    _follow_plan(tables, dice, keys, plan, first_rolls, held, rolls, chances)
    return edges_from(tables, keys, chances)
