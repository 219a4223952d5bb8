"""What each cell of a card holds, and what the card adds up to."""

from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

from yatzy_sim.errors import InputError
from yatzy_sim.real_games.sheets.cell_values import counts_in, is_formula, number_in, points_in
from yatzy_sim.real_games.sheets.labels import SUMS, Kind, is_outcome
from yatzy_sim.real_games.sheets.problems import NAMES_HINT, listing
from yatzy_sim.real_games.sheets.tables import Table
from yatzy_sim.rules import Card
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
