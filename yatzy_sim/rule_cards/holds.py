"""The steps that say which dice to keep."""

from collections.abc import Iterable, Iterator
from typing import ClassVar

import numpy as np

from yatzy_sim.dice import Dice
from yatzy_sim.rule_cards.sheet import RUNS, UPPER, Kind, Sheet
from yatzy_sim.rule_cards.slots import (
    HIGH_FACES,
    LOWEST_FACE,
    Boxes,
    Choice,
    DiceCount,
    Number,
    Points,
    slot,
)
from yatzy_sim.rule_cards.turn_arrays import TurnArrays, bits_of, first_move, ranked
from yatzy_sim.rule_cards.vocabulary import Step, Wording, kind
from yatzy_sim.rule_cards.words import FACES
from yatzy_sim.support.compiled import Array

# The dice to keep, provided that one of these boxes (as bits) is open.
Options = Iterator[tuple[Dice, int]]
ANY_BOX = -1
_GROUP_SUMS = (1, 2, 3, 4, 5, 6, 8, 9, 10, 12, 15)
_HIGHEST_SUM = "keep the face{upper_open} whose dice add up to most"


class Hold(Step):
    """A step that keeps dice. `options` handles one roll, and is tabulated for all rolls."""

    # If true, a box that waits for another box counts as open only once it can pay.
    needs_points: ClassVar[bool] = False

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        """The holds in order of preference."""
        raise NotImplementedError

    def possible(self, sheet: Sheet) -> bool:
        return any(True for roll in sheet.rolls for _ in self.options(sheet, roll))

    def moves(self, arrays: TurnArrays) -> Array:
        boxes, holds = (table.take(arrays.rolls, axis=1) for table in self._tables(arrays.sheet))
        counted = arrays.paying_bits if self.needs_points else arrays.open_bits
        return first_move(boxes & counted != 0, holds)

    def _tables(self, sheet: Sheet) -> tuple[Array, Array]:
        """Options × rolls: the boxes of which one must be open, and the dice to keep."""
        if self not in sheet.tables:
            options = [list(self.options(sheet, roll)) for roll in sheet.rolls]
            boxes, holds = np.zeros((2, max(1, *map(len, options)), len(options)), np.int64)
            for row, roll in enumerate(sheet.rolls):
                for rank, (kept, needed) in enumerate(options[row]):
                    boxes[rank, row], holds[rank, row] = needed, _positions(kept, roll)
            sheet.tables[self] = boxes.astype(sheet.box_bits.dtype), ranked(holds)
        return sheet.tables[self]


def _positions(kept: Dice, roll: Dice) -> int:
    return bits_of([i for i, face in enumerate(roll) if roll[:i].count(face) < kept.count(face)])


def _size(dice: Dice) -> tuple[int, int]:
    return len(dice), sum(dice)


def _largest_first(parts: Iterable[tuple[Dice, int]]) -> list[tuple[Dice, int]]:
    return sorted(parts, key=lambda part: _size(part[0]), reverse=True)


@kind
class Alike(Hold):
    """Every die of one face: the most common that qualifies, or else simply the highest."""

    count: int = slot(DiceCount(), default=1)
    lowest: int = slot(LOWEST_FACE, default=1)
    upper_open: bool = slot(Choice({False: "", True: " whose upper box is open"}), default=False)
    highest: bool = slot(Choice({False: "most common", True: "highest"}), default=False)

    wordings = (
        Wording("keep every die of the {highest} face{lowest}{upper_open}", count=1),
        Wording("keep a pair or better{lowest}{upper_open}", count=2, highest=False),
        Wording("keep the highest pair or better{lowest}{upper_open}", count=2, highest=True),
        Wording("keep {count} or more alike{lowest}{upper_open}", highest=False),
    )

    def __post_init__(self) -> None:
        if self.count > 2:  # two such groups are equally large, so the highest is kept anyway
            object.__setattr__(self, "highest", False)

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        faces = [f for f in reversed(FACES) if f >= self.lowest and roll.count(f) >= self.count]
        for face in faces if self.highest else sorted(faces, key=roll.count, reverse=True):
            kept = (face,) * roll.count(face)
            if not self.upper_open:
                yield kept, ANY_BOX
                return
            if boxes := sheet.boxes([UPPER[face - 1]]):
                yield kept, bits_of(boxes)


@kind
class TwoPairs(Hold):
    lowest: int = slot(LOWEST_FACE, default=1)

    wordings = (Wording("keep two pairs{lowest}"),)
    note = "Two pairs to keep are exactly two dice of each of two faces."

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        paired = [face for face in roll if face >= self.lowest and roll.count(face) == 2]
        if len(paired) >= 4:
            yield tuple(paired[-4:]), ANY_BOX


