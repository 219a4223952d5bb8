"""What the single and the vector environment share: spaces, seeds, and checks on their calls."""

import copy
from typing import Any

import numpy as np
from gymnasium import spaces

from yatzy_sim.envs.actions import action_count
from yatzy_sim.envs.episodes import Episodes
from yatzy_sim.envs.observations import lowest_observation
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.game.dice_source import checked_seed
from yatzy_sim.rules import RulesLike, variant
from yatzy_sim.support.arguments import brief

# Gymnasium's checker asks for a frame rate, even for text.
METADATA: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}


class BaseEnv:
    """List it before Gymnasium's `Env` or `VectorEnv` among a class's bases."""

    metadata: dict[str, Any]

    def __init__(self, rules: RulesLike, games: int, render_mode: str | None) -> None:
        if render_mode not in (None, "ansi"):
            # Stable-Baselines3 asks for "rgb_array", and after a TypeError does without it.
            raise InputTypeError(f"render_mode must be 'ansi' or None, not {brief(render_mode)}")
        self._rules, self._rows, self.render_mode = variant(rules), np.arange(games), render_mode
        self._episodes: Episodes | None = None
        self.metadata = copy.deepcopy(self.metadata)  # wrappers write to it

    def _spaces(self) -> tuple[spaces.Box, spaces.Discrete]:
        """One game's observations and actions."""
        rules = self._rules
        return spaces.Box(lowest_observation(rules), 1), spaces.Discrete(action_count(rules))

    def _reset(self, seed: object) -> Episodes:
        """With a seed, begin that run's first games. Without one, go on to the next games."""
        if seed is None and self._episodes is not None:
            self._episodes.begin_next(self._rows)
        else:
            env: Any = super()
            seed = int(env.np_random.integers(1 << 48)) if seed is None else checked_seed(seed)
            env.reset(seed=seed)  # which keeps it as `np_random_seed`
            self._episodes = self._episodes or Episodes(self._rules, len(self._rows), seed)
            self._episodes.reseed(seed)
        self._episodes.observe()
        return self._episodes

    def _begun(self) -> Episodes:
        if self._episodes is None:
            raise InputError("no game has begun: call reset() first")
        return self._episodes

    def _texts(self) -> tuple[Any, ...]:
        if self.render_mode is None:
            raise InputError("render() needs an environment that was made with render_mode='ansi'")
        return tuple(map(self._begun().text, self._rows.tolist()))
