"""What each slot of a table holds: the printed form that all of its cards are written on."""

from collections.abc import Iterator
from typing import NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.rules.compiled import title_of
from yatzy_sim.rules.names import boxes_likely_meant
from yatzy_sim.sheets.entries import counts_in, is_formula, points_in
from yatzy_sim.sheets.labels import SUMS, Kind
from yatzy_sim.sheets.tables import Table
from yatzy_sim.support.arguments import brief

_MOST_HINTS = 5  # for each table, since a hint takes long to find


class Form(NamedTuple):
    boxes: dict[str, int]  # the slot of each, in card order
    sums: dict[int, Kind]
    unread: list[int]  # slots that may hold points, under a label that says nothing to us


def form_of(table: Table, names_slot: int | None) -> Form:
    """It is refused if no card on it could be a whole card of the rules."""
    rules, sums, unread = table.labels.rules, {}, []
    names = None if names_slot is None else table.entries(names_slot)
    for slot in table.slots:
        kind, entries = table.kind(slot), table.entries(slot)
        if slot == names_slot or not any(entries) or (entries == names and kind not in SUMS):
            continue
        if kind in SUMS:
            sums[slot] = kind
        elif kind in (Kind.UNKNOWN, Kind.BOX, Kind.FOREIGN_BOX) and _may_be_box(table, slot):
            unread.append(slot)
    if foreign := [slot for slot in unread if table.kind(slot) is Kind.FOREIGN_BOX]:
        labels = ", ".join(brief(table.label(slot)) for slot in foreign)
        raise InputError(f"{title_of(rules)} has no box {labels}. Was it played by other rules?")
    return Form(_box_slots(table, unread), dict(_placed(table, sums)), unread)


def _may_be_box(table: Table, slot: int) -> bool:
    if slot < table.run.first and not any(map(str.isalpha, table.label(slot))):
        return False  # the games' numbers, or part of a title
    return any(
        points_in(text) is not None or counts_in(text, 0, 0) or is_formula(text)
        for text in table.entries(slot)
    )


def _placed(table: Table, sums: dict[int, Kind]) -> Iterator[tuple[int, Kind]]:
    """Sheets use the same word for several sums, and their places tell them apart."""
    bonus = next((slot for slot, kind in sums.items() if kind is Kind.BONUS), None)
    for slot, kind in sums.items():
        if kind is Kind.TOTAL and table.run.first < slot < table.run.last:
            kind = Kind.SUBTOTAL
        elif bonus is not None and table.labels.rules.extra_bonus:
            same_label = table.label(slot) == table.label(bonus)
            if same_label and table.entries(slot) != table.entries(bonus):
                kind = Kind.EXTRA_BONUS
        yield slot, kind


def _box_slots(table: Table, unread: list[int]) -> dict[str, int]:
    grid, names, slots = table.grid, table.labels.rules.box_names, dict[int, int]()
    # A label that fits two boxes means the one that no other label has taken.
    for slot, boxes in sorted(table.run.boxes.items(), key=lambda item: len(item[1])):
        free, label = [box for box in boxes if box not in slots], brief(table.label(slot))
        if not free:
            places = f"{grid.slot_name(slots[boxes[0]])} and {grid.slot_name(slot)}"
            raise InputError(f"the box {names[boxes[0]]!r} is in both {places}")
        if len(free) > 1:
            fitting = " or ".join(repr(names[box]) for box in free)
            raise InputError(f"{label} in {grid.slot_name(slot)} could mean {fitting}")
        slots[free[0]] = slot
    if missing := [name for box, name in enumerate(names) if box not in slots]:
        cause = f"there is no {grid.slot_word} for {', '.join(missing)}"
        for slot in unread[:_MOST_HINTS]:
            meant = [x for x in boxes_likely_meant(table.label(slot), names) if x in missing]
            cause += f"; {describe_unread(table, slot)}"
            cause += f" (did you mean {meant[0]!r}?)" if meant else ""
        raise InputError(cause)
    return {name: slots[box] for box, name in enumerate(names)}


def describe_unread(table: Table, slot: int) -> str:
    place, label = table.grid.slot_name(slot), table.label(slot)
    if table.kind(slot) is Kind.BOX:
        return f"{place}, {brief(label)}, repeats a box"
    return f"{place}, {brief(label)}, is not understood" if label else f"{place} has no label"
