"""One turn on some cards with every roll at once, each weighted by its chance."""

from typing import NamedTuple

import numpy as np

from yatzy_sim.dice import DiceTables
from yatzy_sim.game.batch import Batch
from yatzy_sim.game.decision import BatchState, WeightedDecision
from yatzy_sim.rules.compiled import dice_tables_of, tables_of
from yatzy_sim.rules.tables import Tables, list_outcomes, outcome_list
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
def _list_edges(tables: Tables, keys: Array, chances: Array, listed: Array, edges: Edges) -> None:
    edge = 0
    for row in range(len(keys)):
        for outcome, box, points, gain, after in listed[: list_outcomes(tables, keys[row], listed)]:
            if chances[row, outcome] > 0:
                edges.source[edge], edges.target[edge] = row, after
                edges.chance[edge], edges.gain[edge] = chances[row, outcome], gain
                edges.box[edge], edges.points[edge], edges.outcome[edge] = box, points, outcome
                edge += 1


class EveryRoll(Batch[list[WeightedDecision], list[Array]]):
    """Plays one turn on probabilities instead of dice. Afterwards `edges` tells where it leads.

    Moves are cards × rolls, and matter only where the chance is above 0. The choice of a box is two
    decisions: one for served dice, and one for the others.
    """

    edges: Edges

    def __init__(self, state: BatchState, first_rolls: Array | None = None) -> None:
        """`first_rolls` replaces the chance of each roll in the turn's first throw."""
        self._state, self._dice = state, dice_tables_of(state.rules)
        self._first_rolls = self._dice.chance if first_rolls is None else first_rolls
        super().__init__(state.rules, turns=1)

    def _throw_all(self) -> None:
        self._chances = np.tile(self._first_rolls, (len(self._state.keys), 1))
        self._served = True
        self._stopped = {served: np.zeros_like(self._chances) for served in (True, False)}

    def _keep_decision(self, served: bool) -> list[WeightedDecision]:
        return [WeightedDecision(self._state, self._chances, served, self.rolls_left)]

    def _reroll(self, holds: list[Array], served: bool) -> bool:
        held, thrown = np.empty(len(self._dice.smaller)), np.empty_like(self._chances)
        _reroll(self._dice, self._chances, holds[0], held, self._stopped[served], thrown)
        self._chances, self._served = thrown, False
        if self.rolls_left == 1:
            thrown += self._stopped[False]
        return True

    def _box_decision(self) -> list[WeightedDecision]:
        endings = {**self._stopped, self._served: self._chances}
        return [
            WeightedDecision(self._state, chances, served, 0) for served, chances in endings.items()
        ]

    def _fill(self, boxes: list[Array]) -> None:
        tables, keys = tables_of(self.rules), self._state.keys
        chances = np.zeros((len(keys), len(tables.outcome_roll)))
        for weighted, chosen in zip(self._box_decision(), boxes, strict=True):
            outcome_of = tables.outcome_of[int(weighted.served)]
            _add_outcomes(outcome_of, weighted.chances, chosen, chances)
        kinds = (np.int32, np.int64, np.float64, np.int32, np.int8, np.int16, np.uint16)
        count = np.count_nonzero(chances)
        self.edges = Edges(*(np.empty(count, kind) for kind in kinds))
        _list_edges(tables, keys, chances, outcome_list(tables), self.edges)
