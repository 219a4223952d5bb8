"""One turn on some cards with every roll at once, each weighted by its chance."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.game.batch import Batch
from yatzy_sim.game.decision import BatchState, WeightedDecision
from yatzy_sim.rules.tables import (
    Tables,
    first_outcome,
    list_outcomes,
    outcome_count,
    outcome_list,
    rerolls,
)
from yatzy_sim.support.compiled import Array, kernel


class Edges(NamedTuple):
    """The transitions of a turn: a row for each way in which it can end on each card."""

    source: Array  # the card's row
    target: Array  # the next card's key, or later its row
    chance: Array  # given the card
    gain: Array
    box: Array
    points: Array
    outcome: Array


@kernel
def _reroll(
    dice: DiceTables, chances: Array, holds: Array, held: Array, stopped: Array, out: Array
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
                share = held[hold]
                for face in range(len(dice.face_chance)):
                    held[dice.larger[hold, face]] += share * dice.face_chance[face]
        thrown = held[dice.first_roll :]
        for roll in range(chances.shape[1]):
            out[card, roll] += thrown[roll]


@kernel
def _add_outcomes(outcome_of: Array, first: int, chances: Array, boxes: Array, out: Array) -> None:
    for card in range(len(chances)):
        for roll in range(chances.shape[1]):
            if chances[card, roll] > 0:
                out[card, first + outcome_of[roll, boxes[card, roll]]] += chances[card, roll]


@kernel
def _list_edges(tables: Tables, keys: Array, chances: Array, listed: Array, edges: Edges) -> None:
    edge = 0
    for row in range(len(keys)):
        for outcome, box, points, gain, after in listed[: list_outcomes(tables, keys[row], listed)]:
            if chances[row, outcome] > 0:
                edges.source[edge], edges.target[edge] = row, after
                edges.chance[edge], edges.gain[edge] = chances[row, outcome], gain
                edges.box[edge], edges.points[edge], edges.outcome[edge] = box, points, outcome
                edge += 1


def edges_from(tables: Tables, keys: Array, chances: Array) -> Edges:
    """`chances` is cards × outcomes."""
    kinds = (np.int32, np.int64, np.float64, np.int32, np.int8, np.int16, np.int32)
    count = np.count_nonzero(chances > 0)
    edges = Edges(*(np.empty(count, kind) for kind in kinds))
    _list_edges(tables, keys, chances, outcome_list(tables), edges)
    return edges


class EveryRoll(Batch[list[WeightedDecision], list[Array]]):
    """Plays one turn on probabilities instead of dice. Afterwards `edges` tells where it leads.

    Moves are cards × rolls, and matter only where the chance is above 0. A step has several
    decisions: served dice stand apart from others, and so does each number of saved rolls.
    """

    edges: Edges

    def __init__(self, state: BatchState) -> None:
        self._state, self._dice = state, state.rules.compiled.dice.tables
        self._tables = state.rules.compiled.tables
        self._first_left = rerolls(self._tables, state.keys)
        shape = len(state.keys), len(self._dice.chance)
        # The chances of the turns that have ended, by saved rolls and served.
        self._ended: dict[tuple[int, bool], Array] = defaultdict(lambda: np.zeros(shape))
        super().__init__(state.rules, turns=1)

    def _throw_all(self) -> int:
        return self._go_on_with({}, int(self._first_left.max()))

    def _go_on_with(self, rolling: dict[bool, Array], rolls_left: int) -> int:
        """`rolling` has the chances by served. Add the cards whose turn begins here."""
        if (begins := self._first_left == rolls_left).any():
            rolling[True] = np.outer(begins, self._dice.chance)
        self._rolling = rolling
        if not rolls_left:
            self._ended |= {(0, served): chances for served, chances in rolling.items()}
        return rolls_left

    def _keep_decision(self) -> list[WeightedDecision]:
        left, saved = self.rolls_left, min(self.rolls_left, self._tables.most_saved)
        rolling = self._rolling.items()
        return [WeightedDecision(self._state, x, served, left, saved) for served, x in rolling]

    def _reroll(self, holds: list[Array]) -> int:
        held, left = np.empty(len(self._dice.smaller)), self.rolls_left - 1
        thrown = np.zeros(holds[0].shape) if left else self._ended[0, False]
        for asked, chosen in zip(self._keep_decision(), holds, strict=True):
            stopped = self._ended[asked.saved, asked.served]
            _reroll(self._dice, asked.chances, chosen, held, stopped, thrown)
        return self._go_on_with({False: thrown}, left)

    def _box_decision(self) -> list[WeightedDecision]:
        ended = self._ended.items()
        return [WeightedDecision(self._state, x, served, 0, saved) for (saved, served), x in ended]

    def _fill(self, boxes: list[Array]) -> None:
        tables, keys = self._tables, self._state.keys
        chances = np.zeros((len(keys), outcome_count(tables, keys)))
        for asked, chosen in zip(self._box_decision(), boxes, strict=True):
            outcomes = tables.outcome_of[int(asked.served)], first_outcome(tables, asked.saved)
            _add_outcomes(*outcomes, asked.chances, chosen, chances)
        self.edges = edges_from(tables, keys, chances)
