"""The way that most beginners play."""

import numpy as np

from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.base import Bot
from yatzy_sim.support.compiled import Array

_LOWEST = np.iinfo(np.int32).min  # as good as -np.inf, and it keeps the points integers


class MostCommon(Bot):
    """Keep the most common face, then fill the box that pays most."""

    def keep(self, turn: Turn) -> Array:
        face = turn.rules.faces - turn.counts[:, ::-1].argmax(axis=1)
        return turn.dice == face[:, None]

    def choose(self, turn: Turn) -> Array:
        return np.where(turn.legal, turn.points, _LOWEST).argmax(axis=1)
