"""A record of what a bot has read, which tells which of its answers may be used again.

All that a bot can see of one game, but for its dice, its totals and its random numbers, fits in one
integer, its *situation*: the card's key, then served, the rolls left and the turn's number. A
*read* is a small code for some bits of that, or for one of the things that lie outside it.
"""

from typing import Any, Self

from yatzy_sim.rules import tables
from yatzy_sim.support.compiled import Int, inlined

SERVED_SHIFT = tables.KEY_BITS
ROLLS_LEFT_SHIFT = SERVED_SHIFT + 1
NUMBER_SHIFT = ROLLS_LEFT_SHIFT + 5

_WIDTH_SHIFT = 6


def part(mask: int) -> int:
    """The read of some adjacent bits of the situation."""
    width = mask.bit_count()
    return mask.bit_length() - width | width << _WIDTH_SHIFT


@inlined
def shift_of(read: Int) -> int:
    return read & 63


@inlined
def mask_of(read: Int) -> int:
    """0 for what lies outside the situation."""
    return ((1 << (read >> _WIDTH_SHIFT)) - 1) << shift_of(read)


@inlined
def is_one_bit(read: Int) -> bool:
    return read >> _WIDTH_SHIFT == 1


NOTHING, DICE, TOTALS, RANDOM = range(4)
ESCAPED = 4  # the turn was pickled or printed, so anything may have been read
UNFOLLOWED = 5  # a stand-in for a set or dict was used for more than looking up one box
UNREPEATABLE = frozenset((TOTALS, RANDOM, ESCAPED))

NEEDED, ARMED, FILLED = part(tables.NEEDED), part(tables.ARMED), part(tables.FILLED)
CARD = (NEEDED, ARMED, FILLED)
SERVED = part(1 << SERVED_SHIFT)
ROLLS_LEFT = part(31 << ROLLS_LEFT_SHIFT)
NUMBER = part(63 << NUMBER_SHIFT)


def is_filled(box: int) -> int:
    """The read of whether one box is filled."""
    return part(1 << tables.FILLED_SHIFT + box)


def behind_points(rules: tables.Tables) -> list[int]:
    """What a box's points depend on, besides the dice and which boxes are filled."""
    return [SERVED] * rules.pays_served + [ARMED] * bool(rules.waiting_boxes)


class Reads(list[int]):
    """A bot's reads in order. Copies of a turn go on writing in the same record."""

    @property
    def mask(self) -> int:
        """The bits of the situation that were read."""
        mask = 0
        for read in set(self):
            mask |= mask_of(read)
        return mask

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        self += (ESCAPED, UNFOLLOWED)
        return Reads, ()
