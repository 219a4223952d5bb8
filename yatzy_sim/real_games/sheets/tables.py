"""Divide a worksheet into tables: a header of boxes, and the cards that stand beside it."""

from __future__ import annotations

import bisect
import dataclasses
import math
from collections import defaultdict

from yatzy_sim.real_games.sheets.cell_values import is_formula, points_in
from yatzy_sim.real_games.sheets.grid import Grid
from yatzy_sim.real_games.sheets.headers import Header, find_headers
from yatzy_sim.real_games.sheets.labels import SUMS, Kind, Labels

_NEVER_NAMES = (Kind.BONUS, Kind.EXTRA_BONUS, Kind.RANK, Kind.NOTE, Kind.STATISTIC)


@dataclasses.dataclass(eq=False)
class Table:
    grid: Grid
    labels: Labels
    header: Header
    end: float  # the record where the next table begins
    records: list[int]  # those with anything in a box, or with a total
    scored_records: list[int]  # those of them that hold points, and not mostly text
    records_before: list[int]  # on the wrong side of the labels, and in no other table
    fields: list[int] = dataclasses.field(default_factory=list)  # all but the boxes'
    previous: Table | None = None  # whose labels come before ours, in the same record

    @property
    def place(self) -> str:
        return self.grid.place(self.header.record, self.header.first, self.header.last)

    @property
    def last_record(self) -> int:
        return self.records[-1] if self.records else self.header.record

    @property
    def head(self) -> list[int]:
        """The fields before the first box."""
        return [field for field in self.fields if field < self.header.first]

    def label(self, field: int) -> str:
        return self.grid.text(self.header.record, field)

    def kind(self, field: int) -> Kind:
        return self.labels[self.label(field)].kind

    def shown(self, record: int, field: int) -> str:
        return self.grid.shown(record, field, after=self.header.record)

    def entries(self, field: int) -> list[str]:
        """What each card has in a field."""
        return [self.shown(record, field) for record in self.scored_records]

    def name_count(self, field: int) -> int:
        """For how many cards the field has a text that may be a name."""
        return (
            0 if self.kind(field) in _NEVER_NAMES else self.labels.name_count(self.entries(field))
        )


def tables_in(columns: Grid, labels: Labels) -> list[Table]:
    """Those of a worksheet, whichever way they are laid out, in reading order."""
    by_column = tables_along(columns, labels)
    by_row = tables_along(Grid(columns.worksheet, by_column=False), labels)
    if len(labels.rules.box_names) == 1:  # a single label runs both ways
        return max(by_column, by_row, key=lambda way: sum(len(x.scored_records) for x in way))
    return sorted(by_column, key=lambda table: (table.header.first, table.header.record)) + by_row


def tables_along(grid: Grid, labels: Labels) -> list[Table]:
    """Those whose cards are records of this grid."""
    headers = find_headers(grid, labels)
    label_records = defaultdict(list)
    for header in headers:
        for field in header.boxes:
            label_records[field].append(header.record)
    tables = [_table(grid, labels, header, label_records) for header in headers]
    owners = {
        (table.header.record, field): table for table in tables for field in table.header.boxes
    }

    def free_fields(table: Table, places: range) -> tuple[list[int], Table | None]:
        """The fields at these places, up to the first other table that is in the way."""
        fields: list[int] = []
        for field in (grid.fields[place] for place in places):
            records = label_records.get(field, [])
            if count := bisect.bisect_right(records, table.last_record):
                other = owners[records[count - 1], field]
                if other.last_record >= table.header.record:
                    return fields, other
            fields.append(field)
        return fields, None

    for table in tables:
        first, last = (
            bisect.bisect_left(grid.fields, x) for x in (table.header.first, table.header.last)
        )
        head, previous = free_fields(table, range(first - 1, -1, -1))
        foot, following = free_fields(table, range(last + 1, len(grid.fields)))
        head.reverse()
        if previous is not None:
            head = head[
                _foot_length(previous if previous.records else table, head, previous, table) :
            ]
            table.previous = previous if previous.header.record == table.header.record else None
        if following is not None:
            foot = foot[
                : _foot_length(table if table.records else following, foot, table, following)
            ]
        between = [field for field in grid.fields[first:last] if field not in table.header.boxes]
        table.fields = [*head, *between, *foot]
    for table in tables:
        _add_bare_totals(table)
    return tables


def _add_bare_totals(table: Table) -> None:
    """A total with nothing in the boxes is a card too, so that it is reported as unfinished."""
    grid, fields = table.grid, [field for field in table.fields if table.kind(field) is Kind.TOTAL]
    cells = [
        (n, field)
        for field in fields
        for n in grid.filled_records(field, table.header.record, table.end)
    ]
    bare = {record for record, field in cells if points_in(grid.text(record, field))} - set(
        table.records
    )
    table.records = sorted([*table.records, *bare])
    table.scored_records = sorted([*table.scored_records, *bare])


def _table(
    grid: Grid, labels: Labels, header: Header, label_records: dict[int, list[int]]
) -> Table:
    places = [
        (label_records[x], bisect.bisect_right(label_records[x], header.record))
        for x in header.boxes
    ]
    end = min(
        (records[place] for records, place in places if place < len(records)), default=math.inf
    )

    def filled(after: float, before: float) -> list[int]:
        return sorted(
            {record for x in header.boxes for record in grid.filled_records(x, after, before)}
        )

    records = filled(header.record, end)
    scored = [record for record in records if _is_scored(grid, record, header)]
    is_first = all(place == 1 for _, place in places)
    return Table(
        grid, labels, header, end, records, scored, filled(0, header.record) if is_first else []
    )


def _is_scored(grid: Grid, record: int, header: Header) -> bool:
    """A title is not, nor is a column that says how to score."""
    texts = [text for field in header.boxes if (text := grid.text(record, field))]
    return 2 * sum(points_in(text) is not None or is_formula(text) for text in texts) >= len(texts)


def _foot_length(table: Table, gap: list[int], above: Table, below: Table) -> int:
    """How many of the fields between two tables belong to the one above: up to its last sum.

    `table` is whichever of the two has cards.
    """
    length, has_blank = 0, below.header.first - above.header.last > len(gap) + 1
    for count, field in enumerate(gap, 1):
        names = table.name_count(field)
        # The next game's names end the search, but a remark before the first blank row does not.
        is_before_blank = has_blank and field == above.header.last + count
        is_all_names = 0 < names == len(table.scored_records) and not is_before_blank
        if table.kind(field) is Kind.PLAYER or is_all_names:
            break
        if table.kind(field) in SUMS and not names and any(table.entries(field)):
            length = count
    return length
