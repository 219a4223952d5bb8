"""Every kind of bot, beside the first release."""

from pathlib import Path

from cases import scaled_games, time_play, warm_up
from measuring import Goal, fresh_process, medians, print_row, unpacked
from plain_bot import Plain
from plain_bot_numpy import PlainNumpy
from small_bots import MostCommon, OwnPlanner, ReadsTotal, ScalarMostCommon, ScalarReadsTotal

RELEASE = "53870da"
NO_SLOWER = 1 / 1.1  # a tenth more time

# The rules, the bot, the games of its long run, and how many times as fast that should be.
CASES = [
    ("yatzy", MostCommon, 1e6, NO_SLOWER),
    ("yatzy", ScalarMostCommon, 1e6, NO_SLOWER),
    ("yahtzee", PlainNumpy, 1e6, NO_SLOWER),
    ("yatzy", ReadsTotal, 1e6, NO_SLOWER),
    ("yatzy", ScalarReadsTotal, 1e5, NO_SLOWER),
    ("yatzy", "rule_card", 1e6, NO_SLOWER),
    ("yatzy", "optimal", 1e6, NO_SLOWER),
    ("yatzy", OwnPlanner, 1e6, NO_SLOWER),
]


def beside_release(
    release: Path, scale: float, rules: str, bot: object, long_run: float, least: float
) -> float:
    """Print a short run and a long one. Returns the release's games a second in the long one."""
    with fresh_process() as ours, fresh_process(release) as theirs:
        for process in (ours, theirs):
            process.submit(warm_up, rules, bot).result()
        for size, goal in ((1e3, NO_SLOWER), (long_run, least)):
            games = scaled_games(size, scale)
            new, old = medians([ours, theirs], time_play, rules, bot, games)
            ratio = old.seconds / new.seconds
            name = f"{getattr(bot, '__name__', bot)}, {rules}, {games:,} games"
            figure = (
                f"{games / new.seconds:,.0f}/s, {ratio:.2f}× release's {games / old.seconds:,.0f}/s"
            )
            print_row(name, figure, new, Goal(ratio, goal))
    return games / old.seconds


def longest_plain_run(scale: float, release_rate: float) -> None:
    games = scaled_games(1e7, scale)
    with fresh_process() as process:
        process.submit(warm_up, "yahtzee", Plain).result()
        timing = process.submit(time_play, "yahtzee", Plain, games).result()
    rate = games / timing.seconds
    figure = f"{rate:,.0f}/s, {rate / release_rate:.2f}× release's {release_rate:,.0f}/s"
    goal = Goal(rate / release_rate, 25)
    print_row(f"Plain, yahtzee, {games:,} games", figure, timing, goal, most_gb=2)


def run(scale: float) -> None:
    for release in unpacked(RELEASE):
        for case in CASES:
            beside_release(release, scale, *case)
        longest_plain_run(scale, beside_release(release, scale, "yahtzee", Plain, 1e6, 9))
