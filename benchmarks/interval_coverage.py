"""How often the intervals hold the truth for a bot with a rare slip, and how wide they are.

Many short runs are drawn from the games of one long run, whose mean is then their truth. The slips
are added to those games, so that they can have any size and rate. `--rules` picks the game.
"""

import argparse
import itertools
import math

import numpy as np
import pandas as pd
from plain_bot import Plain

import yatzy_sim as ys
from yatzy_sim.bots.judging import judge_for
from yatzy_sim.estimate import sample_mean
from yatzy_sim.policy.prepared_bot import PreparedBot
from yatzy_sim.study.luck_free import UNIT, PricedJob, play_priced
from yatzy_sim.study.slips import large_slip

RUNS = 1000
SLIPS = (5, 20, 50, 100)  # points; a whole game at random is tried too
SLIPS_A_RUN = (0.3, 1, 1.5, 2, 2.5, 3, 4, 6, 10, 20, 40)


def losses_of_par(rules: str, games: int) -> np.ndarray:
    start = ys.Card(rules)
    par = PreparedBot(ys.bot("par"), start.rules)
    job = PricedJob(play_priced, [par], start, 1, judge_for(start.rules, None))
    return play_priced(job, par, np.arange(games)).lost / UNIT


def coverage(rules: str, games: int) -> pd.DataFrame:
    """By a slip's size and rate, the share of runs whose interval holds the truth."""
    rng, rows = np.random.default_rng(1), []
    usual, played = losses_of_par(rules, 5000), ys.simulate(rules, "par", games=10_000, seed=1)
    slip = large_slip(ys.Card(rules), played.mean)
    whole_game = round(played.mean - ys.simulate(rules, "random", games=10_000, seed=1).mean)
    for size, expected in itertools.product((*SLIPS, whole_game), SLIPS_A_RUN):
        slipped = rng.random((RUNS, games)) < expected / games
        losses = rng.choice(usual, slipped.shape) + size * slipped
        # After a slip two bots hold other dice, so their games end like two unrelated ones.
        luck = np.subtract(*rng.choice(played.scores, (2, *slipped.shape)))
        cost, row = size * expected / games, {"slip": size, "slips a run": expected}
        for name, runs, truth, limits in (
            ("luck-free", losses, usual.mean() + cost, (0, math.inf)),
            ("difference", (size + luck) * slipped, cost, (-math.inf, math.inf)),
        ):
            found = (sample_mean(run.mean(), run.var(), games, limits, slip) for run in runs)
            row[name] = np.mean([x.low <= truth <= x.high for x in found])
        rows.append(row)
    return pd.DataFrame(rows).set_index(["slip", "slips a run"])


def widths() -> dict[str, float]:
    """The width of each interval for 5,000 games of the plain bot in Yahtzee."""
    bots, options = {"plain": Plain(), "par": "par"}, {"games": 5000, "seed": 1}
    plain, luck_free = (ys.compare("yahtzee", bots, luck_free=x, **options) for x in (False, True))
    found = {
        "luck-free mean": ys.regret("yahtzee", Plain(), **options).mean,
        "difference from par": plain.difference(*bots),
        "luck-free difference from par": luck_free.difference(*bots),
    }
    return {name: x.high - x.low for name, x in found.items()}


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rules", default="yacht")
    rules = parser.parse_args().rules
    for games in (100, 1000):
        table = coverage(rules, games)
        print(f"Runs of {games:,} games", table.unstack().stack(0).round(3).to_string(), sep="\n")
        print("lowest:", table.min().to_dict())
    print("widths:", widths())
