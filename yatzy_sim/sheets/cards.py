"""One line of a table as a finished card, and how its written sums differ from ours."""

from yatzy_sim.errors import InputError
from yatzy_sim.rules import Card
from yatzy_sim.sheets.entries import counts_in, is_formula, number_in, points_in
from yatzy_sim.sheets.form import Form
from yatzy_sim.sheets.labels import Kind
from yatzy_sim.sheets.tables import Table
from yatzy_sim.support.arguments import brief


def card_in(table: Table, form: Form, line: int) -> Card:
    """An unfinished, unreadable or impossible card is refused with the cause."""
    rules, cells, points = table.labels.rules, table.grid.lines[line], {}
    for box, slot in form.boxes.items():
        if slot in cells:
            if (number := points_in(cells[slot])) is None:
                raise _unreadable(table, line, slot, f"a number of points for {box!r}")
            points[box] = number
    if not points:
        raise InputError("it is unfinished, with nothing in its boxes")
    if empty := [box for box in form.boxes if box not in points]:
        raise InputError(f"it is unfinished, with nothing in {', '.join(empty)}")
    cards, errors = [], []
    for count in sorted(_extra_bonus_counts(table, form, line)):
        try:
            cards.append(Card(rules, points, count))
        except InputError as error:
            errors.append(error)
    if len(cards) > 1:
        totals = [number_in(text) for text in _written(table, form, line, Kind.TOTAL).values()]
        counts = " or ".join(str(card.extra_bonuses) for card in cards)
        if not (cards := [card for card in cards if card.total in totals]) or len(cards) > 1:
            raise InputError(f"it may have {counts} extra bonuses, and no total tells which")
    if not cards:
        raise errors[0]
    return cards[0]


def _written(table: Table, form: Form, line: int, kind: Kind) -> dict[int, str]:
    cells = table.grid.lines[line]
    return {slot: cells[slot] for slot, own in form.sums.items() if own is kind and slot in cells}


def _unreadable(table: Table, line: int, slot: int, wanted: str) -> InputError:
    cell, text = table.grid.cell_name(line, slot), table.grid.text(line, slot)
    if is_formula(text):
        return InputError(
            f"{cell} holds a formula without its value. Save the file from a spreadsheet program"
        )
    return InputError(f"{cell} holds {brief(text)}, which is not {wanted}")


def _extra_bonus_counts(table: Table, form: Form, line: int) -> set[int]:
    """The numbers of extra bonuses that the line can be read as."""
    rules, written = table.labels.rules, _written(table, form, line, Kind.EXTRA_BONUS)
    # Beside a row of ticks, a formula only turns them into points.
    typed = {slot: text for slot, text in written.items() if not is_formula(text)} or written
    readings = []
    for slot, text in typed.items():
        if not (counts := counts_in(text, rules.extra_bonus, len(rules.box_names))):
            raise _unreadable(table, line, slot, "a number of extra bonuses, or their points")
        readings.append(counts)
    if not readings:
        return {0}
    # Ticks and points say the same thing twice, but rows that are written alike may add up.
    agreed = set.intersection(*readings)
    if len(readings) > 1 and (not agreed or len(set(typed.values())) == 1):
        agreed.add(sum(map(max, readings)))
    return agreed


def wrong_sum(table: Table, form: Form, line: int, card: Card) -> str | None:
    """The total, or else the first other sum, that is written differently from ours."""
    extra, upper = card.extra_bonuses * card.rules.extra_bonus, card.upper_total
    lower = sum(card.points.values()) - upper
    bonus = card.total - upper - lower - extra
    parts = {upper, upper + bonus, lower, lower + extra, upper + lower, card.total - extra}

    def differing(kind: Kind, ours: set[int]) -> list[int]:
        # A mark in these may mean anything, so only numbers are checked.
        written = {x: number_in(text) for x, text in _written(table, form, line, kind).items()}
        return [slot for slot, number in written.items() if number not in {None, *ours}]

    def says(slot: int) -> str:
        return f"{table.grid.cell_name(line, slot)} says {brief(table.grid.text(line, slot))}"

    totals = {x: t for x, t in _written(table, form, line, Kind.TOTAL).items() if not is_formula(t)}
    if totals and card.total not in map(number_in, totals.values()):
        return f"{says(max(totals))}, but the card adds up to {card.total}"
    for slot in differing(Kind.BONUS, {bonus}):
        return f"{says(slot)}, but the upper bonus is {bonus}"
    for kind in (Kind.TOTAL, Kind.SUBTOTAL):
        for slot in differing(kind, {*parts, card.total}):
            return f"{says(slot)}, but the sections add up to {upper} and {lower}"
    return None
