"""The state of a game, and the step to the next state.

A *move* is a hold's number while rolls are left, and then a box's number. Keeping every die is
always the hold `stop`, whatever the dice show.

A step is `keep_dice`, and with no rolls left `write_box` or `write_in_column`. They are written
once. `Game` runs them as plain Python on one `State`, and `States` runs them compiled on an array
with a row for each game. `lockstep` is a faster form for one column and games that all have the
same rolls left, and the tests check it against this one.
"""

import dataclasses
from typing import Any

import numpy as np

from yatzy_sim.dice import DiceTables, throw, weighted
from yatzy_sim.game.dice_source import DiceSource, draw, game_streams
from yatzy_sim.rules import Card
from yatzy_sim.rules.card import rerolls_of
from yatzy_sim.rules.columns import Columns, Gain, fill_in_column, legal_anywhere
from yatzy_sim.rules.keys import key_at, with_saved_rolls
from yatzy_sim.rules.tables import ALL_REROLLED, Tables, fill_box, legal_boxes, rerolls, served_type
from yatzy_sim.support.compiled import Array, inlined, kernel

UNTHROWN = -1


@dataclasses.dataclass(slots=True)
class State:
    key: Any  # of the card before this turn; with columns, one for each
    total: int
    number: int  # of boxes filled
    roll: int  # its number, or UNTHROWN while the game waits for dice
    rolls_left: int
    saved: int  # the rolls that would be carried over if the turn ended now
    served: int  # REROLLED, SERVED or ALL_REROLLED


def first_state(start: Card) -> State:
    rolls_left = rerolls_of(start)
    saved = min(rolls_left, start.rules.compiled.tables.most_saved)
    return State(start.key, start.total, len(start.points), UNTHROWN, rolls_left, saved, True)


@inlined
def keep_dice(tables: Tables, stop: int, state: Any, hold: int, thrown: int) -> None:
    """`thrown` is the roll that follows, unless the hold is `stop`."""
    if hold == stop:
        state.rolls_left = 0
    else:
        state.roll, state.rolls_left = thrown, state.rolls_left - 1
        state.served = ALL_REROLLED if tables.has_dry and hold == 0 else 0
        if state.saved > state.rolls_left:
            state.saved = state.rolls_left


@inlined
def write_box(tables: Tables, state: Any, box: int, thrown: int) -> tuple[int, int, int]:
    """Fill a legal box, and return the fields of `Gain`. `thrown` is the next turn's first roll."""
    layer = legal_boxes(tables, state.key, state.roll, state.served)[1]
    points = tables.points[layer][state.roll][box]
    upper, extra, state.key = fill_box(tables, state.key, state.roll, box, points)
    if tables.most_saved:
        state.key = with_saved_rolls(state.key, state.saved)
    _begin_turn(tables, state, points + upper + extra, thrown)
    return points, upper, extra


@inlined
def write_in_column(
    tables: Tables, columns: Columns, state: Any, box: int, thrown: int
) -> tuple[int, int, int]:
    """`write_box` on a card of columns. It changes `state.key` in place."""
    key = state.key
    layer = legal_anywhere(tables, columns, key, state.roll, state.served)[1]
    points, upper, extra = fill_in_column(tables, columns, key, state.roll, box, layer)
    for column in range(len(key)):
        key[column] = with_saved_rolls(key[column], state.saved)
    _begin_turn(tables, state, points + upper + extra, thrown)
    return points, upper, extra


@inlined
def _begin_turn(tables: Tables, state: Any, gain: int, thrown: int) -> None:
    state.total, state.number = state.total + gain, state.number + 1
    state.roll, state.rolls_left, state.served = thrown, tables.rolls - 1 + state.saved, True
    if tables.most_saved:
        state.saved = min(state.rolls_left, tables.most_saved)


@inlined
def _thrown(dice: DiceTables, hold: int, stream: np.uint64, roll_key: np.uint64) -> int:
    return throw(dice, hold, weighted(dice.load, draw(stream, roll_key)))


@kernel
def _throw_first(dice: DiceTables, rows: Array, streams: Array, key: Any, games: Array) -> None:
    for game in games:
        rows[game].roll = _thrown(dice, 0, streams[game], key)


@inlined
def step_game(
    game: int,
    move: int,
    tables: Tables,
    columns: Any,
    dice: DiceTables,
    rows: Array,
    keys: Array,
    streams: Array,
    roll_keys: Array,
) -> tuple[int, int, int]:
    """Make a legal move in one row of `States.arrays`, and return the fields of its `Gain`."""
    state, stream, thrown = rows[game], streams[game], UNTHROWN
    if state.rolls_left:
        rolls_made = 1 + rerolls(tables, key_at(keys, game, 0)) - state.rolls_left
        thrown = _thrown(dice, move, stream, roll_keys[state.number, rolls_made])
        keep_dice(tables, dice.first_roll, state, move, thrown)
        return 0, 0, 0
    if state.number + 1 < len(roll_keys):
        thrown = _thrown(dice, 0, stream, roll_keys[state.number + 1, 0])
    if keys.ndim == 1:  # Numba keeps only the branch that fits the array
        return write_box(tables, state, move, thrown)
    return write_in_column(tables, columns, state, move, thrown)


@kernel
def _step_each(arrays: Any, games: Array, moves: Array, gain: Gain) -> None:
    for i in range(len(games)):
        earned = step_game(games[i], moves[i], *arrays)
        gain.points[i], gain.upper_bonus[i], gain.extra_bonus[i] = earned


class States:
    """Games on seeded dice, each at its own point. `rows` has the fields of `State`.

    A game that is over has the roll UNTHROWN.
    """

    def __init__(self, start: Card, numbers: Array, dice_source: DiceSource) -> None:
        rules, self._first = start.rules, first_state(start)
        self._rules = rules.compiled.tables, rules.compiled.columns, rules.compiled.dice.tables
        self._start = start
        self._roll_keys = np.empty_like(dice_source.all_keys(rules)[1])
        kinds: dict[str, Any] = dict.fromkeys(State.__slots__, np.int64)
        kinds["key"] = np.int64, np.shape(self._first.key)
        kinds["served"] = served_type(rules.compiled.tables)
        self.rows: Any = np.empty(len(numbers), np.dtype(list(kinds.items()), align=True))
        self._first_row = np.array(dataclasses.astuple(self._first), self.rows.dtype)
        self._streams = np.empty(len(numbers), np.uint64)
        self.reseed(numbers, dice_source)

    def reseed(self, numbers: Array, dice_source: DiceSource) -> None:
        """Begin every row again, on other dice. The `arrays` stay the same objects."""
        self._games_key, self._roll_keys[:] = dice_source.all_keys(self._start.rules)
        self.restart(np.arange(len(numbers)), numbers)

    @property
    def arrays(self) -> tuple[Any, ...]:
        """The last arguments of `step_game`, for a kernel."""
        return *self._rules, self.rows, self.rows["key"], self._streams, self._roll_keys

    def restart(self, games: Array, numbers: Array) -> None:
        """Begin these rows again, on the dice of the games with these numbers."""
        self.rows[games] = self._first_row
        self._streams[games] = game_streams(self._games_key, numbers)
        if (turn := self._first.number) < len(self._roll_keys):
            _throw_first(self._rules[2], self.rows, self._streams, self._roll_keys[turn, 0], games)

    def step(self, games: Array, moves: Array) -> Gain:
        """Make a legal move in each of these games, and return what each earned."""
        gain = Gain(*np.empty((3, len(games)), np.int32))
        _step_each(self.arrays, games, moves, gain)
        return gain
