"""A box: first as a definition, then as the points that it pays for every roll."""

import dataclasses
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from yatzy_sim.dice import DiceSet, dice_words
from yatzy_sim.errors import InputError
from yatzy_sim.rules.limits import MAX_POINTS
from yatzy_sim.rules.names import FACE_NAMES
from yatzy_sim.rules.patterns import Scoring, UsersScoring, scoring, showing
from yatzy_sim.support.arguments import whole_number


@dataclass(frozen=True)
class Box:
    """Plain data but for `scoring`, so that rules can be compared, pickled and saved."""

    name: str
    text: str
    points: tuple[int, ...]  # by roll
    face: int  # 0 in the lower section
    served: int  # added to any points when no die was rerolled
    joker_points: int | None
    after: str | None = None  # it pays only once that box holds points
    scoring: Scoring | None = dataclasses.field(default=None, compare=False)  # for other dice

    def definition(self, dice: DiceSet) -> "BoxDefinition":
        """What this box was made from for `dice`, so that it can be made for other dice."""
        if self.scoring is None:
            raise InputError(
                f"cannot change the dice: these rules were saved or pickled, so box {self.name!r} "
                f"has only its points for {dice_words(dice.number)}. Make the rules again from "
                "their source"
            )
        extras = self.face, self.served, self.joker_points, self.after
        definition = BoxDefinition(self.name, self.scoring, *extras)
        if definition.for_dice(dice) != self:
            raise InputError(
                f"cannot change the dice: the function of box {self.name!r} no longer pays what it "
                "did, perhaps since a variable that it reads has changed. Change the dice first"
            )
        return definition

    def to_data(self) -> dict[str, Any]:
        """As JSON's types. A box that does not wait is stored as format 1 has it."""
        left_out = ("scoring", "after") if self.after is None else ("scoring",)
        return {name: value for name, value in vars(self).items() if name not in left_out}


@dataclass(frozen=True)
class BoxDefinition:
    name: str
    scoring: Scoring
    face: int = 0
    served: int = 0
    joker_points: int | None = None
    after: str | None = None

    def for_dice(self, dice: DiceSet) -> Box:
        points, lowest = [], 0 if isinstance(self.scoring, UsersScoring) else -MAX_POINTS
        for roll in dice.rolls:
            where = f"box {self.name!r} for the roll {dice.text(roll)} {roll}"
            try:
                paid = self.scoring.pays(roll)
            except Exception as error:
                raise InputError(
                    f"the function of {where} raised {type(error).__name__}: {error}"
                ) from error
            points.append(whole_number(paid, f"the points of {where}", lowest, MAX_POINTS))
        extras = self.face, self.served, self.joker_points, self.after
        return Box(self.name, self.scoring.text, tuple(points), *extras, self.scoring)


def upper_box(face: int) -> BoxDefinition:
    return BoxDefinition(FACE_NAMES[face - 1], scoring(showing(face), "matched"), face)


def for_other_faces(
    boxes: Sequence[BoxDefinition], faces: int, other: int
) -> tuple[BoxDefinition, ...]:
    """An upper section loses the boxes of faces that are gone, and gains one for each new face."""
    names, has_upper = {box.name for box in boxes}, any(box.face for box in boxes)
    new = [upper_box(face + 1) for face in range(faces, other)] if has_upper else []
    return (*(x for x in boxes if x.face <= other), *(x for x in new if x.name not in names))


def check_can_be_met(boxes: Sequence[Box], dice: DiceSet, other: DiceSet) -> None:
    """Refuse boxes that pay with `dice`, but never with `other`. `boxes` are made for `other`."""
    idle = (box for box in boxes if not any(box.points))
    if unmet := [x.name for x in idle if any(x.definition(other).for_dice(dice).points)]:
        raise InputError(
            f"no roll of {dice_words(other.number)} with {other.faces} faces can meet "
            f"{', '.join(map(repr, unmet))}. Take {'those boxes' if unmet[1:] else 'that box'} "
            "off the card first, with `without`"
        )
