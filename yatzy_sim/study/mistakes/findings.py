"""The two ways in which `regret` finds a bot's mistakes: in every game, or in a sample."""

from __future__ import annotations

import contextlib
import dataclasses
import functools
import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

from yatzy_sim.estimate import Estimate, exactly, mean_of_sums
from yatzy_sim.game.record import Round
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules import Card, Rules
from yatzy_sim.running.jobs import Runner
from yatzy_sim.solver.judge import Judge
from yatzy_sim.solver.pricing.mistakes import MistakeFinder, Mistakes, MistakeTotals, unpacked
from yatzy_sim.solver.pricing.prices import Prices
from yatzy_sim.study.exact_play import play_every_game
from yatzy_sim.study.luck_free import (
    UNIT,
    LossSums,
    LuckFreeMeans,
    PricedJob,
    play_priced,
)
from yatzy_sim.study.mistakes.habits import Habits, habits_of
from yatzy_sim.study.slips import large_slip
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.grouping import group_rows


class Findings(NamedTuple):
    """What a bot loses. Costs are points a game, and frequencies are times a game."""

    total: Estimate
    mean: Estimate  # of its totals, with the luck taken out
    losses: Array  # boxes filled × `_kind_of` the rolls left
    mistakes: Mistakes
    habit_costs: dict[int, Estimate] | None  # None where they are exact


def _kind_of(rules: Rules, rolls_left: Array) -> Array:
    """All decisions with more rolls left than a turn has of its own count as one kind."""
    return np.minimum(rolls_left, rules.rolls)


def _no_losses(rules: Rules, sums: type) -> Array:
    kinds = rules.rolls + 1 if rules.compiled.tables.most_saved else rules.rolls
    return np.zeros((len(rules.box_names), kinds), sums)


def find_exactly(
    prepared: PreparedBot,
    start: Card,
    judge: Judge,
    workers: int | None,
    progress: bool | None,
) -> Findings:
    rules, finder = start.rules, MistakeFinder(judge)
    losses, totals = _no_losses(rules, float), MistakeTotals(np.float64, 1)

    def collect(filled: int, found: Mistakes) -> None:
        np.add.at(losses[filled], _kind_of(rules, unpacked(found.code).rolls_left), found.cost)
        totals.add(found)

    mean = float(start.total)
    steps = play_every_game(prepared, start, workers, progress, finder.in_every_roll, collect)
    with contextlib.closing(steps):
        for step in steps:
            mean += sum(float((step.reach[e.source] * e.chance * e.gain).sum()) for e in step.edges)
    lost = max(judge.value(start) - mean, 0.0) if judge.label is None else losses.sum()
    return Findings(exactly(lost), exactly(mean), losses, totals.merged(), None)


@dataclasses.dataclass(frozen=True)
class _Sample:
    """Sums in units, as Python's unbounded ints."""

    sums: LossSums
    shortfalls: LossSums
    losses: Array
    mistakes: Mistakes
    # By habit: its cost in each game, and the square of that.
    costs: Counter[int]
    squares: Counter[int]

    def __add__(self, later: _Sample) -> _Sample:
        totals = MistakeTotals(object, self.mistakes.example_key.shape[1])
        totals.add(self.mistakes)
        totals.add(later.mistakes)
        by_habit = self.costs + later.costs, self.squares + later.squares
        sums = self.sums.plus(later.sums), self.shortfalls.plus(later.shortfalls)
        return _Sample(*sums, self.losses + later.losses, totals.merged(), *by_habit)


def _play(job: Any, games: Array, habits: Habits) -> _Sample:
    rules = job.start.rules
    totals = MistakeTotals(np.int64, len(rules.columns) or 1)
    finder, losses = MistakeFinder(job.judge), _no_losses(rules, object)
    singles: list[tuple[Array, Array, Array]] = []  # each mistake's habit, game and cost

    def inspect(round_: Round, prices: Prices, costs: Array) -> None:
        filled, turns = round_.before.number, round_.turns
        kinds = _kind_of(rules, np.arange(len(costs)))
        np.add.at(losses[filled], kinds, costs.sum(axis=1).astype(object))
        found, rows = finder.in_played(filled, turns, prices.best_moves, costs)
        totals.add(found)
        places = np.flatnonzero(costs)
        singles.append((habits.of(found.code).take(rows), places % len(games), costs.take(places)))

    _, lost, shortfall = play_priced(job, job.prepared_bots[0], games, inspect)
    found = totals.merged()
    found = found._replace(cost=found.cost.astype(object))
    by_game = LossSums.of([lost]), LossSums.of([shortfall])
    sample = _Sample(*by_game, losses, found, Counter(), Counter())
    if singles:
        kinds, players, costs = map(np.concatenate, zip(*singles, strict=True))
        distinct, starts, order = group_rows(kinds)
        for habit, rows in zip(distinct.tolist(), np.split(order, starts[1:-1]), strict=False):
            cost = np.bincount(players.take(rows), costs.take(rows))
            sums = LossSums.of([cost[cost > 0].astype(np.int64)])
            sample.squares[habit], sample.costs[habit] = sums.products[0]
    return sample


def find_in_sample(
    prepared: PreparedBot, start: Card, judge: Judge, games: int, seed: int, runner: Runner
) -> Findings:
    play = functools.partial(_play, habits=habits_of(start.rules))
    job = PricedJob(play, [prepared], start, seed, judge)
    (sample,) = runner.merged(prepared.label, [job], games)
    order = np.argsort(sample.mistakes.code)  # they came in an order that depends on the tasks
    found = Mistakes(*(column[order] for column in sample.mistakes))
    found = found._replace(
        cost=(found.cost / (UNIT * games)).astype(float),
        frequency=(found.frequency / games).astype(float),
        turns=(found.turns / games).astype(float),
    )
    means = LuckFreeMeans.of(job, sample.shortfalls)
    slip = large_slip(start, means.mean(0))
    habit_costs = {
        habit: mean_of_sums(cost, sample.squares[habit], games, (0, math.inf), slip, UNIT)
        for habit, cost in sample.costs.items()
    }
    losses = (sample.losses / (UNIT * games)).astype(float)
    is_exact = means.optimum is not None and means.optimal[0]
    lost = exactly(0) if is_exact else sample.sums.loss(0, slip)
    return Findings(lost, means.mean(0), losses, found, habit_costs)
