"""What the other layers read of rules and cards, beyond what users see."""

from yatzy_sim.dice import DiceSet, DiceTables
from yatzy_sim.rules.card import Card
from yatzy_sim.rules.ruleset import Rules
from yatzy_sim.rules.tables import Tables


def tables_of(rules: Rules) -> Tables:
    """The rules as arrays, for kernels."""
    return rules._tables


def dice_of(rules: Rules) -> DiceSet:
    """The rules' dice, with their rolls and holds."""
    return rules._dice


def dice_tables_of(rules: Rules) -> DiceTables:
    """The rules' dice as arrays, for kernels."""
    return rules._dice_tables


def has_bonus_to_win(rules: Rules) -> bool:
    """Whether there is an upper bonus that a new card has not already won."""
    return rules._tables.threshold > 0


def title_of(rules: Rules) -> str:
    """The name to show, which says so if the rules were changed."""
    return rules._title


def is_edited(rules: Rules) -> bool:
    """Whether the rules play differently since they got their name."""
    return rules._edited


def digest_of(rules: Rules) -> str:
    """A hash of all that affects play."""
    return rules._digest


def key_of(card: Card) -> int:
    """All that matters about a card for the rest of the game, packed as `keys` describes."""
    return card._key
