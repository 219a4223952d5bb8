"""A turn that is played for one box alone."""

import numpy as np

from yatzy_sim.dice import Dice, DiceTables
from yatzy_sim.rules import Rules
from yatzy_sim.rules.columns import paid_by_throw
from yatzy_sim.rules.tables import Tables
from yatzy_sim.solver.one_turn import Workspace, solve_turn, workspace
from yatzy_sim.solver.simd import aligned
from yatzy_sim.support.compiled import Array, kernel


@kernel
def _solve_first_box(tables: Tables, dice: DiceTables, work: Workspace) -> None:
    solve_turn(tables, dice, 1, tables.rolls - 1, work, None, None)


def best_for_each_box(rules: Rules, kept: Dice, rolls: int, served: bool = False) -> Array:
    """Boxes × (the best chance of any points, the best mean).

    The first of `rolls` throws the dice not `kept`, and `served` is whether it ends as served.
    """
    tables, work = rules.compiled.tables, workspace(rules, len(rules.compiled.tables.outcome_roll))
    work = work._replace(worth=aligned(rolls))
    shorter = tables._replace(rolls=rolls, pays_served=served, most_saved=0)
    best, hold = np.empty((len(rules.box_names), 2)), rules.compiled.dice.holds.index(kept)
    paid = paid_by_throw(tables, rules.compiled.columns)
    for box in range(len(best)):
        points = paid[tables.outcome_served, tables.outcome_roll, box]
        # The two aims take a vector element each, since they call for different holds.
        work.boxes[0], work.outcomes[:] = box, points[:, None]
        work.outcomes[:, 0] = points != 0
        _solve_first_box(shorter, rules.compiled.dice.tables, work)
        best[box] = work.holds[hold, :2]
    return best
