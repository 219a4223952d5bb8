"""The base of published bots, whose rules and numbers were made for one score card."""

from typing import ClassVar

from yatzy_sim.errors import InputError
from yatzy_sim.policy.base import Bot
from yatzy_sim.rules import Rules, variant
from yatzy_sim.rules.settings import PLAY_DEFAULTS


class _OneCardBot(Bot):
    """Plays any rules with the boxes of the variant `_CARD`, if they are filled in any order."""

    _CARD: ClassVar[str]

    def prepare(self, rules: Rules) -> None:
        if not self._suits_(rules):
            raise InputError(
                f"{self.label} was made for the boxes of {self._CARD}, in any order, with five "
                "dice of six faces and no columns, and these rules differ. "
                "The bot 'par' plays any rules"
            )

    @classmethod
    def _suits_(cls, rules: Rules) -> bool:
        return _boxes_alone(rules) == _boxes_alone(variant(cls._CARD))


def _boxes_alone(rules: Rules) -> Rules:
    kept = {name: getattr(rules, name) for name in ("dice", "faces", "order", "columns")}
    return rules.replace(**PLAY_DEFAULTS | kept)
