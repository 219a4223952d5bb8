"""The planner that never thinks of later turns."""

import numpy as np

from yatzy_sim.game.turn import Cards
from yatzy_sim.policy.planning.planner import Planner
from yatzy_sim.support.compiled import Array


class Greedy(Planner):
    """Play each turn for the most points on average, bonuses included."""

    def worth(self, cards: Cards) -> Array:
        return np.zeros(len(cards))
