"""What the rules change: the variants side by side, disputed readings, and settings swept."""

import matplotlib.pyplot as plt
import pandas as pd
from helpers.common import Run, interval_columns, markdown_table
from helpers.measurements import FREE_JOKER, optimum, variants
from helpers.writing import claim, points, run_study

import yatzy_sim as ys

YATZY, YAHTZEE = ys.variant("yatzy"), ys.variant("yahtzee")
# The usual rules, the other reading, and how that differs.
READINGS = (
    ("yahtzee", FREE_JOKER, "a joker may go in any open box"),
    ("yacht", "yacht_302", "four of a kind needs exactly four, and pays all five dice"),
    ("yahtzee", "yahtzee_basic", "no bonus of either kind, and no joker"),
    ("yahtzee", "kniffel", "no joker and no extra bonus"),
    ("yahtzee", YAHTZEE.replace(joker="none", name="yahtzee, no joker"), "the extra bonus alone"),
    ("yahtzee", "yahtzee_literal", "five alike must go in an open yatzy box; jokers pay the most"),
    ("yatzy", "yatzy_pair_fallback", "five alike in two pairs pays one pair"),
)
HOUSE_RULES = (
    ("yatzy", YATZY.replace(order="upper_first"), "the upper section first"),
    ("yatzy", YATZY.replace(order="forced"), "forced order"),
    ("yatzy", "yatzy_forced", "forced order, with the bonus at 42 (yatzy_forced)"),
    ("yahtzee", YAHTZEE.replace(order="upper_first"), "the upper section first"),
    ("generala", "generala_double", "100 for a second five alike (generala_double)"),
    ("kniffel", ys.variant("kniffel").replace(extra_bonus=50), "50 for each further five alike"),
)
SWEEPS = {
    "bonus_threshold": (42, 56, 63, 70, 77, 84),
    "bonus_points": (0, 15, 35, 50, 75, 100),
    "rolls": (1, 2, 3, 4, 5, 6),
}
TRIAL_SWEEPS = {"bonus_threshold": (42, 63), "bonus_points": (0, 50), "rolls": (2, 3)}
SETTING_NAMES = {
    "bonus_threshold": "threshold of the bonus",
    "bonus_points": "points for the bonus",
    "rolls": "rolls a turn",
}


def side_by_side(run: Run) -> list[str]:
    numbers = pd.DataFrame(
        {
            "variant": rules.name,
            "boxes": len(rules.box_names),
            "highest_total": rules.max_score,
            "best_mean": optimum(rules),
        }
        for rules in map(ys.variant, variants(run))
    ).sort_values("best_mean", ascending=False, ignore_index=True)
    figure, ax = plt.subplots(figsize=(9, 1.6 + 0.24 * len(numbers)))
    ys.plots.bars(numbers, x="variant", value="best_mean", ax=ax, title=False)
    top, bottom = numbers.iloc[0], numbers.iloc[-1]
    finding = (
        f"The best mean runs from {bottom.best_mean:.0f} in {bottom.variant} to "
        f"{top.best_mean:.0f} in {top.variant}"
    )
    return [
        f"A score means little without its rules. {finding} (exact).",
        run.save_figure("variants", figure, numbers, finding, "optimal, exact"),
    ]


def readings(run: Run) -> list[str]:
    numbers = pd.DataFrame(
        {
            "Reading": ys.variant(reading).name,
            "Differs from": usual,
            "How": how,
            "Best mean": optimum(reading),
            "Change": optimum(reading) - optimum(usual),
        }
        for usual, reading, how in (READINGS[:3] if run.trial else READINGS)
    ).sort_values("Change", key=abs, ascending=False)
    run.save_csv("readings", numbers.rename(columns=lambda name: name.lower().replace(" ", "_")))
    slight = int((numbers["Change"].abs() < 1).sum())
    numbers["Best mean"] = numbers["Best mean"].map("{:.5f}".format)
    numbers["Change"] = numbers["Change"].map("{:+.5f}".format)
    return [
        "### What is each disputed reading worth?",
        f"Written rules disagree. Of these {len(numbers)} readings, {slight} move the best mean "
        "by less than one point (exact).",
        markdown_table(numbers),
    ]


