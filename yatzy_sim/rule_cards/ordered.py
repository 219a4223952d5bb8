"""The built-in cards for rules that say in which order the boxes are filled."""

import numpy as np

from yatzy_sim.rule_cards.boxes import LeastShort, NamedUpper, OnPace, Upper, WinBonus
from yatzy_sim.rule_cards.conditions import Next, OpenCount, Rerolls
from yatzy_sim.rule_cards.faces import FACES
from yatzy_sim.rule_cards.holds import Alike, FitNext, High, RerollAll
from yatzy_sim.rule_cards.rules import Rule, RuleLists
from yatzy_sim.rule_cards.sheet import Kind as K
from yatzy_sim.rule_cards.sheet import Sheet

_ANY_SHORTFALL = 36  # points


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
        Rule(FitNext()),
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
