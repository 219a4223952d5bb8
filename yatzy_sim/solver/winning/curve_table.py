"""The curves of all cards, from the last turn back."""

import functools
from typing import Any, NamedTuple

import numpy as np

from yatzy_sim.game.decision import BatchState
from yatzy_sim.rules import Rules
from yatzy_sim.rules.tables import most_points, winning_rolls
from yatzy_sim.solver.forward.best_turn import planned_edges
from yatzy_sim.solver.forward.reachable import cards_per_task
from yatzy_sim.solver.layout import Layout, layer_sizes, layers_backwards, rows_of
from yatzy_sim.solver.one_turn import workspace
from yatzy_sim.solver.simd import LANES
from yatzy_sim.solver.table_cache import SolvedTable, cached_table
from yatzy_sim.solver.values import is_caching, outcome_means, solver_options
from yatzy_sim.solver.winning.curves import FINISHED, Curves, add_aimed, add_steady, blend
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.memory import require_memory
from yatzy_sim.support.progress import Progress
from yatzy_sim.support.threads import run_in_order, worker_count

AIMED_WEIGHT = 0.5  # benchmarks/fit_to_win.py compares others

_MOST_CARDS, _MOST_VALUES = 1_200_000, 10**9  # for play; Yatzy has a million cards
_VALUES_PER_TASK = 1 << 21
_WIDEST_STRIDE = 4


class Precision(NamedTuple):
    kind: Any
    one: float
    tail: float  # a chance within this of 0 or 1 counts as that


EXACT = Precision(np.float64, 1.0, 1e-14)
FOR_PLAY = Precision(np.uint16, 65535.0, 1e-4)


class CurveViews(NamedTuple):
    """Views into one array of bytes, which is how the cache keeps them."""

    turns: Array  # one number: cards with at most so many open boxes have curves
    numbers: Array  # by the layout's row: the card's curve
    steady: Curves
    aimed: Curves  # only for play


