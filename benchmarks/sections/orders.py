"""What orders and waiting boxes cost the games that have none, and what an order saves."""

from pathlib import Path

from cases import scaled_games, scaled_rules, time_play, time_solve, warm_up
from measuring import Goal, Timing, fresh_process, medians, print_row, unpacked
from plain_bot import Plain
from small_bots import MostCommon

WITHOUT_ORDERS = "bd8eca2"  # the last commit whose engine knew neither
AS_FAST = 0.95  # which allows for noise
SECONDS = 40  # for each pair, since the differences are small
PLAYED = [(MostCommon, 1e6), ("optimal", 3e5)]


def time_named_solve(name: str, scale: float, order: str | None = None) -> Timing:
    rules = scaled_rules(name, scale)
    return time_solve(rules.replace(order=order) if order else rules, 1)


def print_pair(name: str, new: Timing, old: Timing) -> None:
    ratio = old.seconds / new.seconds
    print_row(name, f"{ratio:.2f}× as fast as {WITHOUT_ORDERS}", new, Goal(ratio, AS_FAST))


def beside_earlier(earlier: Path, name: str, scale: float) -> None:
    with fresh_process() as ours, fresh_process(earlier) as theirs:
        both = [ours, theirs]
        for process in both:
            process.submit(time_named_solve, name, scale).result()
        free, old = medians(both, time_named_solve, name, scale, seconds=SECONDS)
        print_pair(f"solve, {name}", free, old)
        for bot, size in PLAYED + [(Plain, 2e4)] * (name == "yahtzee"):
            for process in both:
                process.submit(warm_up, name, bot).result()
            games = scaled_games(size, scale)
            label = f"{getattr(bot, '__name__', bot)}, {name}, {games:,} games"
            print_pair(label, *medians(both, time_play, name, bot, games, seconds=SECONDS))
        for order in ("upper_first", "forced"):
            (timing,) = medians([ours], time_named_solve, name, scale, order)
            figure = f"{free.seconds / timing.seconds:.0f}× as fast as in free order"
            print_row(f"solve, {name}, {order}", figure, timing)


def run(scale: float) -> None:
    for earlier in unpacked(WITHOUT_ORDERS):
        for name in ("yatzy", "yahtzee"):
            beside_earlier(earlier, name, scale)
