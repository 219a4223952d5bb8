"""Add up mistakes of the same kind, over every roll or over games that were played.

A mistake's *code* packs the rolls left, the dice, the move made, the best move, and a flag for each
move that depends on the card. A box is flagged if it paid nothing. The hold that was made is
flagged unless it is of one face, and that face has an open upper box.
"""

from typing import Any, NamedTuple

import numpy as np

from yatzy_sim.game.decision import WeightedDecision
from yatzy_sim.game.record import Turns
from yatzy_sim.rules import Rules
from yatzy_sim.rules.columns import legal_anywhere, open_anywhere
from yatzy_sim.rules.keys import by_column, with_saved_rolls
from yatzy_sim.rules.tables import Tables, legal_boxes
from yatzy_sim.solver.judge import Judge
from yatzy_sim.solver.pricing.prices import (
    Evaluator,
    Moment,
    best_move,
    evaluate_cards,
    evaluator_for,
    moment_of,
    move_loss,
)
from yatzy_sim.solver.simd import VECTOR_SIZE
from yatzy_sim.support.compiled import Array, Int, inlined, kernel
from yatzy_sim.support.grouping import KeyIndex, empty_slots, number_of

_FIELD_BITS = 14
FLAG_BITS = 2


class Mistake(NamedTuple):
    """Codes, unpacked."""

    rolls_left: Array
    roll: Array
    move: Array
    best: Array
    move_flag: Array
    best_flag: Array


def unpacked(code: Array) -> Mistake:
    shifts = (FLAG_BITS + place * _FIELD_BITS for place in (3, 2, 1, 0))
    rolls_left, roll, move, best = (code >> shift & ((1 << _FIELD_BITS) - 1) for shift in shifts)
    return Mistake(rolls_left, roll, move, best, code >> 1 & 1, code & 1)


class Mistakes(NamedTuple):
    """A row for each code. Sums are weighted by chance, or are whole numbers from played games."""

    code: Array
    cost: Array
    frequency: Array
    turns: Array  # the sum of the turns, from 1, in which it was made
    example_cost: Array
    # × columns: the card with the highest single cost; among equals, that with the lowest keys
    example_key: Array


def no_mistakes(count: int, sums: Any, columns: int) -> Mistakes:
    figures = (np.zeros(count, kind) for kind in (np.int64, sums, sums, sums, np.float64))
    return Mistakes._make([*figures, np.zeros((count, columns), np.int64)])


def grouped(found: Mistakes, labels: Array) -> Mistakes:
    """A row for each label, in order of appearance, with the code of its costliest example."""
    index = KeyIndex()
    rows = index.number(labels)
    out = no_mistakes(index.count, found.cost.dtype, found.example_key.shape[1])
    for name in ("cost", "frequency", "turns"):
        np.add.at(getattr(out, name), rows, getattr(found, name))
    order = np.lexsort((found.code, *found.example_key.T[::-1], -found.example_cost, rows))
    first = order[np.flatnonzero(np.diff(rows[order], prepend=-1))]
    examples = {"example_cost": found.example_cost[first], "example_key": found.example_key[first]}
    return out._replace(code=found.code[first], **examples)


def _upper_boxes_of_holds(rules: Rules) -> Array:
    holds = rules.compiled.dice.holds
    faces = np.array([h[0] if len(set(h)) == 1 and len(h) < rules.dice else 0 for h in holds])
    return np.where(faces > 0, rules.compiled.tables.boxes_of_face[faces], 0)


@inlined
def _box_flags(points: Array, move: Int, best: Int) -> int:
    return 2 * (points[move] == 0) + (points[best] == 0)


@inlined
def _flags(
    tables: Tables, columns: Any, uppers: Array, key: Array, at: Moment, roll: Int, moves: Any
) -> int:
    """`moves` is the one made and the best."""
    if at.rolls_left:
        return 2 * (uppers[moves[0]] & open_anywhere(tables, key) == 0)
    if columns is None:
        layer = legal_boxes(tables, key[0], roll, at.served)[1]
        return _box_flags(tables.points[layer, roll], *moves)
    layer = legal_anywhere(tables, columns, key, roll, at.served)[1]
    return _box_flags(columns.points[layer, roll], *moves)


@inlined
def _code(at: Moment, roll: Int, move: Int, best: Int, flags: int) -> Int:
    code = at.rolls_left << _FIELD_BITS | np.int64(roll)
    code = (code << _FIELD_BITS | np.int64(move)) << _FIELD_BITS | np.int64(best)
    return code << FLAG_BITS | flags


@inlined
def _is_lower(key: Array, saved: int, other: Array) -> bool:
    for column in range(len(key)):
        own = with_saved_rolls(key[column], saved)
        if own != other[column]:
            return own < other[column]
    return False


@inlined
def _note(out: Mistakes, row: Int, cost: Any, frequency: Any, key: Array, saved: int) -> None:
    out.cost[row] += cost
    out.frequency[row] += frequency
    highest = out.example_cost[row]
    if cost > highest or (cost == highest and _is_lower(key, saved, out.example_key[row])):
        out.example_cost[row] = cost
        for column in range(len(key)):
            out.example_key[row, column] = with_saved_rolls(key[column], saved)


