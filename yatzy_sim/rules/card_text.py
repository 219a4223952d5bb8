"""A card on one line, such as "sixes=18, chance=22"."""

import re

from yatzy_sim.errors import InputError
from yatzy_sim.rules.card import Card
from yatzy_sim.rules.ruleset import Rules
from yatzy_sim.support.arguments import brief, standard_spelling

EXTRA_BONUSES, _SAVED_ROLLS = "extra bonuses", "saved_rolls"

_ENTRY = re.compile(r"\s*([^,;]+?)\s*[=:\s]\s*([+-]?\d[\d.]*)(?:\s*[,;]|\s|$)\s*")


def card_text(card: Card) -> str:
    extra = {EXTRA_BONUSES: card.extra_bonuses} if card.extra_bonuses else {}
    extra |= {_SAVED_ROLLS: card.saved_rolls} if card.saved_rolls else {}
    return ", ".join(f"{name}={number}" for name, number in {**card.points, **extra}.items())


def card_entries(text: str) -> dict[str, str]:
    """Each name with its number, both as they were written."""
    entries, place = {}, 0
    while place < len(text):
        if (entry := _ENTRY.match(text, place)) is None:
            raise InputError(
                f"write a card as in sixes=18,chance=22; cannot read {brief(text[place:])}"
            )
        if entry[1] in entries:
            raise InputError(f"the box {entry[1]!r} is given twice")
        entries[entry[1]], place = entry[2], entry.end()
    return entries


def card_of_entries(rules: Rules, entries: dict[str, int], extra_bonuses: int) -> Card:
    """The card with these points. An entry "saved rolls" gives those."""
    points, saved = dict(entries), 0
    for name in entries:
        if standard_spelling(name, "a box") == _SAVED_ROLLS and _SAVED_ROLLS not in rules.box_names:
            saved = points.pop(name)
            break
    return Card(rules, points, extra_bonuses, saved_rolls=saved)
