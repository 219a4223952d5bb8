"""The state of one game, and the step from one state to the next.

A *move* is a hold's number while rolls are left, and then a box's column. Keeping every die is
always the hold `stop`, whatever the dice show.
"""

import dataclasses

from yatzy_sim.rules import Card
from yatzy_sim.rules.compiled import key_of
from yatzy_sim.rules.tables import Tables, fill_box, legal_boxes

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


def step(tables: Tables, stop: int, state: State, move: int, thrown: int) -> int:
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
