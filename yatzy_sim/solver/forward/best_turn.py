"""The transition probabilities of a turn that is played optimally for given outcome values."""

import numpy as np

from yatzy_sim.game.decision import BatchState, WeightedDecision
from yatzy_sim.game.every_roll import Edges, EveryRoll
from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.solver.one_turn import move_slot, plan_turn
from yatzy_sim.support.compiled import Array


def planned_edges(state: BatchState, values: Array, first_rolls: Array | None = None) -> Edges:
    """How the best turn on each of these cards can end. Ties go as for a planner.

    `values` is cards × outcomes. An edge's source is a card's row, and its target is a key.
    """
    rules, keys = state.rules, state.keys
    moves = plan_turn(rules, keys, values).moves

    def moves_for(weighted: WeightedDecision) -> Array:
        slot = move_slot(tables_of(rules), weighted.rolls_left, weighted.served, weighted.saved)
        blocks = moves[:, slot]
        by_card = np.ascontiguousarray(blocks.transpose(0, 2, 1))
        return by_card.reshape(-1, blocks.shape[1])[: len(keys)]

    batch = EveryRoll(state, first_rolls)
    batch.play_turn(lambda decisions: [moves_for(weighted) for weighted in decisions])
    return batch.edges
