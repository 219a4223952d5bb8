"""Sentences for what the habits of searched cards showed to be missing."""

import numpy as np

from yatzy_sim.bots.rule_card.boxes import Fill
from yatzy_sim.bots.rule_card.glance import Glance
from yatzy_sim.bots.rule_card.holds import ANY_BOX, LOWEST_FACE, High, Hold, Options
from yatzy_sim.bots.rule_card.sheet import UPPER, Sheet
from yatzy_sim.bots.rule_card.slots import Choice, DiceCount, Number, slot
from yatzy_sim.bots.rule_card.vocabulary import Condition, Wording, kind
from yatzy_sim.dice import FACES, Dice
from yatzy_sim.support.compiled import Array

_MOST_SHORT = 36  # points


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
class LeastShort(Fill):
    each: int = slot(DiceCount(), default=3)
    by: int = slot(Number(lambda sheet: range(1, 13), 0, _MOST_SHORT), default=6)

    wordings = (
        Wording(
            "take the upper box that is fewest points short of {each} of its face, if {by} or fewer"
        ),
    )

    def tried(self, sheet: Sheet) -> list[int]:
        return sorted(sheet.boxes(UPPER))

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        points = glance.points[boxes]
        short = self.each * glance.sheet.faces(boxes)[:, None] - points
        short += (points < 0) * np.int16(2 * _MOST_SHORT)
        return (short == short.min(axis=0)) & (short <= self.by)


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
