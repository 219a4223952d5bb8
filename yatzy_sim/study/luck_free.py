"""Means with the luck taken out: each game counts its total less its luck.

With the solver as judge, that is the optimum less what the bot's decisions lost.

Losses are counted in whole `UNIT`s, so that any split of a run adds up to the same figures.
"""

from __future__ import annotations

import dataclasses
import math
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from yatzy_sim.bots.catalog import BotLike
from yatzy_sim.bots.judging import is_optimal, require_judge
from yatzy_sim.errors import BotError, InputError
from yatzy_sim.estimate import Estimate, columns, exactly, mean_of_sums, subtracted_from
from yatzy_sim.game.record import Round
from yatzy_sim.game.seeded_batch import Played
from yatzy_sim.policy.play import play_alone, recording
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.result import Result, figures_of
from yatzy_sim.results.run import Run
from yatzy_sim.results.tally import Tally, tally_of
from yatzy_sim.rules import Card, Rules
from yatzy_sim.running.jobs import Job, Runner, Summary
from yatzy_sim.solver.judge import Judge
from yatzy_sim.solver.pricing.prices import Prices, price
from yatzy_sim.study.slips import large_slip
from yatzy_sim.support.arguments import flag
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.threads import slices

UNIT = 2**24  # in a point

# Products of two digits, summed over this many games, are exact in floats.
_DIGIT_BITS, _DIGITS, _GAMES_AT_ONCE = 16, 3, 1 << 14

_MOST_UNITS = 1 << (_DIGIT_BITS * _DIGITS - 1)

_FIRST_BATCH, _FIRST_JUDGED_BATCH = 1 << 16, 1 << 7

# inspect(a round, its prices, its losses in units)
Inspect = Callable[[Round, Prices, Array], None]


@dataclasses.dataclass(frozen=True)
class PricedJob(Job[Summary]):
    """A job whose moves are priced. Batches begin large, since a card is valued once in each."""

    judge: Judge

    @property
    def first_batch(self) -> int:
        if self.judge.label is not None or self.start.rules.columns:  # cards are slow to value
            return min(_FIRST_JUDGED_BATCH, super().first_batch)
        if any(prepared.is_plain_python for prepared in self.prepared_bots):  # the bot is slower
            return super().first_batch
        return min(_FIRST_BATCH, self.largest_batch)


class PricedGames(NamedTuple):
    """By game, in units."""

    played: Played
    lost: Array
    # How far the total less the luck lies below the optimum, or if a planner judges, below 0.
    shortfall: Array


def play_priced(
    job: PricedJob[Any], prepared: PreparedBot, games: Array, inspect: Inspect = lambda *_: None
) -> PricedGames:
    """Play a batch and price every move."""
    judge, lost, luck = job.judge, np.zeros(len(games), np.int64), np.zeros(len(games))
    with recording(prepared, job.start, games, job.seed) as rounds:
        for round_ in rounds:
            prices = price(judge, round_.turns)
            if judge.label is not None:
                luck += prices.luck.sum(axis=0)
                require_points(judge, prices.losses.max() * len(judge.rules.box_names), luck)
            units = in_units(prices.losses)
            lost += units.sum(axis=0)
            inspect(round_, prices, units)
    played = rounds.played()
    if judge.label is None:
        return PricedGames(played, lost, lost)
    return PricedGames(played, lost, in_units(luck - played.totals))


def in_units(points: Array) -> Array:
    return np.rint(points * UNIT).astype(np.int64)


def require_points(judge: Judge, loss: float, luck: Array) -> None:
    if max(loss, np.abs(luck).max()) * UNIT > _MOST_UNITS / 4:
        raise BotError(
            f"{judge.label} cannot be the judge: its worth differs between cards by far more than "
            "any game pays. It must be the points still to come"
        )


def sums_of_differences(products: list[list[int]], a: int, b: int) -> tuple[int, int]:
    """The sum over games of bot a's figure less bot b's, and the sum of its squares.

    `products` has the summed products of each two bots' figures, with a constant 1 as a last bot.
    """
    sums = products[-1]
    return sums[a] - sums[b], products[a][a] - 2 * products[a][b] + products[b][b]


class LossSums(NamedTuple):
    """What some bots lost in the same games, as Python's unbounded ints."""

    products: list[list[int]]  # of each two bots' losses, with a constant 1 as a last bot
    flawed: list[int]  # by bot: the games in which it lost anything. Saved files hold it

    @classmethod
    def of(cls, losses: Sequence[Array]) -> LossSums:
        """From each bot's loss in each game."""
        size, shifts = len(losses) + 1, _DIGIT_BITS * np.arange(_DIGITS)
        sums = np.zeros((size * _DIGITS, size * _DIGITS), np.int64)
        for part in slices(len(losses[0]), _GAMES_AT_ONCE):
            rows = np.array([*(lost[part] for lost in losses), np.ones_like(losses[0][part])])
            digits = rows[:, None] >> shifts[:, None]
            digits[:, :-1] &= (1 << _DIGIT_BITS) - 1  # the highest digit keeps the sign
            flat = digits.reshape(len(sums), -1).astype(float)
            sums += (flat @ flat.T).astype(np.int64)
        weights = np.array([1 << int(shift) for shift in shifts], object)
        products = weights @ (sums.astype(object).reshape(size, _DIGITS, size, _DIGITS) @ weights)
        return cls(products.tolist(), [int(np.count_nonzero(lost)) for lost in losses])

    def plus(self, later: LossSums) -> LossSums:
        pairs = zip(self, later, strict=True)
        return LossSums(*((np.array(a, object) + np.array(b, object)).tolist() for a, b in pairs))

    def loss(self, bot: int, slip: float) -> Estimate:
        """The bot's mean loss a game."""
        total, games = self.products[-1][bot], self.products[-1][-1]
        return mean_of_sums(total, self.products[bot][bot], games, (0, math.inf), slip, UNIT)


