"""Measure what each idea in `learn` gains, by training without it.

This script reaches into the package, since the ideas are no options of `learn`.
"""

import argparse
import contextlib
import time
from unittest import mock

import numpy as np
from learning_strength import SEED, luck_free_mean

import yatzy_sim as ys
from yatzy_sim.learning import optimiser, training


def keep_axes(axes: optimiser._Axes) -> np.ndarray:
    """SOAP along the weights' own axes is Adam."""
    return np.arange(len(axes.rows))


CHANGES = {
    "as it is": contextlib.nullcontext(),
    "another seed": mock.patch(f"{__name__}.SEED", SEED + 1),
    "Adam, not SOAP": mock.patch.object(optimiser._Axes, "refresh", keep_axes),
    "no short rounds": mock.patch.object(training, "_FIRST_ROUND", training._LARGEST_ROUND),
    "each card used once": mock.patch.object(training, "_USES", 1),
    "no later turns in a target": mock.patch.object(training, "_TRACE", 0),
    "no random boxes": mock.patch.object(training, "_RANDOM_BOXES", 0),
    "32 and 32 units": mock.patch.object(training, "_HIDDEN", (32, 32)),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rules", nargs="?", default="yams")
    parser.add_argument("--budget", type=int, default=5000)
    options = parser.parse_args()
    judge = "expert" if "expert" in ys.list_bots(options.rules) else None
    for name, change in CHANGES.items():
        began = time.process_time()
        with change:
            bot = ys.learn(options.rules, budget=options.budget, seed=SEED, workers=1).bot
        seconds = time.process_time() - began
        mean = luck_free_mean(options.rules, bot, judge or bot)
        print(f"{name}: {mean}, after {seconds:.0f} CPU-seconds", flush=True)


if __name__ == "__main__":
    main()
