"""The final card of every game, where a run keeps them."""

from __future__ import annotations

import zlib
from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from yatzy_sim.rules import Rules
from yatzy_sim.rules.tables import upper_bonus
from yatzy_sim.storage import Stored
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import slices

if TYPE_CHECKING:
    import pandas as pd

_ROWS_PER_GROUP = 1 << 18


class KeptGames(NamedTuple):
    points: Array  # games × boxes
    totals: Array

    @classmethod
    def room_for(cls, rules: Rules, games: int) -> KeptGames:
        compiled = rules.compiled
        kind = np.int16 if compiled.lowest_total else np.min_scalar_type(compiled.points.max())
        return cls(np.empty((games, len(rules.box_names)), kind), np.empty(games, np.int32))

    def part(self, games: slice | Array) -> KeptGames:
        return KeptGames(self.points[games], self.totals[games])

    def put(self, first: int, more: KeptGames) -> None:
        rows = slice(first, first + len(more.totals))
        self.points[rows], self.totals[rows] = more

    def columns(self, rules: Rules) -> dict[str, Array]:
        tables, by_box = rules.compiled.tables, self.points.T.astype(np.int32, order="C")
        bonuses = upper_bonus(tables, rules.compiled.upper_sums(self.points)) * rules.compiled.times
        bonuses = bonuses.T.astype(np.int32, order="C")
        bonus = bonuses.sum(axis=0, dtype=np.int32)
        return {
            **dict(zip(map(str, rules.box_names), by_box, strict=True)),
            **{f"{column.name}.upper_bonus": bonuses[n] for n, column in enumerate(rules.columns)},
            "upper_bonus": bonus,
            "extra_bonus": self.totals - bonus - by_box.sum(axis=0, dtype=np.int32),
            "total": self.totals.copy(),
        }


def game_frames(rules: Rules, kept: KeptGames) -> Iterator[pd.DataFrame]:
    """The games in parts, so that no second copy of them all is made."""
    import pandas as pd

    for rows in slices(len(kept.totals), _ROWS_PER_GROUP):
        index = pd.RangeIndex(rows.start, rows.stop, name="game")
        yield pd.DataFrame(kept.part(rows).columns(rules), index, copy=False)


def games_checksum(kept: KeptGames | None) -> str | None:
    if kept is None:
        return None
    checksum = 0
    for values, kind in ((kept.points, "<i2"), (kept.totals, "<i4")):
        for rows in slices(len(values), _ROWS_PER_GROUP):
            checksum = zlib.crc32(np.require(values[rows], kind, "C").data, checksum)
    return f"{checksum:08x}"


def read_games(file: Stored, rules: Rules, games: int) -> KeptGames:
    if file.row_count != games:
        raise ValueError(f"it has {file.row_count} of its {games} games")
    kept, done = KeptGames.room_for(rules, games), 0
    for group in file.row_groups():
        points: Array = np.array([group[box].to_numpy() for box in rules.box_names]).T
        kept.put(done, KeptGames(points, group["total"].to_numpy()))
        done += group.num_rows
    if games_checksum(kept) != file.content["kept_games"]:
        raise ValueError("its games do not match their checksum")
    return kept
