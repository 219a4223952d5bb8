"""The decisions that a card met in some games, with what every possible move would lose."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from yatzy_sim.game.reads import Reads
from yatzy_sim.game.record import NO_MOVE, Turns
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.play import recording
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rule_cards.sheet import sheet_of
from yatzy_sim.rule_cards.turn_arrays import TurnArrays
from yatzy_sim.rules import Card, Rules
from yatzy_sim.solver.judge import Judge
from yatzy_sim.solver.pricing.prices import (
    Evaluator,
    evaluate_cards,
    moment_of,
    move_loss,
    price,
)
from yatzy_sim.solver.simd import VECTOR_SIZE
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.grouping import group_rows


class Sample(NamedTuple):
    turns: Turns
    lost_from_here: Array  # in this turn and the rest of its game

    def plus(self, other: Sample) -> Sample:
        lost = np.concatenate([self.lost_from_here, other.lost_from_here])
        return Sample(Turns.joined([self.turns, other.turns]), lost)


class PricedDecisions(NamedTuple):
    turn_arrays: list[TurnArrays]
    losses: Array  # their rows × moves. A hold is a bit for each die, and an illegal box loses 0.


def play_sample(prepared: PreparedBot, games: int, seed: int, judge: Judge) -> Sample:
    with recording(prepared, Card(prepared.rules), np.arange(games), seed) as rounds:
        turns = [round_.turns for round_ in rounds]
    lost = [price(judge, x).losses.sum(axis=0) for x in turns]
    return Sample(Turns.joined(turns), np.cumsum(lost[::-1], axis=0)[::-1].ravel())


@kernel
def _price_every_move(
    evaluator: Evaluator, cards: Array, starts: Array, order: Array, turns: Turns, out: Array
) -> None:
    """Fills rolls left × turn × move with the moves' losses, which are infinite if illegal."""
    for card in range(len(cards)):
        element = card % VECTOR_SIZE
        if element == 0:
            evaluate_cards(evaluator, cards, card)
        for turn in order[starts[card] : starts[card + 1]]:
            for left in range(len(turns.moves)):
                if turns.moves[left, turn] == NO_MOVE:
                    continue
                at = moment_of(evaluator.tables, turns, turn, left)
                roll = np.uint16(turns.rolls[left, turn])
                if left:
                    for mask, hold in enumerate(evaluator.dice.hold_of[roll]):
                        move = min(hold, evaluator.dice.first_roll)
                        out[left, turn, mask] = move_loss(evaluator, element, at, roll, move)
                else:
                    for box in range(len(evaluator.work.boxes)):
                        out[left, turn, box] = move_loss(evaluator, element, at, roll, box)


def priced(rules: Rules, sample: Sample, evaluator: Evaluator) -> list[PricedDecisions]:
    """The holds and the boxes, less the decisions in which no move loses anything."""
    boxes, masks = len(rules.box_names), 1 << rules.dice
    turns = sample.turns
    all_losses = np.zeros((*turns.rolls.shape, max(boxes, masks)), np.float32)
    _price_every_move(evaluator, *group_rows(turns.keys), turns, all_losses)
    turn_arrays, losses = [], []
    for left in range(len(turns.moves)):
        lost = all_losses[left, :, : masks if left else boxes]
        lost[np.isinf(lost)] = 0
        rows = np.flatnonzero(lost.any(axis=1))
        # No sentence reads the turn's number, which differs from row to row here.
        decision = turns.decision(rules, 0, left, rows)
        turn_arrays.append(TurnArrays(sheet_of(rules), Turn(decision, Reads())))
        losses.append(lost[rows])
    held = np.concatenate([np.zeros((0, masks), np.float32), *losses[1:]])
    return [PricedDecisions(turn_arrays[1:], held), PricedDecisions(turn_arrays[:1], losses[0])]
