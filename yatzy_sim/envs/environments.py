"""The Gymnasium environments: for one game at a time, and for many at once."""

import copy
from collections.abc import Mapping
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from yatzy_sim.envs.episodes import Episodes
from yatzy_sim.envs.spaces import action_count, checked_actions, lowest_observation
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.game.dice_source import checked_seed
from yatzy_sim.rules import RulesLike, variant
from yatzy_sim.support.arguments import brief, whole_number
from yatzy_sim.support.compiled import Array

# Gymnasium's checker asks for a frame rate, even for text.
METADATA: dict[str, Any] = {"render_modes": ["ansi"], "render_fps": 1}


class BaseEnv:
    """What both share. List it before Gymnasium's `Env` or `VectorEnv` among a class's bases."""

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
        return game.observations[0].copy(), _single_info(game)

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
        return observation, game.rewards.item(), game.ended.item(), False, _single_info(game)

    def action_masks(self) -> Array:
        """A bool for each action: whether it is legal."""
        return self._begun().masks[0].astype(bool)

    def render(self) -> Any:
        return self._texts()[0]


def _single_info(game: Episodes) -> dict[str, Any]:
    return {"action_mask": game.masks[0].copy(), "illegal": game.illegal.item()}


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
        return games.observations.copy(), _vector_info(games)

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
        return (
            games.observations.copy(),
            games.rewards.copy(),
            ended,
            truncated,
            _vector_info(games),
        )

    def action_masks(self) -> Array:
        """Games × actions: whether the action is legal."""
        return self._begun().masks.astype(bool)

    def render(self) -> tuple[Any, ...]:
        return self._texts()


def _vector_info(games: Episodes) -> dict[str, Any]:
    info = {"action_mask": games.masks.copy(), "illegal": games.illegal.copy()}
    # Gymnasium's wrappers read "_name" to learn which games have that entry.
    return info | {f"_{name}": np.ones(len(games.masks), bool) for name in info}
