"""Sentences and cards for rules that say in which order the boxes are filled."""

import numpy as np

from yatzy_sim.bots.rule_card.boxes import NamedUpper, OnPace, Upper, WinBonus
from yatzy_sim.bots.rule_card.conditions import OpenCount, Rerolls
from yatzy_sim.bots.rule_card.further import LeastShort
from yatzy_sim.bots.rule_card.glance import Glance, bits_of
from yatzy_sim.bots.rule_card.holds import Alike, High, Hold, Options, RerollAll, best_fit
from yatzy_sim.bots.rule_card.rules import Rule, RuleLists
from yatzy_sim.bots.rule_card.sheet import UPPER, Sheet
from yatzy_sim.bots.rule_card.sheet import Kind as K
from yatzy_sim.bots.rule_card.slots import Boxes, slot
from yatzy_sim.bots.rule_card.vocabulary import Condition, Wording, kind
from yatzy_sim.dice import FACES, Dice
from yatzy_sim.support.compiled import Array

_NEXT_NOTE = "The next box is the first open one on the sheet."
_ANY_SHORTFALL = 36  # points


@kind
class Next(Condition):
    boxes: tuple[int, ...] = slot(Boxes())

    wordings = (Wording("{boxes} is next"),)
    note = _NEXT_NOTE

    def settled(self, sheet: Sheet) -> bool | None:
        return None if self.boxes else False

    def worth_trying(self, sheet: Sheet) -> bool:
        return sheet.rules.order == "forced" and super().worth_trying(sheet)

    def met(self, glance: Glance) -> Array:
        return glance.open_bits & -glance.open_bits & bits_of(self.boxes) != 0


@kind
class ForNext(Hold):
    wordings = (Wording("keep the dice that fit the next box"),)
    note = (
        "Dice fit an upper box if they show its face. "
        "They fit another if they are the most that can be part of a roll that scores there."
    )

    def worth_trying(self, sheet: Sheet) -> bool:
        return sheet.rules.order == "forced"

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        for box, its_kind in enumerate(sheet.kinds):
            if its_kind in UPPER:
                yield tuple(face for face in roll if face == its_kind.value), 1 << box
            else:
                yield best_fit(sheet, box, roll) if sheet.pays[box].any() else roll, 1 << box


def forced_lists(sheet: Sheet) -> RuleLists:
    """There is no box to choose, so each turn is played for its own box."""

    def next_is(*kinds: K) -> Next:
        return Next(tuple(sheet.boxes(kinds)))

    rising = Next(tuple(box for box in range(len(sheet.kinds)) if _rises(sheet, box)))
    alike = next_is(K.THREE_ALIKE, K.FOUR_ALIKE, K.FIVE_OF_SIX, K.ALL_ALIKE)
    holds = [
        Rule(High(4), rising, Rerolls(last=True)),
        Rule(High(5), rising),
        Rule(Alike(2, lowest=4, highest=True), next_is(K.PAIR)),
        Rule(High(4), next_is(K.PAIR)),
        Rule(Alike(), alike),
        Rule(ForNext()),
    ]
    return RuleLists(holds if sheet.rules.rolls > 1 else [], [])


def _rises(sheet: Sheet, box: int) -> bool:
    """Whether any roll scores there, and high dice score more."""
    pays = sheet.pays[box]
    return bool(pays.all() and np.dot(pays - pays.mean(), sheet.counts @ FACES) > 1)


def upper_first_lists(sheet: Sheet, free: RuleLists) -> RuleLists:
    """Rules for the upper section, and then those of the usual card that are for the lower one."""
    in_upper = OpenCount(1, at_most=False, upper=True)
    holds = [Rule(Alike(upper_open=True)), Rule(RerollAll(), in_upper)] if free.holds else []
    holds += [rule for rule in free.holds if not getattr(rule.step, "upper_open", False)]
    for_upper = Upper, NamedUpper, OnPace, WinBonus, LeastShort
    boxes = [rule for rule in free.boxes if not isinstance(rule.step, for_upper)]
    return RuleLists(holds, [Rule(LeastShort(by=_ANY_SHORTFALL)), *boxes])
