"""Find where a line lists the boxes of a card."""

from collections.abc import Iterator
from typing import NamedTuple

from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.rules.names import UPPER_NAMES
from yatzy_sim.sheets.entries import number_in, points_in
from yatzy_sim.sheets.grid import Grid
from yatzy_sim.sheets.labels import Kind, Labels

_FACES = [1, 2, 3, 4, 5, 6]
_FEWEST_NAMES = 3  # in a line, before its digits may be the upper boxes and not points
_LINES_SAMPLED = 10


class BoxRun(NamedTuple):
    """The labels of one card's boxes."""

    line: int
    boxes: dict[int, tuple[int, ...]]  # by slot, in order: the boxes that its label fits

    @property
    def first(self) -> int:
        return next(iter(self.boxes))

    @property
    def last(self) -> int:
        return next(reversed(self.boxes))

    @property
    def box_count(self) -> int:
        return len(set(self.boxes.values()))


def box_runs(grid: Grid, labels: Labels) -> list[BoxRun]:
    """Those that have more than half of the boxes, in the order of their lines and slots."""
    box_count, found = len(labels.rules.box_names), []
    for line in sorted(grid.lines):
        boxes = _box_labels(grid.lines[line], labels)
        if 2 * len(boxes) > box_count:
            runs = (BoxRun(line, run) for run in _split(grid, line, boxes, labels))
            found += [run for run in runs if 2 * run.box_count > box_count]
    # A column that says how to score may name many boxes, right beside the real labels.
    whole = {(run.line, slot) for run in found if run.box_count == box_count for slot in run.boxes}
    return [
        run
        for run in found
        if run.box_count == box_count
        or not any((run.line + step, run.first) in whole for step in (-1, 1))
    ]


def _box_labels(cells: dict[int, str], labels: Labels) -> dict[int, tuple[int, ...]]:
    boxes = {slot: x.boxes for slot, text in cells.items() if (x := labels[text]).kind is Kind.BOX}
    names = labels.rules.box_names
    if len(boxes) >= _FEWEST_NAMES and set(UPPER_NAMES) <= set(names):
        slots, numbers = list(cells), [number_in(text) for text in cells.values()]
        for start in range(len(slots)):
            if numbers[start : start + 6] == _FACES:
                for slot, name in zip(slots[start : start + 6], UPPER_NAMES, strict=True):
                    boxes[slot] = (names.index(name),)
    return dict(sorted(boxes.items()))


def _split(
    grid: Grid, line: int, boxes: dict[int, tuple[int, ...]], labels: Labels
) -> Iterator[dict[int, tuple[int, ...]]]:
    """A new card begins where the first box comes again.

    The yatzy box is placed last, since its name is also the game's, and so a common title.
    """
    names = labels.rules.box_names
    yatzy = (names.index("yatzy"),) if "yatzy" in names and len(names) > 1 else None
    runs: list[dict[int, tuple[int, ...]]] = []
    before: list[list[int]] = [[]]  # for each run, the yatzy labels since the last one
    within: list[list[int]] = []
    for slot, box in boxes.items():
        if box == yatzy:
            before[-1].append(slot)
        elif not runs or box == next(iter(runs[-1].values())):
            runs.append({slot: box})
            before.append([])
            within.append([])
        else:
            runs[-1][slot] = box
            within[-1] += before[-1]
            before[-1] = []
    for number, run in enumerate(runs):
        if yatzy is not None:
            scored = [x for x in before[number] if _is_scored(grid, line, x, yatzy[0], labels)]
            for slot in within[number][:1] or scored[-1:] or before[number + 1][:1]:
                run[slot] = yatzy
                if slot in before[number + 1]:
                    before[number + 1].remove(slot)
        yield dict(sorted(run.items()))


def _is_scored(grid: Grid, line: int, slot: int, box: int, labels: Labels) -> bool:
    """Whether what follows a label is points for that box, and not the players' names."""
    paid = tables_of(labels.rules).points[:, :, box]
    lines = grid.filled_lines(slot, line, line + 1 + _LINES_SAMPLED)
    points = [points_in(grid.text(other, slot)) for other in lines]
    return 2 * sum(x is not None and x in paid for x in points) > len(points)
