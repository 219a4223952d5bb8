"""A student's bot as a `Player`, beside the loop that its author wrote for it."""

from cases import scaled_games
from measuring import Goal, Timing, in_fresh_process, print_row, timed
from student_bot import Strategy, own_loop

import yatzy_sim as ys

GAMES, LOOP_GAMES = 200_000, 20_000


class Student(Strategy, ys.Player):
    pass


def time_loop(games: int) -> Timing:
    return timed(lambda: own_loop(Strategy, games))


def time_player(games: int, workers: int) -> Timing:
    ys.simulate("yahtzee", Student, games=10)
    return timed(lambda: ys.simulate("yahtzee", Student, games=games, seed=1, workers=workers))


def run(scale: float) -> None:
    games, loop_games = scaled_games(GAMES, scale), scaled_games(LOOP_GAMES, scale)
    for workers, least in ((1, 1.5), (2, 2.5)):
        # The loop is timed before and after, since a shared machine drifts.
        before = in_fresh_process(time_loop, loop_games)
        timing = in_fresh_process(time_player, games, workers)
        after = in_fresh_process(time_loop, loop_games)
        rate, loop_rate = games / timing.seconds, 2 * loop_games / (before.seconds + after.seconds)
        figure = f"{rate:,.0f}/s, {rate / loop_rate:.2f}× its own loop's {loop_rate:,.0f}/s"
        name = f"Student, {games:,} games, workers={workers}"
        print_row(name, figure, timing, Goal(rate / loop_rate, least))
