"""Gymnasium environments for any rules, and `ModelBot`, which brings a trained model back.

Importing this registers "Yatzy-v0", as `gymnasium.make("yatzy_sim.envs:Yatzy-v0")` does itself.
"""

from yatzy_sim.errors import MissingExtraError

try:
    import gymnasium
except ModuleNotFoundError as error:
    raise MissingExtraError(
        f"yatzy_sim.envs needs Gymnasium: install yatzy-sim's `rl` extra ({error})"
    ) from None

from yatzy_sim.envs.model_bot import ModelBot

__all__ = ["ModelBot"]

gymnasium.register(
    "Yatzy-v0",
    entry_point="yatzy_sim.envs.environments:YatzyEnv",
    vector_entry_point="yatzy_sim.envs.environments:YatzyVectorEnv",
)
