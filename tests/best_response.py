"""Exact shares against `optimal` in a two-player game without bonuses, jokers or served hands.

A position is both players' open boxes and the lead. `best_turn` is brute force from the referee's
dice and scores. Only the bots' own moves come from the package.
"""

import functools
import itertools

import numpy as np
from referee import holds_within, throws

import yatzy_sim as ys
from yatzy_sim.game.decision import BatchState
from yatzy_sim.game.reads import Reads
from yatzy_sim.policy.planning.planner import value_turn
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.solver.plans import planned_edges

ROLLS = list(throws((), 5))
HOLDS = sorted(set().union(*map(holds_within, ROLLS)))
THROWS = np.array([[throws(hold, 5).get(roll, 0) for roll in ROLLS] for hold in HOLDS])
CHOICES = [[HOLDS.index(hold) for hold in holds_within(roll)] for roll in ROLLS]


class Table:
    def __init__(self, rules, game):
        self.rules, self.boxes = rules, frozenset(rules.box_names)
        self.points = {box: np.array([game.score(box, x) for x in ROLLS]) for box in self.boxes}
        self.reach = self.most(self.boxes)  # arrays by lead begin at minus this
        sizes = range(len(self.boxes) + 1)
        cards = [frozenset(c) for n in sizes for c in itertools.combinations(self.boxes, n)]
        self.keys = {c: ys.Card(rules, self.some_points(self.boxes - c)).key for c in cards}
        self.cards = {key: card for card, key in self.keys.items()}
        self.optimal_turn = functools.cache(functools.partial(self.endings, self.ready("optimal")))

    def some_points(self, boxes):
        return {box: int(self.points[box][0]) for box in boxes}

    def most(self, boxes):
        return sum(int(self.points[box].max()) for box in boxes)

    def ready(self, name):
        return PreparedBot(ys.bot(name), self.rules, starts=[ys.Card(self.rules)] * 2).bot

    def state(self, card, totals):
        keys = np.full(len(totals), self.keys[card])
        return BatchState(self.rules, len(self.boxes - card), keys, totals)

    def endings(self, bot, card, rival=None, leads=None):
        """{next card: (which lead, points, chance)} for a turn of this bot."""
        state = self.state(card, np.zeros(1, int) if rival is None else self.reach + leads)
        if rival is not None:
            theirs = self.state(rival, np.full(len(leads), self.reach))
            state = state._replace(opponents=(theirs,))
        edges = planned_edges(state.rules, state.keys, value_turn(bot, state, Reads()).values)
        columns = edges.source, edges.gain, edges.chance
        return {
            self.cards[key]: [column[edges.target == key] for column in columns]
            for key in np.unique(edges.target)
        }

    def best_turn(self, mine, theirs, leads, after):
        at = self.reach + leads
        stop = np.max([after(mine - {box})[self.points[box][:, None] + at] for box in mine], axis=0)
        values = stop
        for _ in range(self.rules.rolls - 1):
            held = THROWS @ values
            values = np.maximum(stop, [held[choices].max(axis=0) for choices in CHOICES])
        return THROWS[HOLDS.index(())] @ values

    def turn_of(self, name):
        bot = self.ready(name)

        def turn(mine, theirs, leads, after):
            return sum(
                np.bincount(row, chance * after(card)[self.reach + leads[row] + gain], len(leads))
                for card, (row, gain, chance) in self.endings(bot, mine, theirs, leads).items()
            )

        return turn

    def shares(self, my_turn):
        """In the first seat and in the second, a tie counting half."""

        @functools.cache
        def share(mine, theirs, i_move):
            leads = np.arange(-self.most(self.boxes - theirs), self.most(self.boxes - mine) + 1)
            by_lead, at = np.full(2 * self.reach + 1, np.nan), self.reach + leads
            if not mine and not theirs:
                by_lead[at] = (np.sign(leads) + 1) / 2
            elif i_move:
                by_lead[at] = my_turn(mine, theirs, leads, lambda card: share(card, theirs, False))
            else:
                by_lead[at] = sum(
                    chance @ share(mine, card, True)[at - gain[:, None]]
                    for card, (_, gain, chance) in self.optimal_turn(theirs).items()
                )
            return by_lead

        return [share(self.boxes, self.boxes, first)[self.reach] for first in (True, False)]
