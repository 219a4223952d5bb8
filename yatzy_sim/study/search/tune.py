"""`tune`: the best values of a bot's parameters, by CMA-ES."""

from __future__ import annotations

import itertools
import math
from collections.abc import Mapping
from typing import Any

import numpy as np

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.estimate import Estimate, columns
from yatzy_sim.game.dice_source import checked_seed, derive
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.rules import Rules, RulesLike, variant
from yatzy_sim.running.jobs import Runner, checked_games
from yatzy_sim.solver.judge import Judge
from yatzy_sim.solver.values import passes_options_to_solver
from yatzy_sim.study.judging import judge_for, judged_by
from yatzy_sim.study.luck_free import checked_luck_free, results_and_means
from yatzy_sim.study.search.result import SearchResult, search_and_score
from yatzy_sim.study.search.space import SearchSpace
from yatzy_sim.support.arguments import whole_number
from yatzy_sim.support.compiled import Array
from yatzy_sim.support.progress import Progress

_FIRST_STEP = 0.25  # of each parameter's range
_SMALLEST_GENERATION = 8
_FINALISTS = 3
_MORE_GAMES = 5  # times as many in the final and for the winner's score


class _Search:
    def __init__(
        self,
        rules: Rules,
        space: SearchSpace,
        games: int,
        seed: int,
        runner: Runner,
        judges: dict[Rules, Judge] | None,
    ) -> None:
        self._rules, self._space, self._games, self._seed = rules, space, games, seed
        self._runner, self._judges = runner, judges
        self.leaders = [space.start]  # then each generation's best
        self.history: list[dict[str, Any]] = []

    def means(self, points: list[Array], dice: object, games: int) -> list[Estimate]:
        prepared_bots = [PreparedBot(self._space.bot(point), self._rules) for point in points]
        seed = derive(self._seed, "tune", dice)
        found = results_and_means("tune", prepared_bots, games, seed, self._runner, self._judges)
        return [mean for _, mean in found]

    def score_best(self, games: int) -> Estimate:
        return self.means(self.leaders[-1:], "fresh", games)[0]

    def run(self, budget: int, bar: Progress) -> None:
        optimiser, size = self._optimiser(self._space.start, 0), len(self._space.start)
        for generation in itertools.count(1):
            # One candidate is saved for the centre that the search ends at.
            if not (left := min(budget - 1 - len(self.history), optimiser.population_size)):
                break
            asked = [optimiser.ask() for _ in range(left)]
            points = [point[:size] for point in asked]
            means = self.means(points, generation, self._games)
            self._record(generation, points, means)
            self.leaders.append(points[int(np.argmax(means))])
            bar.advance(len(points))
            if len(asked) == optimiser.population_size:
                optimiser.tell([(x, -mean) for x, mean in zip(asked, means, strict=True)])
                if optimiser.should_stop():
                    optimiser = self._optimiser(optimiser.mean[:size], generation)
        # A generation's best is partly lucky, so a final on new dice decides.
        finalists = [optimiser.mean[:size], self.leaders[0], *self.leaders[1:][-_FINALISTS:]]
        means = self.means(finalists, "final", self._games * _MORE_GAMES)
        self._record(generation, finalists[:1], means[:1])
        self.leaders.append(finalists[int(np.argmax(means))])
        bar.advance(1)

    def _optimiser(self, centre: Array, restart: int) -> Any:
        from cmaes import CMA

        mean = np.clip(np.resize(centre, max(len(centre), 2)), 0, 1)  # CMA-ES needs two dimensions
        return CMA(
            mean=mean,
            sigma=_FIRST_STEP,
            bounds=np.tile([0.0, 1.0], (len(mean), 1)),
            seed=derive(self._seed, "search", restart) % 2**32,
            population_size=max(_SMALLEST_GENERATION, 4 + int(3 * np.log(len(mean)))),
        )

    def _record(self, generation: int, points: list[Array], means: list[Estimate]) -> None:
        for point, mean in zip(points, means, strict=True):
            own = {"generation": generation, **columns("mean", mean)}
            values = {n + "_" * (n in own): v for n, v in self._space.values(point).items()}
            self.history.append(own | values)


@passes_options_to_solver
def tune(
    rules: RulesLike,
    bot: BotLike,
    bounds: Mapping[str, tuple[float, float]],
    *,
    budget: int = 200,
    games: float = 10_000,
    seed: int | None = None,
    luck_free: bool = False,
    judge: BotLike | None = None,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
) -> SearchResult:
    """Search `bounds`, {parameter: (low, high)}, for the highest mean, from the bot's own values.

    `budget` candidates play `games` games each, the same within a generation. Ctrl-C returns the
    best so far. With `luck_free`, every mean leaves out the luck, as the `judge` sees it.
    """
    import pandas as pd

    rules, space = variant(rules), SearchSpace(as_bot(bot), bounds)
    budget = whole_number(budget, "budget", 1)
    count, seed = checked_games(games), checked_seed(seed)
    runner, judges, title = Runner(workers, executor, False), None, ""
    if checked_luck_free([rules], luck_free, judge):
        judges = {rules: judge_for(rules, judge)}
        title = judged_by(judges[rules].label)
    search = _Search(rules, space, count, seed, runner, judges)

    def run() -> None:
        with Progress("tune", budget, "candidates", progress) as bar:
            search.run(budget, bar)

    with runner.repeating(math.ceil(budget / _SMALLEST_GENERATION)):
        score, interrupted = search_and_score(run, search.score_best, count, _MORE_GAMES)
    history = pd.DataFrame(search.history)
    title = f"Tuned with {len(history):,} candidates{title}"
    return SearchResult(space.bot(search.leaders[-1]), score, history, interrupted, seed, title)
