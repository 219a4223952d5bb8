"""The bot `rule_card`, which follows a strategy written as sentences.

A rule is a step (`holds.py`, `boxes.py`) with some conditions (`conditions.py`). `reading.py` reads
a card: `words.py` normalises each line, `parsing.py` parses it by `grammar.lark`, and the
`read_*.py` modules turn the parse into a rule. `lists.py` picks the built-in card for a game.
"""

from yatzy_sim.rule_cards.bot import RuleCard

__all__ = ["RuleCard"]
