"""The state of a game, which moves are legal in it, and the step to the next state.

A *move* is a hold's number while rolls are left, and then a box's column. Keeping every die is
always the hold `stop`, whatever the dice show.

`step` is written once. `Game` runs it as plain Python on one `State`, and `States` runs it compiled
on an array with a row for each game. `lockstep` is a faster form for games that all have the same
rolls left, and the tests check it against this one.
"""

import dataclasses
from typing import Any

import numpy as np

from yatzy_sim.dice import DiceTables, throw, weighted
from yatzy_sim.game.dice_source import DiceSource, draw, game_streams
from yatzy_sim.rules import Card
from yatzy_sim.rules.card import rerolls_of
from yatzy_sim.rules.compiled import dice_tables_of, key_of, tables_of
from yatzy_sim.rules.keys import with_saved_rolls
from yatzy_sim.rules.tables import Tables, fill_box, legal_boxes, rerolls
from yatzy_sim.support.compiled import Array, inlined, kernel

UNTHROWN = -1


@dataclasses.dataclass(slots=True)
class State:
    key: int  # of the card before this turn
    total: int
    number: int  # of boxes filled
    roll: int  # its number, or UNTHROWN while the game waits for dice
    rolls_left: int
    saved: int  # the rolls that would be carried over if the turn ended now
    served: bool


def first_state(start: Card) -> State:
    rolls_left = rerolls_of(start)
    saved = min(rolls_left, tables_of(start.rules).most_saved)
    return State(key_of(start), start.total, len(start.points), UNTHROWN, rolls_left, saved, True)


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
        if tables.most_saved:
            state.key = with_saved_rolls(state.key, state.saved)
            state.rolls_left = rerolls(tables, state.key)
            state.saved = min(state.rolls_left, tables.most_saved)
        return points
    if move == stop:
        state.rolls_left = 0
    else:
        state.roll, state.rolls_left, state.served = thrown, state.rolls_left - 1, False
        if state.saved > state.rolls_left:
            state.saved = state.rolls_left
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


@inlined
def _thrown(dice: DiceTables, hold: int, stream: np.uint64, roll_key: np.uint64) -> int:
    return throw(dice, hold, weighted(dice.load, draw(stream, roll_key)))


@kernel
def _throw_first(dice: DiceTables, rows: Array, streams: Array, key: Any, games: Array) -> None:
    for game in games:
        rows[game].roll = _thrown(dice, 0, streams[game], key)


@kernel
def _step_each(
    tables: Tables,
    dice: DiceTables,
    rows: Array,
    streams: Array,
    roll_keys: Array,
    games: Array,
    moves: Array,
    points: Array,
) -> None:
    for i in range(len(games)):
        state, stream, thrown = rows[games[i]], streams[games[i]], UNTHROWN
        if state.rolls_left:
            rolls_made = 1 + rerolls(tables, state.key) - state.rolls_left
            thrown = _thrown(dice, moves[i], stream, roll_keys[state.number, rolls_made])
        elif state.number + 1 < len(roll_keys):
            thrown = _thrown(dice, 0, stream, roll_keys[state.number + 1, 0])
        points[i] = step(tables, dice.first_roll, state, moves[i], thrown)


class States:
    """Games on seeded dice, each at its own point. `rows` has the fields of `State`.

    A game that is over has the roll UNTHROWN.
    """

    def __init__(self, start: Card, numbers: Array, dice_source: DiceSource) -> None:
        rules, self._first = start.rules, first_state(start)
        self._tables, self._dice = tables_of(rules), dice_tables_of(rules)
        self._games_key, self._roll_keys = dice_source.all_keys(rules)
        fields = [(field.name, field.type) for field in dataclasses.fields(State)]
        self.rows: Any = np.empty(len(numbers), np.dtype(fields, align=True))
        self._streams = np.empty(len(numbers), np.uint64)
        self.restart(np.arange(len(numbers)), numbers)

    def restart(self, games: Array, numbers: Array) -> None:
        """Begin these rows again, on the dice of the games with these numbers."""
        self.rows[games] = dataclasses.astuple(self._first)
        self._streams[games] = game_streams(self._games_key, numbers)
        if (turn := self._first.number) < len(self._roll_keys):
            _throw_first(self._dice, self.rows, self._streams, self._roll_keys[turn, 0], games)

    def legal(self) -> Array:
        """Games × moves: whether the move is legal."""
        moves = max(self._dice.first_roll + 1, self._tables.points.shape[2])
        out = np.zeros((len(self.rows), moves), bool)
        _mark_legal(self._tables, self._dice, self.rows, out)
        return out

    def step(self, games: Array, moves: Array) -> Array:
        """Make a legal move in each of these games, and return the points that each wrote."""
        points, dice = np.empty(len(games), np.int16), (self._streams, self._roll_keys)
        _step_each(self._tables, self._dice, self.rows, *dice, games, moves, points)
        return points
