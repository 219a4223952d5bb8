"""`Card`: one player's score card."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

import numpy as np

from yatzy_sim.dice import DiceLike, all_rolls, dice_text, parse_roll
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.rules.lookup import RulesLike, variant
from yatzy_sim.rules.names import box_index
from yatzy_sim.rules.ruleset import Rules
from yatzy_sim.rules.tables import ARMED, FILLED_SHIFT, fill_box, holdable, legal_boxes
from yatzy_sim.support.arguments import brief, flag, whole_number
from yatzy_sim.support.display import Shown, View


class Card(Shown):
    """An immutable score card: `Card("yatzy", {"sixes": 18, "chance": 22})`."""

    __slots__ = ("_extra_bonuses", "_points", "_rules")

    def __init__(
        self, rules: RulesLike, points: Mapping[str, int] | None = None, extra_bonuses: int = 0
    ) -> None:
        self._rules = variant(rules)
        if points is not None and not isinstance(points, Mapping):
            raise InputTypeError(f"a card's points are a dict of box: points, not {brief(points)}")
        names, filled = self._rules.box_names, {}
        for name, value in (points or {}).items():
            box = box_index(name, names)
            if box in filled:
                raise InputError(f"the box {names[box]!r} is given twice")
            filled[box] = whole_number(value, f"the points in {names[box]!r}", 0)
        self._points = {names[box]: filled[box] for box in sorted(filled)}
        self._extra_bonuses = whole_number(extra_bonuses, "extra_bonuses", 0)
        self._check_points(filled)
        self._check_extra_bonuses(filled)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def points(self) -> Mapping[str, int]:
        """The filled boxes, in card order."""
        return MappingProxyType(self._points)

    @property
    def extra_bonuses(self) -> int:
        return self._extra_bonuses

    @property
    def open(self) -> tuple[str, ...]:
        return tuple(name for name in self._rules.box_names if name not in self._points)

    @property
    def upper_total(self) -> int:
        return sum(self._points.get(name, 0) for name in self._rules.upper_boxes)

    @property
    def total(self) -> int:
        """The boxes' points and the bonuses won so far."""
        extra = self._extra_bonuses * self._rules.extra_bonus
        return sum(self._points.values()) + self._upper_bonus + extra

    def options(self, dice: DiceLike, served: bool = False) -> dict[str, int]:
        """Each legal box for these dice, and how much filling it raises the total."""
        roll, tables = parse_roll(dice, self._rules.dice), self._rules._tables
        return {
            self._rules.box_names[box]: int(fill_box(tables, self._key, roll, box, points)[0])
            for box, points in self._legal_points(roll, served).items()
        }

    def fill(self, box: str, dice: DiceLike, served: bool = False) -> Card:
        """The card after writing these dice in `box`."""
        rules = self._rules
        column, roll = box_index(box, rules.box_names), parse_roll(dice, rules.dice)
        name, legal = rules.box_names[column], self._legal_points(roll, served)
        if name in self._points:
            raise InputError(f"the box {name!r} is already filled")
        if column not in legal:
            raise InputError(
                f"{dice_text(all_rolls(rules.dice)[roll])} may not go in {name!r} on this card. "
                f"The legal boxes are: {', '.join(rules.box_names[box] for box in legal)}"
            )
        extra = bool(self._key & ARMED and rules._tables.alike[roll])
        return Card(rules, {**self._points, name: legal[column]}, self._extra_bonuses + extra)

    @property
    def _upper_bonus(self) -> int:
        tables = self._rules._tables
        return tables.bonus_points if self.upper_total >= tables.threshold else 0

    @property
    def _key(self) -> int:
        filled = sum(1 << self._rules.box_names.index(name) for name in self._points)
        armed = ARMED if self._rules.extra_bonus and self._points.get("yatzy") else 0
        needed = max(self._rules._tables.threshold - self.upper_total, 0)
        return filled << FILLED_SHIFT | armed | needed

    def _legal_points(self, roll: int, served: bool) -> dict[int, int]:
        tables = self._rules._tables
        legal, layer = legal_boxes(tables, self._key, roll, flag(served, "served"))
        row = tables.points[layer, roll].tolist()
        return {box: points for box, points in enumerate(row) if legal >> box & 1}

    def _check_points(self, filled: dict[int, int]) -> None:
        tables = self._rules._tables
        for box, points in filled.items():
            name = self._rules.box_names[box]
            if points not in (possible := holdable(tables, box)):
                listing = ", ".join(map(str, possible))
                if len(possible) > 20:
                    listing = f"{len(possible)} values from {possible[0]} to {possible[-1]}"
                raise InputError(f"the box {name!r} cannot hold {points}. It can hold {listing}")
            if points not in tables.points[:2, :, box] and (
                name == "yatzy" or "yatzy" not in self._points
            ):
                raise InputError(
                    f"{points} in {name!r} takes a joker, which needs a filled 'yatzy' box first"
                )

    def _check_extra_bonuses(self, filled: dict[int, int]) -> None:
        if not self._extra_bonuses:
            return
        if not self._rules.extra_bonus:
            raise InputError(f"{self._rules._title} has no extra bonus, so extra_bonuses must be 0")
        if not self._key & ARMED:
            raise InputError("extra bonuses need points in the 'yatzy' box")
        tables = self._rules._tables
        # Each extra bonus also filled a box with five alike.
        alike_points = tables.points[:, np.flatnonzero(tables.alike)]
        if self._rules.joker == "forced":
            alike_points = alike_points[2:]
        most = sum(
            points in alike_points[:, :, box]
            for box, points in filled.items()
            if 1 << box != tables.yatzy_box
        )
        if self._extra_bonuses > most:
            raise InputError(
                f"{self._extra_bonuses} extra bonuses are impossible: each fills another box, "
                f"and {most} on this card could hold such a roll"
            )

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash((self._rules, tuple(self._points.items()), self._extra_bonuses))

    def __reduce__(self) -> tuple[Any, ...]:
        return Card, (self._rules, self._points, self._extra_bonuses)

    def _view_(self) -> View:
        facts: dict[str, object] = {n: self._points.get(n, "open") for n in self._rules.box_names}
        if self._rules._tables.bonus_points:
            progress = f"{self.upper_total} of {self._rules.bonus_threshold}"
            facts["upper bonus"] = f"{self._upper_bonus} ({progress})"
        if self._rules.extra_bonus:
            facts["extra bonus"] = self._extra_bonuses * self._rules.extra_bonus
        return View(f"Card: {self._rules._title}", {**facts, "total": self.total})


def card_for(rules: Rules, card: object) -> Card:
    """A card that belongs to `rules`: `card` itself, an empty one for None, or one from a dict."""
    if card is None or isinstance(card, Mapping):
        return Card(rules, card)
    if not isinstance(card, Card):
        raise InputTypeError(f"expected a Card, not {brief(card)}")
    if card.rules != rules:
        raise InputError(
            f"this card was made for other rules ({card.rules._title}) than these ({rules._title})"
        )
    return card