def _views(data: Array, layout: Layout, cards: int, precision: Precision) -> CurveViews:
    heads_bytes = 24 * (cards + 1)
    ends = np.cumsum([8, heads_bytes, heads_bytes, 8 * ((layout.rows + 1) // 2)])
    turns, steady, aimed, numbers, values = np.split(data, ends)
    values = values.view(precision.kind)
    curves = (
        Curves(h.view(np.int64).reshape(-1, 3), values, precision.one) for h in (steady, aimed)
    )
    return CurveViews(turns.view(np.int64), numbers.view(np.int32), *curves)


def _sizes(rules: Rules, layout: Layout, precision: Precision) -> list[int]:
    """The cards of each layer that may be computed, from the last turn back."""
    sizes = layer_sizes(rules, layout)
    return sizes if precision == EXACT else sizes[: int(np.sum(np.cumsum(sizes) <= _MOST_CARDS))]


def _widths(rules: Rules) -> Array:
    """By open boxes less one: no curve is longer than this."""
    tops = np.sort(most_points(rules.compiled.tables))[::-1] + rules.extra_bonus
    return np.cumsum(tops, dtype=np.int64) + rules.bonus_points + 2 * LANES * _WIDEST_STRIDE


def curve_table_of(means: SolvedTable, precision: Precision) -> "CurveTable":
    """The curves of the cards in `means`, from the cache if they are there.

    For play there are aimed curves too, and where those would be too many, only the last turns'.
    """
    compute = functools.partial(_compute, means, precision)
    kind = f"prospects {precision} {AIMED_WEIGHT}"
    table = cached_table(means.rules, means.filled, kind, compute, is_caching())
    return CurveTable(table, precision)


class CurveTable(NamedTuple):
    table: SolvedTable
    precision: Precision

    def views(self) -> CurveViews:
        table, precision = self.table, self.precision
        cards = sum(_sizes(table.rules, table.layout, precision))
        return _views(table.values, table.layout, cards, precision)


def _compute(means: SolvedTable, precision: Precision) -> Array:
    rules, layout, options = means.rules, means.layout, solver_options()
    sizes, widths, for_play = _sizes(rules, layout, precision), _widths(rules), precision != EXACT
    room = int(np.dot(sizes, widths[: len(sizes)])) * (1 + for_play)
    room = min(room, _MOST_VALUES) if for_play else room
    item, fixed = np.dtype(precision.kind).itemsize, 8 + 48 * (sum(sizes) + 1)
    fixed += 8 * ((layout.rows + 1) // 2)
    what = f"the chance of each total in {rules.title}"
    require_memory(fixed + room * item, what, "Start from cards with fewer open boxes.")
    data = np.zeros(fixed + room * item, np.uint8)  # of which only what is written takes memory
    found = _views(data, layout, sum(sizes), precision)
    found.steady.heads[0] = found.aimed.heads[0] = FINISHED
    count, end = 1, 0

    def append(made: tuple[Array, list[Curves]]) -> None:
        nonlocal count, end
        keys, pieces = made
        for piece, curves in zip(pieces, (found.steady, found.aimed), strict=False):
            curves.heads[count : count + len(keys)] = piece.heads + np.array([end, 0, 0])
            curves.values[end : end + len(piece.values)] = piece.values
            end += len(piece.values)
        found.numbers[rows_of(layout, keys)] = np.arange(count, count + len(keys))
        count += len(keys)
        bar.advance(len(keys))

    with Progress(what, sum(sizes), "cards", options.get("progress")) as bar:
        for turns, size in enumerate(sizes, start=1):
            if for_play and end + 2 * size * _next_width(found, count, widths, turns) > room:
                break
            width = int(widths[turns - 1])
            chunk = max(min(cards_per_task(rules), _VALUES_PER_TASK // width), 1)
            layer = list(layers_backwards(rules, layout, chunk))[turns - 1]
            work = functools.partial(_curves_of, means, found, precision, turns, width)
            run_in_order(work, layer, append, worker_count(options.get("workers")))
            found.turns[0] = turns
    if for_play:
        for first in range(0, count, 1 << 16):
            blend(found.steady, found.aimed, first, min(first + (1 << 16), count), AIMED_WEIGHT)
    return data[: fixed + end * item]


def _next_width(found: CurveViews, count: int, widths: Array, turns: int) -> int:
    """A bound for the next layer's curves: one more turn lengthens the longest by its points."""
    if turns == 1:
        return int(widths[0])
    longest = max(int(curves.heads[:count, 2].max()) for curves in (found.steady, found.aimed))
    return min(int(widths[turns - 1]), longest + int(widths[0]))


def _curves_of(
    means: SolvedTable, found: CurveViews, precision: Precision, turns: int, width: int, keys: Array
) -> tuple[Array, list[Curves]]:
    rules, layout = means.rules, means.layout

    def blank() -> Curves:
        heads = np.empty((len(keys), 3), np.int64)
        return Curves(heads, np.empty(len(keys) * width, precision.kind), precision.one)

    state = BatchState(rules, len(rules.box_names) - turns, keys)
    dice = rules.compiled.dice.tables
    # Where a served five alike wins at once, totals matter only in the games without one.
    first_rolls = dice.chance * ~winning_rolls(rules)
    first_rolls /= first_rolls.sum()
    edges, steady = planned_edges(state, outcome_means(means, keys), first_rolls), blank()
    sums = np.empty((2, width + 1))
    end = add_steady(layout, found.numbers, found.steady, edges, precision.tail, sums, steady)
    pieces = [steady._replace(values=steady.values[:end])]
    if precision != EXACT:
        tables, aimed = rules.compiled.tables, blank()
        # With few boxes open a curve has steps, and later it is smooth.
        stride = 1 if turns <= 4 else 2 if turns == 5 else _WIDEST_STRIDE
        later = tables, dice, layout, found.numbers, found.aimed
        scratch = workspace(rules), sums[0, :-1]
        end = add_aimed(*later, keys, steady, stride, precision.tail, *scratch, aimed)
        pieces.append(aimed._replace(values=aimed.values[:end]))
    return keys, pieces