class LuckFreeMeans(NamedTuple):
    """The means of some bots that played the same games from `start`."""

    shortfalls: LossSums
    start: Card
    optimum: float | None  # None if a planner judged. Shortfalls are then measured from 0.
    optimal: Sequence[bool]  # by bot: whether it is known to lose nothing

    @classmethod
    def of(cls, job: PricedJob[Any], shortfalls: LossSums) -> LuckFreeMeans:
        optimum = job.judge.value(job.start) if job.judge.label is None else None
        optimal = [is_optimal(prepared.bot, prepared.rules) for prepared in job.prepared_bots]
        return cls(shortfalls, job.start, optimum, optimal)

    def mean(self, bot: int) -> Estimate:
        if self.optimum is None:
            products = self.shortfalls.products
            return self._mean_of(-products[-1][bot], products[bot][bot], self._slip(bot))
        return subtracted_from(self.optimum, self._loss(bot))

    def difference(self, bot: int, other: int) -> Estimate:
        if self.optimum is not None and self.optimal[bot]:
            return self._loss(other)
        if self.optimum is not None and self.optimal[other]:
            return subtracted_from(0, self._loss(bot))
        slip = max(self._slip(bot), self._slip(other))
        return self._mean_of(*sums_of_differences(self.shortfalls.products, other, bot), slip)

    def _slip(self, bot: int) -> float:
        sums = self.shortfalls.products[-1]
        return large_slip(self.start, (self.optimum or 0) - sums[bot] / (sums[-1] * UNIT))

    def _loss(self, bot: int) -> Estimate:
        return exactly(0) if self.optimal[bot] else self.shortfalls.loss(bot, self._slip(bot))

    def _mean_of(self, total: int, squares: int, slip: float) -> Estimate:
        games = self.shortfalls.products[-1][-1]
        return mean_of_sums(total, squares, games, slip=slip, unit=UNIT)


@dataclasses.dataclass(frozen=True)
class Sums:
    """What one bot's games add up to. They have `losses` if they were priced."""

    tally: Tally
    losses: LossSums | None = None

    def __add__(self, later: Sums) -> Sums:
        if self.losses is None or later.losses is None:
            return Sums(self.tally + later.tally)
        return Sums(self.tally + later.tally, self.losses.plus(later.losses))


def _play_plainly(job: Job[Sums], games: Array) -> Sums:
    played = play_alone(job.prepared_bots[0], job.start, games, job.seed)
    return Sums(tally_of(job.start.rules, played))


def _play_and_price(job: Any, games: Array) -> Sums:
    played, _, shortfall = play_priced(job, job.prepared_bots[0], games)
    return Sums(tally_of(job.start.rules, played), LossSums.of([shortfall]))


def job_for(prepared: PreparedBot, seed: int, judge: Judge | None) -> Job[Sums]:
    """One bot's games from an empty card, which are priced if there is a judge."""
    if judge is None:
        return Job(_play_plainly, [prepared], Card(prepared.rules), seed)
    return PricedJob(_play_and_price, [prepared], Card(prepared.rules), seed, judge)


def result_and_mean(job: Job[Sums], sums: Sums) -> tuple[Result, Estimate]:
    """The mean has the luck taken out if the job has a judge."""
    result = Result(Run.of(job.prepared_bots[0], job.start, job.seed), sums.tally)
    if not isinstance(job, PricedJob):
        return result, result.mean
    assert sums.losses is not None
    return result, LuckFreeMeans.of(job, sums.losses).mean(0)


def figures_of_job(job: Job[Sums], sums: Sums) -> dict[str, float]:
    """The figures of `result_and_mean`, as a row of a table."""
    result, mean = result_and_mean(job, sums)
    return figures_of(result) | columns("mean", mean)


def checked_luck_free(all_rules: Iterable[Rules], luck_free: bool, judge: BotLike | None) -> bool:
    """Refuse these options before any work, unless they can take effect."""
    if luck_free := flag(luck_free, "luck_free"):
        require_judge(all_rules, judge, "luck_free")
    elif judge is not None:
        raise InputError("a judge only takes the luck out of means, so give luck_free=True too")
    return luck_free


def results_and_means(
    title: str,
    prepared_bots: list[PreparedBot],
    games: int,
    seed: int,
    runner: Runner,
    judges: Mapping[Rules, Judge] | None,
) -> list[tuple[Result, Estimate]]:
    """Simulate several bots, each under its own rules, on the same dice and the same workers."""
    jobs = [job_for(x, seed, judges[x.rules] if judges else None) for x in prepared_bots]
    return list(map(result_and_mean, jobs, runner.merged(title, jobs, games)))
