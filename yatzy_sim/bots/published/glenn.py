"""James Glenn's estimate of a Yahtzee card."""

import numpy as np

from yatzy_sim.bots.published.one_card import _OneCardBot
from yatzy_sim.game.turn import Cards
from yatzy_sim.policy.planning.planner import Planner
from yatzy_sim.support.compiled import Array

# What `optimal` puts in each box with the free joker, in card order.
_UPPER_MEANS = np.array([1.88, 5.28, 8.57, 12.16, 15.69, 19.19])
_UPPER_DEVIATIONS = np.array([1.22, 2.00, 2.71, 3.28, 3.85, 4.63])
_LOWER_MEANS = np.array([21.66, 13.10, 22.59, 29.46, 32.71, 16.87, 22.01])


class Glenn(_OneCardBot, Planner):
    """Count each open box at its mean under optimal play, and the bonus by a normal curve.

    This is the strategy "Heuristic" in section 7 of James Glenn, "An Optimal Strategy for Yahtzee"
    (Loyola College in Maryland, CS-TR-0002, 2006). The report prints neither its table of means
    and variances nor the details of its curve, so this is a reconstruction: see docs/heuristics.md.
    """

    _CARD = "yahtzee"

    def worth(self, cards: Cards) -> Array:
        from scipy.special import ndtr

        upper, lower = cards.open[:, :6], cards.open[:, 6:]
        upper_mean = (upper * _UPPER_MEANS).sum(axis=1)
        variance = (upper * _UPPER_DEVIATIONS**2).sum(axis=1)
        surplus = upper_mean - cards.bonus_needed
        chance = ndtr(surplus / np.sqrt(np.maximum(variance, 1)))
        undecided = (cards.bonus_needed > 0) & (variance > 0)
        bonus = cards.rules.bonus_points * chance * undecided
        return upper_mean + (lower * _LOWER_MEANS).sum(axis=1) + bonus
