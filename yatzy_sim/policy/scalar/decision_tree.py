"""The cache of a `ScalarBot`'s moves: a decision tree that branches on what the bot read.

The root has an entry for each roll, once for holds and once for boxes. An entry is a move, or the
index of a *branch*. A branch begins with the code of a read. After a yes-or-no read come the
entries for no and for yes. After any other, the next entry is in a hash table, by branch and value.
So a move is cached under every value that the bot read for it.
"""

from typing import NamedTuple

import numpy as np

from yatzy_sim.game import reads
from yatzy_sim.game.decision import MOVE, Decision
from yatzy_sim.game.proxies import FOR_BOXES, FOR_NEEDED
from yatzy_sim.game.reads import limit_of, mask_of, shift_of
from yatzy_sim.policy.move_table import ASK, BLANK, FIRST_MOVE, UNKNOWN, MoveTable
from yatzy_sim.support.compiled import Array, Int, inlined, kernel
from yatzy_sim.support.shared_index import SharedIndex, put, value_of

_BRANCH_SIZE = 3
_VALUE_BITS = 32
_ROWS_IN_STEP = 512
_LONGEST_PATH = 2048  # each read is on it at most once, and there are fewer than that


class Lookup(NamedTuple):
    moves: Array  # negative where the bot must be asked
    miss_ids: Array  # on a miss: equal for rows that lack the same entry
    proxies: Array  # a bit for each kind, unless the bot is known to read that whole field


@inlined
def _next_place(entries: Array, slots: Array, branch: Int, situation: Int) -> Int:
    """The index of the branch's entry for this situation, or minus its hash key if it has none."""
    read = np.int64(entries[np.uint64(branch)])
    value = (situation & mask_of(read)) >> shift_of(read)
    if limit_of(read):
        return branch + 1 + (value >= limit_of(read))
    key = branch << _VALUE_BITS | value
    return value_of(slots, key) or -key


@kernel
def _find(
    entries: Array, slots: Array, situations: Array, rows: Array, branches: Array, out: Lookup
) -> None:
    """Descend from the roots in `out.miss_ids`. Rows go level by level, to overlap memory loads."""
    for first in range(0, len(situations), len(rows)):
        count = np.uint64(min(len(rows), len(situations) - first))
        for i in range(count):
            rows[i] = first + i
        while count:
            going_on = np.uint64(0)
            for i in range(count):
                row = rows[i]
                entry = entries[np.uint64(max(out.miss_ids[row], 0))]
                out.moves[row] = entry - FIRST_MOVE
                rows[going_on], branches[going_on] = row, entry
                going_on += np.uint64(entry >= BLANK)
            count = going_on
            for i in range(count):
                row, branch = rows[i], np.int64(branches[i])
                read = entries[branches[i]]
                whole = FOR_BOXES * (read == reads.FILLED) + FOR_NEEDED * (read == reads.NEEDED)
                out.proxies[row] &= ~whole
                out.miss_ids[row] = _next_place(entries, slots, branch, situations[row])


@inlined
def _is_known(read: Int, path: Array) -> bool:
    """Whether the reads on the path from the root already answer this one."""
    for earlier in path:
        if earlier == read or (not limit_of(earlier) and not mask_of(read) & ~mask_of(earlier)):
            return True
    return not mask_of(read)


@kernel
def _insert(
    entries: Array,
    slots: Array,
    end: int,
    places: Array,
    situations: Array,
    log: Array,
    path: Array,
) -> tuple[int, int]:
    """Add each call in `log`. Return the table's new end, and how many hash keys were added."""
    at, keys = 0, 0
    for call in range(len(places)):
        place, situation, depth = places[call], situations[call], 0
        while place > 0 and entries[place] >= BLANK:
            branch = np.int64(entries[place])
            path[depth], depth = entries[branch], depth + 1
            place = _next_place(entries, slots, branch, situation)
        is_open = place < 0 or entries[place] == UNKNOWN  # another thread may have been first
        while True:
            item, at = log[at], at + 1
            unrepeatable = reads.TOTALS <= item <= reads.ANYTHING
            if item >= 0 and not unrepeatable and _is_known(item, path[:depth]):
                continue
            if is_open and place < 0:
                put(slots, -place, end)
                place, end, keys = end, end + 1, keys + 1
            if item < 0:
                if is_open:
                    entries[place] = FIRST_MOVE + ~item
                break
            if not is_open:
                continue
            if unrepeatable:
                entries[place], is_open = ASK, False
                continue
            entries[end], entries[place] = item, end
            path[depth], depth = item, depth + 1
            place = _next_place(entries, slots, end, situation)
            end += _BRANCH_SIZE if limit_of(item) else 1
    return end, keys


class DecisionTree(MoveTable):
    def __init__(self, roll_count: int, most_bytes: float) -> None:
        super().__init__(np.int32, most_bytes, first_entries=2 * roll_count)
        self._roll_count, self._index = roll_count, SharedIndex()

    def find(self, decision: Decision) -> Lookup:
        proxies = np.full(decision.size, FOR_BOXES | FOR_NEEDED, np.int8)
        found = Lookup(np.empty(decision.size, MOVE), self._roots(decision), proxies)
        rows, branches = np.empty((2, _ROWS_IN_STEP), np.uint32)
        with self.lock:  # or the index could lead past the end of entries that have since grown
            _find(self.entries, self._index.slots, decision.situations, rows, branches, found)
        return found

    def learn(self, decision: Decision, log: Array) -> bool:
        """Cache each row's move. Return False if the table is full.

        `log` has each call's reads and then `~move`.
        """
        index, asked = self._index, (self._roots(decision), decision.situations, log)
        wide_reads = int(np.sum((log > reads.NEEDS_REAL_OBJECT) & (limit_of(log) == 0)))
        path = np.empty(_LONGEST_PATH, np.int64)
        with self.lock:
            # A call may also begin where the index lacks a key.
            if not self.make_room(_BRANCH_SIZE * len(log), index, wide_reads + decision.size):
                return False
            self.end, keys = _insert(self.entries, index.slots, self.end, *asked, path)
            index.count += keys
        return True

    def _roots(self, decision: Decision) -> Array:
        first = BLANK + self._roll_count if decision.rolls_left else BLANK
        return decision.rolls + np.int64(first)
