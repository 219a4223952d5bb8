"""Find the headers of a worksheet: the rows or columns that list the boxes of a card."""

from collections.abc import Iterator
from typing import NamedTuple

from yatzy_sim.real_games.sheets.cell_values import number_in, points_in
from yatzy_sim.real_games.sheets.grid import Grid
from yatzy_sim.real_games.sheets.labels import Kind, Labels
from yatzy_sim.rules.names import UPPER_NAMES

_FACES = [1, 2, 3, 4, 5, 6]
_FEWEST_NAMES = 3  # in a record, before its digits may be the upper boxes and not points
_RECORDS_SAMPLED = 10


class Header(NamedTuple):
    """The labels of one card's boxes."""

    record: int
    boxes: dict[int, tuple[int, ...]]  # by field, in order: the boxes that its label fits

    @property
    def first(self) -> int:
        return next(iter(self.boxes))

    @property
    def last(self) -> int:
        return next(reversed(self.boxes))

    @property
    def box_count(self) -> int:
        return len(set(self.boxes.values()))


def find_headers(grid: Grid, labels: Labels) -> list[Header]:
    """Those that have more than half of the boxes, in the order of their records and fields."""
    box_count, found = len(labels.rules.box_names), []
    for record in sorted(grid.records):
        boxes = _box_labels(grid.records[record], labels)
        if 2 * len(boxes) > box_count:
            headers = (Header(record, header) for header in _split(grid, record, boxes, labels))
            found += [header for header in headers if 2 * header.box_count > box_count]
    # A column that says how to score may name many boxes, right beside the real labels.
    whole = {
        (header.record, field)
        for header in found
        if header.box_count == box_count
        for field in header.boxes
    }
    return [
        header
        for header in found
        if header.box_count == box_count
        or not any((header.record + step, header.first) in whole for step in (-1, 1))
    ]


def _box_labels(cells: dict[int, str], labels: Labels) -> dict[int, tuple[int, ...]]:
    boxes = {
        field: x.boxes for field, text in cells.items() if (x := labels[text]).kind is Kind.BOX
    }
    names = labels.rules.box_names
    if len(boxes) >= _FEWEST_NAMES and set(UPPER_NAMES) <= set(names):
        fields, numbers = list(cells), [number_in(text) for text in cells.values()]
        for start in range(len(fields)):
            if numbers[start : start + 6] == _FACES:
                for field, name in zip(fields[start : start + 6], UPPER_NAMES, strict=True):
                    boxes[field] = (names.index(name),)
    return dict(sorted(boxes.items()))


def _split(
    grid: Grid, record: int, boxes: dict[int, tuple[int, ...]], labels: Labels
) -> Iterator[dict[int, tuple[int, ...]]]:
    """A new card begins where the first box comes again.

    The yatzy box is placed last, since its name is also the game's, and so a common title.
    """
    names = labels.rules.box_names
    yatzy = (names.index("yatzy"),) if "yatzy" in names and len(names) > 1 else None
    headers: list[dict[int, tuple[int, ...]]] = []
    before: list[list[int]] = [[]]  # for each header, the yatzy labels since the last one
    within: list[list[int]] = []
    for field, box in boxes.items():
        if box == yatzy:
            before[-1].append(field)
        elif not headers or box == next(iter(headers[-1].values())):
            headers.append({field: box})
            before.append([])
            within.append([])
        else:
            headers[-1][field] = box
            within[-1] += before[-1]
            before[-1] = []
    for number, header in enumerate(headers):
        if yatzy is not None:
            scored = [x for x in before[number] if _is_scored(grid, record, x, yatzy[0], labels)]
            for field in within[number][:1] or scored[-1:] or before[number + 1][:1]:
                header[field] = yatzy
                if field in before[number + 1]:
                    before[number + 1].remove(field)
        yield dict(sorted(header.items()))


def _is_scored(grid: Grid, record: int, field: int, box: int, labels: Labels) -> bool:
    """Whether what follows a label is points for that box, and not the players' names."""
    paid = labels.possible_points[box]
    records = grid.filled_records(field, record, record + 1 + _RECORDS_SAMPLED)
    points = [points_in(grid.text(other, field)) for other in records]
    return 2 * sum(x in paid for x in points) > len(points)
