"""The environment for many games at once, each at its own point."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from yatzy_sim.envs.actions import checked_actions
from yatzy_sim.envs.base import METADATA, BaseEnv
from yatzy_sim.envs.episodes import Episodes
from yatzy_sim.errors import InputError
from yatzy_sim.rules import RulesLike
from yatzy_sim.support.arguments import brief, whole_number
from yatzy_sim.support.compiled import Array


class YatzyVectorEnv(BaseEnv, VectorEnv):
    """After `reset(seed=s)`, row i of n plays games i, i + n, i + 2n… of a run with seed s.

    A row whose episode has ended ignores its next action, and begins its next game instead.
    """

    metadata = METADATA | {"autoreset_mode": AutoresetMode.NEXT_STEP}

    def __init__(
        self, num_envs: int = 1, rules: RulesLike = "yatzy", *, render_mode: str | None = None
    ) -> None:
        self.num_envs = whole_number(num_envs, "num_envs", 1)
        super().__init__(rules, self.num_envs, render_mode)
        self.single_observation_space, self.single_action_space = self._spaces()
        self.observation_space = batch_space(self.single_observation_space, self.num_envs)
        self.action_space = batch_space(self.single_action_space, self.num_envs)

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Array, dict[str, Any]]:
        """`options={"reset_mask": mask}` begins the next game only in the rows that it marks."""
        mask = self._reset_mask(options)
        if mask.all():
            games = self._reset(seed)
        elif seed is not None:
            raise InputError("all rows share one seed, so a reset of only some cannot take one")
        else:
            games = self._begun()
            games.begin_next(np.flatnonzero(mask))
            games.observe()
        return games.observations.copy(), _info(games)

    def _reset_mask(self, options: Any) -> Array:
        if not options:
            return np.ones(self.num_envs, bool)
        if not isinstance(options, Mapping) or set(options) != {"reset_mask"}:
            raise InputError(f"reset takes only the option 'reset_mask', but got {brief(options)}")
        mask = options["reset_mask"]  # it stays there, since wrappers read it after us
        if not isinstance(mask, np.ndarray) or (mask.dtype, mask.shape) != (bool, (self.num_envs,)):
            raise InputError(
                f"reset_mask must be an array of {self.num_envs} bools, not {brief(mask)}"
            )
        return mask

    def step(self, actions: Any) -> tuple[Array, Array, Array, Array, dict[str, Any]]:
        games = self._begun()
        games.actions[:] = checked_actions(actions, *games.masks.shape)
        over = np.flatnonzero(games.ended)
        games.act()
        if len(over):
            games.begin_next(over)
        games.observe()
        ended, truncated = games.ended.copy(), np.zeros(self.num_envs, bool)
        return games.observations.copy(), games.rewards.copy(), ended, truncated, _info(games)

    def action_masks(self) -> Array:
        """Games × actions: whether the action is legal."""
        return self._begun().masks.astype(bool)

    def render(self) -> tuple[Any, ...]:
        return self._texts()


def _info(games: Episodes) -> dict[str, Any]:
    info = {"action_mask": games.masks.copy(), "illegal": games.illegal.copy()}
    # Gymnasium's wrappers read "_name" to learn which games have that entry.
    return info | {f"_{name}": np.ones(len(games.masks), bool) for name in info}
