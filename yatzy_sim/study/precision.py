"""When a run ends: after a number of games, or once its figures are known to a precision.

A run with a precision stops at the first *round number* of games, one of two significant digits,
at which its sample is precise enough. That depends on the games alone, and not on who played them.
It is played in stages, each up to the next round number at which it might stop.
"""

import dataclasses
import itertools
import math
import numbers
import sys
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple, Self

from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.estimate import Estimate, sample_rate
from yatzy_sim.rules import Card
from yatzy_sim.running.jobs import DEFAULT_GAMES, Job, Runner, Summary, checked_games
from yatzy_sim.study.slips import large_slip
from yatzy_sim.support.arguments import brief, warn_caller
from yatzy_sim.support.progress import Progress

DEFAULT_CAP = 10**9
FEWEST_GAMES = 1000

# Rare games that a sample lacks may move its mean by this share of its margin, or of the precision.
_SHARE_OF_MARGIN, _SHARE_OF_PRECISION = 1 / 3, 1 / 100


class PrecisionWarning(RuntimeWarning):
    """The run has ended, but not with the precision that was asked for."""


class Sample(NamedTuple):
    """How well a run's games so far tell the figures that it is after."""

    games: int
    margin: float  # of error: the farthest that an interval reaches from its figure
    stderr: float  # the largest
    unseen: float = 0  # how far games too rare to be met may move a figure, beyond its interval

    @classmethod
    def of(cls, games: int, estimates: Sequence[Estimate]) -> Self:
        """For intervals that allow for rare games by themselves."""
        margin = max(max(x.high - x, x - x.low) for x in estimates)
        return cls(games, margin, max(x.stderr for x in estimates))

    @classmethod
    def of_plain_mean(cls, games: int, mean: Estimate, start: Card) -> Self:
        """Student's interval knows only the games that it has met, and is infinite if all tie."""
        unseen = sample_rate(0, games).high * max(large_slip(start, mean), 1)
        if math.isinf(mean.stderr):
            return cls(games, 0, 0, unseen)
        return cls.of(games, [mean])._replace(unseen=unseen)


@dataclasses.dataclass(frozen=True)
class Goal:
    """So many `games`, or with a `precision` as many of them as that takes."""

    games: int
    precision: float | None

    @classmethod
    def of(cls, games: object, precision: object) -> Self:
        """From a user's arguments, either of which may be None."""
        if precision is None:
            return cls(checked_games(DEFAULT_GAMES if games is None else games), None)
        problem = f"precision must be a number of points above 0, not {brief(precision)}"
        if isinstance(precision, bool) or not isinstance(precision, numbers.Real):
            raise InputTypeError(problem)
        if precision <= 0 or not precision <= sys.float_info.max:
            raise InputError(problem)
        return cls(checked_games(DEFAULT_CAP if games is None else games), float(precision))

    def next_stop(self, sample: Sample | None) -> int:
        """The fewest games at which the run might end. It has ended if those are the sample's."""
        if self.precision is None:
            return self.games
        if sample is None or sample.games < FEWEST_GAMES:
            return min(FEWEST_GAMES, self.games)
        if self._is_met_by(sample):
            return min(_round_up(sample.games), self.games)
        # Even if no later game strays from the mean, a margin shrinks only as 1 / games. The 0.99
        # is for Student's factor, which shrinks a little too.
        soonest = min(0.99 * sample.games * sample.margin / self.precision, self.games)
        return min(_round_up(max(math.ceil(soonest), sample.games + 1)), self.games)

    def stops_before(self, games: int, sample_of: Callable[[int], Sample]) -> bool:
        """Whether a run ends short of `games`, given the sample of any number of first games."""
        done, stop = 0, self.next_stop(None)
        while done < stop < games:
            done, stop = stop, self.next_stop(sample_of(stop))
        return stop < games

    def forecast(self, sample: Sample | None) -> int:
        """About how many games the run will have in the end."""
        stop = self.next_stop(sample)
        if self.precision is None or sample is None or stop == sample.games:
            return stop
        return max(stop, math.ceil(min(self._games_needed(sample), self.games)))

    def warn_if_missed(self, final_sample: Callable[[], Sample | None]) -> None:
        if self.precision is None or (sample := final_sample()) is None:
            return
        problems = []
        if not self._is_met_by(sample):
            needed = float(f"{self._games_needed(sample):.2g}")
            problems.append(
                f"It stopped at its cap, games={sample.games:_}, and needs about {needed:,.0f}."
            )
        if sample.unseen and not sample.margin:
            problems.append("All its games had the same total, which gives no interval.")
        if problems:
            missed = f"this run did not reach precision={self.precision:g}."
            warn_caller(PrecisionWarning(" ".join([missed, *problems])))

    def _is_met_by(self, sample: Sample) -> bool:
        assert self.precision is not None
        allowed = max(_SHARE_OF_MARGIN * sample.margin, _SHARE_OF_PRECISION * self.precision)
        is_trusted = sample.games >= FEWEST_GAMES and sample.unseen <= allowed
        return is_trusted and sample.margin <= self.precision

    def _games_needed(self, sample: Sample) -> float:
        """A standard error shrinks as 1 / √games, and an allowance for rare games as 1 / games."""
        assert self.precision is not None
        spread = 1.96 * sample.stderr / self.precision
        for_margin = max(spread * spread, sample.margin / self.precision)
        for_unseen = sample.unseen / self.precision / _SHARE_OF_PRECISION
        if sample.margin:
            for_unseen = min(for_unseen, (sample.unseen / sample.margin / _SHARE_OF_MARGIN) ** 2)
        return max(sample.games * max(for_margin, for_unseen), FEWEST_GAMES)


def _round_up(games: int) -> int:
    """To two significant digits."""
    step = int(10 ** max(len(str(games)) - 2, 0))
    return math.ceil(games / step) * step


def play_until(
    goal: Goal,
    runner: Runner,
    title: str,
    job: Job[Summary],
    consume: Callable[[int, Summary], object],
    sample: Callable[[], Sample | None],
    done: int = 0,
    before_stage: Callable[[int], object] = lambda _: None,
) -> None:
    """As `Runner.run`, from `done` games on. `sample()` is that of all games consumed so far.

    `before_stage` is told how many games there will be after that stage.
    """
    first = None if goal.precision is None else sample()
    if done == goal.next_stop(first):
        return
    if goal.precision is None:
        runner.run(title, [job], range(done, goal.games), consume)
        return

    def stages() -> Iterator[range]:
        while (now := sample()) is None or now.games < goal.next_stop(now):
            stop = goal.next_stop(now)
            bar.expect(goal.forecast(now))
            before_stage(stop)
            yield range(bar.done, stop)

    with (
        Progress(title, goal.forecast(first), "games", runner.progress, done) as bar,
        runner.repeating(1),
    ):
        # The first games tell how long the run will be, which decides its threads and tables.
        runner.play([job], itertools.islice(stages(), 1), bar.total - done, consume, bar)
        if games_left := goal.forecast(sample()) - bar.done:
            runner.play([job], stages(), games_left, consume, bar)
