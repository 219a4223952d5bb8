"""Carry a distribution of points from each card to the next, turn by turn."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from yatzy_sim.game.every_roll import Edges
from yatzy_sim.rules import Card
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.threads import run_in_order, stop_if_asked


class Distributions(NamedTuple):
    """For card c, `chances[start[c] + i]` is the chance of reaching it with `low[c] + i` points."""

    low: Array
    start: Array
    chances: Array

    def summed(self, rows: Array) -> Array:
        """By points: the chance of reaching one of these cards with that many."""
        ends = self.low[rows] + np.diff(self.start)[rows]
        total = np.zeros(ends.max(initial=0))
        for row, end in zip(rows.tolist(), ends.tolist(), strict=True):
            total[self.low[row] : end] += self.chances[self.start[row] : self.start[row + 1]]
        return total


def bytes_of_totals(start: Card) -> Array:
    """About how much memory one card's distribution of totals takes, after 0, 1, 2... turns."""
    rules, turns = start.rules, len(start.open)
    most = np.ptp(rules.compiled.points, axis=(0, 1))
    spread = sum(int(most[rules.box_names.index(box)]) for box in start.open)
    return 8 * (1 + np.linspace(0, spread + turns * rules.extra_bonus / 2, turns + 1))


def point_mass(points: int) -> Distributions:
    return Distributions(np.array([points]), np.array([0, 1]), np.ones(1))


@kernel
def _widen(sums: Distributions, edges: Edges, gains: Array, low: Array, end: Array) -> None:
    for edge in range(len(gains)):
        source, target = edges.source[edge], edges.target[edge]
        lowest = sums.low[source] + gains[edge]
        low[target] = min(low[target], lowest)
        end[target] = max(end[target], lowest + sums.start[source + 1] - sums.start[source])


@kernel
def _carry(
    sums: Distributions, edges: Edges, gains: Array, share: int, shares: int, out: Distributions
) -> None:
    for edge in range(len(gains)):
        source, target = edges.source[edge], edges.target[edge]
        if shares > 1 and (target >> 6) % shares != share:
            continue
        before, chance = np.uint64(sums.start[source]), edges.chance[edge]
        after = np.uint64(out.start[target] + sums.low[source] + gains[edge] - out.low[target])
        for i in range(np.uint64(sums.start[source + 1]) - before):
            out.chances[after + i] += chance * sums.chances[before + i]


def carry(
    sums: Distributions,
    turn: list[Edges],
    gains_of: Callable[[Edges], Array],
    card_count: int,
    workers: int,
) -> Distributions:
    """The next cards' distributions, after the points that each edge adds."""
    steps = [(edges, gains_of(edges)) for edges in turn]
    low, end = np.full(card_count, np.iinfo(np.int64).max), np.zeros(card_count, np.int64)
    for edges, gains in steps:
        _widen(sums, edges, gains, low, end)
    start = np.concatenate([[0], np.cumsum(end - low)])
    out = Distributions(low, start, np.zeros(start[-1]))

    # Each thread owns some of the next cards, so sums are added in one order for any number.
    def carry_share(share: int) -> None:
        for edges, gains in steps:
            stop_if_asked()
            _carry(sums, edges, gains, share, workers, out)

    run_in_order(carry_share, range(workers), lambda _: None, workers)
    return out
