"""The forward pass: how likely a policy is to reach each card, and where it goes from there."""

from collections.abc import Callable, Iterator
from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import Lattice
from yatzy_sim.rules import Rules
from yatzy_sim.rules.compiled import lattice_of, tables_of
from yatzy_sim.rules.tables import Tables, fill_outcome, open_boxes
from yatzy_sim.support.compiled import Array, kernel

# ask(rolls_left, served, chances) gives cards × rolls: a hold, or a box if no rolls are left.
# Only the moves where `chances` is above 0 matter.
Ask = Callable[[int, bool, Array], Array]


class Decisions(NamedTuple):
    """One of a turn's decisions on each card."""

    rolls_left: int
    served: bool
    chances: Array  # cards × rolls: of facing this decision, given the card
    moves: Array


class Edges(NamedTuple):
    """The ways in which a turn can end."""

    source: Array  # the card's row
    target: Array  # the next card's key, or later its row
    chance: Array  # given the card
    gain: Array
    box: Array
    points: Array


@kernel
def _reroll(
    dice: Lattice, chances: Array, holds: Array, held: Array, stopped: Array, out: Array
) -> None:
    for card in range(len(chances)):
        held[:] = 0
        for roll in range(chances.shape[1]):
            if chances[card, roll] > 0:
                if holds[card, roll] >= dice.first_roll:
                    stopped[card, roll] += chances[card, roll]
                else:
                    held[np.uint16(holds[card, roll])] += chances[card, roll]
        for hold in range(dice.first_roll):
            if held[hold] > 0:
                share = held[hold] / 6
                for face in range(6):
                    held[dice.larger[hold, face]] += share
        thrown = held[dice.first_roll :]
        for roll in range(chances.shape[1]):
            out[card, roll] = thrown[roll]


@kernel
def _add_outcomes(outcome_of: Array, chances: Array, boxes: Array, out: Array) -> None:
    for card in range(len(chances)):
        for roll in range(chances.shape[1]):
            if chances[card, roll] > 0:
                out[card, outcome_of[roll, boxes[card, roll]]] += chances[card, roll]


@kernel
def _list_edges(tables: Tables, cards: Array, chances: Array, edges: Edges) -> None:
    edge = 0
    for row in range(len(cards)):
        for box in range(len(tables.outcome_start) - 1):
            if not (open_boxes(tables, cards[row]) >> box) & 1:
                continue
            for outcome in range(tables.outcome_start[box], tables.outcome_start[box + 1]):
                if chances[row, outcome] > 0:
                    points, gain, after = fill_outcome(tables, cards[row], box, outcome)
                    edges.source[edge], edges.target[edge] = row, after
                    edges.chance[edge], edges.gain[edge] = chances[row, outcome], gain
                    edges.box[edge], edges.points[edge] = box, points
                    edge += 1


def follow_turn(rules: Rules, card_count: int, ask: Ask) -> Iterator[Decisions]:
    dice = lattice_of(rules)
    chances = np.tile(dice.chance, (card_count, 1))
    served = True
    ended = {True: np.zeros_like(chances), False: np.zeros_like(chances)}
    for rolls_left in range(rules.rolls - 1, 0, -1):
        holds = ask(rolls_left, served, chances)
        yield Decisions(rolls_left, served, chances, holds)
        thrown = np.empty_like(chances)
        _reroll(dice, chances, holds, np.empty(len(dice.smaller)), ended[served], thrown)
        chances, served = thrown, False
    ended[served] += chances
    for served, chances in ended.items():
        yield Decisions(0, served, chances, ask(0, served, chances))


def edges_of(rules: Rules, cards: Array, turn: list[Decisions]) -> Edges:
    tables = tables_of(rules)
    chances = np.zeros((len(cards), len(tables.outcome_roll)))
    for decisions in turn:
        if decisions.rolls_left == 0:
            outcome_of = tables.outcome_of[int(decisions.served)]
            _add_outcomes(outcome_of, decisions.chances, decisions.moves, chances)
    kinds = (np.int32, np.int64, np.float64, np.int32, np.int8, np.int16)
    count = np.count_nonzero(chances)
    edges = Edges(*(np.empty(count, kind) for kind in kinds))
    _list_edges(tables, cards, chances, edges)
    return edges
