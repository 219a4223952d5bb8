"""What taking the luck out saves in games and in time, and how soon habits are known."""

import time
from collections.abc import Callable

from cases import scaled_games, warm_up
from measuring import ROOT, Goal, Timing, in_fresh_process, print_row, timed
from peer import measured_peer
from plain_bot import Plain

import yatzy_sim as ys

PLAINER = "the plainer rule card"
PLAINER_CARDS = ROOT / "yatzy_sim" / "rule_cards" / "plain_cards"
# How many times fewer games a separate implementation needed. Ours should be within a fifth.
SAVED = {
    "yahtzee": {"par": 2500, PLAINER: 90, Plain: 18, "greedy": 15, "most_common": 8},
    "yatzy": {"par": 520, PLAINER: 55, "greedy": 7, "most_common": 3},
}
REACH = 0.02  # of the interval, each way
PILOT_GAMES = 30_000


def with_cpu(work: Callable[[], object]) -> tuple[Timing, float]:
    began = time.process_time()
    return timed(work), time.process_time() - began


def games_saved(rules: str, bot: object, games: int) -> float:
    if bot == PLAINER:
        bot = ys.bots.RuleCard(text=(PLAINER_CARDS / f"{rules}.txt").read_text("utf-8"))
    options = {"games": games, "seed": 1, "progress": False}
    plain, luck_free = (call(rules, bot, **options).mean for call in (ys.simulate, ys.regret))
    return (plain.stderr / luck_free.stderr) ** 2


def time_to_reach(call: Callable[..., object], scale: float) -> tuple[int, float, Timing, float]:
    """The games that a pilot run says are needed, the reach that they gave, and their time."""
    options = {"progress": False} | ({"keep_games": False} if call is ys.simulate else {})
    means = [call("yahtzee", "rule_card", games=PILOT_GAMES, seed=0, **options).mean]
    games = scaled_games(PILOT_GAMES * ((means[0].high - means[0]) / REACH) ** 2, scale)
    times = with_cpu(
        lambda: means.append(call("yahtzee", "rule_card", games=games, seed=1, **options).mean)
    )
    return games, means[1].high - means[1], *times


def time_habits(games: int) -> tuple[float, Timing, float]:
    warm_up("yahtzee", Plain)
    ys.regret("yahtzee", Plain, games=10, seed=0).habits()
    found = []
    times = with_cpu(
        lambda: found.append(ys.regret("yahtzee", Plain, games=games, seed=1).habits())
    )
    return found[0]["share"].sum(), *times


def run(scale: float) -> None:
    for rules, bots in SAVED.items():
        for bot, expected in bots.items():
            saved = games_saved(rules, bot, scaled_games(10_000, scale))
            name = f"games saved: {getattr(bot, '__name__', bot)}, {rules}"
            goal = Goal(saved, 0.8 * expected, 1.2 * expected)
            print_row(name, f"{saved:,.1f}×, beside {expected:,}×", goal=goal)

    times = []
    for call in (ys.simulate, ys.regret):
        games, reach, timing, cpu = in_fresh_process(time_to_reach, call, scale)
        figure = f"{games:,} games, ±{reach:.4f}, {cpu:.1f} CPU s"
        print_row(f"rule_card in yahtzee to ±{REACH}: {call.__name__}", figure, timing)
        times.append((timing.seconds, cpu))
    wall, cpu = (luck_free / plain for plain, luck_free in zip(*times, strict=True))
    figure = f"{wall:.2f}× as long, {cpu:.2f}× the CPU time"
    print_row("  regret against simulate", figure, goal=Goal(wall, most=0.2))

    peer, games = measured_peer(scale), scaled_games(5000, scale)
    share, timing, cpu = in_fresh_process(time_habits, games)
    peer.print_exact(f"habits of Plain, {games:,} games, {cpu:.1f} CPU s", timing, most=1)
    print_row("  the ten costliest", f"{share:.1%} of its loss", goal=Goal(share, least=0.5))
