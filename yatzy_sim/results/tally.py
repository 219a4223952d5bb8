"""What a set of games adds up to. Counts are integers, so any split of a run merges exactly."""

from __future__ import annotations

import dataclasses
from typing import Any

import numpy as np

from yatzy_sim.game.seeded_batch import Played
from yatzy_sim.rules import Rules
from yatzy_sim.rules.tables import most_points, upper_bonus
from yatzy_sim.support.compiled import Array, kernel

HASHED_GAMES = 2048
BOX_SUMS = ("points", "squares", "zeros", "turns")
_HASHES_KEY = "witness"  # what saved files call `game_hashes`
_BY_COLUMN = ("upper_by_column", "bonuses_won")


def add_counts(a: Array, b: Array) -> Array:
    """The sum of two histograms, of which one may end sooner."""
    longer, shorter = (a.copy(), b) if len(a) >= len(b) else (b.copy(), a)
    longer[: len(shorter)] += shorter
    return longer


@dataclasses.dataclass(frozen=True, eq=False)
class Tally:
    """Counts of games; in an exact result, where `games` is None, probabilities instead."""

    games: int | None
    with_bonus: Array  # by total, from `lowest`; with columns, those that won every column's bonus
    without_bonus: Array
    upper: Array  # by the upper section's sum
    boxes: Array  # BOX_SUMS × box
    game_hashes: Array  # of the first games, to tell whether a bot has changed
    # Turns played × `BONUS_STATES`. Only exact results have it, and older files of them do not.
    bonus_by_turn: Array | None = None
    lowest: int = 0  # the rules' `lowest_total`
    upper_by_column: Array | None = None  # column × its upper sum, before it is multiplied
    bonuses_won: Array | None = None  # by the number of columns that won theirs

    def __add__(self, later: Tally) -> Tally:
        assert self.games is not None and later.games is not None
        by_column = {
            name: getattr(self, name) + getattr(later, name)
            for name in _BY_COLUMN
            if getattr(self, name) is not None
        }
        return Tally(
            self.games + later.games,
            add_counts(self.with_bonus, later.with_bonus),
            add_counts(self.without_bonus, later.without_bonus),
            add_counts(self.upper, later.upper),
            self.boxes + later.boxes,
            np.concatenate([self.game_hashes, later.game_hashes])[:HASHED_GAMES],
            lowest=self.lowest,
            **by_column,
        )

    def to_data(self) -> dict[str, Any]:
        arrays = {name: x.tolist() for name, x in vars(self).items() if isinstance(x, np.ndarray)}
        arrays[_HASHES_KEY] = arrays.pop("game_hashes")
        return {"games": self.games, **arrays} | ({"lowest": self.lowest} if self.lowest else {})

    @classmethod
    def from_data(cls, data: dict[str, Any]) -> Tally:
        kind = np.float64 if data["games"] is None else np.int64
        names: tuple[str, ...] = ("with_bonus", "without_bonus", "upper", "boxes")
        names += tuple(name for name in ("bonus_by_turn", *_BY_COLUMN) if name in data)
        arrays: dict[str, Any] = {name: np.array(data[name], kind) for name in names}
        arrays["game_hashes"] = np.array(data[_HASHES_KEY], np.int64)
        return cls(games=data["games"], lowest=data.get("lowest", 0), **arrays)


@kernel
def _count_points(points: Array, least: int, by_box: Array) -> None:
    for game in range(len(points)):
        for box in range(len(by_box)):
            by_box[box, np.uint16(points[game, box] - least)] += 1


def tally_of(rules: Rules, played: Played) -> Tally:
    tables, totals, lowest = rules.compiled.tables, played.totals, rules.compiled.lowest_total
    least = int(rules.compiled.points.min(initial=0))
    points = np.arange(least, rules.compiled.points.max(initial=0) + 1)
    by_box = np.zeros((len(rules.box_names), len(points)), np.int64)
    _count_points(played.points, least, by_box)
    uppers = rules.compiled.upper_sums(played.points)
    won = upper_bonus(tables, uppers) > 0
    by_total = np.bincount(2 * (totals - lowest) + won.all(axis=1), minlength=2)
    by_column: dict[str, Any] = {}
    if rules.columns:
        sums = most_points(tables)[: tables.upper_count].sum() + 1
        by_column["upper_by_column"] = np.array([np.bincount(x, minlength=sums) for x in uppers.T])
        by_column["bonuses_won"] = np.bincount(won.sum(axis=1), minlength=len(rules.columns) + 1)
    return Tally(
        games=len(totals),
        with_bonus=np.trim_zeros(by_total[1::2], "b"),
        without_bonus=np.trim_zeros(by_total[::2], "b"),
        upper=np.bincount(uppers @ rules.compiled.times if rules.columns else uppers[:, 0]),
        boxes=np.array([by_box @ points, by_box @ points**2, by_box[:, -least], played.turn_sums]),
        game_hashes=hash_games(played.points[:HASHED_GAMES], totals[:HASHED_GAMES]),
        lowest=lowest,
        **by_column,
    )


def bonuses_won(rules: Rules, played: Played) -> Array:
    """By game, the number of columns that won their upper bonus."""
    bonuses = upper_bonus(rules.compiled.tables, rules.compiled.upper_sums(played.points))
    return np.count_nonzero(bonuses, axis=1)


def hash_games(points: Array, totals: Array) -> Array:
    """A small hash of each game's final card. Saved files hold these, so it must not change."""
    hashes = totals.astype(np.int64)
    for column in points.T:
        hashes = (hashes * 10_007 + column) % 999_983
    return hashes
