"""The standard names of boxes, and the other names that people use for them."""

import unicodedata
from collections.abc import Sequence

from yatzy_sim.errors import InputError
from yatzy_sim.rules.limits import MAX_NAME_LENGTH
from yatzy_sim.support.arguments import brief, standard_spelling, unknown

UPPER_NAMES = ("ones", "twos", "threes", "fours", "fives", "sixes")

OTHER_NAMES = {
    "aces": "ones",
    "deuces": "twos",
    "treys": "threes",
    "pair": "one_pair",
    "two_pair": "two_pairs",
    "three_pair": "three_pairs",
    "3_of_a_kind": "three_of_a_kind",
    "4_of_a_kind": "four_of_a_kind",
    "5_of_a_kind": "five_of_a_kind",
    "little_straight": "small_straight",
    "big_straight": "large_straight",
    "choice": "chance",
    **dict.fromkeys(("yahtzee", "yacht", "kniffel", "generala"), "yatzy"),
}

# Frames have these columns beside the boxes' own.
_RESERVED = ("total", "upper_bonus", "extra_bonus")


def checked_text(text: str, what: str) -> str:
    if not 0 < len(text) <= MAX_NAME_LENGTH:
        raise InputError(f"{what} must have 1 to {MAX_NAME_LENGTH} characters, not {len(text)}")
    if any(unicodedata.category(character) in ("Cc", "Cs") for character in text):
        raise InputError(f"{what} must not hold control characters: {brief(text)}")
    return text


def standard_name(name: object) -> str:
    spelling = standard_spelling(name, "a box's name")
    return OTHER_NAMES.get(spelling, spelling)


def new_box_name(name: object) -> str:
    standard = checked_text(standard_name(name), "a box's name")
    if standard in _RESERVED:
        raise InputError(f"a box cannot be called {standard!r}: results use that name themselves")
    return standard


def find_box(name: object, names: Sequence[str]) -> int | None:
    """The place of `name` among standard names. Case folding also matches ß with SS."""
    wanted = standard_name(name).casefold()
    return next((place for place, known in enumerate(names) if known.casefold() == wanted), None)


def box_index(name: object, names: Sequence[str]) -> int:
    place = names.index(name) if isinstance(name, str) and name in names else find_box(name, names)
    if place is None:
        raise unknown("box", name, names)
    return place