class _EveryRoll(NamedTuple):
    """A turn's decisions on some cards, with every roll."""

    chances: Array  # decision × card × roll
    moves: Array
    moments: Array  # decision × the fields of `Moment`


@kernel
def _gather_weighted(
    evaluator: Evaluator,
    uppers: Array,
    keys: Array,
    reach: Array,
    faced: _EveryRoll,
    slots: Array,
    out: Mistakes,
) -> int:
    count = 0
    for card in range(len(keys)):
        element = card % VECTOR_SIZE
        if element == 0:
            evaluate_cards(evaluator, keys, card)
        for place, (left, served, saved) in enumerate(faced.moments):
            at, key = Moment(left, served, saved), keys[card : card + 1]
            chances, moves = faced.chances[place, card], faced.moves[place, card]
            for roll in range(len(moves)):
                move, best = moves[roll], best_move(evaluator, element, at, roll)
                if move == best or chances[roll] == 0:
                    continue
                loss = move_loss(evaluator, element, at, roll, move)
                if loss > 0:
                    flags = _flags(evaluator.tables, None, uppers, key, at, roll, (move, best))
                    code = _code(at, roll, move, best, flags)
                    row = number_of(code, slots, out.code, count)
                    count += row == count
                    frequency = reach[card] * chances[roll]
                    _note(out, row, frequency * loss, frequency, key, saved)
    return count


@kernel
def _gather_played(
    tables: Tables,
    columns: Any,
    uppers: Array,
    turns: Turns,
    keys: Array,
    best_moves: Array,
    costs: Array,
    slots: Array,
    out: Mistakes,
    rows: Array,
) -> int:
    count = done = 0
    for left in range(len(costs)):
        for turn in range(costs.shape[1]):
            if costs[left, turn]:
                at, roll = moment_of(tables, turns, turn, left), turns.rolls[left, turn]
                move, best = turns.moves[left, turn], best_moves[left, turn]
                flags = _flags(tables, columns, uppers, keys[turn], at, roll, (move, best))
                code = _code(at, roll, move, best, flags)
                rows[done] = row = number_of(code, slots, out.code, count)
                count, done = count + (row == count), done + 1
                _note(out, row, costs[left, turn], 1, keys[turn], at.saved)
    return count


class MistakeFinder:
    def __init__(self, judge: Judge) -> None:
        self._judge = judge
        self._uppers = _upper_boxes_of_holds(judge.rules)

    def in_every_roll(self, reach: Array, turn: list[tuple[WeightedDecision, Array]]) -> Mistakes:
        """One turn's mistakes, from each card's chance and the decisions with their moves."""
        state, room = turn[0][0].state, sum(moves.size for _, moves in turn)
        parts = ((x.chances, moves, (x.rolls_left, x.served, x.saved)) for x, moves in turn)
        faced = _EveryRoll(*map(np.array, zip(*parts, strict=True)))
        evaluator, out = evaluator_for(self._judge, state.keys), no_mistakes(room, np.float64, 1)
        slots = empty_slots(room)
        count = _gather_weighted(evaluator, self._uppers, state.keys, reach, faced, slots, out)
        return _first(out, count, state.number)

    def in_played(
        self, filled: int, turns: Turns, best_moves: Array, costs: Array
    ) -> tuple[Mistakes, Array]:
        """The mistakes in played turns, and each one's row. `costs` are the losses as integers."""
        rows = np.empty(np.count_nonzero(costs), np.int32)
        keys, slots = np.ascontiguousarray(by_column(turns.keys)), empty_slots(len(rows))
        out, compiled = no_mistakes(len(rows), np.int64, keys.shape[1]), self._judge.rules.compiled
        made = turns, keys, best_moves, costs
        count = _gather_played(
            compiled.tables, compiled.columns, self._uppers, *made, slots, out, rows
        )
        return _first(out, count, filled), rows


def _first(found: Mistakes, count: int, filled: int) -> Mistakes:
    found = Mistakes(*(column[:count].copy() for column in found))
    return found._replace(turns=found.frequency * (filled + 1))


class MistakeTotals:
    """Adds up the mistakes found on different cards, with sums of the type given."""

    def __init__(self, sums: Any, columns: int) -> None:
        self._index, self._sums, self._columns = KeyIndex(), no_mistakes(0, sums, columns), columns

    def add(self, found: Mistakes) -> None:
        rows = self._index.number(found.code)
        if self._index.count > len(self._sums.code):
            more = no_mistakes(self._index.count, self._sums.cost.dtype, self._columns)
            self._sums = Mistakes(*map(np.concatenate, zip(self._sums, more, strict=True)))
        sums = self._sums
        sums.code[rows] = found.code
        sums.cost[rows] += found.cost
        sums.frequency[rows] += found.frequency
        sums.turns[rows] += found.turns
        margin = found.example_cost - sums.example_cost[rows]
        steps = found.example_key - sums.example_key[rows]
        first_step = steps[np.arange(len(rows)), (steps != 0).argmax(axis=1)]
        better = (margin > 0) | (margin == 0) & (first_step < 0)
        sums.example_cost[rows[better]] = found.example_cost[better]
        sums.example_key[rows[better]] = found.example_key[better]

    def merged(self) -> Mistakes:
        return Mistakes(*(column[: self._index.count] for column in self._sums))
