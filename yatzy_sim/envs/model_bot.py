"""A trained model as a bot."""

from collections.abc import Callable
from typing import Any, ClassVar

import numpy as np

from yatzy_sim.envs.spaces import checked_actions, first_box, observer
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.game import reads
from yatzy_sim.game.decision import Decision
from yatzy_sim.game.turn import Turn, read_decision, read_log
from yatzy_sim.policy.base import Bot
from yatzy_sim.rules.keys import first_column, saved_rolls
from yatzy_sim.support.arguments import brief
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.locks import ModuleLock

_ROWS_ASKED_TWICE = 256

# A run's threads share the model, and many keep state during a call, as Stable-Baselines3's do.
_one_call_at_a_time = ModuleLock()


class ModelBot(Bot):
    """Plays by `policy(observations, masks) -> actions`, which have a row for each game.

    They are what the environment gives. The policy may draw its actions at random, but then it has
    no exact evaluation, and a seed repeats only its dice.
    """

    policy: Callable[[Array, Array], Any]
    _may_sample_: ClassVar[bool] = True

    def __post_init__(self) -> None:
        if not callable(self.policy):
            raise InputTypeError(
                "ModelBot needs a function policy(observations, masks) that returns an action "
                f"for each game, not {brief(self.policy)}"
            )

    def keep(self, turn: Turn) -> Array:
        return turn.rules.compiled.dice.tables.kept[self._actions(turn)]

    def choose(self, turn: Turn) -> Array:
        return self._actions(turn) - first_box(turn.rules)

    def _actions(self, turn: Turn) -> Array:
        decision = read_decision(turn)
        read_log(turn).append(reads.ANYTHING)  # or the cache would repeat one draw in many games
        if decision.state.games is None:  # an exact evaluation
            self._require_same_answers(decision)
        return self._ask(decision)

    def _ask(self, decision: Decision) -> Array:
        rules, keys = decision.state.rules, decision.keys
        rolls_left, saved = np.full(len(keys), decision.rolls_left), saved_rolls(first_column(keys))
        fields = keys, decision.rolls, rolls_left, saved, decision.served
        observe, observations, masks = observer(rules, *map(np.array, fields))
        observe()
        with _one_call_at_a_time:
            actions = checked_actions(self.policy(observations, masks.view(bool)), *masks.shape)
        # An illegal box is left to the run, which says why it is illegal.
        if (is_wrong := (actions < first_box(rules)) != (rolls_left > 0)).any():
            due = "keep dice" if decision.rolls_left else "fill a box"
            raise InputError(
                f"the policy chose action {actions[is_wrong][0]}, which its mask rules out: "
                f"it must {due} now"
            )
        return actions

    def _require_same_answers(self, decision: Decision) -> None:
        sample = decision.subset(
            np.arange(0, decision.size, decision.size // _ROWS_ASKED_TWICE + 1)
        )
        if (self._ask(sample) != self._ask(sample)).any():
            raise InputError(
                "the policy answered differently when asked again, so it has no exact answer. "
                "Let it take its likeliest action, or use simulate, or regret with games="
            )
