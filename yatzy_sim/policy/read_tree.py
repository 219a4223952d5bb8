"""A `ScalarBot`'s answers in the move table, as a tree of what it read.

The root is a page for holds and a page for boxes. An entry that is no move is the place of a
*branch*: a read, followed by the entries for "below the bar" and "at least the bar". Where a whole
value was read, the next entry is found in an index by (branch, value). An answer is stored only
beneath branches that settle all that the bot read for it.
"""

from typing import NamedTuple

import numpy as np

from yatzy_sim.game import reads
from yatzy_sim.game.decision import MOVE, Decision
from yatzy_sim.game.reads import bar_of, mask_of, shift_of
from yatzy_sim.policy.move_table import ASK, BLANK, FIRST_MOVE, UNKNOWN, MoveTable
from yatzy_sim.support.compiled import Array, Int, inlined, kernel
from yatzy_sim.support.shared_index import SharedIndex, put, value_of

_BRANCH_SIZE = 3
_VALUE_BITS = 32
_MOST_VALUES_READ = 4  # in one call: FILLED, NEEDED, NUMBER and ROLLS_LEFT
_ROWS_IN_STEP = 512
_LONGEST_PATH = 4096  # each distinct read at most once


class Found(NamedTuple):
    moves: Array  # negative where the bot must be asked
    gaps: Array  # for an unknown move: the same number for rows that fell off the same branch
    follow: Array  # False where the bot is known to read all boxes


@inlined
def _value(situation: Int, read: Int) -> int:
    return (situation & mask_of(read)) >> shift_of(read)


@inlined
def _next_place(entries: Array, slots: Array, branch: Int, situation: Int) -> Int:
    """Where the entry after a branch stands; if it has none, the negative of its key."""
    read = np.int64(entries[np.uint64(branch)])
    if bar_of(read):
        return branch + 1 + (_value(situation, read) >= bar_of(read))
    key = branch << _VALUE_BITS | _value(situation, read)
    return value_of(slots, key) or -key


@kernel
def _find(
    entries: Array, slots: Array, situations: Array, rows: Array, branches: Array, out: Found
) -> None:
    """From the places in `out.gaps`, rows go down in step, so they wait for memory together."""
    for first in range(0, len(situations), len(rows)):
        count = np.uint64(min(len(rows), len(situations) - first))
        for i in range(count):
            rows[i] = first + i
        while count:
            going_on = np.uint64(0)
            for i in range(count):
                row = rows[i]
                entry = entries[np.uint64(max(out.gaps[row], 0))]
                out.moves[row] = entry - FIRST_MOVE
                rows[going_on], branches[going_on] = row, entry
                going_on += np.uint64(entry >= BLANK)
            count = going_on
            for i in range(count):
                row, branch = rows[i], np.int64(branches[i])
                out.follow[row] &= entries[branches[i]] != reads.FILLED
                out.gaps[row] = _next_place(entries, slots, branch, situations[row])


@inlined
def _is_settled(read: Int, path: Array, depth: int) -> bool:
    for i in range(depth):
        if path[i] == read or (not bar_of(path[i]) and not mask_of(read) & ~mask_of(path[i])):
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
    """The table's new end, and how many keys the index gained."""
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
            unrepeatable = reads.TOTALS <= item <= reads.ESCAPED
            if item >= 0 and not unrepeatable and _is_settled(item, path, depth):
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
            end += _BRANCH_SIZE if bar_of(item) else 1
    return end, keys


class ReadTree:
    def __init__(self, table: MoveTable, roll_count: int) -> None:
        self._table, self._roll_count, self._index = table, roll_count, SharedIndex()
        self._root, table.end = table.end, table.end + 2 * roll_count

    def find(self, decision: Decision) -> Found:
        entries, slots, places = self._start(decision)
        found = Found(np.empty(decision.size, MOVE), places, np.ones(decision.size, bool))
        rows, branches = np.empty((2, _ROWS_IN_STEP), np.uint32)
        _find(entries, slots, decision.situations, rows, branches, found)
        return found

    def learn(self, decision: Decision, log: Array) -> bool:
        """Store a call for each row, unless the table is full.

        `log` has each call's reads and then the complement of its move.
        """
        table, index, calls = self._table, self._index, decision.size
        with table.lock:
            if not table.make_room(_BRANCH_SIZE * len(log), index, _MOST_VALUES_READ * calls):
                return False
            entries, slots, places = self._start(decision)
            path = np.empty(_LONGEST_PATH, np.int64)
            table.end, keys = _insert(
                entries, slots, table.end, places, decision.situations, log, path
            )
            index.count += keys
        return True

    def _start(self, decision: Decision) -> tuple[Array, Array, Array]:
        root = self._root + (decision.rolls_left > 0) * self._roll_count
        return self._table.entries, self._index.slots, decision.rolls + np.int64(root)
