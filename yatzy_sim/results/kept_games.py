"""The final card of every game, where a run keeps them."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.rules.tables import upper_bonus
from yatzy_sim.support.compiled import Array


class KeptGames(NamedTuple):
    points: Array  # games × boxes
    totals: Array

    @classmethod
    def room_for(cls, rules: Rules, games: int) -> KeptGames:
        kind = np.min_scalar_type(tables_of(rules).points.max())
        return cls(np.empty((games, len(rules.box_names)), kind), np.empty(games, np.int32))

    def part(self, games: slice | Array) -> KeptGames:
        return KeptGames(self.points[games], self.totals[games])

    def put(self, first: int, more: KeptGames) -> None:
        rows = slice(first, first + len(more.totals))
        self.points[rows], self.totals[rows] = more

    def columns(self, rules: Rules) -> dict[str, Array]:
        tables, by_box = tables_of(rules), self.points.T.astype(np.int32, order="C")
        bonus = upper_bonus(tables, by_box[: tables.upper_count].sum(axis=0)).astype(np.int32)
        return {
            **dict(zip(rules.box_names, by_box, strict=True)),
            "upper_bonus": bonus,
            "extra_bonus": self.totals - bonus - by_box.sum(axis=0, dtype=np.int32),
            "total": self.totals.copy(),
        }
