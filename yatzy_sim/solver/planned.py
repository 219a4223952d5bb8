"""From what each outcome is worth to how likely it is, when the turn is played for that worth."""

import numpy as np

from yatzy_sim.game.decision import Spread, Standing
from yatzy_sim.game.every_roll import Edges, EveryRoll
from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.solver.one_turn import move_slot, plan_turn
from yatzy_sim.support.compiled import Array


def planned_edges(standing: Standing, values: Array, first_rolls: Array | None = None) -> Edges:
    """How the best turn on each of these cards can end. Ties go as for a planner.

    `values` is cards × outcomes. An edge's source is a card's row, and its target is a key.
    """
    rules, keys = standing.rules, standing.keys
    moves = plan_turn(rules, keys, values).moves

    def moves_for(spread: Spread) -> Array:
        blocks = moves[:, move_slot(tables_of(rules), spread.rolls_left, spread.served)]
        by_card = np.ascontiguousarray(blocks.transpose(0, 2, 1))
        return by_card.reshape(-1, blocks.shape[1])[: len(keys)]

    batch = EveryRoll(standing, first_rolls)
    batch.play_turn(lambda spreads: [moves_for(spread) for spread in spreads])
    return batch.edges
