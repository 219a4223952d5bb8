"""Loaded dice beside fair ones, and the solver with saved rolls."""

from cases import scaled_games, scaled_rules, time_play, time_solve, warm_up
from measuring import Goal, Timing, fresh_process, in_fresh_process, medians, print_row, timed
from peer import measured_solve
from small_bots import MostCommon

import yatzy_sim as ys

LOADED = ys.variant("yatzy").replace(weights=[1, 1, 1, 1, 1, 2])
MAXI_OPTIMUM = 496.63  # from a separate solver in float32, so good to 0.01


def play_loaded(scale: float) -> None:
    with fresh_process() as process:
        for games in (scaled_games(size, scale) for size in (1e6, 1e7)):
            timings = []
            for rules in ("yatzy", LOADED):
                process.submit(warm_up, rules, MostCommon).result()
                timings += medians([process], time_play, rules, MostCommon, games)
            ratio = timings[0].seconds / timings[1].seconds
            figure = f"{games / timings[1].seconds:,.0f}/s, {ratio:.2f}× as fast as fair dice"
            print_row(f"MostCommon, loaded, {games:,} games", figure, timings[1], Goal(ratio, 0.7))


def solve_yatzy(scale: float) -> None:
    rules = scaled_rules("yatzy", scale)
    plain = in_fresh_process(time_solve, rules, 5)
    saved = in_fresh_process(time_solve, rules.replace(saved_rolls="all"), 1)
    ratio = saved.seconds / plain.seconds
    figure = f"{ratio:.1f}× as long as without"
    print_row('solve yatzy, saved_rolls="all"', figure, saved, Goal(ratio, most=15))


def time_optimum(rules: ys.Rules) -> tuple[Timing, float]:
    ys.solve("yacht", cache=False)
    found = []
    return timed(lambda: found.append(ys.solve(rules, cache=False).expected_score)), found[0]


def solve_maxi_yatzy(scale: float) -> None:
    timing, optimum = in_fresh_process(time_optimum, scaled_rules("maxi_yatzy_saved", scale))
    ratio = timing.seconds / measured_solve()
    figure = f"{ratio:.1f}× the peer's solve of Yatzy"
    print_row("solve maxi_yatzy_saved", figure, timing, Goal(ratio, most=100), most_gb=10)
    error = abs(optimum - MAXI_OPTIMUM)
    figure = f"{optimum:.7f}, {error:.4f} from {MAXI_OPTIMUM}"
    print_row("  its optimum", figure, goal=Goal(error, most=0.01) if scale == 1 else None)


def run(scale: float) -> None:
    play_loaded(scale)
    solve_yatzy(scale)
    solve_maxi_yatzy(scale)
