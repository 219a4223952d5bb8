"""A NumPy bot in Triple Yahtzee, beside one that reads its total in Yahtzee."""

from cases import scaled_games, time_play, warm_up
from measuring import Goal, Timing, fresh_process, medians, print_row
from small_bots import MostCommon, ReadsTotal

import yatzy_sim as ys


def play(rules: str, bot: object, games: int) -> tuple[float, Timing]:
    """Turns a second, and the run's timing."""
    with fresh_process() as process:
        process.submit(warm_up, rules, bot).result()
        (timing,) = medians([process], time_play, rules, bot, games, seconds=4)
    return games * len(ys.variant(rules).box_names) / timing.seconds, timing


def run(scale: float) -> None:
    baseline, _ = play("yahtzee", ReadsTotal, scaled_games(1e6, scale))
    for games in (scaled_games(size, scale) for size in (2e5, 2e6)):
        turns, timing = play("triple_yahtzee", MostCommon, games)
        figure = f"{turns:,.0f} turns/s, {turns / baseline:.2f}× ReadsTotal's"
        name = f"MostCommon, triple_yahtzee, {games:,} games"
        print_row(name, figure, timing, Goal(turns / baseline, 0.25))
