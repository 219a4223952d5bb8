"""One record of a table as a finished card, and how its written sums differ from ours."""

from yatzy_sim.errors import InputError
from yatzy_sim.rules import Card
from yatzy_sim.sheets.cell_values import counts_in, is_formula, number_in, points_in
from yatzy_sim.sheets.labels import Kind
from yatzy_sim.sheets.schema import Schema
from yatzy_sim.sheets.tables import Table
from yatzy_sim.support.arguments import brief


def card_in(table: Table, schema: Schema, record: int) -> Card:
    """An unfinished, unreadable or impossible card is refused with the cause."""
    rules, cells, points = table.labels.rules, table.grid.records[record], {}
    for box, field in schema.boxes.items():
        if field in cells:
            if (number := points_in(cells[field])) is None:
                raise _unreadable(table, record, field, f"a number of points for {box!r}")
            points[box] = number
    if not points:
        raise InputError("it is unfinished, with nothing in its boxes")
    if empty := [box for box in schema.boxes if box not in points]:
        raise InputError(f"it is unfinished, with nothing in {', '.join(empty)}")
    cards, errors = [], []
    for count in sorted(_extra_bonus_counts(table, schema, record)):
        try:
            cards.append(Card(rules, points, count))
        except InputError as error:
            errors.append(error)
    if len(cards) > 1:
        totals = [number_in(text) for text in _written(table, schema, record, Kind.TOTAL).values()]
        counts = " or ".join(str(card.extra_bonuses) for card in cards)
        if not (cards := [card for card in cards if card.total in totals]) or len(cards) > 1:
            raise InputError(f"it may have {counts} extra bonuses, and no total tells which")
    if not cards:
        raise errors[0]
    return cards[0]


def _written(table: Table, schema: Schema, record: int, kind: Kind) -> dict[int, str]:
    cells = table.grid.records[record]
    return {
        field: cells[field] for field, own in schema.sums.items() if own is kind and field in cells
    }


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
    readings = []
    for field, text in typed.items():
        if not (counts := counts_in(text, rules.extra_bonus, len(rules.box_names))):
            raise _unreadable(table, record, field, "a number of extra bonuses, or their points")
        readings.append(counts)
    if not readings:
        return {0}
    # Ticks and points say the same thing twice, but rows that are written alike may add up.
    agreed = set.intersection(*readings)
    if len(readings) > 1 and (not agreed or len(set(typed.values())) == 1):
        agreed.add(sum(map(max, readings)))
    return agreed


def wrong_sum(table: Table, schema: Schema, record: int, card: Card) -> str | None:
    """The total, or else the first other sum, that is written differently from ours."""
    extra, upper = card.extra_bonuses * card.rules.extra_bonus, card.upper_total
    lower = sum(card.points.values()) - upper
    bonus = card.total - upper - lower - extra
    parts = {upper, upper + bonus, lower, lower + extra, upper + lower, card.total - extra}

    def differing(kind: Kind, ours: set[int]) -> list[int]:
        # A mark in these may mean anything, so only numbers are checked.
        written = {x: number_in(text) for x, text in _written(table, schema, record, kind).items()}
        return [field for field, number in written.items() if number not in {None, *ours}]

    def says(field: int) -> str:
        return f"{table.grid.cell_name(record, field)} says {brief(table.grid.text(record, field))}"

    totals = {
        x: t for x, t in _written(table, schema, record, Kind.TOTAL).items() if not is_formula(t)
    }
    if totals and card.total not in map(number_in, totals.values()):
        return f"{says(max(totals))}, but the card adds up to {card.total}"
    for field in differing(Kind.BONUS, {bonus}):
        return f"{says(field)}, but the upper bonus is {bonus}"
    for kind in (Kind.TOTAL, Kind.SUBTOTAL):
        for field in differing(kind, {*parts, card.total}):
            return f"{says(field)}, but the sections add up to {upper} and {lower}"
    return None
