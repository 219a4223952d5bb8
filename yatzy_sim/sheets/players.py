"""Whose card each record of a table is."""

from typing import NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.sheets.cell_values import number_in
from yatzy_sim.sheets.labels import Kind
from yatzy_sim.sheets.tables import Table
from yatzy_sim.support.arguments import brief


class Players(NamedTuple):
    names: dict[int, str]  # by record; empty where a card has none
    field: int | None = None  # where they stand
    assumption: str | None = None  # what was assumed, for the warning


def players_of(table: Table, earlier: Players | None, default: str) -> Players:
    """`earlier` is of the table before this one, whose names hold until there are new ones."""
    grid, field = table.grid, _field_of_names(table, earlier)
    if field is not None:
        assumption = None
        if not grid.by_column and table.label(field) and table.kind(field) is not Kind.PLAYER:
            assumption = (
                f"no column is headed 'Player', so {brief(table.label(field))} gave the names"
            )
        return Players(_names_in(table, field), field, assumption)
    if owner := _owner(table):
        return Players(dict.fromkeys(table.records, owner))
    if earlier is not None:
        names = {record: earlier.names.get(record, "") for record in table.records}
        if numbered := _numbered_fields(table):
            place = grid.field_name(numbered[-1])
            return Players(names, None, f"the names from before are used, not those in {place}")
        return Players(names)
    assumption = (
        f"no {grid.field_word} names the players, so all its cards count for {brief(default)}"
    )
    return Players(dict.fromkeys(table.records, default), None, assumption)


def _field_of_names(table: Table, earlier: Players | None) -> int | None:
    by_column = table.grid.by_column
    labelled = [
        field
        for field in table.fields
        if table.kind(field) is Kind.PLAYER and any(_names_in(table, field).values())
    ]
    if not by_column:
        unknown = [x for x in table.fields if table.kind(x) is Kind.UNKNOWN]
        return _only(table, labelled or _with_most_names(table, unknown))
    worded = _with_most_names(table, table.head)
    # A row such as "Players, 4" is labelled too, but names fewer cards.
    most = max(map(table.name_count, worded), default=0)
    if labelled := [x for x in labelled if sum(map(bool, table.entries(x))) >= most]:
        return _only(table, labelled)
    numbered = _numbered_fields(table)
    if not worded:
        named_before = earlier and any(map(table.is_name, earlier.names.values()))
        return None if named_before or _owner(table) else _only(table, numbered)
    # One text over all the cards is a title, if another row follows that could name them.
    rows = [field for field in worded if not _is_one_text(table, field) or field == worded[-1]]
    if _is_one_text(table, rows[-1]):
        rows += [field for field in numbered if field > rows[-1]]
    return _only(table, rows)


def _is_one_text(table: Table, field: int) -> bool:
    return len(set(table.entries(field)) - {""}) == 1


def _with_most_names(table: Table, fields: list[int]) -> list[int]:
    counts = {field: table.name_count(field) for field in fields}
    most = max(counts.values(), default=0)
    return [field for field in fields if counts[field] == most > 0]


def _numbered_fields(table: Table) -> list[int]:
    """Those that may hold players whose names are numbers."""
    return [
        field
        for field in table.head
        if table.kind(field) in (Kind.UNKNOWN, Kind.ONE_GAME, Kind.BOX)
        and table.scored_records
        and all(number_in(text) is not None for text in table.entries(field))
    ]


def _only(table: Table, fields: list[int]) -> int | None:
    if len({tuple(table.entries(field)) for field in fields}) > 1:
        places = " or ".join(map(table.grid.field_name, fields))
        raise InputError(f"the players' names could be in {places}. Label only that one 'Player'")
    return fields[0] if fields else None


def _names_in(table: Table, field: int) -> dict[int, str]:
    """A name also covers the nameless columns after it, if another row numbers their games."""
    names = {record: table.shown(record, field) for record in table.records}
    if not table.grid.by_column or all(names.values()):
        return names
    below = [other for other in table.head if other > field]
    for record in table.records:
        headings = (table.shown(record, other) for other in below)
        if not names[record] and any(
            number_in(x) is not None or table.labels[x].kind is Kind.ONE_GAME for x in headings
        ):
            named = table.grid.filled_records(field, table.header.record, record)
            names[record] = table.grid.text(named[-1], field) if named else ""
    return names


def _owner(table: Table) -> str:
    """The name in a label such as "Name: A"."""
    labels = [table.label(field) for field in table.head if table.kind(field) is Kind.PLAYER]
    return labels[-1].partition(":")[2].strip() if labels else ""
