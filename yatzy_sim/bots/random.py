"""The baseline that any strategy must beat."""

from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.base import Bot
from yatzy_sim.support.compiled import Array


class Random(Bot):
    """Keep each die with chance one half, then fill any legal box."""

    def keep(self, turn: Turn) -> Array:
        return turn.random(turn.rules.dice) < 0.5

    def choose(self, turn: Turn) -> Array:
        legal_so_far = turn.legal.cumsum(axis=1, dtype="int8")
        return (legal_so_far > turn.random(1) * legal_so_far[:, -1:]).argmax(axis=1)
