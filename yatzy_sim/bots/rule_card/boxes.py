"""The steps that say which box to fill."""

import dataclasses
import math

import numpy as np

from yatzy_sim.bots.rule_card.rules import NUMBERS, Glance, Step, first_move, ranked
from yatzy_sim.bots.rule_card.sheet import UPPER, Kind, Sheet
from yatzy_sim.support.compiled import Array


class Fill(Step):
    """A step that takes the first of its boxes that qualifies."""

    def boxes(self, sheet: Sheet) -> list[int]:
        raise NotImplementedError

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        """Boxes × games, and never true of an illegal box."""
        raise NotImplementedError

    def possible(self, sheet: Sheet) -> bool:
        return bool(self.boxes(sheet))

    def moves(self, glance: Glance) -> Array:
        boxes = self.boxes(glance.sheet)
        return first_move(self.qualifies(glance, boxes), ranked(boxes))


def _faces(sheet: Sheet, boxes: list[int]) -> Array:
    return np.array([sheet.kinds[box].value for box in boxes], np.int16)


def _showing(glance: Glance, boxes: list[int], count: int) -> Array:
    return glance.counts[_faces(glance.sheet, boxes) - 1] >= count


class Take(Fill):
    def __init__(self, *kinds: Kind, at_least: int = 1) -> None:
        self.kinds, self.at_least = kinds, at_least

    def boxes(self, sheet: Sheet) -> list[int]:
        return [box for box in sheet.boxes(self.kinds) if sheet.top_scores[box] >= self.at_least]

    def words(self, sheet: Sheet) -> str:
        boxes = self.boxes(sheet)
        names = sheet.names(boxes)
        if self.at_least == 0:
            return f"take {names}, even for 0"
        if all(pay == 0 or pay >= self.at_least for pay in sheet.pays[boxes].flat):
            return f"take {names} if it scores"
        return f"take {names} for {self.at_least} or more"

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        return glance.points[boxes] >= self.at_least


class TakeOther(Fill):
    def boxes(self, sheet: Sheet) -> list[int]:
        return sheet.boxes([Kind.OTHER])

    def words(self, sheet: Sheet) -> str:
        boxes = self.boxes(sheet)
        return f"take {sheet.names(boxes)} for {sheet.good_score_words(boxes)}"

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        return glance.points[boxes] >= [[glance.sheet.good_score(box)] for box in boxes]


@dataclasses.dataclass
class Upper(Fill):
    count: int
    faces: tuple[int, ...] = (6, 5, 4, 3, 2, 1)

    def boxes(self, sheet: Sheet) -> list[int]:
        return sheet.boxes(UPPER[face - 1] for face in self.faces)

    def words(self, sheet: Sheet) -> str:
        which = sheet.names(self.boxes(sheet))
        if len(self.faces) == len(UPPER) == len(sheet.rules.upper_boxes) == len(self.boxes(sheet)):
            which = f"the {'highest' if self.faces[0] == 6 else 'lowest'} upper box"
        return f"take {which} with {NUMBERS[self.count]} or more of its face"

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        return _showing(glance, boxes, self.count) & (glance.points[boxes] >= 0)


@dataclasses.dataclass
class OnCourse(Fill):
    """An upper box, if it leaves the others no more than their usual share of the bonus."""

    count: int = 0

    def boxes(self, sheet: Sheet) -> list[int]:
        return sheet.boxes(UPPER)

    def possible(self, sheet: Sheet) -> bool:
        return sheet.has_bonus and super().possible(sheet) and self._par(sheet) <= sheet.rules.dice

    def words(self, sheet: Sheet) -> str:
        dice = f" with {NUMBERS[self.count]} or more of its face" if self.count else ", even for 0,"
        rest = f"{NUMBERS[self._par(sheet)]} of each face still open"
        return f"take the lowest upper box{dice} after which {rest} would be enough for the bonus"

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        shares = self._par(glance.sheet) * _faces(glance.sheet, boxes)[:, None]
        expected = (glance.open[boxes] * shares).sum(axis=0, dtype=np.int16)
        behind = glance.turn.bonus_needed.astype(np.int16) - expected
        points = glance.points[boxes]
        return (points >= 0) & (points >= shares + behind) & _showing(glance, boxes, self.count)

    def _par(self, sheet: Sheet) -> int:
        """How many of every face the bonus takes."""
        return math.ceil(sheet.rules.bonus_threshold / _faces(sheet, self.boxes(sheet)).sum())


class WinBonus(Fill):
    def boxes(self, sheet: Sheet) -> list[int]:
        return list(reversed(range(len(sheet.rules.upper_boxes)))) if sheet.has_bonus else []

    def words(self, sheet: Sheet) -> str:
        return "take the highest upper box that wins the bonus"

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        needed = glance.turn.bonus_needed.astype(np.int16)
        return (needed > 0) & (glance.points[boxes] >= needed)


@dataclasses.dataclass
class Most(Fill):
    at_least: int = 0
    lower: bool = False

    def boxes(self, sheet: Sheet) -> list[int]:
        columns = range(len(sheet.rules.upper_boxes) if self.lower else 0, len(sheet.kinds))
        return [box for box in columns if sheet.top_scores[box] >= self.at_least]

    def words(self, sheet: Sheet) -> str:
        which = "lower box" if self.lower and sheet.rules.upper_boxes else "box"
        enough = f"if that is {self.at_least} or more" if self.at_least else "even 0"
        return f"take the {which} that pays most, {enough}"

    def qualifies(self, glance: Glance, boxes: list[int]) -> Array:
        points = glance.points[boxes]
        return (points == points.max(axis=0)) & (points >= self.at_least)
