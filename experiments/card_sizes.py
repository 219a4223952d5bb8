"""What each further sentence on a rule card is worth. search_cards.py finds the cards."""

import re
from pathlib import Path

import matplotlib.pyplot as plt
import pandas as pd
from helpers.common import Run, interval_columns
from helpers.measurements import optimum
from helpers.writing import basis, points, run_study

import yatzy_sim as ys

CARDS = Path(__file__).with_name("cards")
PRINTED, TRIAL_SIZES = 6, (4, 6, 24)
SOURCE = "https://github.com/arclabs561/games"
# The card, its rules, its published mean, and where its label goes (points right and up).
PUBLISHED = (
    ("8 rules\nand 13 pars", 8, 243.18, (-8, 0)),
    ("12 rules\nand 13 pars", 12, 243.95, (0, 20)),
    ("40 rules\nand 13 pars", 40, 245.37, (0, -22)),
    ("Glenn's lists of 2007:\n25 rules", 25, 226.09, (8, 0)),
)


def sentences(text: str) -> int:
    return len(re.findall(r"^\d+\. ", text, re.MULTILINE))


def measured(card: str, text: str, run: Run) -> dict[str, object]:
    bot = ys.bots.RuleCard(text=text)
    mean = ys.regret("yahtzee", bot, games=run.fewer_games(50), seed=run.seed).mean
    return {"card": card, "sentences": sentences(text), **interval_columns("mean", mean)}


def draw(numbers: pd.DataFrame, finding: str, run: Run) -> str:
    figure, ax = plt.subplots()
    searched, shipped = (numbers[numbers["card"] == card] for card in ("searched", "rule_card"))
    ys.plots.sweep_lines(searched, x="sentences", ax=ax, title=False)
    ax.lines[0].set_label("found by search_card")
    style = {"marker": "*", "s": 110, "color": ys.plots.bot_color("rule_card"), "zorder": 3}
    ax.scatter(shipped["sentences"], shipped["mean"], label="rule_card", **style)
    _, sizes, means, _ = zip(*PUBLISHED, strict=True)
    ax.scatter(sizes, means, marker="D", s=25, color="C2", label="published")
    for name, size, mean, (right, up) in PUBLISHED:
        side = "left" if right > 0 else "right" if right else "center"
        place = {"textcoords": "offset points", "ha": side, "va": "center"}
        ax.annotate(name, (size, mean), (right, up), fontsize=9, **place)
    ax.axhline(optimum("yahtzee"), label="optimal play", color="grey", linestyle="--", linewidth=1)
    ax.set(xlim=(0, 43), xticks=range(4, 41, 4), xlabel="sentences on the card")
    ax.legend(loc="lower right")
    subject = f"Yahtzee; luck-free means of {basis(run.fewer_games(50))}"
    return run.save_figure("card_sizes", figure, numbers, finding, subject)


def study(run: Run) -> list[str]:
    texts = {int(path.stem[-2:]): path.read_text("utf-8") for path in sorted(CARDS.glob("*.txt"))}
    sizes = TRIAL_SIZES if run.trial else texts
    rows = [measured("searched", texts[size], run) for size in sizes]
    means = {size: row["mean"] for size, row in zip(sizes, rows, strict=True)}
    rows.append(measured("rule_card", ys.bot("rule_card").describe("yahtzee"), run))
    rows += [
        {"card": " ".join(name.split()), "sentences": size, "mean": mean}
        for name, size, mean, _ in PUBLISHED
    ]
    finding = (
        f"{PRINTED} sentences average {means[PRINTED]:.0f} points, "
        f"and {max(means)} average {means[max(means)]:.0f}"
    )
    short = ys.bots.RuleCard(text=texts[PRINTED])
    mean = ys.regret("yahtzee", short, games=run.fewer_games(50), seed=run.seed).mean
    return [
        "How many sentences does a good strategy take?",
        "Each point on the line is the best Yahtzee card that `search_card` found with that many "
        "sentences, half of them for holds. Better cards may exist. They are in "
        "`experiments/cards/`, and `python experiments/search_cards.py --cards sizes` finds them.",
        f"The published means are from [arclabs561/games]({SOURCE}), with the free joker. Its own "
        "cards have more than their rules: they choose the box from a table of 13 pars, which "
        "does the work of our sentences for boxes.",
        draw(pd.DataFrame(rows), finding, run),
        f"### The best card of {PRINTED} sentences",
        f"It averages **{points(mean)}** ({basis(run.fewer_games(50))}).",
        texts[PRINTED].partition("\n")[2],
    ]


if __name__ == "__main__":
    run_study(study, __doc__)
