"""House rules from a TOML file. A file is data: nothing in it is evaluated."""

import dataclasses
from pathlib import Path
from typing import Any

from yatzy_sim.dice import DiceSet
from yatzy_sim.errors import InputError, within
from yatzy_sim.rules.box_entries import BOX_KEYS, as_list, read_box
from yatzy_sim.rules.boxes import BoxDefinition, check_can_be_met, for_other_faces
from yatzy_sim.rules.column_setting import COLUMN_KEYS
from yatzy_sim.rules.limits import MAX_NAME_LENGTH
from yatzy_sim.rules.names import box_index, find_box, new_box_name, warn_of_second_name
from yatzy_sim.rules.ruleset import Rules, check_box_count, settings_lost
from yatzy_sim.rules.settings import SETTINGS, dice_in, is_usual
from yatzy_sim.rules.toml_text import read_toml
from yatzy_sim.rules.variants import VARIANTS, Definition
from yatzy_sim.support.arguments import brief, one_of, standard_spelling
from yatzy_sim.support.numerals import unquoted

_FILE_KEYS = (*SETTINGS, "base", "without", "box", "column")
_FLAGS = {"true": True, "yes": True, "false": False, "no": False}


def read_rule_file(path: Path) -> Rules:
    with within(str(path)):
        entries = _entries(read_toml(path), _FILE_KEYS)
        base = Definition(())
        if "base" in entries:
            base = VARIANTS[one_of(entries["base"], VARIANTS, "base variant")]
        given = {key: _setting(key, entries[key]) for key in SETTINGS if key in entries}
        if "column" in entries or "columns" in entries:
            given["columns"] = _columns(entries)
        base_dice, dice = dice_in(base.settings), dice_in({**base.settings, **given})
        inherited = for_other_faces(base.boxes, base_dice.faces, dice.faces)
        boxes = _boxes(inherited, entries, dice)
        if not is_usual(dice):  # stored files give Maxi Yatzy's card five dice, and must open
            unchanged = [box.for_dice(dice) for box in boxes if box in base.boxes]
            check_can_be_met(unchanged, base_dice, dice)
        settings = {**base.settings, **settings_lost(box.name for box in boxes), **given}
        rules = Definition(boxes, settings).build(path.stem[:MAX_NAME_LENGTH].strip() or "house")
        _check_bonus(rules, given)
        return rules


def _entries(table: object, known: tuple[str, ...], header: str = "[[box]]") -> dict[str, Any]:
    if not isinstance(table, dict):
        raise InputError(f"expected keys under {header}, not {brief(table)}")
    entries: dict[str, Any] = {}
    for written, value in table.items():
        spelling = standard_spelling(written, "a key")
        if spelling not in known and spelling in _FILE_KEYS:
            raise InputError(f"the key {written!r} must stand above the first {header}")
        key = one_of(written, known, "key")
        if key in entries:
            raise InputError(f"the key {key!r} is given twice")
        entries[key] = value
    return entries


def _setting(key: str, value: object) -> object:
    if key == "name":
        return _text(value)
    if (
        key == "dry" or (key in SETTINGS and isinstance(SETTINGS[key].default, bool))
    ) and isinstance(value, str):
        return _FLAGS.get(value.strip().lower(), value)
    return list(map(unquoted, value)) if isinstance(value, list) else unquoted(value)


def _columns(entries: dict[str, Any]) -> list[dict[str, object]]:
    if "column" in entries and "columns" in entries:
        raise InputError("the columns are given twice: as columns, and under [[column]]")
    columns = []
    for number, table in enumerate(as_list(entries.get("column", entries.get("columns"))), start=1):
        with within(f"column {number}"):
            fields = _entries(table, COLUMN_KEYS, "[[column]]")
        columns.append({key: _setting(key, value) for key, value in fields.items()})
    return columns


def _text(value: object) -> Any:
    return str(value) if type(value) is int else value


def _boxes(
    base: tuple[BoxDefinition, ...], entries: dict[str, Any], dice: DiceSet
) -> tuple[BoxDefinition, ...]:
    with within("without"):
        names = [box.name for box in base]
        dropped = {box_index(name, names) for name in as_list(entries.get("without", []))}
    boxes = [box for place, box in enumerate(base) if place not in dropped]
    tables, written = as_list(entries.get("box", [])), list[str]()
    check_box_count(max(len(tables), len(boxes)))
    for number, table in enumerate(tables, start=1):
        with within(f"box {number}"):
            fields = _entries(table, BOX_KEYS)
            if "name" not in fields:
                raise InputError("a box needs a name")
            name = new_box_name(_text(fields["name"]))
            if find_box(name, written) is not None:
                raise InputError(f"two boxes have the name {name!r}")
            written.append(name)
        place = find_box(name, [box.name for box in boxes])
        with within(f"box {name!r}"):
            if place is None:
                warn_of_second_name(_text(fields["name"]), [box.name for box in boxes])
                boxes.append(read_box(name, fields, dice, 0))
            else:
                boxes[place] = read_box(boxes[place].name, fields, dice, boxes[place].face)
    names = [box.name for box in boxes]
    return tuple(box if box in base else _awaited(box, names) for box in boxes)


def _awaited(box: BoxDefinition, names: list[str]) -> BoxDefinition:
    """The box, with `after` as a standard name. The awaited box may come later in the file."""
    if box.after is None:
        return box
    with within(f"box {box.name!r}: after"):
        return dataclasses.replace(box, after=names[box_index(box.after, names)])


def _check_bonus(rules: Rules, given: dict[str, object]) -> None:
    """Refuse a bonus setting that could have no effect."""
    if given.get("bonus_points") and not rules.upper_boxes:
        raise InputError("bonus_points needs an upper section, but no box has a face")
    if given.get("bonus_threshold") and "bonus_points" not in given and not rules.bonus_points:
        raise InputError("bonus_threshold has no effect until bonus_points is set too")
