"""Fit the numbers of the bot `par` to the exact worth of cards from real games.

The defaults find the numbers that `par` ships with.
"""

import argparse
from typing import NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from helpers.common import Run, argument_parser, run_script
from scipy.optimize import least_squares

import yatzy_sim as ys

GAMES = 30_000
SLIPS = 2.0  # points of noise in the choice of a box: a planner must judge second-best cards too
LEVEL_WEIGHT = 0.03  # an error that all of a turn's cards share changes no decision
START_PAR = 15.0
START_SHAPE = {
    "fade_turns": 4.0,
    "bonus_pace": 3.0,
    "bonus_final_pace": 2.0,
    "bonus_spread": 1.0,
    "armed_worth": 0.0,
}


class Sample(NamedTuple):
    """Batches of cards, with each card's exact worth and its number of filled boxes."""

    batches: list[ys.Cards]
    rows: np.ndarray  # those of all the batches that count
    exact: np.ndarray
    filled: np.ndarray

    def errors(self, bot: ys.Planner) -> np.ndarray:
        return np.concatenate([bot.worth(cards) for cards in self.batches])[self.rows] - self.exact


def sample_cards(rules: ys.Rules, run: Run) -> Sample:
    optimal, batches, draws = ys.bot("optimal"), [], []
    optimal.prepare(rules)

    class NearlyOptimal(ys.Bot):
        def keep(self, turn: ys.Turn) -> np.ndarray:
            return optimal.keep(turn)

        def choose(self, turn: ys.Turn) -> np.ndarray:
            batches.append(turn)  # a turn is also a batch of cards
            noise = -np.log(-np.log(turn.random(len(rules.box_names)).clip(1e-300)))
            draws.append(noise[:, 0])
            return (optimal.box_values(turn) + SLIPS * noise).argmax(axis=1)

    # One worker keeps the batches in order.
    ys.simulate(rules, NearlyOptimal(), games=run.games, seed=run.seed, workers=1)
    exact = np.concatenate([optimal.worth(cards) for cards in batches])
    filled = np.concatenate([(~cards.open).sum(axis=1) for cards in batches])
    # A run may ask about one decision twice. Its random numbers tell it from all others.
    rows = np.unique(np.concatenate(draws), return_index=True)[1]
    return Sample(batches, rows, exact[rows], filled[rows])


def fit(rules: ys.Rules, sample: Sample) -> dict[str, float]:
    """Least squares, from a start that knows nothing of the boxes."""
    start = {name: START_SHAPE.get(name, START_PAR) for name in ys.bot("par").numbers(rules)}
    par = par_with_fields(start)

    def residuals(values: np.ndarray) -> np.ndarray:
        errors = sample.errors(par(**dict(zip(start, values, strict=True))))
        level = np.bincount(sample.filled, errors) / np.bincount(sample.filled)
        return errors - (1 - LEVEL_WEIGHT) * level[sample.filled]

    lowest = [0 if name in START_SHAPE else -np.inf for name in start]
    found = least_squares(residuals, list(start.values()), bounds=(lowest, np.inf), ftol=1e-7).x
    return {name: round(float(value), 2) for name, value in zip(start, found, strict=True)}


def par_with_fields(names: dict[str, float]) -> type[ys.Planner]:
    """`par`, with a parameter for each box of a rule file too."""
    par = type(ys.bot("par"))
    own = {name: None for name in names if name.isidentifier() and not hasattr(par, name)}
    return type("Par", (par,), own) if own else par


def mean_text(rules: ys.Rules, bot: ys.Planner, run: Run) -> str:
    if run.trial or rules.dice > 5:  # six dice have too many cards to evaluate in minutes
        return f"mean {ys.simulate(rules, bot, games=run.games, seed=run.seed + 1).mean}"
    return f"exact mean {ys.evaluate(rules, bot).mean.value:.2f}"


def plotted_numbers(rules: ys.Rules, numbers: dict[str, float], sample: Sample) -> pd.DataFrame:
    pars = pd.DataFrame({"box": rules.box_names, "par": [numbers[b] for b in rules.box_names]})
    errors = pd.Series(sample.errors(par_with_fields(numbers)(**numbers)))
    spread = errors.groupby(sample.filled).std().rename("error_deviation")
    frame = pd.concat([pars, spread.rename_axis("boxes_filled").reset_index()], ignore_index=True)
    frame.insert(0, "variant", rules.name)
    return frame


def plot(frames: list[pd.DataFrame], run: Run) -> None:
    figure, axes = plt.subplots(len(frames), 2, figsize=(9, 0.5 + 3.9 * len(frames)), squeeze=False)
    for frame, (left, right) in zip(frames, axes, strict=True):
        name, errors = frame["variant"].iloc[0], frame.dropna(subset="error_deviation")
        ys.plots.bars(frame.dropna(subset="par"), x="box", value="par", ax=left, title=name)
        left.set_xlabel("par at the start of a game (points)")
        ys.plots.sweep_lines(
            errors, x="boxes_filled", value="error_deviation", ax=right, title=name
        )
        right.set(ylabel="standard deviation of the error (points)", ylim=(0, None))
    plotted = pd.concat(frames)
    finding = (
        "Within a turn, the error of par's estimate has a standard deviation of at most "
        f"{plotted['error_deviation'].max():.1f} points"
    )
    subject = f"Fitted to the exact worth of {run.games:,} games' cards"
    run.save_figure("par_fit", figure, plotted, finding, subject)


def fit_par(run: Run, arguments: argparse.Namespace) -> None:
    frames, found = [], []
    for rules in [ys.variant(rules) for rules in arguments.rules]:
        sample = sample_cards(rules, run)
        numbers = fit(rules, sample)
        bot = par_with_fields(numbers)(**numbers)
        print(f"{rules.name}: {mean_text(rules, bot, run)}\n{numbers}\n", flush=True)
        frames.append(plotted_numbers(rules, numbers, sample))
        found += [(rules.name, *item) for item in numbers.items()]
    run.save_csv("par_numbers", pd.DataFrame(found, columns=["variant", "parameter", "value"]))
    plot(frames, run)


if __name__ == "__main__":
    parser = argument_parser(__doc__, games=GAMES)
    parser.add_argument(
        "--rules",
        nargs="+",
        default=["yatzy", "yahtzee"],
        help="variants or rule files (default: yatzy yahtzee)",
    )
    run_script(parser, fit_par)
