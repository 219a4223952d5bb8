"""The games behind both environments: `States`, stepped by actions."""

import functools
from typing import Any

import numpy as np

from yatzy_sim.envs.spaces import observer
from yatzy_sim.game.dice_source import DiceSource
from yatzy_sim.game.state import UNTHROWN, States, step_game
from yatzy_sim.game.turn import Cards
from yatzy_sim.rules import Card, Rules
from yatzy_sim.rules.card import card_with
from yatzy_sim.rules.keys import first_column, saved_rolls
from yatzy_sim.support.compiled import Array, brief_kernel, without_dispatch


@brief_kernel
def _act(
    arrays: Any,
    masks: Array,
    actions: Array,
    written: Array,
    extra_bonus: Array,
    rewards: Array,
    ended: Array,
    illegal: Array,
) -> None:
    dice, rows = arrays[2], arrays[3]
    first_box = len(dice.kept)
    for game in range(len(rows)):
        state, action = rows[game], actions[game]
        was_playing, before = state.roll != UNTHROWN, state.total
        illegal[game] = was_playing and not masks[game, action]
        if illegal[game]:
            state.roll = UNTHROWN
        elif was_playing and action < first_box:
            step_game(game, min(dice.hold_of[state.roll, action], dice.first_roll), *arrays)
        elif was_playing:
            box = action - first_box
            written[game, box], _, extra_bonus[game, box] = step_game(game, box, *arrays)
        rewards[game], ended[game] = state.total - before, was_playing and state.roll == UNTHROWN


class Episodes:
    """Row i of n plays games i, i + n, i + 2n… of the run with this seed.

    `act()` makes the `actions`, and fills in `rewards`, `ended` and `illegal`. It skips games that
    are over. `observe()` fills in `observations` and `masks`. All these arrays are used again.
    """

    def __init__(self, rules: Rules, count: int, seed: int) -> None:
        self._start, self._numbers = Card(rules), np.arange(count)
        self._states = States(self._start, self._numbers, DiceSource(seed))
        # Games × boxes: the points and the extra bonus that each earned. They are only shown.
        self._written = np.zeros((count, len(rules.box_names)), np.int16)
        self._extra_bonus = np.zeros(self._written.shape, np.int32)
        self.actions, self.rewards = np.zeros(count, np.int64), np.zeros(count)
        self.ended, self.illegal = np.zeros(count, bool), np.zeros(count, bool)
        self._bind()

    def reseed(self, seed: int) -> None:
        self._numbers = np.arange(len(self._numbers))
        self._states.reseed(self._numbers, DiceSource(seed))
        self.ended[:] = self.illegal[:] = False

    def begin_next(self, games: Array) -> None:
        """Begin the next game in each of these rows."""
        self._numbers[games] += len(self._numbers)
        self._states.restart(games, self._numbers[games])
        self.ended[games] = self.illegal[games] = False

    def text(self, game: int) -> str:
        rules, rows = self._start.rules, self._states.rows[[game]]
        is_open, (row,) = Cards(rules, rows["key"]).open[0], rows
        boxes = zip(rules.box_names, self._written[game].tolist(), is_open, strict=True)
        filled = {name: points for name, points, still_open in boxes if not still_open}
        saved = saved_rolls(first_column(rows["key"])).item()
        card = card_with(self._start, filled, int(self._extra_bonus[game, ~is_open].sum()), saved)
        if row["roll"] == UNTHROWN:
            return f"{card!r}\nThe game is over.\n"
        dice = " ".join(map(str, rules.compiled.dice.rolls[row["roll"]]))
        return f"{card!r}\nDice: {dice}\nRolls left: {row['rolls_left']}\n"

    def _bind(self) -> None:
        states = self._states
        results = (self._written, self._extra_bonus, self.rewards, self.ended, self.illegal)
        fields = (states.rows[name] for name in ("key", "roll", "rolls_left", "saved", "served"))
        observe, self.observations, self.masks = observer(self._start.rules, *fields)
        act = functools.partial(_act, states.arrays, self.masks, self.actions, *results)
        # With one game, dispatch would take ten times as long as the work.
        self.observe, self.act = without_dispatch(observe), without_dispatch(act)
        self.observe()

    # The calls hold views of the rows, so a copy binds its own.
    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"act": None, "observe": None}

    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state)
        self._bind()
