"""Measure how well `expert` plays, and how well `learn` does with its default budget.

It prints the figures of docs/learning.md.
"""

import argparse
import math
import time

import yatzy_sim as ys
from yatzy_sim.bots.expert import WEIGHTS, rules_of_weights

SEED = 1
HALF_WIDTH = 0.25  # to aim at, for a 95% interval
TRIAL_GAMES, FEWEST_GAMES = 500, 2000

YAMS, KNIFFEL = ys.variant("yams"), ys.variant("kniffel")
DOWN, FREE, UP, DRY = YAMS.columns
UPPER, LOWER = KNIFFEL.box_names[:6], KNIFFEL.box_names[6:]
TIMES = [{"name": f"x{times}", "times": times} for times in (1, 2, 3)]

SOLVED = {
    "kniffel": KNIFFEL,
    "yatzy": ys.variant("yatzy"),
    "yams: free": YAMS.replace(columns=[FREE]),
    "yams: down, up": YAMS.replace(columns=[DOWN, UP]),
    "yams: lower section": YAMS.without(*UPPER),
    "kniffel: lower section, times 1, 2, 3": KNIFFEL.without(*UPPER).replace(columns=TIMES),
    "kniffel: upper section, times 1, 2": KNIFFEL.without(*LOWER).replace(columns=TIMES[:2]),
}
UNSOLVED = {
    "yams: down, free, up": YAMS.replace(columns=[DOWN, FREE, UP]),
    "kniffel: times 1, 2, 3": KNIFFEL.replace(columns=TIMES),
}


def luck_free_mean(rules: ys.Rules | str, bot: object, judge: object) -> str:
    """A trial on other dice tells how many games it takes."""

    def measure(games: int, seed: int) -> tuple[float, float]:
        table = ys.compare(rules, [bot], games=games, seed=seed, luck_free=True, judge=judge).table
        low, mean, high = table.iloc[0][["mean_low", "mean", "mean_high"]]
        return mean, max(high - mean, mean - low)

    _, half_width = measure(TRIAL_GAMES, SEED + 1)
    games = max(math.ceil(TRIAL_GAMES * (half_width / HALF_WIDTH) ** 2), FEWEST_GAMES)
    mean, half_width = measure(games, SEED)
    return f"{mean:.2f} ± {half_width:.2f} in {games:,} games"


def report_expert() -> None:
    for name in sorted(path.stem for path in WEIGHTS.iterdir()):
        print(f"{name}: {luck_free_mean(rules_of_weights(name), 'expert', 'expert')}", flush=True)


def report_learn() -> None:
    for name, rules in (UNSOLVED | SOLVED).items():
        began = time.process_time()
        bot = ys.learn(rules, seed=SEED, workers=1).bot
        seconds = time.process_time() - began
        mean = luck_free_mean(rules, bot, "optimal" if name in SOLVED else bot)
        best = f", optimum {ys.solve(rules).expected_score:.2f}" if name in SOLVED else ""
        print(f"{name}: {mean}{best}, after {seconds:.0f} CPU-seconds", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("player", choices=["expert", "learn"])
    report_expert() if parser.parse_args().player == "expert" else report_learn()
