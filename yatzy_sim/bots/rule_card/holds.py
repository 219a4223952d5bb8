"""The steps that say which dice to keep."""

import dataclasses
from collections.abc import Iterator

import numpy as np

from yatzy_sim.bots.rule_card.rules import NUMBERS, Glance, Step, bits_of, first_move, ranked
from yatzy_sim.bots.rule_card.sheet import RUNS, UPPER, Kind, Sheet, listed
from yatzy_sim.dice import FACES, Dice
from yatzy_sim.support.compiled import Array

# The dice to keep, provided that one of these boxes (as bits) is open.
Options = Iterator[tuple[Dice, int]]
_ANY_BOX = -1
_WORTH_A_TURN = 15  # points


class Hold(Step):
    """A step that is written for one roll and played from a table of all rolls."""

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        """The holds in order of preference."""
        raise NotImplementedError

    def possible(self, sheet: Sheet) -> bool:
        return bool(self._tables(sheet)[0].any())

    def moves(self, glance: Glance) -> Array:
        boxes, holds = (table.take(glance.rolls, axis=1) for table in self._tables(glance.sheet))
        return first_move(boxes & glance.open_bits != 0, holds)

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


def _faces_from(lowest: int, joiner: str = "or") -> str:
    if lowest <= 3:
        return f"{lowest}s or higher"
    return listed([f"{face}s" for face in FACES[lowest - 1 :]], joiner)


class Stop(Hold):
    def __init__(self, *kinds: Kind) -> None:
        self.kinds = kinds

    def words(self, sheet: Sheet) -> str:
        return f"stop if the dice make an open {sheet.names(sheet.boxes(self.kinds))}"

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        if made := [box for box in sheet.boxes(self.kinds) if sheet.pay(box, roll)]:
            yield roll, bits_of(made)


@dataclasses.dataclass(eq=False)
class Alike(Hold):
    """Every die of one face: the most common that qualifies, or else simply the highest."""

    count: int = 1
    lowest: int = 1
    upper_open: bool = False
    highest: bool = False

    def words(self, sheet: Sheet) -> str:
        if self.count == 1 and self.lowest == 1:
            dice = f"every die of the {'highest' if self.highest else 'most common'} face"
        elif self.count == 1:
            dice = f"every die of the most common face from {self.lowest} up"
        else:
            dice = f"{NUMBERS[self.count]} or more alike"
            if self.count == 2:
                dice = "the highest pair or better" if self.highest else "a pair or better"
            dice += f" ({_faces_from(self.lowest)})" if self.lowest > 1 else ""
        return f"keep {dice}" + (" whose upper box is open" if self.upper_open else "")

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        faces = [f for f in reversed(FACES) if f >= self.lowest and roll.count(f) >= self.count]
        for face in faces if self.highest else sorted(faces, key=roll.count, reverse=True):
            kept = (face,) * roll.count(face)
            if not self.upper_open:
                yield kept, _ANY_BOX
                return
            if boxes := sheet.boxes([UPPER[face - 1]]):
                yield kept, bits_of(boxes)


@dataclasses.dataclass(eq=False)
class TwoPairs(Hold):
    lowest: int = 1

    def words(self, sheet: Sheet) -> str:
        return "keep two pairs" + (f" ({_faces_from(self.lowest)})" if self.lowest > 1 else "")

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        paired = [face for face in roll if face >= self.lowest and roll.count(face) == 2]
        if len(paired) >= 4:
            yield tuple(paired[-4:]), _ANY_BOX


@dataclasses.dataclass(eq=False)
class Groups(Hold):
    lowest: int = 1

    def words(self, sheet: Sheet) -> str:
        faces = f" ({_faces_from(self.lowest)})" if self.lowest > 1 else ""
        return f"keep two or more groups of like dice{faces}"

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        grouped = tuple(face for face in roll if face >= self.lowest and roll.count(face) >= 2)
        if len(set(grouped)) >= 2:
            yield grouped, _ANY_BOX


class Toward(Hold):
    """One die of each face that a straight needs."""

    def __init__(self, count: int, *kinds: Kind) -> None:
        self.count, self.kinds = count, kinds

    def words(self, sheet: Sheet) -> str:
        names = sheet.names(sheet.boxes(self.kinds))
        dice = f"{NUMBERS[self.count]} or more dice" if self.count > 1 else "what you have"
        return f"keep {dice} toward an open {names}"

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        parts = [
            (max((tuple(f for f in run if f in roll) for run in RUNS[kind]), key=_size), 1 << box)
            for kind in self.kinds
            for box in sheet.boxes([kind])
        ]
        parts.sort(key=lambda part: _size(part[0]), reverse=True)
        return (part for part in parts if len(part[0]) >= self.count)


def _size(dice: Dice) -> tuple[int, int]:
    return len(dice), sum(dice)


@dataclasses.dataclass(eq=False)
class High(Hold):
    lowest: int

    def words(self, sheet: Sheet) -> str:
        return f"keep any {_faces_from(self.lowest, 'and')}, and reroll the rest"

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        yield tuple(face for face in roll if face >= self.lowest), _ANY_BOX


class StopForOther(Hold):
    def words(self, sheet: Sheet) -> str:
        boxes = self._boxes(sheet)
        return f"stop if {sheet.names(boxes)} is open and pays {sheet.good_score_words(boxes)}"

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        boxes = self._boxes(sheet)
        if good := [box for box in boxes if sheet.pay(box, roll) >= sheet.good_score(box)]:
            yield roll, bits_of(good)

    def _boxes(self, sheet: Sheet) -> list[int]:
        return [box for box in sheet.boxes([Kind.OTHER]) if sheet.good_score(box) >= _WORTH_A_TURN]


class TowardOther(Hold):
    """For boxes of no known kind that can be missed."""

    def words(self, sheet: Sheet) -> str:
        names = sheet.names(self._boxes(sheet))
        return f"keep as many dice as fit a roll that scores in an open {names}"

    def options(self, sheet: Sheet, roll: Dice) -> Options:
        counts, parts = sheet.counts[sheet.row[roll]], []
        for box in self._boxes(sheet):
            shared = np.minimum(sheet.counts[sheet.pays[box] > 0], counts)
            best = shared[np.lexsort((shared @ FACES, shared.sum(axis=1)))[-1]]
            parts.append((tuple(np.repeat(FACES, best).tolist()), 1 << box))
        yield from sorted(parts, key=lambda part: _size(part[0]), reverse=True)

    def _boxes(self, sheet: Sheet) -> list[int]:
        boxes = sheet.boxes([Kind.OTHER])
        return [box for box in boxes if sheet.pays[box].any() and not sheet.pays[box].all()]
