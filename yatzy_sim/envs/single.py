"""The environment for one game at a time."""

from typing import Any

import gymnasium
import numpy as np

from yatzy_sim.envs.actions import action_count
from yatzy_sim.envs.base import METADATA, BaseEnv
from yatzy_sim.envs.episodes import Episodes
from yatzy_sim.errors import InputError
from yatzy_sim.rules import RulesLike
from yatzy_sim.support.arguments import brief, whole_number
from yatzy_sim.support.compiled import Array


class YatzyEnv(BaseEnv, gymnasium.Env):
    """After `reset(seed=s)`, its episodes have the dice of games 0, 1, 2… of a run with seed s."""

    metadata = METADATA

    def __init__(self, rules: RulesLike = "yatzy", *, render_mode: str | None = None) -> None:
        super().__init__(rules, 1, render_mode)
        self.observation_space, self.action_space = self._spaces()
        self._last_action = action_count(self._rules) - 1

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        if options:
            raise InputError(f"reset takes no options, but got {brief(options)}")
        game = self._reset(seed)
        return game.observations[0].copy(), _info(game)

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        game = self._begun()
        if game.ended.item():
            raise InputError("the episode is over: call reset() for the next game")
        if type(action) not in (int, np.int64) or not 0 <= action <= self._last_action:
            # A model's `predict` gives an array with no axes.
            number = action[()] if isinstance(action, np.ndarray) else action
            action = whole_number(number, "an action", 0, self._last_action)
        game.actions[0] = action
        game.act()
        game.observe()
        observation = game.observations[0].copy()
        return observation, game.rewards.item(), game.ended.item(), False, _info(game)

    def action_masks(self) -> Array:
        """A bool for each action: whether it is legal."""
        return self._begun().masks[0].astype(bool)

    def render(self) -> Any:
        return self._texts()[0]


def _info(game: Episodes) -> dict[str, Any]:
    return {"action_mask": game.masks[0].copy(), "illegal": game.illegal.item()}
