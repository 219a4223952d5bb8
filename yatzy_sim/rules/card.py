"""`Card`: one player's score card."""

from __future__ import annotations

from collections.abc import Mapping
from types import MappingProxyType
from typing import Any

from yatzy_sim.dice import DiceLike
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.rules.box_lookup import box_dict, box_tuple, standard_names
from yatzy_sim.rules.card_points import PointsLike, is_points, read_points
from yatzy_sim.rules.keys import is_armed, pack, with_saved_rolls
from yatzy_sim.rules.lookup import RulesLike, variant
from yatzy_sim.rules.names import box_index
from yatzy_sim.rules.ruleset import Rules
from yatzy_sim.rules.settings import ORDER_TEXTS
from yatzy_sim.rules.shown_names import shown_name
from yatzy_sim.rules.tables import (
    boxes_after_yatzy,
    boxes_in_turn,
    fill_box,
    legal_boxes,
    most_carried,
    open_boxes,
    paid_by_further_alike,
    stages,
    upper_bonus,
)
from yatzy_sim.support.arguments import brief, flag, whole_number
from yatzy_sim.support.display import Shown, View


class Card(Shown):
    """An immutable score card: `Card("yatzy", {"sixes": 18, "chance": 22})`.

    The points may also be a pandas row or column. None, NaN or "" leaves a box open.
    """

    __slots__ = ("_extra_bonuses", "_points", "_rules", "_saved_rolls")

    def __init__(
        self,
        rules: RulesLike,
        points: PointsLike | None = None,
        extra_bonuses: int = 0,
        *,
        saved_rolls: int = 0,
    ) -> None:
        self._rules = variant(rules)
        names, worth = self._rules.box_names, self._rules.extra_bonus
        filled, sums = read_points({} if points is None else points, names)
        self._points = {names[box]: filled[box] for box in sorted(filled)}
        self._extra_bonuses = whole_number(extra_bonuses, "extra_bonuses", 0)
        if worth and not self._extra_bonuses:  # a row of a result's frame has them as points
            self._extra_bonuses = sums.get("extra_bonus", 0) // worth
        self._saved_rolls = whole_number(saved_rolls, "saved_rolls", 0)
        self._check_saved_rolls()
        self._check_order(filled)
        self._check_points(filled)
        self._check_extra_bonuses(filled)
        self._check_sums(sums)

    @property
    def rules(self) -> Rules:
        return self._rules

    @property
    def points(self) -> Mapping[str, int]:
        """The filled boxes, in card order."""
        return MappingProxyType(box_dict(self._points, standard_names(self._rules.box_names)))

    @property
    def extra_bonuses(self) -> int:
        return self._extra_bonuses

    @property
    def saved_rolls(self) -> int:
        """The unused rolls that it carries into the next turn."""
        return self._saved_rolls

    @property
    def open(self) -> tuple[str, ...]:
        boxes = self._rules.box_names
        return box_tuple((box for box in boxes if box not in self._points), standard_names(boxes))

    @property
    def upper_total(self) -> int:
        return sum(self._points.get(name, 0) for name in self._rules.upper_boxes)

    @property
    def total(self) -> int:
        """The boxes' points and the bonuses won so far."""
        return sum(self._points.values()) + sum(bonuses_of(self))

    def options(self, dice: DiceLike, served: bool = False) -> dict[str, int]:
        """Each legal box for these dice, and how much filling it raises the total."""
        roll, tables = self._rules._dice.parse_roll(dice), self._rules._tables
        return {
            self._rules.box_names[box]: int(fill_box(tables, self._key, roll, box, points)[0])
            for box, points in self._legal_points(roll, served).items()
        }

    def fill(
        self, box: str, dice: DiceLike, served: bool = False, *, rolls_left: int | None = None
    ) -> Card:
        """The card after writing these dice in `box`.

        `rolls_left` are saved, as far as the rules allow. By default there are none, or all if the
        dice were served.
        """
        rules, most = self._rules, rerolls_of(self)
        left = most * flag(served, "served") if rolls_left is None else rolls_left
        saved = min(whole_number(left, "rolls_left", 0, most), rules._tables.most_saved)
        column, roll = box_index(box, rules.box_names), rules._dice.parse_roll(dice)
        if column not in (legal := self._legal_points(roll, served)):
            raise illegal_box(rules, self._key, roll, column)
        gain = int(fill_box(rules._tables, self._key, roll, column, legal[column])[0])
        return card_with(self, {rules.box_names[column]: legal[column]}, self.total + gain, saved)

    @property
    def _key(self) -> int:
        filled = sum(1 << self._rules.box_names.index(name) for name in self._points)
        armed = bool(self._rules._tables.arming_box and self._points.get("yatzy"))
        needed = max(self._rules._tables.threshold - self.upper_total, 0)
        return with_saved_rolls(pack(filled, needed, armed), self._saved_rolls)

    def _legal_points(self, roll: int, served: bool) -> dict[int, int]:
        tables = self._rules._tables
        legal, layer = legal_boxes(tables, self._key, roll, flag(served, "served"))
        row = tables.points[layer, roll].tolist()
        return {box: points for box, points in enumerate(row) if legal >> box & 1}

    def _check_saved_rolls(self) -> None:
        rules, turns = self._rules, len(self._points)
        if self._saved_rolls and not rules._tables.most_saved:
            raise InputError(f"{rules._title} has no saved rolls, so saved_rolls must be 0")
        if self._saved_rolls > (most := most_carried(rules._tables, turns)):
            raise InputError(
                f"after {turns} turn{'s' * (turns != 1)} of {rules._title}, a card has at most "
                f"{most} saved rolls, not {self._saved_rolls}"
            )

    def _check_order(self, filled: dict[int, int]) -> None:
        rules = self._rules
        if rules.order == "free":
            return
        in_turn = boxes_in_turn(rules._tables, self._key)
        stage = next((bits for bits in stages(rules._tables) if bits & in_turn), None)
        for box in sorted(filled):
            if stage is not None and 1 << box > stage:
                raise InputError(
                    f"{rules.box_names[box]!r} cannot be filled while {self.open[0]!r} is open: "
                    f"in {rules._title} {ORDER_TEXTS[rules.order]}"
                )

    def _check_points(self, filled: dict[int, int]) -> None:
        tables = self._rules._tables
        for box, points in filled.items():
            name = self._rules.box_names[box]
            possible, needs_joker = self._rules._holdable[box]
            if points not in possible:
                listing = ", ".join(map(str, possible))
                if len(possible) > 20:
                    listing = f"{len(possible)} values from {possible[0]} to {possible[-1]}"
                raise InputError(f"the box {name!r} cannot hold {points}. It can hold {listing}")
            if points in needs_joker and not (
                "yatzy" in self._points and boxes_after_yatzy(tables) >> box & 1
            ):
                raise InputError(
                    f"{points} in {name!r} takes a joker, which needs a filled 'yatzy' box first"
                )
            if points and tables.waiting_boxes >> box & 1 and not is_armed(self._key):
                raise InputError(
                    f"the box {name!r} cannot hold {points}: it pays only once the 'yatzy' box "
                    "holds points"
                )

    def _check_extra_bonuses(self, filled: dict[int, int]) -> None:
        if not self._extra_bonuses:
            return
        if not self._rules.extra_bonus:
            raise InputError(f"{self._rules._title} has no extra bonus, so extra_bonuses must be 0")
        if not is_armed(self._key):
            raise InputError("extra bonuses need points in the 'yatzy' box")
        tables = self._rules._tables
        # Each extra bonus also filled a box with five alike.
        later = boxes_after_yatzy(tables)
        most = sum(
            points in paid_by_further_alike(tables, box)
            for box, points in filled.items()
            if later >> box & 1
        )
        if self._extra_bonuses > most:
            raise InputError(
                f"{self._extra_bonuses} extra bonuses are impossible: each fills another box, "
                f"and {most} on this card could hold such a roll"
            )

    def _check_sums(self, sums: dict[str, int]) -> None:
        for name, written in sums.items():
            ours = dict(zip(("upper_bonus", "extra_bonus"), bonuses_of(self), strict=True))
            ours["total"] = self.total
            if written != ours[name]:
                raise InputError(f"{name} is given as {written}, but this card's is {ours[name]}")

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Card) and self.__reduce__() == other.__reduce__()

    def __hash__(self) -> int:
        return hash(
            (self._rules, tuple(self._points.items()), self._extra_bonuses, self._saved_rolls)
        )

    def __reduce__(self) -> tuple[Any, ...]:
        return _card, (self._rules, self._points, self._extra_bonuses, self._saved_rolls)

    def _view_(self) -> View:
        facts: dict[str, object] = {n: self._points.get(n, "open") for n in self._rules.box_names}
        upper, extra = bonuses_of(self)
        if self._rules._tables.bonus_points:
            progress = f"{self.upper_total} of {self._rules.bonus_threshold}"
            facts["upper bonus"] = f"{upper} ({progress})"
        if self._rules.extra_bonus:
            facts["extra bonus"] = extra
        if self._rules._tables.most_saved:
            facts["saved rolls"] = self._saved_rolls
        facts = {shown_name(self._rules.name, name): fact for name, fact in facts.items()}
        return View(f"Card: {self._rules._title}", {**facts, "total": self.total})


