"""Rank the built-in bots under each variant, on the same dice."""

import matplotlib.pyplot as plt
import pandas as pd
from helpers.common import Run, markdown_table
from helpers.measurements import (
    MAIN_VARIANTS,
    contest,
    gap_to_optimal,
    headline_figures,
    optimum,
    ranked,
    variants,
)
from helpers.writing import points, points_or_exact, run_study

import yatzy_sim as ys


def runner_up(variant: str, run: Run) -> tuple[str, ys.Estimate]:
    """The best bot other than optimal, and how far it is behind."""
    bot = next(result.label for result in ranked(variant, run) if result.label != "optimal")
    return bot, gap_to_optimal(variant, bot, run)


def table_row(variant: str, run: Run) -> dict[str, str]:
    means = {result.label: points(result.mean) for result in ranked(variant, run)}
    means["optimal"] = points(optimum(variant))
    return {"Variant": variant, "Games": f"{contest(variant, run).games:,}", **means}


def study(run: Run) -> list[str]:
    numbers = headline_figures(result for name in variants(run) for result in ranked(name, run))
    numbers = numbers.filter(regex="variant|bot|games|mean")
    is_optimal = numbers["bot"] == "optimal"
    for column in ("mean", "mean_low", "mean_high"):
        numbers.loc[is_optimal, column] = numbers.loc[is_optimal, "variant"].map(optimum)
    numbers["games"] = numbers["games"].mask(is_optimal)
    main = numbers[numbers["variant"].isin(MAIN_VARIANTS)]
    figure, axes = plt.subplots(2, 2, figsize=(9, 8.5))
    for ax, (name, rows) in zip(axes.flat, main.groupby("variant", sort=False), strict=True):
        ys.plots.bars(rows, x="bot", ax=ax, title=name)
        ax.set_xlim(0, 1.2 * main["mean"].max())
    bot, gap = runner_up("yatzy", run)
    finding = f"In Yatzy, {bot} comes closest to optimal play: {gap:.1f} points behind"
    games = contest("yatzy", run).games
    subject = f"{games:,} games on the same dice, with 95% intervals; optimal is exact"
    other_bot, other_gap = runner_up("yahtzee", run)
    shares = numbers["mean"] / numbers["variant"].map(optimum)
    bots = shares.groupby(numbers["bot"]).median().sort_values(ascending=False).index.tolist()
    table = pd.DataFrame(table_row(name, run) for name in variants(run))
    return [
        "Which bot is best?",
        f"The closest to optimal play is `{bot}` in Yatzy, behind by {points_or_exact(gap)}, and "
        f"`{other_bot}` in Yahtzee, behind by {points_or_exact(other_gap)}.",
        run.save_figure("leaderboard", figure, numbers, finding, subject),
        "Mean scores under every variant that is quick to solve. "
        "Those of `optimal` are exact here, so a bot's "
        "sampled mean can pass them by luck. An empty cell is a bot that refuses those rules.",
        markdown_table(table[["Variant", "Games", *bots]]),
        markdown_table(pd.DataFrame({"Bot": bots, "How it plays": map(_first_line, bots)})),
    ]


def _first_line(bot: str) -> str:
    return (type(ys.bot(bot)).__doc__ or "").partition("\n")[0]


if __name__ == "__main__":
    run_study(study, __doc__)
