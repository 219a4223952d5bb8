"""The dice that a rule card can speak of."""

from yatzy_sim.dice import dice_words
from yatzy_sim.errors import InputError
from yatzy_sim.rules import Rules
from yatzy_sim.rules.requirements import require_rising_totals
from yatzy_sim.rules.settings import is_usual

FACES = (1, 2, 3, 4, 5, 6)


def require_usual_dice(rules: Rules) -> None:
    require_rising_totals(rules, "a rule card", "The bot 'par' plays any rules")
    if not is_usual(rules.compiled.dice):
        raise InputError(
            "a rule card's sentences speak of five or six dice with six faces, and these rules "
            f"have {dice_words(rules.dice)} with {rules.faces}. The bot 'par' plays any dice"
        )
