"""A card on one line, such as "sixes=18, chance=22"."""

import re

from yatzy_sim.errors import InputError
from yatzy_sim.rules.card import Card
from yatzy_sim.support.arguments import brief

EXTRA_BONUSES = "extra bonuses"

_ENTRY = re.compile(r"\s*([^,;]+?)\s*[=:\s]\s*([+-]?\d[\d.]*)(?:\s*[,;]|\s|$)\s*")


def card_text(card: Card) -> str:
    extra = {EXTRA_BONUSES: card.extra_bonuses} if card.extra_bonuses else {}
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
