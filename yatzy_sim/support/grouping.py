"""Number distinct integer keys in linear time, without holding the GIL."""

import numpy as np

from yatzy_sim.support.compiled import Array, Int, inlined, kernel

_HASH_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


@inlined
def home_slot(key: int, slot_count: int) -> Int:
    """Where the search for `key` begins, among a power of two of slots."""
    return np.int64((np.uint64(key) * _HASH_MULTIPLIER) >> np.uint64(32)) & (slot_count - 1)


@inlined
def number_of(key: int, slots: Array, distinct: Array, count: int) -> Int:
    """The number of `key`, which becomes `count` if it is new. `slots` must have room."""
    last = len(slots) - 1
    slot = home_slot(key, len(slots))
    while slots[slot] >= 0:
        if distinct[slots[slot]] == key:
            return slots[slot]
        slot = (slot + 1) & last
    slots[slot] = count
    distinct[count] = key
    return count


@kernel
def _number(
    keys: Array, start: int, slots: Array, distinct: Array, count: int, out: Array
) -> tuple[int, int]:
    for i in range(start, len(keys)):
        if count == len(distinct):
            return i, count
        out[i] = number = number_of(keys[i], slots, distinct, count)
        if number == count:
            count += 1
    return len(keys), count


def empty_slots(capacity: int) -> Array:
    """A hash table for `capacity` keys that stays at least half empty."""
    return np.full(1 << (2 * capacity - 1).bit_length(), -1, np.int32)


class KeyIndex:
    """Gives each distinct key the next number, in order of first appearance."""

    def __init__(self) -> None:
        self.count = 0
        self._distinct = np.empty(1024, np.int64)
        self._slots = empty_slots(1024)

    @property
    def keys(self) -> Array:
        return self._distinct[: self.count]

    def number(self, keys: Array) -> Array:
        numbers, done = np.empty(len(keys), np.int32), 0
        while True:
            done, self.count = _number(keys, done, self._slots, self._distinct, self.count, numbers)
            if done == len(keys):
                return numbers
            self._grow()

    def sorted(self) -> tuple[Array, Array]:
        """The keys in ascending order, and each number's place among them."""
        order = np.argsort(self.keys)
        places = np.empty(self.count, np.int32)
        places[order] = np.arange(self.count, dtype=np.int32)
        return self.keys[order], places

    def _grow(self) -> None:
        known = self.keys
        self._distinct = np.empty(4 * self.count, np.int64)
        self._slots = empty_slots(4 * self.count)
        self.count = 0
        self.number(known)


@kernel
def _sort_by_group(numbers: Array, places: Array, starts: Array, order: Array) -> None:
    """A counting sort, which overwrites `numbers`."""
    for row in range(len(numbers)):
        numbers[row] = places[np.uint32(numbers[row])] + 1
    for group in numbers:
        starts[np.uint32(group + 1)] += 1
    for group in range(2, len(starts)):
        starts[group] += starts[group - 1]
    for row in range(len(numbers)):
        group = np.uint32(numbers[row])
        numbers[row] = starts[group]
        starts[group] += 1
    for row in range(len(numbers)):
        order[np.uint32(numbers[row])] = row


def group_rows(keys: Array) -> tuple[Array, Array, Array]:
    """(distinct, starts, order): rows `order[starts[g]:starts[g + 1]]` hold `distinct[g]`."""
    index = KeyIndex()
    numbers = index.number(keys)
    distinct, places = index.sorted()
    starts, order = np.zeros(len(distinct) + 2, np.int32), np.empty(len(keys), np.int32)
    _sort_by_group(numbers, places, starts, order)
    return distinct, starts[:-1], order


def ranks_of(*columns: Array) -> Array:
    """A number for each row of these columns: equal for equal rows, and in the rows' order."""
    ranks = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        own = np.unique(column, return_inverse=True)[1]
        ranks = np.unique(ranks * len(ranks) + own, return_inverse=True)[1]
    return ranks
