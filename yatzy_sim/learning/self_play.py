"""Games that a model plays to learn from."""

from typing import NamedTuple

import numpy as np

from yatzy_sim.game.dice_source import DiceSource
from yatzy_sim.game.state import States
from yatzy_sim.learning.model import Model
from yatzy_sim.rules import Card
from yatzy_sim.rules.tables import Tables, first_outcome
from yatzy_sim.solver.one_turn import move_slot
from yatzy_sim.solver.outcomes import outcome_values
from yatzy_sim.solver.plans import plan_turn, turn_worth
from yatzy_sim.solver.simd import LANES
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.threads import stop_if_asked

_TRACE = 0.5  # the λ of TD(λ)
_RANDOM_BOXES = 0.4  # in a game, on average


class Examples(NamedTuple):
    """Each array is turns × games."""

    keys: Array  # the card before the turn
    targets: Array  # a better estimate of its worth than the model's own
    errors: Array  # what its planned turn is worth, less the model's estimate


@kernel
def _planned_holds(tables: Tables, plan: Array, rows: Array, games: Array, out: Array) -> None:
    for i, game in enumerate(games):
        state = rows[game]
        slot = move_slot(tables, state.rolls_left, state.served, 0)
        out[i] = plan[game // LANES, slot, state.roll, game % LANES]


def _roll(tables: Tables, states: States, plan: Array) -> None:
    """Keep dice by the plan, until every game must fill a box."""
    while len(games := np.flatnonzero(states.rows["rolls_left"])):
        holds = np.empty(len(games), np.int64)
        _planned_holds(tables, plan, states.rows, games, holds)
        states.step(games, holds)


def _box_values(tables: Tables, rows: Array, values: Array) -> Array:
    outcomes = tables.outcome_of[rows["served"].astype(np.intp), rows["roll"]]
    first = rows["saved"] * first_outcome(tables, 1)
    return np.take_along_axis(values, outcomes + first[:, None], axis=1)


def play(model: Model, numbers: Array, seed: int) -> Examples:
    """Play the games with these numbers. Each one's examples depend on that game alone.

    A target is the exact worth of the turn's plan, so the dice only decide which cards are met.
    """
    rules, dice_source = model.rules, DiceSource(seed)
    tables, turns, games = rules.compiled.tables, len(rules.box_names), np.arange(len(numbers))
    states = States(Card(rules), numbers, dice_source)
    keys = np.empty((turns, *states.rows["key"].shape), np.int64)
    planned, traces = np.empty((2, turns, len(games)))
    for turn in range(turns):
        stop_if_asked()
        keys[turn] = cards = states.rows["key"].copy()
        values = outcome_values(rules, cards, model.worth)
        planned[turn] = turn_worth(rules, cards, values)
        _roll(tables, states, plan_turn(rules, cards, values).moves)

        by_box = _box_values(tables, states.rows, values)
        draws = dice_source.uniforms(numbers, turn, 0, 0, 1 + turns)
        at_random = np.where(by_box > -np.inf, draws[:, 1:], -1).argmax(axis=1)
        best = by_box.argmax(axis=1)
        boxes = np.where(draws[:, 0] * turns < _RANDOM_BOXES, at_random, best)
        traces[turn] = _TRACE * (boxes == best)  # what follows another box says nothing of the plan
        states.step(games, boxes)
    estimates = model.worth(np.concatenate(keys)).reshape(planned.shape)
    errors = planned - estimates
    later = errors.copy()
    for turn in reversed(range(turns - 1)):
        later[turn] += traces[turn] * later[turn + 1]
    return Examples(keys, estimates + later, errors)