@kind
class Groups(Hold):
    lowest: int = slot(LOWEST_FACE, default=1)

    wordings = (Wording("keep every pair or better{lowest}, if there are at least two"),)

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        grouped = tuple(face for face in roll if face >= self.lowest and roll.count(face) >= 2)
        if len(set(grouped)) >= 2:
            yield grouped, ANY_BOX


@kind
class Toward(Hold):
    """One die of each face that a straight needs."""

    boxes: tuple[int, ...] = slot(Boxes(lambda sheet: sheet.boxes(RUNS), "straights"))
    count: int = slot(DiceCount(), default=1)

    wordings = (
        Wording("keep as many dice as you can toward an open {boxes}", count=1),
        Wording("keep {count} or more dice toward an open {boxes}"),
    )

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        def part(box: int) -> Dice:
            runs = RUNS[sheet.kinds[box]]
            return max((tuple(face for face in run if face in roll) for run in runs), key=_size)

        parts = _largest_first((part(box), 1 << box) for box in self.boxes)
        return (part for part in parts if len(part[0]) >= self.count)


def missable(sheet: Sheet) -> list[int]:
    return [box for box, pays in enumerate(sheet.pays) if pays.any() and not pays.all()]


def best_fit(sheet: Sheet, box: int, roll: Dice) -> Dice:
    """The most dice, and then the highest, that the roll shares with one that scores in the box."""
    shared = np.minimum(sheet.counts[sheet.pays[box] > 0], sheet.counts[sheet.row[roll]])
    best = shared[np.lexsort((shared @ FACES, shared.sum(axis=1)))[-1]]
    return tuple(np.repeat(FACES, best).tolist())


@kind
class BestFit(Hold):
    """Keeps the dice that a scoring roll has too. It works for any box, house boxes included."""

    boxes: tuple[int, ...] = slot(Boxes(missable, "boxes that can be missed"))

    wordings = (
        Wording("keep the most dice that can be part of a scoring roll for an open {boxes}"),
    )
    needs_points = True

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        yield from _largest_first((best_fit(sheet, box, roll), 1 << box) for box in self.boxes)


@kind
class High(Hold):
    lowest: int = slot(HIGH_FACES)

    wordings = (
        Wording("keep all the dice", lowest=1),
        Wording("keep any {lowest}, and reroll the rest"),
    )

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        yield tuple(face for face in roll if face >= self.lowest), ANY_BOX


@kind
class RerollAll(Hold):
    wordings = (Wording("reroll all the dice"),)

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        yield (), ANY_BOX


@kind
class Stop(Hold):
    boxes: tuple[int, ...] = slot(Boxes())
    at_least: int = slot(Points(least=1), default=1)

    wordings = (
        Wording("stop if the dice make an open {boxes}", at_least=1),
        Wording("stop if {boxes} is open and pays {at_least} or more"),
    )
    needs_points = True

    def worth_trying(self, sheet: Sheet) -> bool:
        return self.at_least in sheet.thresholds(self.boxes) and self.possible(sheet)

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        if made := [box for box in self.boxes if sheet.pay(box, roll) >= self.at_least]:
            yield roll, bits_of(made)


@kind
class StopForGood(Hold):
    boxes: tuple[int, ...] = slot(Boxes())

    wordings = (
        Wording("stop if {boxes} is open and pays at least three quarters of its top score"),
    )
    needs_points = True

    def worth_trying(self, sheet: Sheet) -> bool:
        return all(sheet.kinds[box] is Kind.OTHER for box in self.boxes)

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        if good := [box for box in self.boxes if sheet.pay(box, roll) >= sheet.good_score(box)]:
            yield roll, bits_of(good)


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
    lowest: int = slot(HIGH_FACES)

    wordings = (Wording("keep {count} or more alike, and with them any {lowest}"),)

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        most = max(reversed(roll), key=roll.count)
        if roll.count(most) >= self.count:
            yield tuple(face for face in roll if face == most or face >= self.lowest), ANY_BOX


@kind
class HighestSum(Hold):
    upper_open: bool = slot(Choice({False: "", True: " with an open upper box"}), default=False)
    at_least: int = slot(Number(lambda sheet: _GROUP_SUMS, 1, 36), default=1)

    wordings = (
        Wording(_HIGHEST_SUM, at_least=1),
        Wording(f"{_HIGHEST_SUM}, if that is {{at_least}} or more"),
    )

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        groups = [(face,) * roll.count(face) for face in set(roll)]
        for kept in sorted(groups, key=lambda dice: (sum(dice), len(dice)), reverse=True):
            boxes = bits_of(sheet.boxes([UPPER[kept[0] - 1]])) if self.upper_open else ANY_BOX
            if boxes and sum(kept) >= self.at_least:
                yield kept, boxes


@kind
class FitNext(Hold):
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
