"""The rule cards, one for each family of games, and which of them a sheet gets.

Each has at most ten holds and eleven boxes, which leaves room for the rules about house boxes.
"""

from typing import NamedTuple

from yatzy_sim.bots.rule_card.boxes import Most, OnCourse, Take, TakeOther, Upper, WinBonus
from yatzy_sim.bots.rule_card.holds import (
    Alike,
    Groups,
    High,
    Stop,
    StopForOther,
    Toward,
    TowardOther,
    TwoPairs,
)
from yatzy_sim.bots.rule_card.rules import Bonus, Filled, Open, OpenAtMost, RerollsToSpare, Rule
from yatzy_sim.bots.rule_card.sheet import Kind as K
from yatzy_sim.bots.rule_card.sheet import Sheet


class RuleLists(NamedTuple):
    holds: list[Rule]
    boxes: list[Rule]


_LONG_RUNS = (K.ONE_TO_SIX, K.ONE_TO_FIVE, K.TWO_TO_SIX, K.FIVE_IN_A_ROW)

_YATZY = RuleLists(
    holds=[
        Rule(Alike(3, upper_open=True)),
        Rule(TwoPairs(lowest=4), Open(K.TWO_PAIRS, K.FULL_HOUSE)),
        Rule(Stop(*_LONG_RUNS, K.FULL_HOUSE)),
        Rule(Alike(3, lowest=3), Open(K.THREE_ALIKE, K.FOUR_ALIKE)),
        Rule(Alike(2, lowest=2, upper_open=True, highest=True)),
        Rule(Alike(4), Open(K.ALL_ALIKE)),
        Rule(Toward(4, *_LONG_RUNS), Bonus(won=True)),
        Rule(Alike(upper_open=True), OpenAtMost(6)),
        Rule(Alike(lowest=4), Filled(K.TWO_PAIRS, K.CHANCE)),
        Rule(High(5)),
    ],
    boxes=[
        Rule(Take(K.ALL_ALIKE, K.FULL_HOUSE, K.SIXES, K.TWO_PAIRS, at_least=18)),
        Rule(Upper(3)),
        Rule(Take(K.FULL_HOUSE, K.FOUR_ALIKE, K.THREE_ALIKE, *_LONG_RUNS, at_least=8)),
        Rule(Most(23, lower=True)),
        Rule(OnCourse(2)),
        Rule(Take(K.PAIR, K.TWO_PAIRS, at_least=9)),
        Rule(Most(20, lower=True)),
        Rule(OnCourse()),
        Rule(Take(*_LONG_RUNS, K.ALL_ALIKE, K.FOUR_ALIKE, K.FULL_HOUSE, at_least=0)),
        Rule(Most(lower=True)),
        Rule(Most()),
    ],
)

_YAHTZEE = RuleLists(
    holds=[
        Rule(Alike(3, lowest=3, upper_open=True)),
        Rule(Stop(K.FULL_HOUSE, *_LONG_RUNS, K.ALL_ALIKE)),
        Rule(Alike(3), Open(K.THREE_ALIKE, K.FOUR_ALIKE)),
        Rule(Toward(4, K.FOUR_IN_A_ROW)),
        Rule(Alike(2, lowest=2, upper_open=True)),
        Rule(Alike(2, lowest=5), Open(K.THREE_ALIKE, K.CHANCE)),
        Rule(TwoPairs(), Open(K.FULL_HOUSE)),
        Rule(Alike(upper_open=True, highest=True), Bonus(won=False)),
        Rule(Toward(3, K.FOUR_IN_A_ROW, *_LONG_RUNS)),
        Rule(Alike()),
    ],
    boxes=[
        Rule(Take(K.ALL_ALIKE, *_LONG_RUNS, K.FULL_HOUSE)),
        Rule(Upper(3)),
        Rule(Take(K.FOUR_ALIKE, at_least=16)),
        Rule(Most(20, lower=True)),
        Rule(WinBonus()),
        Rule(Upper(2, faces=(1, 2, 3))),
        Rule(Take(K.FOUR_IN_A_ROW, K.FOUR_ALIKE, K.THREE_ALIKE, K.ONES)),
        Rule(Take(K.CHANCE, at_least=16)),
        Rule(Upper(2, faces=(4, 5))),
        Rule(Take(K.ONES, K.ALL_ALIKE, K.FOUR_ALIKE, K.FULL_HOUSE, *_LONG_RUNS, at_least=0)),
        Rule(Most()),
    ],
)

_YAHTZEE_WITHOUT_BONUS = RuleLists(
    holds=[
        Rule(Stop(K.FULL_HOUSE, *_LONG_RUNS)),
        Rule(Toward(4, K.FOUR_IN_A_ROW)),
        Rule(Alike(3), Open(K.FOUR_ALIKE, K.ALL_ALIKE)),
        Rule(Alike(2, lowest=5, upper_open=True)),
        Rule(Toward(4, *_LONG_RUNS)),
        Rule(Alike(2, lowest=4), Open(K.THREE_ALIKE, K.FOUR_ALIKE)),
        Rule(TwoPairs(), Open(K.FULL_HOUSE)),
        Rule(Alike(lowest=2, upper_open=True)),
        Rule(Toward(1, K.FOUR_IN_A_ROW, *_LONG_RUNS)),
        Rule(High(5)),
    ],
    boxes=[
        Rule(Take(K.ALL_ALIKE, K.FULL_HOUSE, K.FOUR_ALIKE, K.FIVES, at_least=18)),
        Rule(Take(K.SIXES, K.THREE_ALIKE, at_least=23)),
        Rule(Upper(3)),
        Rule(Take(K.FOUR_ALIKE, *_LONG_RUNS, K.FOUR_IN_A_ROW)),
        Rule(Most(21, lower=True)),
        Rule(Upper(2, faces=(1, 2, 3, 4, 5, 6))),
        Rule(Take(K.THREE_ALIKE, at_least=14)),
        Rule(Take(K.ONES, K.TWOS, K.THREES)),
        Rule(Take(K.ONES, K.ALL_ALIKE, K.TWOS, K.FOUR_ALIKE, at_least=0)),
        Rule(Most()),
    ],
)

