"""The decisions that a card met in some games, with what every possible move would lose."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np

from yatzy_sim.bots.rule_card.glance import Glance
from yatzy_sim.bots.rule_card.sheet import sheet_of
from yatzy_sim.game.decision import Decision, Standing
from yatzy_sim.game.reads import Reads
from yatzy_sim.game.turn import Turn
from yatzy_sim.policy.contestant import Contestant
from yatzy_sim.rules import Card, Rules
from yatzy_sim.running.jobs import Job
from yatzy_sim.solver.lanes import LANES
from yatzy_sim.solver.pricing import NO_MOVE, Appraiser, PlayedTurns, Prices, appraise, move_worth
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
    glances: list[Glance]
    losses: Array  # their rows × moves. A hold is a bit for each die, and an illegal box loses 0.


def play_sample(contestant: Contestant, games: int, seed: int, solution: Solution) -> Sample:
    seen = []

    def keep(_: int, turns: PlayedTurns, prices: Prices, __: Array) -> None:
        rolls = np.where(turns.moves == NO_MOVE, NO_MOVE, turns.rolls)
        seen.append((turns.keys, turns.served, rolls, prices.losses.sum(axis=0)))

    job = Job(lambda *_: None, [contestant], Card(contestant.rules), seed)
    play_priced(job, contestant, np.arange(games), solution, keep)
    keys, served, rolls, lost = zip(*seen, strict=True)
    from_here = np.cumsum(lost[::-1], axis=0)[::-1]
    return Sample(*(np.concatenate(list(x), axis=-1) for x in (keys, served, rolls, from_here)))


@kernel
def _price_every_move(
    judge: Appraiser, cards: Array, starts: Array, order: Array, sample: Sample, out: Array
) -> None:
    """Fills rolls left × turn × move with the moves' worth."""
    for card in range(len(cards)):
        lane = card % LANES
        if lane == 0:
            appraise(judge, cards[card:])
        for turn in order[starts[card] : starts[card + 1]]:
            served, roll = sample.served[turn], np.uint16(sample.rolls[0, turn])
            for box in range(len(judge.work.boxes)):
                out[0, turn, box] = move_worth(judge, lane, 0, served, roll, box)
            for left in range(1, judge.tables.rolls):
                if sample.rolls[left, turn] != NO_MOVE:
                    roll = np.uint16(sample.rolls[left, turn])
                    for mask, hold in enumerate(judge.dice.hold_of[roll]):
                        out[left, turn, mask] = move_worth(judge, lane, left, False, roll, hold)


def priced(rules: Rules, sample: Sample, judge: Appraiser) -> list[PricedDecisions]:
    """The holds and the boxes, less the decisions in which no move loses anything."""
    boxes, masks = len(rules.box_names), 1 << rules.dice
    worth = np.zeros((*sample.rolls.shape, max(boxes, masks)), np.float32)
    _price_every_move(judge, *group_rows(sample.keys), sample, worth)
    glances, losses = [], []
    for left, rolls in enumerate(sample.rolls):
        moves = worth[left, :, : masks if left else boxes]
        lost = moves.max(axis=1, keepdims=True) - moves
        lost[np.isinf(lost)] = 0
        rows = np.flatnonzero(lost.any(axis=1))
        served = np.full(len(rows), left == rules.rolls - 1) if left else sample.served[rows]
        # No sentence reads the turn's number, which differs from row to row here.
        standing = Standing(rules, 0, sample.keys[rows])
        decision = Decision(standing, None, rolls[rows], served, left)
        glances.append(Glance(sheet_of(rules), Turn(decision, Reads())))
        losses.append(lost[rows])
    held = np.concatenate([np.zeros((0, masks), np.float32), *losses[1:]])
    return [PricedDecisions(glances[1:], held), PricedDecisions(glances[:1], losses[0])]
