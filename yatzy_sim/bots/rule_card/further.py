"""Sentences for what the habits of searched cards showed to be missing."""

import numpy as np
from numpy.typing import ArrayLike

from yatzy_sim.bots.rule_card.boxes import Fill
from yatzy_sim.bots.rule_card.glance import Glance, bits_of
from yatzy_sim.bots.rule_card.holds import ANY_BOX, LOWEST_FACE, High, Hold, Options
from yatzy_sim.bots.rule_card.sheet import UPPER, Sheet
from yatzy_sim.bots.rule_card.slots import Choice, DiceCount, Number, slot
from yatzy_sim.bots.rule_card.vocabulary import Condition, Wording, kind
from yatzy_sim.dice import FACES, Dice
from yatzy_sim.support.compiled import Array

_MOST_SHORT = 36  # points
_GROUP_SUMS = (1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 15)
_RICHEST = "keep the face{upper_open} whose dice add up to most"


@kind
class InARow(Hold):
    count: int = slot(DiceCount(least=2))
    inner: bool = slot(Choice({False: "", True: " with no 1 or 6"}), default=False)

    wordings = (Wording("keep {count} or more in a row{inner}"),)

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        faces = FACES[1:-1] if self.inner else FACES
        for length in range(len(faces), self.count - 1, -1):
            for first in reversed(range(len(faces) - length + 1)):
                if set(run := faces[first : first + length]) <= set(roll):
                    yield run, ANY_BOX
                    return


@kind
class AlikeAndHigh(Hold):
    count: int = slot(DiceCount(least=2))
    lowest: int = slot(High.slots["lowest"])

    wordings = (Wording("keep {count} or more alike, and with them any {lowest}"),)

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        most = max(reversed(roll), key=roll.count)
        if roll.count(most) >= self.count:
            yield tuple(face for face in roll if face == most or face >= self.lowest), ANY_BOX


@kind
class Richest(Hold):
    upper_open: bool = slot(Choice({False: "", True: " with an open upper box"}), default=False)
    at_least: int = slot(Number(lambda sheet: _GROUP_SUMS, 1, 36), default=1)

    wordings = (
        Wording(_RICHEST, at_least=1),
        Wording(f"{_RICHEST}, if that is {{at_least}} or more"),
    )

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        groups = [(face,) * roll.count(face) for face in set(roll)]
        for kept in sorted(groups, key=lambda dice: (sum(dice), len(dice)), reverse=True):
            boxes = bits_of(sheet.boxes([UPPER[kept[0] - 1]])) if self.upper_open else ANY_BOX
            if boxes and sum(kept) >= self.at_least:
                yield kept, boxes


def _short_of(step: str) -> tuple[Wording, ...]:
    return (
        Wording(f"{step}, if it does not fall short", by=0),
        Wording(f"{step}, if {{by}} or fewer points short"),
    )


@kind
class NearTop(Fill):
    by: int = slot(Number(lambda sheet: range(16), 0, _MOST_SHORT))

    wordings = _short_of("take the lower box that is nearest its top score")

    def tried(self, sheet: Sheet) -> list[int]:
        return list(range(len(sheet.rules.upper_boxes), len(sheet.kinds)))

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        return _least_short(glance, boxes, [glance.sheet.top_scores[box] for box in boxes], self.by)


@kind
class LeastShort(Fill):
    each: int = slot(DiceCount(), default=3)
    by: int = slot(Number(lambda sheet: range(13), 0, _MOST_SHORT), default=6)

    wordings = _short_of("take the upper box that does best against {each} of its face")
    note = "Against three of its face, 8 in fours is 4 points short, and 16 is 4 points over."

    def tried(self, sheet: Sheet) -> list[int]:
        return sorted(sheet.boxes(UPPER))

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        return _least_short(glance, boxes, self.each * glance.sheet.faces(boxes), self.by)


def _least_short(glance: Glance, boxes: list[int], aims: ArrayLike, most: int) -> Array:
    points = glance.points[boxes]
    short = np.array(aims, np.int16)[:, None] - points
    short += (points < 0) * np.int16(2 * _MOST_SHORT)
    return (short == short.min(axis=0)) & (short <= most)


@kind
class Showing(Condition):
    count: int = slot(DiceCount(least=2))
    shown: bool = slot(Choice({True: "show", False: "don't show|do not show"}), default=True)
    lowest: int = slot(LOWEST_FACE, default=1)

    wordings = (Wording("the dice {shown} {count} or more alike{lowest}"),)

    def settled(self, sheet: Sheet) -> bool | None:
        return None if self.count <= sheet.rules.dice else not self.shown

    def met(self, glance: Glance) -> Array:
        return (glance.counts[self.lowest - 1 :].max(axis=0) >= self.count) == self.shown
