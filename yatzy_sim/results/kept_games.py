"""The final card of every game, where a run keeps them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import lowest_total, points_of, tables_of, times_of, upper_sums
from yatzy_sim.rules.tables import upper_bonus
from yatzy_sim.support.compiled import Array


class KeptGames(NamedTuple):
    points: Array  # games × boxes
    totals: Array

    @classmethod
    def room_for(cls, rules: Rules, games: int) -> KeptGames:
        kind = np.int16 if lowest_total(rules) else np.min_scalar_type(points_of(rules).max())
        return cls(np.empty((games, len(rules.box_names)), kind), np.empty(games, np.int32))

    def part(self, games: slice | Array) -> KeptGames:
        return KeptGames(self.points[games], self.totals[games])

    def put(self, first: int, more: KeptGames) -> None:
        rows = slice(first, first + len(more.totals))
        self.points[rows], self.totals[rows] = more

    def columns(self, rules: Rules) -> dict[str, Array]:
        tables, by_box = tables_of(rules), self.points.T.astype(np.int32, order="C")
        bonuses = upper_bonus(tables, upper_sums(rules, self.points)) * times_of(rules)
        bonuses = bonuses.T.astype(np.int32, order="C")
        bonus = bonuses.sum(axis=0, dtype=np.int32)
        return {
            **dict(zip(rules.box_names, by_box, strict=True)),
            **{f"{column.name}.upper_bonus": bonuses[n] for n, column in enumerate(rules.columns)},
            "upper_bonus": bonus,
            "extra_bonus": self.totals - bonus - by_box.sum(axis=0, dtype=np.int32),
            "total": self.totals.copy(),
        }
