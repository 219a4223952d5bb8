"""What each outcome of a turn is worth in the chance of finishing first, a tie shared.

The rivals' curves tell what share of the win each final total would get. A card's own curve then
tells how likely each step up in that share is.
"""

import functools
from typing import NamedTuple

import numpy as np

from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import tables_of
from yatzy_sim.rules.tables import Tables, fill_outcome, open_boxes
from yatzy_sim.solver.curves import Curves, chance_at
from yatzy_sim.solver.layout import Layout, row_of
from yatzy_sim.support.compiled import Array, Int, inlined, kernel, summing


class Rivals(NamedTuple):
    curves: Curves
    numbers: Array  # games × rivals: their curves
    leads: Array  # games × rivals: their totals less one's own


class _Scratch(NamedTuple):
    nodes: Array  # (place, weight) of Gauss's rule on 0 to 1
    shares: Array
    steps: Array
    product: Array
    below: Array


@summing
def _dot(a: Array, b: Array) -> float:
    total = a[0] * np.float32(0)
    for i in range(len(a)):
        total += a[i] * b[i]
    return total


@inlined
def _share_of_each_gain(rivals: Rivals, game: int, scratch: _Scratch) -> tuple[Int, Int]:
    """(low, count): `shares[i]` is the share won with `low + i` more points, from 0 up to 1.

    Ties count by giving every player a uniform fraction of a point, and averaging over one's own.
    """
    low = high = np.iinfo(np.int64).min
    for rival in range(rivals.leads.shape[1]):
        _, begins, length = rivals.curves.heads[rivals.numbers[game, rival]]
        low = max(low, rivals.leads[game, rival] + begins - 2)
        high = max(high, rivals.leads[game, rival] + begins + length + 1)
    count = high - low
    shares, product, below = scratch.shares[:count], scratch.product, scratch.below
    shares[:] = 0
    for place, weight in scratch.nodes:
        product[:count] = weight
        for rival in range(rivals.leads.shape[1]):
            curve, first = rivals.numbers[game, rival], low - rivals.leads[game, rival]
            for i in range(count + 1):
                below[i] = 1 - chance_at(rivals.curves, curve, first + i)
            for i in range(count):
                product[i] *= (1 - place) * below[i] + place * below[i + 1]
        for i in range(count):
            shares[i] += product[i]
    scratch.steps[0] = shares[0]
    for i in range(count - 1):
        scratch.steps[i + 1] = shares[i + 1] - shares[i]
    return low, count


@kernel
def _chances(
    tables: Tables,
    layout: Layout,
    numbers: Array,
    own: Curves,
    keys: Array,
    rivals: Rivals,
    means: Array,
    per_point: float,
    scratch: _Scratch,
    out: Array,
) -> None:
    for game in range(len(keys)):
        low, count = _share_of_each_gain(rivals, game, scratch)
        key, previous, curve, worth = keys[game], -1, 0, 0.0
        for box in range(len(tables.outcome_start) - 1):
            if not (open_boxes(tables, key) >> box) & 1:
                continue
            for outcome in range(tables.outcome_start[box], tables.outcome_start[box + 1]):
                points, gain, after = fill_outcome(tables, key, box, np.uint64(outcome))
                if points < 0:
                    continue
                if after != previous:
                    row = row_of(layout, after)
                    previous, curve, worth = after, numbers[row], means[row, 0]
                start, begins, length = own.heads[curve]
                shift = begins + gain - low  # the steps before this one are certain
                chance = scratch.shares[min(shift, count) - 1] if shift > 0 else 0.0
                first, last = max(shift, 0), min(shift + length, count)
                if first < last:
                    values = own.values[start + first - shift : start + last - shift]
                    chance += _dot(scratch.steps[first:last], values) / own.one
                out[game, np.uint64(outcome)] = chance + per_point * (gain + worth)


@functools.cache
def _nodes(rivals: int) -> Array:
    """Exact for the product over so many rivals."""
    places, weights = np.polynomial.legendre.leggauss(rivals // 2 + 1)
    return np.column_stack([(places + 1) / 2, weights / 2])


def winning_chances(
    rules: Rules,
    layout: Layout,
    numbers: Array,
    own: Curves,
    keys: Array,
    rivals: Rivals,
    means: Array,
    per_point: float = 0.0,
) -> Array:
    """Games × outcomes: the chance, plus `per_point` times the mean to come; -inf where illegal."""
    tables = tables_of(rules)
    out = np.full((len(keys), len(tables.outcome_roll)), -np.inf)
    room = int(rivals.curves.heads[rivals.numbers, 2].max()) + 4
    steps = np.empty(room, np.float64 if own.values.dtype == np.float64 else np.float32)
    scratch = _Scratch(_nodes(rivals.leads.shape[1]), np.empty(room), steps, *np.empty((2, room)))
    _chances(tables, layout, numbers, own, keys, rivals, means, per_point, scratch, out)
    return out
