"""Word the warning about a sheet, and the error when it has no card."""

import re
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from yatzy_sim.real_games.sheets.cell_values import number_in, points_in
from yatzy_sim.real_games.sheets.grid import Grid, Worksheet
from yatzy_sim.real_games.sheets.labels import Kind, Labels
from yatzy_sim.support.arguments import brief

NAMES_HINT = "Say what your own labels mean, as in names={'Triple': 'three_of_a_kind'}"

_MOST_LISTED = 20
_MOST_SPELLED_OUT = 3  # of problems that differ only in their details
_DETAILS = re.compile(r"(?<=with nothing in ).*|(?<=says )'.*?'|\b[A-Z]*\d+\b")


class Problem(NamedTuple):
    place: str
    text: str


def listing(items: Iterable[str], separator: str = ", ") -> str:
    texts = list(items)
    if len(texts) > _MOST_LISTED:
        texts[_MOST_LISTED:] = [f"and {len(texts) - _MOST_LISTED:,} more"]
    return separator.join(texts)


def merged_lines(problems: list[Problem]) -> list[str]:
    """A line for each problem, but only one for those that are alike."""
    groups, lines = defaultdict(list), []
    for problem in problems:
        groups[_DETAILS.sub("", problem.text)].append(problem)
    for first, *others in groups.values():
        if all(problem.text == first.text for problem in others):
            lines.append(f"{listing(x.place for x in [first, *others])}: {first.text}")
        elif len(others) < _MOST_SPELLED_OUT:
            lines += [f"{place}: {text}" for place, text in [first, *others]]
        else:
            places = listing(problem.place for problem in others)
            lines.append(f"{first.place}: {first.text}. Likewise {len(others):,} others: {places}")
    return lines


def why_no_table(worksheet: Worksheet, labels: Labels) -> str | None:
    """For a worksheet in which no card's boxes were found. None if it seems to hold no scores."""
    rules, highest = labels.rules, max(map(max, labels.possible_points))
    down, across = (_labels_of_points(Grid(worksheet, x), highest) for x in (True, False))
    texts = down if len(down) >= len(across) else across
    unknown = [text for text in texts if labels[text].kind in (Kind.UNKNOWN, Kind.FOREIGN_BOX)]
    if unknown and 2 * len(texts) > len(rules.box_names):
        listed = listing(map(brief, unknown))
        return (
            f"it lists too few boxes, and these labels are not understood: {listed}. {NAMES_HINT}"
        )
    numbers = [x for text in worksheet.cells.values() if (x := number_in(text)) is not None]
    if any(highest < number <= rules.max_score for number in numbers):
        return (
            "it seems to hold totals alone, and a result needs the points of every box. "
            "To study totals, use ys.Distribution.of(totals)"
        )
    if worksheet.name is not None and 2 * len(numbers) > len(rules.box_names):
        return "it lists no boxes"
    return None


def _labels_of_points(grid: Grid, highest: int) -> list[str]:
    """The different words of the record that is most like a header: it has points beside it."""

    def is_field_of_points(field: int) -> bool:
        texts = (grid.text(x, field) for x in grid.filled_records(field, 0, float("inf")))
        points = [x for text in texts if (x := points_in(text)) is not None]
        return bool(points) and max(points) <= highest

    fields = set(filter(is_field_of_points, grid.fields))
    words = (
        dict.fromkeys(x for field, x in cells.items() if field in fields and points_in(x) is None)
        for cells in grid.records.values()
    )
    return max((list(found) for found in words), key=len, default=[])