def house_rules(run: Run) -> list[str]:
    rows = [
        {
            "Game": usual,
            "House rule": how,
            "Best mean": optimum(changed),
            "Change": optimum(changed) - optimum(usual),
        }
        for usual, changed, how in (HOUSE_RULES[:-1] if run.trial else HOUSE_RULES)
    ]
    numbers = pd.DataFrame(rows)
    run.save_csv("house_rules", numbers.rename(columns=lambda x: x.lower().replace(" ", "_")))
    numbers["Best mean"] = numbers["Best mean"].map("{:.2f}".format)
    numbers["Change"] = numbers["Change"].map("{:+.2f}".format)
    cost = optimum(YATZY) - optimum(YATZY.replace(order="forced"))
    return [
        "### What do common house rules change?",
        f"In Yatzy, the freedom to choose a box is worth {points(cost)} points (exact).",
        markdown_table(numbers),
    ]


def swept(setting: str, value: int, run: Run) -> dict[str, object]:
    rules = YATZY.replace(**{setting: value})
    result = ys.simulate(rules, "optimal", games=run.fewer_games(20), seed=run.seed)
    # Unlike the bonus rate, this is defined for a bonus of 0 too.
    reached = result.upper_distribution.at_least(rules.bonus_threshold)
    place = {"setting": setting, "value": value}
    return {**place, "best_mean": optimum(rules), **interval_columns("reach_rate", reached)}


def sweeps(run: Run) -> list[str]:
    grid = TRIAL_SWEEPS if run.trial else SWEEPS
    numbers = pd.DataFrame(swept(name, value, run) for name in grid for value in grid[name])
    figure, (upper, lower) = plt.subplots(2, len(grid), figsize=(9, 5.5), sharey="row")
    for axes, value, words in (
        (upper, "best_mean", "best mean"),
        (lower, "reach_rate", "threshold reached"),
    ):
        ys.plots.sweep_lines(numbers, x="value", value=value, panel="setting", ax=axes)
        for ax, setting in zip(axes, grid, strict=True):
            ax.axvline(getattr(YATZY, setting), color="grey", linestyle="--", linewidth=1)
            ax.set(title="", xlabel=SETTING_NAMES[setting], xticks=grid[setting], ylabel=words)

    means = numbers.set_index(["setting", "value"])["best_mean"]
    changes = means - optimum(YATZY)
    spans = means.groupby("setting").max() - means.groupby("setting").min()
    finding = claim(
        spans.idxmax() == "rolls",
        "Over these ranges, the number of rolls moves the mean most",
        "What three settings change",
    )
    subject = (
        f"optimal playing yatzy: exact means, and rates in {run.fewer_games(20):,} games "
        "with 95% intervals"
    )
    effects = {
        ("rolls", 4): "A fourth roll",
        ("rolls", 2): "Having only two rolls",
        ("bonus_threshold", 70): "A threshold of 70",
        ("bonus_points", 35): "A bonus of 35, as in Yahtzee,",
    }
    sentences = [
        f"{words} {'adds' if changes[key] > 0 else 'costs'} {points(abs(changes[key]))} points."
        for key, words in effects.items()
        if key in changes
    ]
    return [
        "### What if we change Yatzy's threshold, bonus or rolls?",
        " ".join(
            [
                *sentences,
                "Each is exact, for a player who adapts perfectly.",
                "Dashed lines mark the usual rules.",
            ]
        ),
        run.save_figure("sweeps", figure, numbers, finding, subject),
    ]


def study(run: Run) -> list[str]:
    return [
        "What do the rules change?",
        *side_by_side(run),
        *readings(run),
        *house_rules(run),
        *sweeps(run),
    ]


if __name__ == "__main__":
    run_study(study, __doc__)
