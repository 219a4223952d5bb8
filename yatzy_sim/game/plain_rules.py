"""The rules as Python lists and dicts, which are faster than arrays for one game at a time."""

import functools
from collections.abc import Callable
from itertools import compress
from typing import Any, Self, cast

from yatzy_sim.dice import Dice
from yatzy_sim.errors import InputError
from yatzy_sim.game import reads
from yatzy_sim.game.state import UNTHROWN, State
from yatzy_sim.rules import Rules
from yatzy_sim.rules.box_lookup import BoxDict, BoxSet, StandardNames, standard_names
from yatzy_sim.rules.card import why_illegal
from yatzy_sim.rules.compiled import dice_of, dice_tables_of, tables_of
from yatzy_sim.rules.names import box_index
from yatzy_sim.rules.tables import Tables, has_free_order, legal_boxes, open_boxes

_REMEMBERED_SETS, _REMEMBERED_ROLLS = 1 << 15, 1 << 17


class MissingBoxError(KeyError):
    """A plain `KeyError` would show its message in quotes."""

    def __str__(self) -> str:
        return self.args[1]


class LegalPoints(BoxDict):
    """`turn.points`. It says why a box is not in it."""

    __slots__ = ("key", "rules")
    rules: Rules
    key: int

    def _missing_error(self, name: str) -> KeyError:
        try:
            box = box_index(name, self.rules.box_names)
        except InputError as error:
            return MissingBoxError(name, str(error))
        return MissingBoxError(
            name,
            f"turn.points has no {name!r}, which {why_illegal(self.rules, self.key, box)}. "
            f"It holds only the legal boxes, so use turn.points.get({name!r}, 0)",
        )


class _RollNumbers(dict[Dice, int]):
    """A roll's number, from its dice in any order; UNTHROWN where any of them is 0."""

    def __missing__(self, dice: Dice) -> int:
        number = self.get(tuple(sorted(dice)), UNTHROWN)
        if len(self) < _REMEMBERED_ROLLS:
            self[dice] = number
        return number


class _PlainTables:
    """`Tables`, with fields that Python reads faster than a named tuple's."""

    __slots__ = Tables._fields

    def __init__(self, fields: dict[str, Any]) -> None:
        for name, value in fields.items():
            setattr(self, name, value)


class PlainRules:
    def __init__(self, rules: Rules) -> None:
        self.rules, boxes, tables = rules, rules.box_names, tables_of(rules)
        self.names = standard_names(boxes)
        self.columns = {name: box for box, name in enumerate(boxes)}
        self.dice = dice_of(rules)
        self.rolls, self.roll_numbers = self.dice.rolls, _RollNumbers(self.dice.roll_numbers)
        self.known_holds: dict[bytes, Any] = {}  # for `read_hold`
        self.no_dice = (0,) * rules.dice
        self.holds, self.stop = self.dice.holds, dice_tables_of(rules).first_roll
        self.hold_numbers = {hold: min(n, self.stop) for n, hold in enumerate(self.holds)}
        self.counts = [tuple(counts) for counts in dice_tables_of(rules).counts.tolist()]
        as_lists = ("alike", "boxes_of_face", "points")
        lists = {name: getattr(tables, name).tolist() for name in as_lists}
        self.tables = cast(Tables, _PlainTables(tables._asdict() | lists))
        self.box_reads = {name: reads.is_filled(box) for box, name in enumerate(boxes)}
        self.points_reads = reads.points_dependencies(tables)
        # By roll: whether one box's being legal, and what it pays, depend on other boxes.
        self.depends_on_other_boxes = [
            bool(face) or not has_free_order(tables) for face in self.tables.alike
        ]
        self._points = [  # layer × roll × box: (name, points)
            [tuple(zip(boxes, points, strict=True)) for points in layer]
            for layer in self.tables.points
        ]
        self._boxes: Callable[[int], BoxSet]
        self._boxes = functools.lru_cache(_REMEMBERED_SETS)(functools.partial(_boxes, self.names))
        self._plain_points = [  # by roll; empty where they depend on the card
            () if depends or self.points_reads else pairs
            for depends, pairs in zip(self.depends_on_other_boxes, self._points[0], strict=True)
        ]

    def open(self, key: int) -> BoxSet:
        return self._boxes(open_boxes(self.tables, key))

    def legal(self, state: State, open_boxes: BoxSet | None = None) -> BoxSet:
        if open_boxes is not None and self._plain_points[state.roll]:
            return open_boxes
        return self._boxes(legal_boxes(self.tables, state.key, state.roll, False)[0])

    def points(self, state: State, open_boxes: BoxSet | None = None) -> LegalPoints:
        """What each legal box would hold. Passing the state's `open_boxes` saves time."""
        if open_boxes is not None and (pairs := self._plain_points[state.roll]):
            points = LegalPoints(compress(pairs, open_boxes.flags))
        else:
            legal, layer = legal_boxes(self.tables, state.key, state.roll, state.served)
            points = LegalPoints(
                compress(self._points[layer][state.roll], self._boxes(legal).flags)
            )
        points.names, points.rules, points.key = self.names, self.rules, state.key
        return points

    def column(self, name: object) -> int:
        """The column of the box with this name, which may be any of its names."""
        box = self.columns.get(name) if isinstance(name, str) else None
        return box_index(name, self.rules.box_names) if box is None else box

    def __reduce__(self) -> tuple[Any, ...]:
        return plain_rules, (self.rules,)

    def __deepcopy__(self, memo: object) -> Self:
        return self


def _boxes(names: StandardNames, bits: int) -> BoxSet:
    return BoxSet((name for box, name in enumerate(names.boxes) if bits >> box & 1), names)


def plain_rules(rules: Rules) -> PlainRules:
    # Equal rules may differ in their title and in the spelling of a box, and a bot sees both.
    return _plain_rules(rules, rules.name, rules.box_names)


@functools.lru_cache(maxsize=4)
def _plain_rules(rules: Rules, *_: object) -> PlainRules:
    return PlainRules(rules)
