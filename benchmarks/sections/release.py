"""Every kind of bot, `solve` and some studies, beside the latest release."""

from collections.abc import Callable
from pathlib import Path

from cases import scaled_games, scaled_rules, time_exact, time_play, time_solve, warm_up
from measuring import Goal, Timing, fresh_process, medians, print_row, timed, unpacked
from plain_bot import Plain
from plain_bot_numpy import PlainNumpy
from sections.player import Student
from small_bots import MostCommon, OwnPlanner, ReadsTotal, ScalarMostCommon, ScalarReadsTotal

import yatzy_sim as ys

RELEASE = "41bbe62"
NO_SLOWER = 0.9

# The rules, the bot, and the games of its runs.
CASES = [
    ("yatzy", MostCommon, (1e3, 1e6, 1e7)),
    ("yatzy", ScalarMostCommon, (1e3, 1e6)),
    ("yahtzee", Plain, (1e3, 1e6, 1e7)),
    ("yahtzee", PlainNumpy, (1e3, 1e6)),
    ("yatzy", ReadsTotal, (1e3, 1e6)),
    ("yatzy", ScalarReadsTotal, (1e3, 1e5)),
    ("yatzy", "rule_card", (1e3, 1e6)),
    ("yatzy", "optimal", (1e3, 1e6, 1e7)),
    ("yatzy", OwnPlanner, (1e3, 1e6)),
    ("yahtzee", Student, (1e3, 5e3)),
    ("yams", MostCommon, (1e3, 1e5)),
    ("yams", "expert", (1e3,)),
    ("maxi_yatzy_saved", MostCommon, (1e5,)),
]


def time_named_solve(name: str, scale: float) -> Timing:
    return time_solve(scaled_rules(name, scale), 1)


def time_regret(name: str, scale: float, bot: object) -> Timing:
    return time_exact(ys.regret, scaled_rules(name, scale), bot)


def time_study(study: Callable[[ys.Rules, int], object], scale: float) -> Timing:
    rules = scaled_rules("yahtzee", scale)
    study(rules, 10)
    return timed(lambda: study(rules, scaled_games(50_000, scale)))


def luck_free(rules: ys.Rules, games: int) -> None:
    ys.compare(rules, [MostCommon, "par"], games=games, seed=1, luck_free=True, progress=False)


def sampled_regret(rules: ys.Rules, games: int) -> None:
    ys.regret(rules, MostCommon, games=games, seed=1, progress=False)


def match(rules: ys.Rules, games: int) -> None:
    ys.match(rules, [MostCommon, "optimal"], games=games, seed=1, progress=False)


def print_pair(name: str, new: Timing, old: Timing, games: int = 0) -> None:
    ratio = old.seconds / new.seconds
    figure = f"{games / new.seconds:,.0f}/s, " * bool(games) + f"{ratio:.2f}× as fast as {RELEASE}"
    print_row(name, figure, new, Goal(ratio, NO_SLOWER))


def playing(release: Path, scale: float, rules: str, bot: object, runs: tuple[float, ...]) -> None:
    with fresh_process() as ours, fresh_process(release) as theirs:
        for process in (ours, theirs):
            process.submit(warm_up, rules, bot).result()
        for games in (scaled_games(size, scale) for size in runs):
            name = f"{getattr(bot, '__name__', bot)}, {rules}, {games:,} games"
            print_pair(name, *medians([ours, theirs], time_play, rules, bot, games), games)


def exact(release: Path, scale: float) -> None:
    with fresh_process() as ours, fresh_process(release) as theirs:
        for name in ("yatzy", "yahtzee"):
            print_pair(f"solve, {name}", *medians([ours, theirs], time_named_solve, name, scale))
        for study in (luck_free, sampled_regret, match):
            name = f"{study.__name__}, yahtzee"
            print_pair(name, *medians([ours, theirs], time_study, study, scale))
        for bot in (MostCommon, Plain):
            timings = medians([ours, theirs], time_regret, "yahtzee", scale, bot)
            print_pair(f"exact regret, {bot.__name__}, yahtzee", *timings)


def run(scale: float) -> None:
    for release in unpacked(RELEASE):
        for case in CASES:
            playing(release, scale, *case)
        exact(release, scale)
