"""What may follow "if" in a rule."""

from typing import Self

import numpy as np

from yatzy_sim.rule_cards.sheet import UPPER, Sheet
from yatzy_sim.rule_cards.slots import LOWEST_FACE, Boxes, Choice, DiceCount, Number, slot
from yatzy_sim.rule_cards.turn_arrays import TurnArrays, bits_of
from yatzy_sim.rule_cards.vocabulary import Condition, Wording, kind
from yatzy_sim.rule_cards.words import FACES
from yatzy_sim.rules.limits import MAX_BOXES, MAX_THRESHOLD
from yatzy_sim.support.compiled import Array

PACE_NOTE = (
    "On pace means that with that many dice in each open upper box you would have the bonus."
)
_AT_MOST = Choice({True: "at most", False: "at least"})


def _bounded(number: Array, bound: int, at_most: bool) -> Array:
    return number <= bound if at_most else number >= bound


def _settled_between(least: int, most: int, bound: int, at_most: bool) -> bool | None:
    answers = set(_bounded(np.array([least, most]), bound, at_most).tolist())
    return answers.pop() if len(answers) == 1 else None


@kind
class Open(Condition):
    boxes: tuple[int, ...] = slot(Boxes())

    wordings = (Wording("{boxes} is open"),)

    def settled(self, sheet: Sheet) -> bool | None:
        return None if self.boxes else False

    def met(self, arrays: TurnArrays) -> Array:
        return arrays.open_bits & bits_of(self.boxes) != 0


@kind
class Filled(Condition):
    boxes: tuple[int, ...] = slot(Boxes(joiner="and"))

    wordings = (Wording("{boxes} is filled"), Wording("{boxes} are filled"))

    def wording(self) -> Wording:
        return self.wordings[len(self.boxes) > 1]

    def settled(self, sheet: Sheet) -> bool | None:
        return None if self.boxes else True

    def met(self, arrays: TurnArrays) -> Array:
        return arrays.open_bits & bits_of(self.boxes) == 0


@kind
class OpenCount(Condition):
    count: int = slot(Number(lambda sheet: range(len(sheet.kinds) + 1), 0, MAX_BOXES))
    at_most: bool = slot(_AT_MOST, default=True)
    upper: bool = slot(Choice({False: "", True: " upper"}), default=False)

    wordings = (
        Wording("{at_most} 1{upper} box is open", count=1),
        Wording("{at_most} {count}{upper} boxes are open"),
    )

    def settled(self, sheet: Sheet) -> bool | None:
        return _settled_between(int(not self.upper), self._among(sheet), self.count, self.at_most)

    def met(self, arrays: TurnArrays) -> Array:
        counted = arrays.open_bits & (1 << self._among(arrays.sheet)) - 1
        return _bounded(np.bitwise_count(counted), self.count, self.at_most)

    def _among(self, sheet: Sheet) -> int:
        return len(sheet.rules.upper_boxes if self.upper else sheet.kinds)


@kind
class Rerolls(Condition):
    last: bool = slot(Choice({False: "more than one", True: "only one"}), default=False)

    wordings = (Wording("{last} reroll is left"),)
    holds_only = True

    def settled(self, sheet: Sheet) -> bool | None:
        return self.last if sheet.rules.rolls <= 2 and not sheet.saves_rolls else None

    def met(self, arrays: TurnArrays) -> Array:
        return np.full(arrays.size, (arrays.turn.rolls_left == 1) == self.last)


@kind
class Total(Condition):
    points: int = slot(Number(lambda sheet: range(sheet.rules.dice, 6 * sheet.rules.dice), 0, 36))
    at_most: bool = slot(_AT_MOST, default=False)

    wordings = (Wording("the dice add up to {at_most} {points}"),)

    def settled(self, sheet: Sheet) -> bool | None:
        return _settled_between(sheet.rules.dice, 6 * sheet.rules.dice, self.points, self.at_most)

    def met(self, arrays: TurnArrays) -> Array:
        return _bounded(arrays.sheet.counts @ FACES, self.points, self.at_most).take(arrays.rolls)


@kind
class Bonus(Condition):
    won: bool = slot(Choice({True: "have the bonus", False: "don't have the bonus yet"}))

    wordings = (Wording("you {won}"),)
    needs_bonus = True

    def settled(self, sheet: Sheet) -> bool | None:
        return None if sheet.has_bonus else self.won

    def met(self, arrays: TurnArrays) -> Array:
        return (arrays.bonus_needed == 0) == self.won


@kind
class BonusInReach(Condition):
    within: bool = slot(
        Choice({True: "not won yet but within reach", False: "won or out of reach"})
    )

    wordings = (Wording("the bonus is {within}"),)
    note = "The bonus is within reach if top scores in the open upper boxes would be enough."
    needs_bonus = True

    def settled(self, sheet: Sheet) -> bool | None:
        return None if sheet.has_bonus else not self.within

    def met(self, arrays: TurnArrays) -> Array:
        boxes = list(range(len(arrays.sheet.rules.upper_boxes)))
        tops = [min(arrays.sheet.top_scores[box], MAX_THRESHOLD) for box in boxes]
        needed = arrays.bonus_needed
        return ((needed > 0) & (needed <= arrays.open_sum(boxes, tops))) == self.within


@kind
class Pace(Condition):
    on: bool = slot(Choice({True: "on", False: "not on"}))
    each: int = slot(DiceCount(), default=3)

    wordings = (Wording("you are {on} pace for the bonus ({each} of each face)"),)
    note = PACE_NOTE
    needs_bonus = True

    def settled(self, sheet: Sheet) -> bool | None:
        return None if sheet.has_bonus else self.on

    def adapted(self, home: Sheet, sheet: Sheet) -> Self:
        return self.with_slots(each=min(max(self.each + sheet.par - home.par, 1), len(FACES)))

    def met(self, arrays: TurnArrays) -> Array:
        boxes = arrays.sheet.boxes(UPPER)
        expected = arrays.open_sum(boxes, self.each * arrays.sheet.faces(boxes))
        return (arrays.bonus_needed <= expected) == self.on


@kind
class Showing(Condition):
    count: int = slot(DiceCount(least=2))
    shown: bool = slot(Choice({True: "show", False: "don't show"}), default=True)
    lowest: int = slot(LOWEST_FACE, default=1)

    wordings = (Wording("the dice {shown} {count} or more alike{lowest}"),)

    def settled(self, sheet: Sheet) -> bool | None:
        return None if self.count <= sheet.rules.dice else not self.shown

    def met(self, arrays: TurnArrays) -> Array:
        return (arrays.counts[self.lowest - 1 :].max(axis=0) >= self.count) == self.shown


@kind
class Next(Condition):
    boxes: tuple[int, ...] = slot(Boxes())

    wordings = (Wording("{boxes} is next"),)
    note = "The next box is the first open one on the sheet."

    def settled(self, sheet: Sheet) -> bool | None:
        return None if self.boxes else False

    def worth_trying(self, sheet: Sheet) -> bool:
        return sheet.rules.order == "forced" and super().worth_trying(sheet)

    def met(self, arrays: TurnArrays) -> Array:
        return arrays.open_bits & -arrays.open_bits & bits_of(self.boxes) != 0
