"""What a set of games adds up to. Counts are integers, so any split of a run merges exactly."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np

from yatzy_sim.game.games import Played
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.support.compiled import Array, kernel

WITNESS_GAMES = 2048
BOX_SUMS = ("points", "squares", "zeros", "turns")


def add_counts(a: Array, b: Array) -> Array:
    """The sum of two histograms, of which one may end sooner."""
    longer, shorter = (a.copy(), b) if len(a) >= len(b) else (b.copy(), a)
    longer[: len(shorter)] += shorter
    return longer


@dataclasses.dataclass(frozen=True, eq=False)
class Tally:
    """Counts of games; in an exact result, where `games` is None, probabilities instead."""

    games: int | None
    with_bonus: Array  # by total
    without_bonus: Array
    upper: Array  # by the upper section's sum
    boxes: Array  # BOX_SUMS × box
    witness: Array  # fingerprints of the first games, to tell whether a bot has changed

    def __add__(self, later: Tally) -> Tally:
        assert self.games is not None and later.games is not None
        return Tally(
            self.games + later.games,
            add_counts(self.with_bonus, later.with_bonus),
            add_counts(self.without_bonus, later.without_bonus),
            add_counts(self.upper, later.upper),
            self.boxes + later.boxes,
            np.concatenate([self.witness, later.witness])[:WITNESS_GAMES],
        )

    def to_data(self) -> dict[str, Any]:
        arrays = {name: value.tolist() for name, value in vars(self).items() if name != "games"}
        return {"games": self.games, **arrays}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Tally:
        kind = np.float64 if data["games"] is None else np.int64
        names = ("with_bonus", "without_bonus", "upper", "boxes")
        arrays = {name: np.array(data[name], kind) for name in names}
        return cls(games=data["games"], witness=np.array(data["witness"], np.int64), **arrays)


@kernel
def _sum_boxes(points: Array, upper_count: int, uppers: Array, sums: Array) -> None:
    for game in range(len(points)):
        upper = np.int64(0)
        for box in range(points.shape[1]):
            value = np.int64(points[game, box])
            sums[0, box] += value
            sums[1, box] += value * value
            sums[2, box] += value == 0
            upper += value * (box < upper_count)
        uppers[game] = upper


def tally_of(rules: Rules, played: Played) -> Tally:
    tables, totals = tables_of(rules), played.totals
    uppers, sums = np.empty_like(totals), np.zeros((len(BOX_SUMS), len(rules.box_names)), np.int64)
    _sum_boxes(played.points, tables.upper_count, uppers, sums)
    sums[BOX_SUMS.index("turns")] = played.turn_sums
    won = (uppers >= tables.threshold) & (tables.bonus_points > 0)
    return Tally(
        games=len(totals),
        with_bonus=np.bincount(totals[won]),
        without_bonus=np.bincount(totals[~won]),
        upper=np.bincount(uppers),
        boxes=sums,
        witness=fingerprints(played.points[:WITNESS_GAMES], totals[:WITNESS_GAMES]),
    )


def fingerprints(points: Array, totals: Array) -> Array:
    """A small hash of each game's final card. Saved files hold these, so it must not change."""
    hashes = totals.astype(np.int64)
    for column in points.T:
        hashes = (hashes * 10_007 + column) % 999_983
    return hashes
