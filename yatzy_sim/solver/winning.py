"""What each outcome of a turn is worth in the chance of finishing first, a tie shared.

The rivals' curves tell what share of the win each final total would get. A card's own curve then
tells how likely each step up in that share is.
"""

import functools
from typing import NamedTuple

import numpy as np

from yatzy_sim.rules.tables import (
    GAIN,
    NEXT_KEY,
    OUTCOME,
    Tables,
    list_outcomes,
    outcome_count,
    outcome_list,
)
from yatzy_sim.solver.curves import Curves
from yatzy_sim.solver.layout import Layout, row_of
from yatzy_sim.solver.table_cache import SolvedTable
from yatzy_sim.support.compiled import Array, Int, inlined, kernel, summing
from yatzy_sim.support.prefetch import prefetch

_VALUES_IN_A_LINE = 32  # of the cache


class Rivals(NamedTuple):
    curves: Curves
    numbers: Array  # games × rivals: their curves
    leads: Array  # games × rivals: their totals less one's own


class _Scratch(NamedTuple):
    nodes: Array  # (place, weight) of Gauss-Legendre quadrature on 0 to 1
    shares: Array
    steps: Array
    product: Array
    below: Array
    listed: Array
    curves: Array  # of the listed cards


@summing
def _dot(a: Array, from_a: Int, b: Array, from_b: Int, count: Int) -> float:
    total, first_a, first_b = a.dtype.type(0), np.uint64(from_a), np.uint64(from_b)
    for i in range(np.uint64(count)):
        total += a[first_a + np.uint64(i)] * a.dtype.type(b[first_b + np.uint64(i)])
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
            start, begins, length = rivals.curves.heads[curve]
            certain = min(max(begins - first, 0), count + 1)
            values = rivals.curves.values[start + max(first - begins, 0) : start + length]
            below[:certain], below[certain : count + 1] = 0, 1
            uncertain, unit = below[certain:], 1 / rivals.curves.one
            for i in range(len(values)):
                uncertain[i] -= values[i] * unit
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
        listed = scratch.listed[: list_outcomes(tables, keys[game], scratch.listed)]
        curves = scratch.curves[: len(listed)]
        # Each step to a next card's curve waits for memory, so all cards take it together.
        for i in range(len(listed)):
            row, outcome = row_of(layout, listed[i, NEXT_KEY]), np.uint64(listed[i, OUTCOME])
            out[game, outcome] = per_point * (listed[i, GAIN] + means[row, 0])
            curves[i] = numbers[row]
        for curve in curves:
            prefetch(own.heads, np.uint64(3 * curve))
        previous = -1
        for curve in curves:
            if curve != previous:
                previous = curve
                start, _, length = own.heads[np.uint64(curve)]
                for place in range(start, start + length, _VALUES_IN_A_LINE):
                    prefetch(own.values, np.uint64(place))
        low, count = _share_of_each_gain(rivals, game, scratch)
        for i in range(len(listed)):
            start, begins, length = own.heads[np.uint64(curves[i])]
            shift = begins + listed[i, GAIN] - low  # the steps before this one are certain
            chance = scratch.shares[np.uint64(min(shift, count) - 1)] if shift > 0 else 0.0
            first, last = max(shift, 0), min(shift + length, count)
            if first < last:
                chance += (
                    _dot(scratch.steps, first, own.values, start + first - shift, last - first)
                    / own.one
                )
            out[game, np.uint64(listed[i, OUTCOME])] += chance


@functools.cache
def _nodes(rivals: int) -> Array:
    """Quadrature nodes that are exact for the product over so many rivals."""
    places, weights = np.polynomial.legendre.leggauss(rivals // 2 + 1)
    return np.column_stack([(places + 1) / 2, weights / 2])


def winning_chances(
    means: SolvedTable,
    numbers: Array,
    own: Curves,
    keys: Array,
    rivals: Rivals,
    per_point: float = 0.0,
) -> Array:
    """Games × outcomes: the chance, plus `per_point` times the mean to come; -inf where illegal."""
    tables = means.rules.compiled.tables
    out = np.full((len(keys), outcome_count(tables, keys)), -np.inf)
    room = int(rivals.curves.heads[rivals.numbers, 2].max()) + 4
    steps = np.empty(room, np.float64 if own.values.dtype == np.float64 else np.float32)
    next_cards = outcome_list(tables), np.empty(outcome_count(tables), np.int64)
    shares, product, below = np.empty((3, room))
    scratch = _Scratch(_nodes(rivals.leads.shape[1]), shares, steps, product, below, *next_cards)
    _chances(
        tables, means.layout, numbers, own, keys, rivals, means.values, per_point, scratch, out
    )
    return out
