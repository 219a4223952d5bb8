"""What a set of games adds up to. Counts are integers, so any split of a run merges exactly."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np

from yatzy_sim.game.seeded_batch import Played
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.rules.tables import Tables, upper_bonus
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
    # Turns played × `BONUS_STATES`. Only exact results have it, and older files of them do not.
    bonus_by_turn: Array | None = None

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
        arrays = {name: x.tolist() for name, x in vars(self).items() if isinstance(x, np.ndarray)}
        return {"games": self.games, **arrays}

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Tally:
        kind = np.float64 if data["games"] is None else np.int64
        names = ("with_bonus", "without_bonus", "upper", "boxes")
        arrays = {name: np.array(data[name], kind) for name in names}
        if "bonus_by_turn" in data:
            arrays["bonus_by_turn"] = np.array(data["bonus_by_turn"], kind)
        return cls(games=data["games"], witness=np.array(data["witness"], np.int64), **arrays)


@kernel
def _count(played: Played, tables: Tables, by_box: Array, by_upper: Array, by_total: Array) -> None:
    for game in range(len(played.totals)):
        upper = np.uint64(0)
        for box in range(len(by_box)):
            by_box[box, np.uint16(played.points[game, box])] += 1
        for box in range(tables.upper_count):
            upper += np.uint16(played.points[game, box])
        by_upper[upper] += 1
        by_total[
            np.uint64(upper_bonus(tables, np.int64(upper)) > 0), np.uint32(played.totals[game])
        ] += 1


def tally_of(rules: Rules, played: Played) -> Tally:
    tables, totals = tables_of(rules), played.totals
    points = np.arange(tables.points.max() + 1)
    by_box = np.zeros((len(rules.box_names), len(points)), np.int64)
    by_upper = np.zeros(totals.max() + 1, np.int64)
    by_total = np.zeros((2, totals.max() + 1), np.int64)
    _count(played, tables, by_box, by_upper, by_total)
    return Tally(
        games=len(totals),
        with_bonus=np.trim_zeros(by_total[1], "b"),
        without_bonus=np.trim_zeros(by_total[0], "b"),
        upper=np.trim_zeros(by_upper, "b"),
        boxes=np.array([by_box @ points, by_box @ points**2, by_box[:, 0], played.turn_sums]),
        witness=fingerprints(played.points[:WITNESS_GAMES], totals[:WITNESS_GAMES]),
    )


def fingerprints(points: Array, totals: Array) -> Array:
    """A small hash of each game's final card. Saved files hold these, so it must not change."""
    hashes = totals.astype(np.int64)
    for column in points.T:
        hashes = (hashes * 10_007 + column) % 999_983
    return hashes
