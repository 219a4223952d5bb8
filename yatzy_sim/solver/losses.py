"""What each of a policy's decisions gives away, against optimal play from there on."""

from typing import NamedTuple

import numpy as np

from yatzy_sim.game.decision import Spread
from yatzy_sim.rules.compiled import lattice_of, tables_of
from yatzy_sim.solver.lanes import LANES
from yatzy_sim.solver.one_turn import TIE, Plan, move_slot
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.grouping import KeyIndex, empty_slots, number_of

_FIELD_BITS = 10


class Habits(NamedTuple):
    """Mistakes, grouped by rolls left, dice, the move made and the best move."""

    code: Array  # which `habit_of` unpacks
    cost: Array  # points a game
    frequency: Array  # times a game
    example_cost: Array
    example_key: Array  # of the card where the habit costs most


def habit_of(code: Array) -> list[Array]:
    """[rolls_left, roll, move, best move]"""
    return [code >> (place * _FIELD_BITS) & ((1 << _FIELD_BITS) - 1) for place in (3, 2, 1, 0)]


def _empty_habits(count: int) -> Habits:
    kinds = (np.int64, np.float64, np.float64, np.float64, np.int64)
    return Habits(*(np.zeros(count, kind) for kind in kinds))


@kernel
def _find_habits(
    outcome_of: Array,
    keys: Array,
    reach: Array,
    chances: Array,
    moves: Array,
    rolls_left: int,
    first_roll: int,
    values: Array,
    plan: Plan,
    slot: int,
    slots: Array,
    out: Habits,
) -> int:
    count = 0
    for row in range(len(keys)):
        block, lane = row // LANES, row % LANES
        for roll in range(len(outcome_of)):
            move, best = moves[row, roll], plan.moves[block, slot, roll, lane]
            if move == best or chances[row, roll] == 0:
                continue
            if rolls_left:
                holds = plan.hold_values[block, rolls_left - 1]
                made = holds[move + roll * (move == first_roll), lane]
                loss = holds[best + roll * (best == first_roll), lane] - made
            else:
                loss = values[row, outcome_of[roll, best]] - values[row, outcome_of[roll, move]]
            if loss <= TIE:
                continue
            code = ((rolls_left << _FIELD_BITS | roll) << _FIELD_BITS | move) << _FIELD_BITS | best
            habit = number_of(code, slots, out.code, count)
            count += habit == count
            frequency = reach[row] * chances[row, roll]
            out.cost[habit] += frequency * loss
            out.frequency[habit] += frequency
            if frequency * loss > out.example_cost[habit]:
                out.example_cost[habit], out.example_key[habit] = frequency * loss, keys[row]
    return count


def find_habits(spread: Spread, moves: Array, reach: Array, values: Array, plan: Plan) -> Habits:
    """`values` and `plan` are optimal play's; `reach` is each card's chance."""
    rules, keys = spread.standing.rules, spread.standing.keys
    tables, capacity = tables_of(rules), spread.chances.size
    outcome_of = tables.outcome_of[int(spread.served)]
    slot = move_slot(tables, spread.rolls_left, spread.served)
    habits, slots = _empty_habits(capacity), empty_slots(capacity)
    made = spread.chances, moves, spread.rolls_left, lattice_of(rules).first_roll
    count = _find_habits(outcome_of, keys, reach, *made, values, plan, slot, slots, habits)
    return Habits(*(column[:count].copy() for column in habits))


class HabitTotals:
    """Adds up the habits found on different cards."""

    def __init__(self) -> None:
        self._index, self._sums = KeyIndex(), _empty_habits(0)

    def add(self, found: Habits) -> None:
        rows = self._index.number(found.code)
        if self._index.count > len(self._sums.code):
            self._sums = Habits(*(np.pad(column, (0, self._index.count)) for column in self._sums))
        sums = self._sums
        sums.code[rows] = found.code
        sums.cost[rows] += found.cost
        sums.frequency[rows] += found.frequency
        costlier = found.example_cost > sums.example_cost[rows]
        sums.example_cost[rows[costlier]] = found.example_cost[costlier]
        sums.example_key[rows[costlier]] = found.example_key[costlier]

    def merged(self) -> Habits:
        return Habits(*(column[: self._index.count] for column in self._sums))
