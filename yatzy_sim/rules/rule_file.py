"""House rules from a TOML file. A file is data: nothing in it is evaluated."""

import contextlib
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from yatzy_sim.errors import InputError
from yatzy_sim.rules import patterns
from yatzy_sim.rules.boxes import BoxDefinition
from yatzy_sim.rules.limits import MAX_NAME_LENGTH, MAX_POINTS
from yatzy_sim.rules.names import box_index, find_box, new_box_name
from yatzy_sim.rules.ruleset import Rules, check_box_count
from yatzy_sim.rules.settings import SETTINGS, dice_in
from yatzy_sim.rules.toml_text import read_toml
from yatzy_sim.rules.variants import VARIANTS, Definition
from yatzy_sim.support.arguments import brief, one_of, standard_spelling, whole_number

_FILE_KEYS = (*SETTINGS, "base", "without", "box")
_CONDITIONS = ("face", "groups", "run", "contains", "only")
_BOX_KEYS = ("name", "points", *_CONDITIONS, "served", "joker_points")
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def read_rule_file(path: Path) -> Rules:
    with _within(str(path)):
        entries = _entries(read_toml(path), _FILE_KEYS)
        base = Definition(())
        if "base" in entries:
            base = VARIANTS[one_of(entries["base"], VARIANTS, "base variant")]
        given = {key: _setting(key, entries[key]) for key in SETTINGS if key in entries}
        settings = {**base.settings, **given}
        boxes = _boxes(base.boxes, entries, dice_in(settings))
        rules = Definition(boxes, settings).build(path.stem[:MAX_NAME_LENGTH].strip() or "house")
        _check_bonus(rules, given)
        return rules


@contextlib.contextmanager
def _within(place: str) -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def _entries(table: object, known: tuple[str, ...]) -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"expected keys under [[box]], not {brief(table)}")
    entries: dict[str, Any] = {}
    for written, value in table.items():
        spelling = standard_spelling(written, "a key")
        if spelling not in known and spelling in _FILE_KEYS:
            raise InputError(f"the key {written!r} must stand above the first [[box]]")
        key = one_of(written, known, "key")
        if key in entries:
            raise InputError(f"the key {key!r} is given twice")
        entries[key] = value
    return entries


def _setting(key: str, value: object) -> object:
    if key == "name":
        return _text(value)
    if isinstance(SETTINGS[key].default, bool) and isinstance(value, str):
        return _FLAGS.get(value.strip().lower(), value)
    return _unquoted(value)


def _text(value: object) -> object:
    return str(value) if type(value) is int else value


def _unquoted(value: object) -> object:
    """A number in quotes as that number. "1.000" is left alone: it may mean 1 or 1000."""
    if isinstance(value, str) and re.fullmatch(r"\s*[+-]?\d{1,18}(\.0{1,2})?\s*", value):
        return int(value.partition(".")[0])
    return value


def _as_list(value: object) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _boxes(
    base: tuple[BoxDefinition, ...], entries: dict[str, Any], dice: int
) -> tuple[BoxDefinition, ...]:
    with _within("without"):
        names = [box.name for box in base]
        dropped = {box_index(name, names) for name in _as_list(entries.get("without", []))}
    boxes = [box for place, box in enumerate(base) if place not in dropped]
    tables, written = _as_list(entries.get("box", [])), list[str]()
    check_box_count(max(len(tables), len(boxes)))
    for number, table in enumerate(tables, start=1):
        with _within(f"box {number}"):
            fields = _entries(table, _BOX_KEYS)
            if "name" not in fields:
                raise InputError("a box needs a name")
            name = new_box_name(_text(fields["name"]))
            if find_box(name, written) is not None:
                raise InputError(f"two boxes have the name {name!r}")
            written.append(name)
        place = find_box(name, [box.name for box in boxes])
        with _within(f"box {name!r}"):
            if place is None:
                boxes.append(_box(name, fields, dice, 0))
            else:
                boxes[place] = _box(boxes[place].name, fields, dice, boxes[place].face)
    return tuple(boxes)


def _box(name: str, fields: dict[str, Any], dice: int, face: int) -> BoxDefinition:
    def number(key: str, low: int, high: int) -> int:
        return whole_number(_unquoted(fields[key]), key, low, high)

    kinds = [key for key in _CONDITIONS if key in fields]
    if len(kinds) > 1:
        raise InputError(f"a box has one condition, but this has {' and '.join(kinds)}")
    if "face" in fields:
        face = number("face", 1, 6)
        condition = patterns.showing(face)
    elif "run" in fields:
        condition = patterns.run(number("run", 1, dice))
    elif kinds:
        condition = _listed_condition(kinds[0], fields[kinds[0]], dice)
    else:
        condition = patterns.ANY_DICE

    if "points" not in fields and "face" not in fields:
        raise InputError('a box needs points: a number, "sum" or "matched"')
    points: Any = _unquoted(fields.get("points", "matched"))
    if isinstance(points, str):
        points = one_of(points, ("sum", "matched"), "kind of points (give a number, or a word)")
    else:
        points = number("points", 0, MAX_POINTS)
    extras = {k: number(k, 0, MAX_POINTS) for k in ("served", "joker_points") if k in fields}
    return BoxDefinition(name, patterns.scoring(condition, points), face, **extras)


def _listed_condition(key: str, value: object, dice: int) -> patterns.Condition:
    values = [whole_number(_unquoted(item), f"each of {key}", 1, 6) for item in _as_list(value)]
    if not values:
        raise InputError(f"{key} is empty")
    needed = {"groups": sum(values), "contains": len(values), "only": 1}[key]
    if needed > dice:
        raise InputError(f"{key} = {brief(values)} needs {needed} dice, and there are {dice}")
    makers = {"groups": patterns.groups, "contains": patterns.contains, "only": patterns.only}
    return makers[key](*values)


def _check_bonus(rules: Rules, given: dict[str, object]) -> None:
    """A bonus setting that could have no effect is a mistake in the file."""
    if given.get("bonus_points") and not rules.upper_boxes:
        raise InputError("bonus_points needs an upper section, but no box has a face")
    if given.get("bonus_threshold") and "bonus_points" not in given and not rules.bonus_points:
        raise InputError("bonus_threshold has no effect until bonus_points is set too")
