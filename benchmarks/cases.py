"""The calls that sections time. They use public names alone, so any release can run them."""

from collections.abc import Callable

from measuring import Timing, timed

import yatzy_sim as ys

_BOXES_OF_A_TRIAL = 5


def scaled_games(games: float, scale: float) -> int:
    return max(round(games * scale), 10)


def scaled_rules(name: str, scale: float) -> ys.Rules:
    """An exact call has no number of games, so it is scaled down by a shorter card."""
    rules = ys.variant(name)
    return rules if scale == 1 else rules.without(*rules.box_names[:-_BOXES_OF_A_TRIAL])


def warm_up(rules: object, bot: object) -> None:
    """Leave imports, compiling and solving out of the time. A `Bot` has no table in a short run."""
    scalar = isinstance(bot, type) and issubclass(bot, ys.ScalarBot | ys.Player)
    games = 300 if scalar or bot == "expert" else 30_000
    ys.simulate(rules, bot, games=games, seed=0, progress=False)


def time_play(rules: object, bot: object, games: int) -> Timing:
    return timed(lambda: ys.simulate(rules, bot, games=games, seed=1, progress=False))


def time_solve(rules: ys.Rules | str, repeats: int) -> Timing:
    ys.solve("yacht", cache=False)
    return timed(lambda: ys.solve(rules, cache=False, progress=False), repeats)


def time_exact(call: Callable[..., object], rules: ys.Rules, bot: object) -> Timing:
    ys.solve(rules)
    nearly_full = dict.fromkeys(rules.box_names[:-3], 0)
    call(rules, bot, start=ys.Card(rules, nearly_full))
    return timed(lambda: call(rules, bot, progress=False))
