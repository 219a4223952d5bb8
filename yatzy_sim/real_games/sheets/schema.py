"""Find what each field of a table holds: a box, a sum, or something that we cannot read."""

from collections.abc import Iterator
from typing import NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.real_games.sheets.cell_values import counts_in, is_formula, number_in, points_in
from yatzy_sim.real_games.sheets.labels import SUMS, Kind, is_outcome
from yatzy_sim.real_games.sheets.problems import NAMES_HINT, listing
from yatzy_sim.real_games.sheets.tables import Table
from yatzy_sim.rules.names import boxes_likely_meant
from yatzy_sim.rules.shown_names import shown
from yatzy_sim.support.arguments import brief

_MOST_PLAYERS = 10
_MOST_HINTS = 5  # for each table, since a hint takes long to find


class Schema(NamedTuple):
    boxes: dict[str, int]  # the field of each, in card order
    sums: dict[int, Kind]
    unread: list[int]  # fields that may hold points, under a label that says nothing to us


def schema_of(table: Table, names_field: int | None) -> Schema:
    """A table that lacks a box of the rules, or has a box of other rules, is refused."""
    rules, sums, unread = table.labels.rules, {}, []
    names = None if names_field is None else table.entries(names_field)
    for field in table.fields:
        kind, entries = table.kind(field), table.entries(field)
        if field == names_field or not any(entries) or (entries == names and kind not in SUMS):
            continue
        if kind is Kind.TOTAL and all(map(_is_placing, entries)):
            continue
        if kind in SUMS:
            sums[field] = kind
        elif kind in (Kind.UNKNOWN, Kind.BOX, Kind.FOREIGN_BOX) and _may_be_box(table, field):
            unread.append(field)
    if foreign := [field for field in unread if table.kind(field) is Kind.FOREIGN_BOX]:
        labels = ", ".join(brief(table.label(field)) for field in foreign)
        raise InputError(f"{rules.title} has no box {labels}. Was it played by other rules?")
    return Schema(_box_fields(table, unread), dict(_placed(table, sums)), unread)


def _is_placing(text: str) -> bool:
    """Under "Result" or "Points" may stand who won: 0 and 1, a rank, or a word."""
    if (number := number_in(text)) is not None:
        return number <= _MOST_PLAYERS
    return text in ("0.5", "0,5") or is_outcome(text) or not any(map(str.isdigit, text))


def _may_be_box(table: Table, field: int) -> bool:
    if field < table.header.first and not any(map(str.isalpha, table.label(field))):
        return False  # the games' numbers, or part of a title
    return any(
        points_in(text) is not None or counts_in(text, 0, 0) or is_formula(text)
        for text in table.entries(field)
    )


def _placed(table: Table, sums: dict[int, Kind]) -> Iterator[tuple[int, Kind]]:
    """Sheets use the same word for several sums, and their places tell them apart."""
    bonus = next((field for field, kind in sums.items() if kind is Kind.BONUS), None)
    for field, kind in sums.items():
        if kind is Kind.TOTAL and table.header.first < field < table.header.last:
            kind = Kind.SUBTOTAL
        elif bonus is not None and table.labels.rules.extra_bonus:
            same_label = table.label(field) == table.label(bonus)
            if same_label and table.entries(field) != table.entries(bonus):
                kind = Kind.EXTRA_BONUS
        yield field, kind


def _box_fields(table: Table, unread: list[int]) -> dict[str, int]:
    grid, names, fields = table.grid, table.labels.rules.box_names, dict[int, int]()
    # A label that fits two boxes means the one that no other label has taken.
    for field, boxes in sorted(table.header.boxes.items(), key=lambda item: len(item[1])):
        free, label = [box for box in boxes if box not in fields], brief(table.label(field))
        if not free:
            places = f"{grid.field_name(fields[boxes[0]])} and {grid.field_name(field)}"
            raise InputError(f"the box {shown(names[boxes[0]])!r} is in both {places}")
        if len(free) > 1:
            fitting = " or ".join(repr(names[box]) for box in free)
            raise InputError(f"{label} in {grid.field_name(field)} could mean {fitting}")
        fields[free[0]] = field
    if missing := [name for box, name in enumerate(names) if box not in fields]:
        cause = f"there is no {grid.field_word} for {', '.join(missing)}"
        for field in unread[:_MOST_HINTS]:
            meant = [x for x in boxes_likely_meant(table.label(field), names) if x in missing]
            cause += f"; {describe_unread(table, field)}"
            cause += f" (did you mean {meant[0]!r}?)" if meant else ""
        if others := [brief(table.label(field)) for field in unread[_MOST_HINTS:]]:
            cause += f"; nor are {listing(others)}"
        cause += f". {NAMES_HINT}" if unread else ""
        raise InputError(cause)
    return {name: fields[box] for box, name in enumerate(names)}


def describe_unread(table: Table, field: int) -> str:
    place, label = table.grid.field_name(field), table.label(field)
    if table.kind(field) is Kind.BOX:
        return f"{place}, {brief(label)}, repeats a box"
    return f"{place}, {brief(label)}, is not understood" if label else f"{place} has no label"
