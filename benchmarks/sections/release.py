"""Every kind of bot, `solve` and exact `regret`, beside the latest release."""

import sys
from pathlib import Path

from cases import scaled_games, scaled_rules, time_exact, time_play, time_solve, warm_up
from measuring import Goal, Timing, fresh_process, medians, print_row, unpacked
from plain_bot import Plain
from plain_bot_numpy import PlainNumpy
from small_bots import MostCommon, OwnPlanner, ReadsTotal, ScalarMostCommon, ScalarReadsTotal

import yatzy_sim as ys

RELEASE = "ab92488"
NO_SLOWER = 0.9
# On Python 3.11 that release told `turn.bonus_needed > 0` from a read of the whole number.
PLAIN_GOAL = 0.75 if sys.version_info < (3, 12) else 1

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
]


def time_named_solve(name: str, scale: float) -> Timing:
    return time_solve(scaled_rules(name, scale), 1)


def time_regret(name: str, scale: float, bot: object) -> Timing:
    return time_exact(ys.regret, scaled_rules(name, scale), bot)


def print_pair(name: str, bot: object, new: Timing, old: Timing, games: int = 0) -> None:
    ratio = old.seconds / new.seconds
    figure = f"{games / new.seconds:,.0f}/s, " * bool(games) + f"{ratio:.2f}× as fast as {RELEASE}"
    print_row(name, figure, new, Goal(ratio, PLAIN_GOAL if bot is Plain else NO_SLOWER))


def playing(release: Path, scale: float, rules: str, bot: object, runs: tuple[float, ...]) -> None:
    with fresh_process() as ours, fresh_process(release) as theirs:
        for process in (ours, theirs):
            process.submit(warm_up, rules, bot).result()
        for games in (scaled_games(size, scale) for size in runs):
            name = f"{getattr(bot, '__name__', bot)}, {rules}, {games:,} games"
            print_pair(name, bot, *medians([ours, theirs], time_play, rules, bot, games), games)


def exact(release: Path, scale: float) -> None:
    with fresh_process() as ours, fresh_process(release) as theirs:
        for name in ("yatzy", "yahtzee"):
            print_pair(
                f"solve, {name}", None, *medians([ours, theirs], time_named_solve, name, scale)
            )
        for bot in (MostCommon, Plain):
            timings = medians([ours, theirs], time_regret, "yahtzee", scale, bot)
            print_pair(f"exact regret, {bot.__name__}, yahtzee", bot, *timings)


def run(scale: float) -> None:
    for release in unpacked(RELEASE):
        for case in CASES:
            playing(release, scale, *case)
        exact(release, scale)