def _card(rules: Rules, points: PointsLike, extra_bonuses: int, saved_rolls: int) -> Card:
    return Card(rules, points, extra_bonuses, saved_rolls=saved_rolls)


def rerolls_of(card: Card) -> int:
    """The rolls that are left after the first of the card's next turn."""
    return card.rules.rolls - 1 + card.saved_rolls


def bonuses_of(card: Card) -> tuple[int, int]:
    """The points of its upper bonus, and of its extra bonuses."""
    rules = card.rules
    return upper_bonus(rules._tables, card.upper_total), card.extra_bonuses * rules.extra_bonus


def card_with(card: Card, filled: Mapping[str, int], total: int, saved_rolls: int) -> Card:
    """`card` after legal moves that filled these boxes and led to this total, unchecked."""
    later, rules, points = object.__new__(Card), card.rules, {**card._points, **filled}
    later._rules, later._extra_bonuses, later._saved_rolls = rules, 0, saved_rolls
    later._points = {box: points[box] for box in rules.box_names if box in points}
    later._extra_bonuses = (total - later.total) // (rules.extra_bonus or 1)
    return later


def why_illegal(rules: Rules, key: int, box: int) -> str:
    """For a box that is not legal: the words to follow "which"."""
    tables = rules._tables
    if not open_boxes(tables, key) >> box & 1:
        return "is already filled"
    if not boxes_in_turn(tables, key) >> box & 1:
        return f"is out of order, since {ORDER_TEXTS[rules.order]}"
    if open_boxes(tables, key) & tables.yatzy_box:
        return "forced_yatzy forbids: five alike must go in the yatzy box while it is open"
    return (
        "the forced joker forbids: a further five alike must go in the upper box of its face if "
        'that is open, or else in a lower box (the variant "kniffel" has no joker, and '
        'rules.replace(joker="none") takes it away)'
    )


def illegal_box(rules: Rules, key: int, roll: int, box: int) -> InputError:
    names, legal = rules.box_names, legal_boxes(rules._tables, key, roll, False)[0]
    return InputError(
        f"{rules._dice.text(rules._dice.rolls[roll])} may not go in {names[box]!r}, which "
        f"{why_illegal(rules, key, box)}. The legal boxes are: "
        + ", ".join(name for place, name in enumerate(names) if legal >> place & 1)
    )


def card_for(rules: Rules, card: object) -> Card:
    """A card that belongs to `rules`: `card` itself, an empty one for None, or one from points."""
    if card is None or is_points(card):
        return Card(rules, card)
    if not isinstance(card, Card):
        raise InputTypeError(f"expected a Card, not {brief(card)}")
    if card.rules != rules:
        raise InputError(
            f"this card was made for other rules ({card.rules._title}) than these ({rules._title})"
        )
    return card
