"""The decisions that a card met in some games, with what every possible move would lose."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from yatzy_sim.bots.rule_card.sheet import sheet_of
from yatzy_sim.bots.rule_card.turn_arrays import TurnArrays
from yatzy_sim.game.decision import BatchState, Decision
from yatzy_sim.game.reads import Reads
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules import Card, Rules
from yatzy_sim.running.jobs import Job
from yatzy_sim.solver.pricing.prices import (
    NO_MOVE,
    Evaluator,
    PlayedTurns,
    Prices,
    evaluate_cards,
    move_loss,
)
from yatzy_sim.solver.simd import LANES
from yatzy_sim.solver.solution import Solution
from yatzy_sim.study.luck_free import play_priced
from yatzy_sim.support.compiled import Array, kernel
from yatzy_sim.support.grouping import group_rows


class Sample(NamedTuple):
    """Turns in the last axis of each array."""

    keys: Array
    served: Array
    rolls: Array  # rolls left × turn, or `NO_MOVE` where the turn had stopped
    lost_from_here: Array  # in this turn and the rest of its game

    def plus(self, other: Sample) -> Sample:
        return Sample(*(np.concatenate(pair, axis=-1) for pair in zip(self, other, strict=True)))


class PricedDecisions(NamedTuple):
    turn_arrays: list[TurnArrays]
    losses: Array  # their rows × moves. A hold is a bit for each die, and an illegal box loses 0.


def play_sample(prepared: PreparedBot, games: int, seed: int, solution: Solution) -> Sample:
    seen = []

    def keep(_: int, turns: PlayedTurns, prices: Prices, __: Array) -> None:
        rolls = np.where(turns.moves == NO_MOVE, NO_MOVE, turns.rolls)
        seen.append((turns.keys, turns.served, rolls, prices.losses.sum(axis=0)))

    job = Job(lambda *_: None, [prepared], Card(prepared.rules), seed)
    play_priced(job, prepared, np.arange(games), solution, keep)
    keys, served, rolls, lost = zip(*seen, strict=True)
    from_here = np.cumsum(lost[::-1], axis=0)[::-1]
    return Sample(*(np.concatenate(list(x), axis=-1) for x in (keys, served, rolls, from_here)))


@kernel
def _price_every_move(
    evaluator: Evaluator, cards: Array, starts: Array, order: Array, sample: Sample, out: Array
) -> None:
    """Fills rolls left × turn × move with the moves' losses, which are infinite if illegal."""
    for card in range(len(cards)):
        lane = card % LANES
        if lane == 0:
            evaluate_cards(evaluator, cards[card:])
        for turn in order[starts[card] : starts[card + 1]]:
            served, roll = sample.served[turn], np.uint16(sample.rolls[0, turn])
            for box in range(len(evaluator.work.boxes)):
                out[0, turn, box] = move_loss(evaluator, lane, 0, served, roll, box)
            for left in range(1, evaluator.tables.rolls):
                if sample.rolls[left, turn] != NO_MOVE:
                    roll = np.uint16(sample.rolls[left, turn])
                    for mask, hold in enumerate(evaluator.dice.hold_of[roll]):
                        out[left, turn, mask] = move_loss(evaluator, lane, left, False, roll, hold)


def priced(rules: Rules, sample: Sample, evaluator: Evaluator) -> list[PricedDecisions]:
    """The holds and the boxes, less the decisions in which no move loses anything."""
    boxes, masks = len(rules.box_names), 1 << rules.dice
    all_losses = np.zeros((*sample.rolls.shape, max(boxes, masks)), np.float32)
    _price_every_move(evaluator, *group_rows(sample.keys), sample, all_losses)
    turn_arrays, losses = [], []
    for left, rolls in enumerate(sample.rolls):
        lost = all_losses[left, :, : masks if left else boxes]
        lost[np.isinf(lost)] = 0
        rows = np.flatnonzero(lost.any(axis=1))
        served = np.full(len(rows), left == rules.rolls - 1) if left else sample.served[rows]
        # No sentence reads the turn's number, which differs from row to row here.
        state = BatchState(rules, 0, sample.keys[rows])
        decision = Decision(state, None, rolls[rows], served, left)
        turn_arrays.append(TurnArrays(sheet_of(rules), Turn(decision, Reads())))
        losses.append(lost[rows])
    held = np.concatenate([np.zeros((0, masks), np.float32), *losses[1:]])
    return [PricedDecisions(turn_arrays[1:], held), PricedDecisions(turn_arrays[:1], losses[0])]