_YACHT = RuleLists(
    holds=[
        Rule(TwoPairs(lowest=3), Open(K.FULL_HOUSE)),
        Rule(Toward(4, *_LONG_RUNS)),
        Rule(Alike(2, lowest=4), Open(K.FOUR_ALIKE), RerollsToSpare()),
        Rule(Stop(K.FULL_HOUSE)),
        Rule(Alike(2, lowest=2, upper_open=True)),
        Rule(Alike(3), Open(K.FOUR_ALIKE, K.ALL_ALIKE)),
        Rule(High(5), Open(K.CHANCE)),
        Rule(Alike(upper_open=True, highest=True)),
        Rule(Toward(2, *_LONG_RUNS)),
        Rule(Alike()),
    ],
    boxes=[
        Rule(Take(K.ALL_ALIKE, *_LONG_RUNS, K.FOUR_ALIKE, K.FULL_HOUSE, at_least=13)),
        Rule(Upper(3)),
        Rule(Take(K.FULL_HOUSE, K.FOUR_ALIKE)),
        Rule(Most(22, lower=True)),
        Rule(Upper(2, faces=(1, 2, 3, 4, 5, 6))),
        Rule(Take(K.ONES, at_least=0)),
        Rule(Most(19, lower=True)),
        Rule(Take(K.TWOS, K.THREES, K.FOURS)),
        Rule(Take(K.ALL_ALIKE, K.FOUR_ALIKE, *_LONG_RUNS, K.FULL_HOUSE, at_least=0)),
        Rule(Most()),
    ],
)

_MAXI_YATZY = RuleLists(
    holds=[
        Rule(Alike(4, lowest=3)),
        Rule(Stop(K.ONE_TO_SIX, K.CASTLE, K.THREE_PAIRS, K.ALL_ALIKE)),
        Rule(Alike(3, upper_open=True)),
        Rule(Toward(5, K.ONE_TO_FIVE, K.TWO_TO_SIX, K.FIVE_IN_A_ROW)),
        Rule(Alike(2, upper_open=True, highest=True), OpenAtMost(11)),
        Rule(Groups(lowest=4), Open(K.THREE_PAIRS, K.CASTLE)),
        Rule(Alike(lowest=4), Open(K.FULL_HOUSE, K.CHANCE)),
        Rule(Alike(upper_open=True)),
        Rule(Toward(1, *_LONG_RUNS)),
        Rule(Alike()),
    ],
    boxes=[
        Rule(Take(K.ALL_ALIKE, K.TOWER, *_LONG_RUNS, at_least=15)),
        Rule(Upper(4)),
        Rule(Take(K.FIVE_OF_SIX, K.CASTLE, K.THREE_PAIRS)),
        Rule(Upper(3, faces=(2, 1))),
        Rule(WinBonus()),
        Rule(Take(K.FOUR_ALIKE, K.FOUR_IN_A_ROW)),
        Rule(Take(K.FULL_HOUSE, K.TWO_PAIRS, at_least=18)),
        Rule(Take(K.THREE_ALIKE, K.PAIR, K.FULL_HOUSE, K.TWO_PAIRS, at_least=8)),
        Rule(Take(K.CHANCE, at_least=24)),
        Rule(Take(K.ONE_TO_SIX, K.TOWER, K.ALL_ALIKE, K.CASTLE, K.FIVE_OF_SIX, at_least=0)),
        Rule(Most()),
    ],
)

_NO_KNOWN_BOX = RuleLists(holds=[Rule(Groups()), Rule(Alike())], boxes=[Rule(Most())])


def lists_for(sheet: Sheet) -> RuleLists:
    """The rule card of the sheet's family, with the rules that can apply there."""
    (first_hold, *holds, last_hold), boxes = _family_lists(sheet)
    holds = [Rule(StopForOther()), first_hold, *holds, Rule(TowardOther()), last_hold]
    if len(boxes) > 1:
        boxes = [boxes[0], Rule(TakeOther()), *boxes[1:]]
    return RuleLists(_fitted(holds, sheet), _fitted(boxes, sheet))


def _family_lists(sheet: Sheet) -> RuleLists:
    kinds = set(sheet.kinds)
    if kinds == {K.OTHER}:
        return _NO_KNOWN_BOX
    if kinds & {K.THREE_PAIRS, K.FIVE_OF_SIX, K.CASTLE, K.TOWER, K.ONE_TO_SIX}:
        return _MAXI_YATZY
    if K.FOUR_IN_A_ROW in kinds or (K.FIVE_IN_A_ROW in kinds and sheet.has_bonus):
        return _YAHTZEE if sheet.has_bonus else _YAHTZEE_WITHOUT_BONUS
    return _YATZY if sheet.has_bonus or kinds & {K.PAIR, K.TWO_PAIRS} else _YACHT


def _fitted(rules: list[Rule], sheet: Sheet) -> list[Rule]:
    """Leaves out what never applies, and repeats of a rule that reads the same here."""
    fitted = [fit for rule in rules if (fit := rule.on(sheet))]
    return list({rule.sentence(sheet): rule for rule in fitted}.values())
