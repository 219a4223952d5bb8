"""Whose card each line of a table is."""

from typing import NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.sheets.entries import number_in
from yatzy_sim.sheets.labels import Kind
from yatzy_sim.sheets.tables import Table
from yatzy_sim.support.arguments import brief


class Players(NamedTuple):
    names: dict[int, str]  # by line; empty where a card has none
    slot: int | None = None  # where they stand
    doubt: str | None = None  # what was assumed, for the warning


def players_of(table: Table, earlier: Players | None, default: str) -> Players:
    """`earlier` is of the table before this one, whose names hold until there are new ones."""
    grid, slot = table.grid, _slot_of_names(table, earlier)
    if slot is not None:
        doubt = None
        if not grid.by_column and table.label(slot) and table.kind(slot) is not Kind.PLAYER:
            doubt = f"no column is headed 'Player', so {brief(table.label(slot))} gave the names"
        return Players(_names_in(table, slot), slot, doubt)
    if owner := _owner(table):
        return Players(dict.fromkeys(table.lines, owner))
    if earlier is not None:
        names = {line: earlier.names.get(line, "") for line in table.lines}
        if numbered := _numbered_slots(table):
            place = grid.slot_name(numbered[-1])
            return Players(names, None, f"the names from before are used, not those in {place}")
        return Players(names)
    doubt = f"no {grid.slot_word} names the players, so all its cards count for {brief(default)}"
    return Players(dict.fromkeys(table.lines, default), None, doubt)


def _slot_of_names(table: Table, earlier: Players | None) -> int | None:
    by_column = table.grid.by_column
    labelled = [
        slot
        for slot in table.slots
        if table.kind(slot) is Kind.PLAYER and any(_names_in(table, slot).values())
    ]
    if not by_column:
        unknown = [x for x in table.slots if table.kind(x) is Kind.UNKNOWN]
        return _only(table, labelled or _with_most_names(table, unknown))
    worded = _with_most_names(table, table.head)
    # A row such as "Players, 4" is labelled too, but names fewer cards.
    most = max(map(table.name_count, worded), default=0)
    if labelled := [x for x in labelled if sum(map(bool, table.entries(x))) >= most]:
        return _only(table, labelled)
    numbered = _numbered_slots(table)
    if not worded:
        named_before = earlier and any(map(table.is_name, earlier.names.values()))
        return None if named_before or _owner(table) else _only(table, numbered)
    # One text over all the cards is a title, if another row follows that could name them.
    rows = [slot for slot in worded if not _is_one_text(table, slot) or slot == worded[-1]]
    if _is_one_text(table, rows[-1]):
        rows += [slot for slot in numbered if slot > rows[-1]]
    return _only(table, rows)


def _is_one_text(table: Table, slot: int) -> bool:
    return len(set(table.entries(slot)) - {""}) == 1


def _with_most_names(table: Table, slots: list[int]) -> list[int]:
    counts = {slot: table.name_count(slot) for slot in slots}
    most = max(counts.values(), default=0)
    return [slot for slot in slots if counts[slot] == most > 0]


def _numbered_slots(table: Table) -> list[int]:
    """Those that may hold players whose names are numbers."""
    return [
        slot
        for slot in table.head
        if table.kind(slot) in (Kind.UNKNOWN, Kind.ONE_GAME, Kind.BOX)
        and table.scored_lines
        and all(number_in(text) is not None for text in table.entries(slot))
    ]


def _only(table: Table, slots: list[int]) -> int | None:
    if len({tuple(table.entries(slot)) for slot in slots}) > 1:
        places = " or ".join(map(table.grid.slot_name, slots))
        raise InputError(f"the players' names could be in {places}. Label only that one 'Player'")
    return slots[0] if slots else None


def _names_in(table: Table, slot: int) -> dict[int, str]:
    """A name also covers the nameless columns after it, if another row numbers their games."""
    names = {line: table.shown(line, slot) for line in table.lines}
    if not table.grid.by_column or all(names.values()):
        return names
    below = [other for other in table.head if other > slot]
    for line in table.lines:
        headings = (table.shown(line, other) for other in below)
        if not names[line] and any(
            number_in(x) is not None or table.labels[x].kind is Kind.ONE_GAME for x in headings
        ):
            named = table.grid.filled_lines(slot, table.run.line, line)
            names[line] = table.grid.text(named[-1], slot) if named else ""
    return names


def _owner(table: Table) -> str:
    """The name in a label such as "Name: A"."""
    labels = [table.label(slot) for slot in table.head if table.kind(slot) is Kind.PLAYER]
    return labels[-1].partition(":")[2].strip() if labels else ""
