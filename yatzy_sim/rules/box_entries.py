"""A box from the keys under one `[[box]]` of a rule file."""

from typing import Any

from yatzy_sim.dice import DiceSet, dice_words
from yatzy_sim.errors import InputError
from yatzy_sim.rules import patterns
from yatzy_sim.rules.boxes import BoxDefinition
from yatzy_sim.rules.limits import MAX_ALTERNATIVES, MAX_DICE, MAX_POINTS
from yatzy_sim.support.arguments import brief, one_of, whole_number
from yatzy_sim.support.numerals import unquoted

_LISTS = {"groups": patterns.groups, "contains": patterns.contains, "only": patterns.only}
_PATTERNS = ("face", "groups", "run", "contains", "only")
_SUMS = ("sum_at_least", "sum_at_most")
_EXTRAS = ("served", "joker_points")
BOX_KEYS = ("name", "points", *_PATTERNS, *_SUMS, "times", "plus", *_EXTRAS, "after")

Fields = dict[str, Any]


def as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def read_box(name: str, fields: Fields, dice: DiceSet, face: int) -> BoxDefinition:
    """`face` is that of the box which this one replaces. `after` stays as it was written."""
    condition = _pattern(fields, dice)
    if any(key in fields for key in _SUMS):
        condition = _with_sum(condition, fields, dice)
    if "points" not in fields and "face" not in fields:
        raise InputError('a box needs points: a number, "sum" or "matched"')
    points: Any = unquoted(fields.get("points", "matched"))
    if isinstance(points, str):
        points = one_of(points, ("sum", "matched"), "kind of points (give a number, or a word)")
    else:
        points = _number(fields, "points", 0, MAX_POINTS)
    times = _number(fields, "times", -MAX_POINTS, MAX_POINTS) if "times" in fields else 1
    if times == 0:
        raise InputError("times cannot be 0. It multiplies the points, and -1 makes a penalty")
    plus = _number(fields, "plus", -MAX_POINTS, MAX_POINTS) if "plus" in fields else 0
    face = _number(fields, "face", 1, dice.faces) if "face" in fields else face
    extras = {key: _number(fields, key, 0, MAX_POINTS) for key in _EXTRAS if key in fields}
    scoring = patterns.scoring(condition, points, times, plus)
    return BoxDefinition(name, scoring, face, after=fields.get("after"), **extras)


def _number(fields: Fields, key: str, low: int, high: int) -> int:
    return whole_number(unquoted(fields[key]), key, low, high)


def _pattern(fields: Fields, dice: DiceSet) -> patterns.Condition:
    match [key for key in _PATTERNS if key in fields]:
        case []:
            return patterns.ANY_DICE
        case ["face"]:
            return patterns.showing(_number(fields, "face", 1, dice.faces))
        case ["run"]:
            return patterns.run(_number(fields, "run", 1, min(dice.number, dice.faces)))
        case [key]:
            return patterns.any_of(*(_listed(key, x, dice) for x in _alternatives(key, fields)))
        case keys:
            raise InputError(f"a box has one condition, but this has {' and '.join(keys)}")


def _alternatives(key: str, fields: Fields) -> list[list[Any]]:
    items = as_list(fields[key])
    is_list = {isinstance(item, list) for item in items}
    if True not in is_list:
        return [items]
    if False in is_list:
        raise InputError(
            f"{key} = {brief(items)} mixes lists and numbers. Give each alternative its own "
            "brackets, as in [[3, 2], [5]]"
        )
    if len(items) > MAX_ALTERNATIVES:
        raise InputError(f"{key} can have at most {MAX_ALTERNATIVES} alternatives")
    return items


def _listed(key: str, items: list[Any], dice: DiceSet) -> patterns.Condition:
    most = MAX_DICE if key == "groups" else dice.faces
    values = [whole_number(unquoted(item), f"each of {key}", 1, most) for item in items]
    if not values:
        raise InputError(f"{key} is empty")
    needed = {"groups": sum(values), "contains": len(values), "only": 1}[key]
    if needed > dice.number:
        raise InputError(
            f"{key} = {brief(values)} needs {needed} dice, and there are {dice.number}"
        )
    if key == "groups" and len(values) > dice.faces:
        raise InputError(f"groups = {values} needs {len(values)} faces, and there are {dice.faces}")
    return _LISTS[key](*values)


def _with_sum(pattern: patterns.Condition, fields: Fields, dice: DiceSet) -> patterns.Condition:
    least, most = (_number(fields, key, 1, MAX_POINTS) if key in fields else None for key in _SUMS)
    condition = patterns.with_sum(pattern, least, most)
    if not any(map(condition.matched, dice.rolls)):
        given = " and ".join(f"{k} = {brief(fields[k])}" for k in _PATTERNS + _SUMS if k in fields)
        raise InputError(f"no roll of {dice_words(dice.number)} can meet {given}")
    return condition
