"""`sweep`: how a result changes with bot parameters and rule settings."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

from yatzy_sim.bots.catalog import BotLike, as_bot
from yatzy_sim.bots.judging import is_optimal, judge_for, judged_by
from yatzy_sim.errors import InputError, InputTypeError
from yatzy_sim.estimate import columns, exactly
from yatzy_sim.game.dice_source import checked_seed
from yatzy_sim.plots.labels import facts_of
from yatzy_sim.policy.base import Bot
from yatzy_sim.policy.definition.constructor import parameter_names
from yatzy_sim.policy.definition.labels import class_label
from yatzy_sim.policy.definition.variations import Variations
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.results.result import FIGURES, figures_from, figures_of
from yatzy_sim.rules import Card, Rules, RulesLike, variant
from yatzy_sim.rules.settings import PLAY_DEFAULTS
from yatzy_sim.running.jobs import DEFAULT_GAMES, Runner, checked_games
from yatzy_sim.solver.forward import bytes_of_totals, require_room
from yatzy_sim.solver.options import passes_options_to_solver
from yatzy_sim.solver.solution import optimal_scores, solve
from yatzy_sim.study.evaluate import evaluate
from yatzy_sim.study.luck_free import checked_luck_free, results_and_means
from yatzy_sim.support.arguments import brief, flag, unknown, warn_caller
from yatzy_sim.support.progress import Progress

if TYPE_CHECKING:
    import pandas as pd

_MOST_COMBINATIONS = 10_000


@passes_options_to_solver
def sweep(
    rules: RulesLike,
    bot: BotLike,
    grid: Mapping[str, Iterable[Any]],
    *,
    games: float | None = None,
    seed: int | None = None,
    luck_free: bool = False,
    judge: BotLike | None = None,
    exact: bool = False,
    workers: int | None = None,
    executor: Any = None,
    progress: bool | None = None,
) -> pd.DataFrame:
    """A row for each combination in `grid`, which maps settings and parameters to lists.

    All combinations play the same dice, by default 100,000 games. The frame's `attrs` record
    `games` and `seed`. With `luck_free`, the mean leaves out the luck that the `judge` sees.
    With `exact`, no games are played, and the figures are those of `evaluate`.
    """
    import pandas as pd

    rules, bot, luck_free = variant(rules), as_bot(bot), flag(luck_free, "luck_free")
    runner, parameters = Runner(workers, executor, progress), parameter_names(type(bot))
    lists = _checked_grid(grid, parameters)
    rows = [dict(zip(lists, values, strict=True)) for values in itertools.product(*lists.values())]
    varied = [name for name in lists if name in parameters]
    variations = Variations(bot) if varied else None
    # Every combination is built before any is prepared, so that a mistake costs no time.
    entries = [
        (
            bot if variations is None else variations.bot({name: row[name] for name in varied}),
            rules.replace(**{name: row[name] for name in row if name not in parameters}),
        )
        for row in rows
    ]
    if "bonus_threshold" in lists and not any(x.compiled.has_bonus for _, x in entries):
        warn_caller(UserWarning("these rules have no upper bonus, so bonus_threshold does nothing"))
    if flag(exact, "exact"):
        unused = {
            "games": games,
            "seed": seed,
            "executor": executor,
            "luck_free": luck_free or None,
            "judge": judge,
        }
        for name, value in unused.items():
            if value is not None:
                raise InputError(f"an exact sweep plays no games, so it has no use for {name}=")
        figures, count, source = _exact_figures(entries, workers, progress), None, "exact"
    else:
        count, seed = checked_games(DEFAULT_GAMES if games is None else games), checked_seed(seed)
        all_rules = dict.fromkeys(changed for _, changed in entries)
        luck_free = checked_luck_free(all_rules, luck_free, judge)
        prepared_bots = [PreparedBot(*entry) for entry in entries]
        judges = {x: judge_for(x, judge) for x in all_rules if luck_free}
        outcomes = results_and_means("sweep", prepared_bots, count, seed, runner, judges or None)
        figures = [figures_of(result) | columns("mean", mean) for result, mean in outcomes]
        source = f"{count:,} games each"
        if luck_free:
            source += ", luck taken out of the means"
        source += "".join(dict.fromkeys(judged_by(x.label) for x in judges.values()))
    frame = pd.DataFrame([row | found for row, found in zip(rows, figures, strict=True)])
    player = class_label(type(bot)) if varied else bot.label
    facts = facts_of(rules, source, str(player))
    frame.attrs.update(games=count, seed=seed, bot=str(bot.label), facts=facts)
    return frame


def _exact_figures(
    entries: list[tuple[Bot, Rules]], workers: int | None, progress: bool | None
) -> list[dict[str, float]]:
    for _, rules in entries:
        require_room(Card(rules), bytes_of_totals(Card(rules)))
    figures = []
    inner = None if progress is None else False  # or each point would leave its own bars behind
    with Progress("sweep", len(entries), "points", progress) as bar:
        for bot, rules in entries:
            if is_optimal(bot, rules):  # the solver follows its own plan twice as fast
                solution = solve(rules, workers=workers, progress=inner)
                totals, rate = optimal_scores(solution, Card(rules))
                has_bonus = rules.compiled.has_bonus
                figures.append(figures_from(totals, exactly(rate) if has_bonus else None))
            else:
                figures.append(figures_of(evaluate(rules, bot, workers=workers, progress=inner)))
            bar.advance(1)
    return figures


def _checked_grid(grid: object, parameters: list[str]) -> dict[str, list[Any]]:
    if not isinstance(grid, Mapping):
        raise InputTypeError(f"the grid must map names to lists of values, not {brief(grid)}")
    if not grid:
        raise InputError("the grid is empty: name a parameter or setting, as in {'rolls': [2, 3]}")
    lists, settings = {}, list(PLAY_DEFAULTS)
    for name, values in grid.items():
        if name not in parameters and name not in settings:
            raise unknown("parameter or rule setting", name, [*parameters, *settings])
        if name in parameters and (name in settings or name in FIGURES):
            other = "rule setting" if name in settings else "column of the results"
            raise InputError(
                f"{name!r} is both the bot's parameter and a {other}. Rename the parameter"
            )
        if isinstance(values, str) or not isinstance(values, Iterable):
            raise InputTypeError(f"the grid needs a list of values for {name}, not {brief(values)}")
        lists[name] = list(itertools.islice(values, _MOST_COMBINATIONS + 1))
        if not lists[name]:
            raise InputError(f"the grid's list for {name} is empty")
    if math.prod(map(len, lists.values())) > _MOST_COMBINATIONS:
        raise InputError(f"a grid can have at most {_MOST_COMBINATIONS:,} combinations")
    return lists
