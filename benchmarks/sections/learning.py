"""`learn` with its default budget, and `expert` in Triple Yahtzee, beside the peer."""

import inspect

from cases import scaled_games, time_play
from measuring import Goal, Timing, fresh_process, in_fresh_process, medians, print_row, timed
from peer import measured_peer, rate_now

import yatzy_sim as ys

_BUDGET = inspect.signature(ys.learn).parameters["budget"].default


def time_learn(rules: str, budget: int) -> Timing:
    ys.learn(ys.variant(rules).without("ones"), budget=1, progress=False)  # compiles
    return timed(lambda: ys.learn(rules, budget=budget, seed=1, progress=False))


def run(scale: float) -> None:
    peer, budget = measured_peer(scale), scaled_games(_BUDGET, scale)
    for rules in ("yatzy", "yams"):
        timing = in_fresh_process(time_learn, rules, budget)
        peer.print_exact(f"learn {rules}, {budget:,} games", timing, most=10)

    games = scaled_games(10_000, scale)
    with fresh_process() as process:
        process.submit(time_play, "triple_yahtzee", "expert", games // 10).result()
        before = rate_now(scale, optimal=True)
        (timing,) = medians([process], time_play, "triple_yahtzee", "expert", games)
        peer_rate = (before + rate_now(scale, optimal=True)) / 2
    rate = games / timing.seconds
    figure = f"{rate:,.0f}/s, {rate / peer_rate:.2f}× peer's optimal"
    print_row(
        f"expert, triple_yahtzee, {games:,} games", figure, timing, Goal(rate / peer_rate, 0.2)
    )
