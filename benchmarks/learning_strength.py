"""Measure how well `expert` plays, and how well `learn` does with its default budget.

It prints the figures of docs/learning.md.
"""

import argparse
import math
import time

import yatzy_sim as ys
from yatzy_sim.bots.expert import WEIGHTS, rules_of_weights

SEED = 1
STDERR = 0.125  # to aim at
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
    """The mean ± two standard errors. A trial on other dice tells how many games it takes."""
    # The 95% interval would not do: its allowance for rare slips shrinks faster than this assumes.
    trial = ys.regret(rules, bot, games=TRIAL_GAMES, seed=SEED + 1, judge=judge).mean
    games = max(math.ceil(TRIAL_GAMES * (trial.stderr / STDERR) ** 2), FEWEST_GAMES)
    mean = ys.regret(rules, bot, games=games, seed=SEED, judge=judge).mean
    return f"{mean:.2f} ± {2 * mean.stderr:.2f} in {games:,} games"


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
