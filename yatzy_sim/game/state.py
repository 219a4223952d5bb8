"""The state of a game, which moves are legal in it, and the step to the next state.

A *move* is a hold's number while rolls are left, and then a box's column. Keeping every die is
always the hold `stop`, whatever the dice show.

`step` is written once. `Game` runs it as plain Python on one `State`, and `States` runs it compiled
on an array with a row for each game. `lockstep` is a faster form for games that begin together,
and the tests check it against this one.
"""

import dataclasses
from collections.abc import Sequence
from typing import Any

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.rules import Card
from yatzy_sim.rules.compiled import dice_tables_of, key_of, tables_of
from yatzy_sim.rules.tables import Tables, fill_box, legal_boxes
from yatzy_sim.support.compiled import Array, inlined, kernel

UNTHROWN = -1


@dataclasses.dataclass(slots=True)
class State:
    key: int  # of the card
    total: int
    number: int  # of boxes filled
    roll: int  # its number, or UNTHROWN while the game waits for dice
    rolls_left: int
    served: bool


def first_state(start: Card) -> State:
    rolls_left = start.rules.rolls - 1
    return State(key_of(start), start.total, len(start.points), UNTHROWN, rolls_left, True)


@inlined
def step(tables: Tables, stop: int, state: Any, move: int, thrown: int) -> int:
    """Make a legal move, and return the points that it writes in a box.

    `thrown` is the roll that follows, unless the move is to stop.
    """
    if state.rolls_left == 0:
        layer = legal_boxes(tables, state.key, state.roll, state.served)[1]
        points = tables.points[layer][state.roll][move]
        gain, state.key = fill_box(tables, state.key, state.roll, move, points)
        state.total, state.number = state.total + gain, state.number + 1
        state.roll, state.rolls_left, state.served = thrown, tables.rolls - 1, True
        return points
    if move == stop:
        state.rolls_left = 0
    else:
        state.roll, state.rolls_left, state.served = thrown, state.rolls_left - 1, False
    return 0


@kernel
def _mark_legal(tables: Tables, dice: DiceTables, rows: Array, out: Array) -> None:
    for game in range(len(rows)):
        state = rows[game]
        if state.roll == UNTHROWN:
            continue
        if state.rolls_left:
            for hold in dice.hold_of[state.roll]:
                out[game, min(hold, dice.first_roll)] = True
        else:
            legal = legal_boxes(tables, state.key, state.roll, state.served)[0]
            for box in range(tables.points.shape[2]):
                out[game, box] = legal >> box & 1


@kernel
def _step_each(tables: Tables, stop: int, rows: Array, games: Array, moves: Array) -> None:
    for i in range(len(games)):
        step(tables, stop, rows[games[i]], moves[i], UNTHROWN)


class States:
    """Any games under one set of rules, each at its own point. `rows` has the fields of `State`.

    Whoever throws the dice writes them into `rows.roll`, where that is UNTHROWN.
    """

    def __init__(self, starts: Sequence[Card]) -> None:
        self._tables, self._dice = tables_of(starts[0].rules), dice_tables_of(starts[0].rules)
        fields = [(field.name, field.type) for field in dataclasses.fields(State)]
        rows = [dataclasses.astuple(first_state(start)) for start in starts]
        self.rows: Any = np.rec.array(rows, fields)

    def legal(self) -> Array:
        """Games × moves: whether the move is legal."""
        moves = max(self._dice.first_roll + 1, self._tables.points.shape[2])
        out = np.zeros((len(self.rows), moves), bool)
        _mark_legal(self._tables, self._dice, self.rows, out)
        return out

    def step(self, games: Array, moves: Array) -> None:
        """Make a legal move in each of these games."""
        _step_each(self._tables, self._dice.first_roll, self.rows, games, moves)
