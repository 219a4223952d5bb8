"""For each card, the chance of at least x more points: a survival function, or *curve*.

A *steady* curve is that of optimal play for the mean. An *aimed* one is the best chance for each x
by itself, as `target` plays. Only the part between certain and impossible is stored.
"""

from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.game.every_roll import Edges
from yatzy_sim.rules.tables import Tables, list_outcomes, open_boxes, rerolls
from yatzy_sim.solver.layout import Layout, row_of
from yatzy_sim.solver.one_turn import Workspace, list_boxes, solve_turn
from yatzy_sim.solver.simd import LANES
from yatzy_sim.support.compiled import Array, Int, inlined, kernel


class Curves(NamedTuple):
    """Curve c is 1 below x = `low`, then `values[start : start + length] / one`, then 0."""

    heads: Array  # curves × (start, low, length)
    values: Array
    one: float


FINISHED = (0, 1, 0)  # the head of a full card's curve


@inlined
def chance_at(curves: Curves, curve: Int, x: Int) -> float:
    start, low, length = curves.heads[curve]
    if x < low:
        return 1.0
    return curves.values[np.uint64(start + x - low)] / curves.one if x < low + length else 0.0


@inlined
def _append(chances: Array, low: Int, tail: float, out: Curves, curve: Int, end: Int) -> Int:
    """Store `chances`, which begin at x = `low`, less the ends that are within `tail` of 1 or 0."""
    first, last = 0, len(chances)
    while first < last and chances[first] >= 1 - tail:
        first += 1
    while last > first and chances[last - 1] <= tail:
        last -= 1
    out.heads[curve, 0], out.heads[curve, 1], out.heads[curve, 2] = end, low + first, last - first
    stored, rounding = out.values[end:], 0.5 * (out.one > 1)
    for i in range(last - first):
        stored[i] = min(max(chances[np.uint64(first + i)], 0.0), 1.0) * out.one + rounding
    return end + last - first


@kernel
def add_steady(
    layout: Layout,
    numbers: Array,
    later: Curves,
    edges: Edges,
    tail: float,
    sums: Array,
    out: Curves,
) -> int:
    """The curve of each card whose turn ends as `edges` say. Returns how many values that took."""
    end, first = 0, 0
    for card in range(len(out.heads)):
        last, lowest, highest = first, np.iinfo(np.int64).max, 0
        while last < len(edges.source) and edges.source[last] == card:
            _, low, length = later.heads[numbers[row_of(layout, edges.target[last])]]
            lowest = min(lowest, low + edges.gain[last])
            highest, last = max(highest, low + edges.gain[last] + length), last + 1
        chances, certain = sums[0, : highest - lowest], sums[1, : highest - lowest + 1]
        chances[:], certain[:] = 0, 0
        for edge in range(first, last):
            start, low, length = later.heads[numbers[row_of(layout, edges.target[edge])]]
            shift, weight = low + edges.gain[edge] - lowest, edges.chance[edge] / later.one
            certain[shift] += edges.chance[edge]
            source, target = later.values[start : start + length], chances[shift:]
            for i in range(len(source)):
                target[i] += weight * source[i]
        below = 0.0
        for i in range(len(chances), 0, -1):
            below += certain[i]
            chances[i - 1] += below
        end, first = _append(chances, lowest, tail, out, card, end), last
    return end


@kernel
def add_aimed(
    tables: Tables,
    dice: DiceTables,
    layout: Layout,
    numbers: Array,
    later: Curves,
    keys: Array,
    steady: Curves,
    stride: int,
    tail: float,
    work: Workspace,
    chances: Array,
    out: Curves,
) -> int:
    """Compute aimed curves: solve every `stride`-th x, and interpolate the gain over `steady`."""
    end = 0
    for card in range(len(keys)):
        box_count = list_boxes(open_boxes(tables, keys[card]), work)
        listed = work.listed[: list_outcomes(tables, keys[card], work.listed)]
        work.outcomes[:] = -np.inf
        low, done, gained = steady.heads[card, 1], 0, 0.0
        while done == 0 or (chances[done - 1] > tail and done + LANES * stride <= len(chances)):
            for outcome, _, _, gain, after in listed:
                curve = numbers[row_of(layout, after)]
                for lane in range(LANES):
                    x = low + done + (lane + 1) * stride - 1 - gain
                    work.outcomes[np.uint64(outcome), lane] = chance_at(later, np.uint64(curve), x)
            solve_turn(tables, dice, box_count, rerolls(tables, keys[card]), work, None, None)
            for lane in range(LANES):
                before = gained
                gained = work.holds[0, lane] - chance_at(steady, card, low + done + stride - 1)
                for step in range(1, stride + 1):
                    more = before + (gained - before) * step / stride
                    chances[done], done = chance_at(steady, card, low + done) + more, done + 1
        end = _append(chances[:done], low, tail, out, card, end)
    return end


@kernel
def blend(steady: Curves, aimed: Curves, first: int, last: int, weight: float) -> None:
    """Move these aimed curves towards the steady ones, until `weight` of their gain is left."""
    for curve in range(first, last):
        start, low, length = aimed.heads[curve]
        for i in range(length):
            mixed = (1 - weight) * chance_at(steady, curve, low + i) * aimed.one
            aimed.values[start + i] = mixed + weight * aimed.values[start + i] + 0.5
