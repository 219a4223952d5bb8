"""A batch of turns as arrays for a card's rules, and how each game's first option is picked."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import ArrayLike

from yatzy_sim.game.turn import Turn
from yatzy_sim.rule_cards.sheet import Sheet
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.lazy import lazy

NO_MOVE = -1
_MOVE_BITS = 7


def bits_of(places: Iterable[int]) -> int:
    return sum(1 << place for place in places)


def ranked(moves: ArrayLike) -> Array:
    """Packs each move with its rank, so that `max` finds the first. `moves` is options × games."""
    options = np.array(moves, np.int16)
    ranks = np.arange(len(options), 0, -1, dtype=np.int16)
    return options.reshape(len(options), -1) + 1 | ranks[:, None] << _MOVE_BITS


def first_move(applies: Array, codes: Array) -> Array:
    """Each game's move from the first option that applies, or `NO_MOVE`."""
    # Multiplying is many times faster than selecting through an unpredictable mask.
    return ((applies * codes).max(axis=0) & (1 << _MOVE_BITS) - 1) - 1


class TurnArrays:
    """A turn's arrays, transposed so that games are the last axis, which is faster to read."""

    def __init__(self, sheet: Sheet, turn: Turn, rows: Array | None = None) -> None:
        """`rows` picks some of the turn's games."""
        self.sheet, self.turn, self._rows = sheet, turn, rows
        self.size = len(turn if rows is None else rows)
        self.open = np.ascontiguousarray(self._picked(turn.open).T)
        self.open_bits = (self.open * sheet.box_bits[:, None]).sum(0, sheet.box_bits.dtype)
        self.counts = np.ascontiguousarray(self._picked(turn.counts).T, np.int8)

    def narrowed(self, rows: Array) -> "TurnArrays":
        """The same for only these games."""
        return TurnArrays(
            self.sheet, self.turn, rows if self._rows is None else self._rows.take(rows)
        )

    def _picked(self, field: Array) -> Array:
        return field if self._rows is None else field.take(self._rows, axis=0)

    @lazy
    def rolls(self) -> Array:
        return self.sheet.rows(self.counts)

    @lazy
    def points(self) -> Array:
        """Boxes × games, and -1 where illegal."""
        points, legal = self._picked(self.turn.points), self._picked(self.turn.legal)
        return np.ascontiguousarray((points.astype(np.int16) - ~legal).T)

    @lazy
    def paying_bits(self) -> Array:
        """The open boxes, less those that still wait for points in the yatzy box."""
        if not self.sheet.waiting_bits:
            return self.open_bits
        unarmed = ~self._picked(self.turn.extra_armed)
        return self.open_bits & ~(unarmed * self.sheet.box_bits.dtype.type(self.sheet.waiting_bits))

    @lazy
    def bonus_needed(self) -> Array:
        return self._picked(self.turn.bonus_needed).astype(np.int16)

    def open_sum(self, boxes: list[int], points: ArrayLike) -> Array:
        """The sum of `points`, one for each of `boxes`, over those that are open."""
        return (self.open[boxes] * np.array(points, np.int16)[:, None]).sum(0, np.int16)
