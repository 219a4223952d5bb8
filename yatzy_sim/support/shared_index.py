"""A hash table that threads read without a lock while one of them adds to it.

A slot is two words, the key plus one and a value above 0, and each changes only once, from 0. So a
reader sees either the final value or a miss, in whatever order the writes reach it.
"""

import numpy as np

from yatzy_sim.support.compiled import Array, Int, inlined, kernel
from yatzy_sim.support.grouping import home_slot

_FEWEST_SLOTS = 1 << 8
_SLOTS_PER_KEY = 3  # at least


@inlined
def slot_for(slots: Array, key: Int) -> np.uint64:
    """Where `key` stands, or the empty slot that it would take."""
    slot = np.uint64(home_slot(key, len(slots)))
    while slots[slot, 0] != key + 1 and slots[slot, 0] != 0:
        slot = (slot + np.uint64(1)) & np.uint64(len(slots) - 1)
    return slot


@inlined
def value_of(slots: Array, key: Int) -> Int:
    """0 for a key that is missing."""
    slot = slot_for(slots, key)
    return slots[slot, 1] if slots[slot, 0] == key + 1 else 0  # another key may have come since


@inlined
def put(slots: Array, key: Int, value: Int) -> None:
    slot = slot_for(slots, key)
    slots[slot, 1] = value
    slots[slot, 0] = key + 1


@kernel
def _move(old: Array, new: Array) -> None:
    for slot in range(len(old)):
        if old[slot, 0]:
            put(new, old[slot, 0] - 1, old[slot, 1])


class SharedIndex:
    """The table. To add keys, hold a lock, call `make_room` first, and update `count`."""

    def __init__(self) -> None:
        self.slots = np.zeros((_FEWEST_SLOTS, 2), np.int64)
        self.count = 0

    def growth_for(self, more_keys: int) -> int:
        """The bytes that `make_room` would add."""
        wanted = 1 << (_SLOTS_PER_KEY * (self.count + more_keys)).bit_length()
        return max(wanted * self.slots[0].nbytes - self.slots.nbytes, 0)

    def make_room(self, more_keys: int) -> None:
        if growth := self.growth_for(more_keys):
            larger = np.zeros((len(self.slots) + growth // self.slots[0].nbytes, 2), np.int64)
            _move(self.slots, larger)
            self.slots = larger
