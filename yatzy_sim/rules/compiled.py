"""`rules.compiled`: the rules as the engine and the solver read them. It is not for users."""

import hashlib

import numpy as np

from yatzy_sim.rules.boxes import Box
from yatzy_sim.rules.columns import Columns, build_columns, tables_of_column
from yatzy_sim.rules.settings import SETTINGS, Settings, dice_in
from yatzy_sim.rules.tables import Tables, build_tables, holdable, joker_only
from yatzy_sim.support.compiled import Array, frozen, kernel
from yatzy_sim.support.lazy import lazy


class CompiledRules:
    def __init__(self, settings: Settings, boxes: tuple[Box, ...]) -> None:
        self._settings, self.boxes = settings, boxes  # of one column
        self.dice = dice_in(vars(settings))
        self.tables: Tables = build_tables(settings, self.dice, boxes)
        self.columns: Columns | None = None
        if settings.columns:
            self.tables, self.columns = build_columns(self.tables, settings.columns)
        # What each column multiplies by. Rules without columns count as having one.
        self.times: Array = frozen(np.array([column.times for column in settings.columns] or [1]))
        # Layer × roll × box: the points that are written, for the boxes of all columns.
        self.points: Array = (self.columns or self.tables).points
        # No total is lower, at any time in a game. It is 0 unless there are penalties.
        self.lowest_total = int(self.points.min(axis=(0, 1), initial=0).sum())
        # Whether there is an upper bonus that a new card has not already won.
        self.has_bonus_to_win = self.tables.threshold > 0

    @lazy
    def column_tables(self) -> list[Tables]:
        """Each column's tables, for questions about it alone."""
        if self.columns is None:
            return [self.tables]
        return [tables_of_column(self.tables, self.columns, x) for x in range(len(self.times))]

    @lazy
    def holdable(self) -> list[tuple[list[int], set[int]]]:
        """By box: the points that it can hold, and those of them that take a joker."""
        return [
            ([times * x for x in holdable(own, box)], {times * x for x in joker_only(own, box)})
            for times, own in zip(self.times.tolist(), self.column_tables, strict=True)
            for box in range(len(self.boxes))
        ]

    @lazy
    def digest(self) -> str:
        """A hash of all that affects play."""
        tables, given = self.tables, vars(self._settings)
        settings = {name: given[name] for name, row in SETTINGS.items() if row.affects_play}
        # The tables have 0 for both where there is no upper bonus, whatever was set.
        settings.update(bonus_threshold=tables.threshold, bonus_points=tables.bonus_points)
        settings.update(weights=self.dice.chances, saved_rolls=tables.most_saved)
        settings.update(extra_bonus_needs=tables.extra_needs_all)
        boxes = [(box.name, box.face) for box in self.boxes]
        content = repr((boxes, settings)).encode() + tables.points.astype("<i4").tobytes()
        return hashlib.sha256(content).hexdigest()

    def upper_sums(self, points: Array) -> Array:
        """From games × boxes, games × columns: the upper section's sum, before it is multiplied."""
        out = np.empty((len(points), len(self.times)), np.int32)
        _add_upper_boxes(points, self.tables.upper_count, out)
        return out if self.columns is None else out // self.times


@kernel
def _add_upper_boxes(points: Array, count: int, out: Array) -> None:
    width = points.shape[1] // out.shape[1]
    for game in range(len(points)):
        for column in range(out.shape[1]):
            total = 0
            for box in range(column * width, column * width + count):
                total += points[game, np.uint64(box)]
            out[game, column] = total
