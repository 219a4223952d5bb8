"""The bot `par`, and the numbers that it plays with."""

from yatzy_sim.bots.par.bot import Par

__all__ = ["Par"]
