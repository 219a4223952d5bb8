"""Means with the luck taken out: the optimum, less what a bot's decisions lost in a sample.

Losses are counted in whole `UNIT`s, so that any split of a run adds up to the same figures.
"""

from __future__ import annotations

import dataclasses
import functools
import math
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

import numpy as np

from yatzy_sim.errors import TooLargeError
from yatzy_sim.estimate import Estimate, mean_of_rare, subtracted_from
from yatzy_sim.game.decision import Decision
from yatzy_sim.game.seeded_batch import Played
from yatzy_sim.policy.play import play_alone
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.result import Result
from yatzy_sim.results.run import Run
from yatzy_sim.results.tally import Tally, tally_of
from yatzy_sim.rules import Card, Rules
from yatzy_sim.running.jobs import Job, Runner, Summary
from yatzy_sim.running.simulate import simulate_each
from yatzy_sim.solver.backward import table_shape
from yatzy_sim.solver.pricing.prices import PlayedTurns, Prices, played_turns, price
from yatzy_sim.solver.solution import Solution, solve
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.memory import require_memory
from yatzy_sim.support.threads import slices

UNIT = 2**24  # in a point

# Products of two digits, summed over this many games, are exact in floats.
_DIGIT_BITS, _DIGITS, _GAMES_AT_ONCE = 16, 3, 1 << 14

_FIRST_BATCH = 1 << 16

# inspect(boxes filled, one turn of every game, its prices, its losses in units)
Inspect = Callable[[int, PlayedTurns, Prices, Array], None]


class PricedJob(Job[Summary]):
    """A job whose moves are priced. Batches begin large, since a card is valued once in each."""

    @property
    def first_batch(self) -> int:
        if any(prepared.is_plain_python for prepared in self.prepared_bots):  # the bot is slower
            return super().first_batch
        return min(_FIRST_BATCH, self.largest_batch)


def require_solvable(all_rules: Iterable[Rules], option: str) -> None:
    """Refuse `option` before any work, unless the solver's tables fit in memory together."""
    try:
        sizes = [8 * math.prod(table_shape(rules)) for rules in dict.fromkeys(all_rules)]
        require_memory(sum(sizes), f"solving {len(sizes):,} sets of rules", "Try fewer at a time.")
    except TooLargeError as error:
        raise TooLargeError(f"{option} prices moves against optimal play, but {error}") from None


def play_priced(
    job: Job[Any],
    prepared: PreparedBot,
    games: Array,
    solution: Solution,
    inspect: Inspect = lambda *_: None,
) -> tuple[Played, Array]:
    """Play a batch and price every move. Return the games, and what each lost in units."""
    lost, turn = np.zeros(len(games), np.int64), list[tuple[Decision, Array]]()

    def watch(decision: Decision, made: Array) -> None:
        turn.append((decision, made))
        if decision.rolls_left == 0:
            turns = played_turns(turn)
            prices = price(solution, turns)
            units = np.rint(prices.losses * UNIT).astype(np.int64)
            np.add(lost, units.sum(axis=0), out=lost)
            inspect(decision.state.number, turns, prices, units)
            turn.clear()

    return play_alone(prepared, job.start, games, job.seed, watch), lost


class LossSums(NamedTuple):
    """What some bots lost in the same games, as Python's unbounded ints."""

    products: list[list[int]]  # of each two bots' losses, with a constant 1 as a last bot
    flawed: list[int]  # by bot: the games in which it lost anything

    @classmethod
    def of(cls, losses: Sequence[Array]) -> LossSums:
        """From each bot's loss in each game."""
        size, shifts = len(losses) + 1, _DIGIT_BITS * np.arange(_DIGITS)
        sums = np.zeros((size * _DIGITS, size * _DIGITS), np.int64)
        for part in slices(len(losses[0]), _GAMES_AT_ONCE):
            rows = np.array([*(lost[part] for lost in losses), np.ones_like(losses[0][part])])
            digits = rows[:, None] >> shifts[:, None] & ((1 << _DIGIT_BITS) - 1)
            flat = digits.reshape(len(sums), -1).astype(float)
            sums += (flat @ flat.T).astype(np.int64)
        weights = np.array([1 << int(shift) for shift in shifts], object)
        products = weights @ (sums.astype(object).reshape(size, _DIGITS, size, _DIGITS) @ weights)
        return cls(products.tolist(), [int(np.count_nonzero(lost)) for lost in losses])

    def plus(self, later: LossSums) -> LossSums:
        pairs = zip(self, later, strict=True)
        return LossSums(*((np.array(a, object) + np.array(b, object)).tolist() for a, b in pairs))

    def loss(self, bot: int, at_stake: float) -> Estimate:
        """The bot's mean loss a game. `at_stake` is what optimal play gains from the first card."""
        total, games = self.products[-1][bot], self.products[-1][-1]
        return mean_of_rare(total, self.products[bot][bot], games, self.flawed[bot], at_stake, UNIT)

    def mean(self, bot: int, optimum: float, start: Card) -> Estimate:
        return subtracted_from(optimum, self.loss(bot, optimum - start.total))

    def lead(self, bot: int, other: int, at_stake: float) -> Estimate:
        """How much less `bot` loses than `other`."""
        products, sums = self.products, self.products[-1]
        squares = products[bot][bot] - 2 * products[bot][other] + products[other][other]
        total, flawed = sums[other] - sums[bot], self.flawed[bot] + self.flawed[other]
        return mean_of_rare(total, squares, sums[-1], flawed, at_stake, UNIT, signed=True)


@dataclasses.dataclass(frozen=True)
class _Summary:
    tally: Tally
    losses: LossSums

    def __add__(self, later: _Summary) -> _Summary:
        return _Summary(self.tally + later.tally, self.losses.plus(later.losses))


def _play(job: Job[_Summary], games: Array, solution: Solution) -> _Summary:
    played, lost = play_priced(job, job.prepared_bots[0], games, solution)
    return _Summary(tally_of(job.start.rules, played), LossSums.of([lost]))


def results_and_means(
    title: str,
    prepared_bots: list[PreparedBot],
    games: int,
    seed: int,
    runner: Runner,
    luck_free: bool,
) -> list[tuple[Result, Estimate]]:
    """As `simulate_each`, with each one's mean: the plain one, or with the luck taken out."""
    if not luck_free:
        return [(r, r.mean) for r in simulate_each(title, prepared_bots, games, seed, runner)]
    solutions = {rules: solve(rules) for rules in dict.fromkeys(p.rules for p in prepared_bots)}
    jobs = [
        PricedJob(functools.partial(_play, solution=solutions[p.rules]), [p], Card(p.rules), seed)
        for p in prepared_bots
    ]
    return [
        (
            Result(Run.of(job.prepared_bots[0], job.start, seed), summary.tally),
            summary.losses.mean(0, solutions[job.start.rules].expected_score, job.start),
        )
        for job, summary in zip(jobs, runner.merged(title, jobs, games), strict=True)
    ]
