"""Divide a worksheet into tables: one list of boxes, and the cards that stand beside it."""

from __future__ import annotations

import bisect
import dataclasses
import math
import re
from collections import defaultdict

from yatzy_sim.sheets.box_runs import BoxRun, box_runs
from yatzy_sim.sheets.entries import is_formula, points_in
from yatzy_sim.sheets.grid import Grid, Worksheet
from yatzy_sim.sheets.labels import SUMS, Kind, Labels, listed_kind

_REFERS_TO_CELLS = re.compile(r"=.*([A-Z]\$?\d|…)")
_NEVER_NAMES = (Kind.BONUS, Kind.EXTRA_BONUS, Kind.RANK, Kind.NOTE, Kind.STATISTIC)


@dataclasses.dataclass(eq=False)
class Table:
    grid: Grid
    labels: Labels
    run: BoxRun
    end: float  # the line where the next table begins
    lines: list[int]  # those with anything in a box, or with a total
    scored_lines: list[int]  # those of them that hold points, and not mostly text
    lines_before: list[int]  # on the wrong side of the labels, and in no other table
    slots: list[int] = dataclasses.field(default_factory=list)  # all but the boxes'
    previous: Table | None = None  # whose labels come before ours, in the same line

    @property
    def place(self) -> str:
        return self.grid.place(self.run.line, self.run.first, self.run.last)

    @property
    def last_line(self) -> int:
        return self.lines[-1] if self.lines else self.run.line

    @property
    def head(self) -> list[int]:
        """The slots before the first box."""
        return [slot for slot in self.slots if slot < self.run.first]

    def label(self, slot: int) -> str:
        return self.grid.text(self.run.line, slot)

    def kind(self, slot: int) -> Kind:
        return self.labels[self.label(slot)].kind

    def shown(self, line: int, slot: int) -> str:
        return self.grid.shown(line, slot, after=self.run.line)

    def entries(self, slot: int) -> list[str]:
        """What each card has in a slot."""
        return [self.shown(line, slot) for line in self.scored_lines]

    def name_count(self, slot: int) -> int:
        """For how many cards the slot has a text that may be a name."""
        return 0 if self.kind(slot) in _NEVER_NAMES else sum(map(self.is_name, self.entries(slot)))

    def is_name(self, text: str) -> bool:
        """Numbers are left out, although they may be names too."""
        if not text or _REFERS_TO_CELLS.match(text) or is_heading(text):
            return False
        is_points = points_in(text) is not None and not text.isalpha()  # a player may be "X"
        return not is_points and self.labels[text].kind is not Kind.ONE_GAME


def is_heading(text: str) -> bool:
    """Whether a text that stands where a name could is a word such as "Average"."""
    return listed_kind(text) in (Kind.TOTAL, Kind.STATISTIC, Kind.NOTE)


def tables_in(worksheet: Worksheet, labels: Labels) -> list[Table]:
    """In reading order."""
    by_column, by_row = (_tables(Grid(worksheet, way), labels) for way in (True, False))
    if len(labels.rules.box_names) == 1:  # a single label runs both ways
        return max(by_column, by_row, key=lambda way: sum(len(x.scored_lines) for x in way))
    return sorted(by_column, key=lambda table: (table.run.first, table.run.line)) + by_row


def _tables(grid: Grid, labels: Labels) -> list[Table]:
    runs = box_runs(grid, labels)
    label_lines = defaultdict(list)
    for run in runs:
        for slot in run.boxes:
            label_lines[slot].append(run.line)
    tables = [_table(grid, labels, run, label_lines) for run in runs]
    owners = {(table.run.line, slot): table for table in tables for slot in table.run.boxes}

    def free_slots(table: Table, places: range) -> tuple[list[int], Table | None]:
        """The slots at these places, up to the first other table that is in the way."""
        slots: list[int] = []
        for slot in (grid.slots[place] for place in places):
            lines = label_lines.get(slot, [])
            if count := bisect.bisect_right(lines, table.last_line):
                other = owners[lines[count - 1], slot]
                if other.last_line >= table.run.line:
                    return slots, other
            slots.append(slot)
        return slots, None

    for table in tables:
        first, last = (bisect.bisect_left(grid.slots, x) for x in (table.run.first, table.run.last))
        head, previous = free_slots(table, range(first - 1, -1, -1))
        foot, following = free_slots(table, range(last + 1, len(grid.slots)))
        head.reverse()
        if previous is not None:
            head = head[_foot_length(previous if previous.lines else table, head) :]
            table.previous = previous if previous.run.line == table.run.line else None
        if following is not None:
            foot = foot[: _foot_length(table if table.lines else following, foot)]
        between = [slot for slot in grid.slots[first:last] if slot not in table.run.boxes]
        table.slots = [*head, *between, *foot]
    for table in tables:
        _add_bare_totals(table)
    return tables


def _add_bare_totals(table: Table) -> None:
    """A total with nothing in the boxes is a card too, so that it is reported as unfinished."""
    grid, slots = table.grid, [slot for slot in table.slots if table.kind(slot) is Kind.TOTAL]
    cells = [
        (n, slot) for slot in slots for n in grid.filled_lines(slot, table.run.line, table.end)
    ]
    bare = {line for line, slot in cells if points_in(grid.text(line, slot))} - set(table.lines)
    table.lines = sorted([*table.lines, *bare])
    table.scored_lines = sorted([*table.scored_lines, *bare])


def _table(grid: Grid, labels: Labels, run: BoxRun, label_lines: dict[int, list[int]]) -> Table:
    places = [(label_lines[x], bisect.bisect_right(label_lines[x], run.line)) for x in run.boxes]
    end = min((lines[place] for lines, place in places if place < len(lines)), default=math.inf)

    def filled(after: float, before: float) -> list[int]:
        return sorted({line for x in run.boxes for line in grid.filled_lines(x, after, before)})

    lines = filled(run.line, end)
    scored = [line for line in lines if _is_scored(grid, line, run)]
    is_first = all(place == 1 for _, place in places)
    return Table(grid, labels, run, end, lines, scored, filled(0, run.line) if is_first else [])


def _is_scored(grid: Grid, line: int, run: BoxRun) -> bool:
    """A title is not, nor is a column that says how to score."""
    texts = [text for slot in run.boxes if (text := grid.text(line, slot))]
    return 2 * sum(points_in(text) is not None or is_formula(text) for text in texts) >= len(texts)


def _foot_length(table: Table, gap: list[int]) -> int:
    """How many of the slots between a table's boxes and the next table's belong to the first."""
    length = 0
    for count, slot in enumerate(gap, 1):
        names = table.name_count(slot)
        if table.kind(slot) is Kind.PLAYER or 0 < names == len(table.scored_lines):
            break
        if table.kind(slot) in SUMS and not names and any(table.entries(slot)):
            length = count
    return length
