"""The index of the value table, for a card of columns.

A column's *state* is its filled boxes and what its bonus needs. The table has a row for each
combination of the columns' states, of being armed, and of saved rolls.
"""

import functools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from yatzy_sim.errors import TooLargeError
from yatzy_sim.rules import Rules
from yatzy_sim.rules.keys import (
    boxes_filled,
    filled_boxes,
    is_armed,
    joined,
    pack,
    saved_rolls,
    upper_missing,
    with_saved_rolls,
)
from yatzy_sim.rules.tables import (
    Tables,
    has_free_order,
    stages,
)
from yatzy_sim.solver.layout import Layer, numbered_states
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import slices

_MOST_ROWS = 50_000_000  # which take some minutes


class _ColumnStates(NamedTuple):
    keys: Array  # of each state
    numbers: Array  # the filled boxes, or under an order their count × points missing: the state
    is_free: bool

    def numbers_of(self, keys: Array) -> Array:
        place = filled_boxes(keys) if self.is_free else boxes_filled(keys)
        return self.numbers[place, upper_missing(keys)]


class ColumnLayout(NamedTuple):
    columns: tuple[_ColumnStates, ...]
    shape: tuple[int, ...]  # each column's states; armed or not; saved rolls

    @property
    def rows(self) -> int:
        return math.prod(self.shape)

    def rows_of(self, keys: Array) -> Array:
        states = [column.numbers_of(own) for column, own in zip(self.columns, keys.T, strict=True)]
        shared = is_armed(keys[:, 0]), saved_rolls(keys[:, 0])
        return np.asarray(np.ravel_multi_index((*states, *shared), self.shape))

    def keys_of(self, rows: Array) -> Array:
        *states, armed, saved = np.unravel_index(rows, self.shape)
        own = np.array([x.keys[state] for x, state in zip(self.columns, states, strict=True)])
        return np.ascontiguousarray(with_saved_rolls(joined(own, pack(0, 0, armed)), saved).T)

    def layers_backwards(self, cards_per_task: int) -> list[Layer]:
        """The unfinished cards, from the last turn back."""
        counts = [boxes_filled(column.keys) for column in self.columns]
        shared = np.zeros(self.shape[-2:], np.uint8)
        filled = functools.reduce(np.add.outer, [*counts, shared]).ravel()

        def tasks(turn: int) -> Iterator[Array]:
            rows = np.flatnonzero(filled == turn)
            for part in slices(len(rows), cards_per_task):
                yield self.keys_of(rows[part])

        turns = reversed(range(filled.max()))
        return [Layer(int(np.count_nonzero(filled == turn)), tasks(turn)) for turn in turns]


@functools.lru_cache(maxsize=8)
def column_layout(rules: Rules) -> ColumnLayout:
    """It refuses rules with too many cards."""
    tables, each = rules.compiled.tables, rules.compiled.column_tables
    boxes, shared = tables.points.shape[2], (2 if tables.arming_box else 1, tables.most_saved + 1)
    sets = [2**boxes if has_free_order(column) else boxes + 1 for column in each]
    _require_few(rules, math.prod(sets), "at least")
    _require_few(rules, max(sets) * (tables.top_sum + 1), "up to")
    columns = tuple(map(_column_states, each))
    layout = ColumnLayout(columns, (*(len(column.keys) for column in columns), *shared))
    _require_few(rules, layout.rows, "about")
    return layout


def _require_few(rules: Rules, cards: int, how: str) -> None:
    if cards > _MOST_ROWS:
        raise TooLargeError(
            f"{rules.title} has {how} {cards:.1e} different cards, and the solver takes "
            f"{_MOST_ROWS:,} where there are columns. Use ys.learn for a strong player, or the bot "
            "'expert' in a built-in game"
        )


def _column_states(tables: Tables) -> _ColumnStates:
    is_free = has_free_order(tables)
    sets = np.arange(tables.all_boxes + 1) if is_free else np.cumsum([0, *stages(tables)])
    return _ColumnStates(*numbered_states(tables, sets), is_free)
