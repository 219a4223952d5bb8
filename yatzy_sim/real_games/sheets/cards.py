"""Read one record of a table as a finished card, and check the sums written on it."""

from collections import defaultdict
from typing import NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.real_games.sheets.cell_values import counts_in, is_formula, number_in, points_in
from yatzy_sim.real_games.sheets.labels import Kind
from yatzy_sim.real_games.sheets.schema import Schema
from yatzy_sim.real_games.sheets.tables import Table
from yatzy_sim.rules import Card
from yatzy_sim.rules.shown_names import shown
from yatzy_sim.support.arguments import brief


class SheetCard(NamedTuple):
    """Unlike a `Card`, it may have 0 in a box that every roll scores in."""

    points: list[int]  # in card order
    upper_total: int
    extra_points: int
    total: int
    needless_zeros: list[str]  # those boxes


def card_in(table: Table, schema: Schema, record: int) -> SheetCard:
    """An unfinished, unreadable or impossible card is refused with the cause."""
    rules, points = table.labels.rules, _box_points(table, schema, record)
    # The rules check the rest of the card, with the least that those boxes can hold.
    lowest = zip(points, map(min, table.labels.possible_points), strict=True)
    stand_ins = {box: least for box, least in lowest if least > points[box] == 0}
    if stand_ins and not any(points.values()):
        raise InputError("it is unfinished, with nothing but zeros")
    cards, errors = {}, []
    for count in sorted(_extra_bonus_counts(table, schema, record)):
        try:
            card = Card(rules, points | stand_ins, count)
        except InputError as error:
            errors.append(error)
            continue
        extra, total = count * rules.extra_bonus, card.total - sum(stand_ins.values())
        cards[count] = SheetCard([*points.values()], card.upper_total, extra, total, [*stand_ins])
    if not cards:
        raise errors[0]
    totals = [number_in(text) for text in _written(table, schema, record, Kind.TOTAL).values()]
    fitting = [card for card in cards.values() if len(cards) == 1 or card.total in totals]
    if len(fitting) != 1:
        counts = " or ".join(map(str, cards))
        raise InputError(f"it may have {counts} extra bonuses, and no total tells which")
    return fitting[0]


def _box_points(table: Table, schema: Schema, record: int) -> dict[str, int]:
    cells, points = table.grid.records[record], {}
    for box, field in schema.boxes.items():
        if field in cells:
            if (number := points_in(cells[field])) is None:
                raise _unreadable(table, record, field, f"a number of points for {shown(box)!r}")
            points[box] = number
    if not points:
        raise InputError("it is unfinished, with nothing in its boxes")
    if empty := [box for box in schema.boxes if box not in points]:
        raise InputError(f"it is unfinished, with nothing in {', '.join(empty)}")
    return points


def _written(table: Table, schema: Schema, record: int, kind: Kind) -> dict[int, str]:
    cells = table.grid.records[record]
    return {x: cells[x] for x, own in schema.sums.items() if own is kind and x in cells}


def _unreadable(table: Table, record: int, field: int, wanted: str) -> InputError:
    cell, text = table.grid.cell_name(record, field), table.grid.text(record, field)
    if is_formula(text):
        return InputError(
            f"{cell} holds a formula without its value. Save the file from a spreadsheet program"
        )
    return InputError(f"{cell} holds {brief(text)}, which is not {wanted}")


def _extra_bonus_counts(table: Table, schema: Schema, record: int) -> set[int]:
    """The numbers of extra bonuses that the record can be read as."""
    rules, written = table.labels.rules, _written(table, schema, record, Kind.EXTRA_BONUS)
    # Beside a row of ticks, a formula only turns them into points.
    typed = {field: text for field, text in written.items() if not is_formula(text)} or written
    cells = []
    for field, text in typed.items():
        if not (counts := counts_in(text, rules.extra_bonus, len(rules.box_names))):
            raise _unreadable(table, record, field, "a number of extra bonuses, or their points")
        cells.append((text, counts))
    if all(0 in counts for _, counts in cells):  # a cross may be a tick, unless a 0 says otherwise
        most = [max(counts) for _, counts in cells]
        return {0, sum(most), max(most)} if all(most) and most else {0}
    # Ticks, a count and points are three ways to say the same, so only cells of one way add up.
    ways = defaultdict(list)
    for text, counts in cells:
        if 0 not in counts:
            ways[number_in(text) is None, number_in(text) in counts].append(counts)
    readings = [_added_up(way) for way in ways.values()]
    return set.intersection(*readings) or set.union(*readings)


def _added_up(cells: list[set[int]]) -> set[int]:
    """The last cell may also repeat the others, or be their sum."""
    *others, last = map(max, cells)
    is_summary = not others or last == sum(others) or set(others) == {last}
    return {sum(others) + last} | (cells[-1] if is_summary else set())


def wrong_sum(table: Table, schema: Schema, record: int, card: SheetCard) -> str | None:
    """Describe the total, or else the first other sum, that is written differently from ours."""
    extra, upper = card.extra_points, card.upper_total
    lower = sum(card.points) - upper
    bonus = card.total - upper - lower - extra
    parts = {upper, upper + bonus, lower, lower + extra, upper + lower, card.total - extra}

    def differing(kind: Kind, ours: set[int]) -> list[int]:
        # A mark in these may mean anything, so only numbers are checked.
        written = _written(table, schema, record, kind)
        return [field for field, text in written.items() if number_in(text) not in {None, *ours}]

    def says(field: int) -> str:
        return f"{table.grid.cell_name(record, field)} says {brief(table.grid.text(record, field))}"

    written = _written(table, schema, record, Kind.TOTAL)
    totals = {field: number_in(text) for field, text in written.items() if not is_formula(text)}
    if totals and card.total not in totals.values():
        return f"{says(max(totals))}, but the card adds up to {card.total}"
    for field in differing(Kind.BONUS, {bonus}):
        return f"{says(field)}, but the upper bonus is {bonus}"
    for kind in (Kind.TOTAL, Kind.SUBTOTAL):
        for field in differing(kind, {*parts, card.total}):
            return f"{says(field)}, but the sections add up to {upper} and {lower}"
    return None
