"""A box: first as a definition, then as the points that it pays for every roll."""

import dataclasses
from dataclasses import dataclass
from typing import Any

from yatzy_sim.dice import all_rolls, dice_text
from yatzy_sim.errors import InputError
from yatzy_sim.rules.limits import MAX_POINTS
from yatzy_sim.rules.patterns import Scoring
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

    def for_other_dice(self, dice: int, other: int) -> "Box":
        """This box, which was made for `dice` dice, for `other` dice."""
        if self.scoring is None:
            raise InputError(
                f"cannot change the dice: these rules were saved or pickled, so box {self.name!r} "
                f"has only its points for {dice} dice. Make the rules again from their source"
            )
        extras = self.face, self.served, self.joker_points, self.after
        definition = BoxDefinition(self.name, self.scoring, *extras)
        if definition.for_dice(dice) != self:
            raise InputError(
                f"cannot change the dice: the function of box {self.name!r} no longer pays what it "
                "did, perhaps since a variable that it reads has changed. Change the dice first"
            )
        return definition.for_dice(other)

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

    def for_dice(self, dice: int) -> Box:
        points = []
        for roll in all_rolls(dice):
            where = f"box {self.name!r} for the roll {dice_text(roll)} {roll}"
            try:
                paid = self.scoring.pays(roll)
            except Exception as error:
                raise InputError(
                    f"the function of {where} raised {type(error).__name__}: {error}"
                ) from error
            points.append(whole_number(paid, f"the points of {where}", 0, MAX_POINTS))
        extras = self.face, self.served, self.joker_points, self.after
        return Box(self.name, self.scoring.text, tuple(points), *extras, self.scoring)
