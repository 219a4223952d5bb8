"""The bot `rule_card`, and the sentences that it follows."""

from yatzy_sim.bots.rule_card import conditions as conditions  # enters them in the vocabulary
from yatzy_sim.bots.rule_card import further as further
from yatzy_sim.bots.rule_card.bot import RuleCard

__all__ = ["RuleCard"]
